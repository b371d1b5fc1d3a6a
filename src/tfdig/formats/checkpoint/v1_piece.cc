#include "tfdig/formats/checkpoint/v1_piece.h"

#include <protozero/pbf_reader.hpp>

#include <algorithm>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/messages/checkpoint.pb.h"

namespace tfdig::checkpoint {
namespace {

using tensorflow::TensorProto;
using WireType = protozero::pbf_wire_type;

struct ValueField {
  int number;
  bool is_varint;
};

ValueField ValueFieldOf(const DType& dtype) {
  switch (dtype.number) {
    case tensorflow::DT_FLOAT:
      return {TensorProto::kFloatValFieldNumber, false};
    case tensorflow::DT_DOUBLE:
      return {TensorProto::kDoubleValFieldNumber, false};
    case tensorflow::DT_COMPLEX64:
      return {TensorProto::kScomplexValFieldNumber, false};
    case tensorflow::DT_COMPLEX128:
      return {TensorProto::kDcomplexValFieldNumber, false};
    case tensorflow::DT_STRING:
      return {TensorProto::kStringValFieldNumber, false};
    case tensorflow::DT_INT64:
      return {TensorProto::kInt64ValFieldNumber, true};
    case tensorflow::DT_BOOL:
      return {TensorProto::kBoolValFieldNumber, true};
    case tensorflow::DT_HALF:
      return {TensorProto::kHalfValFieldNumber, true};
    default:
      const bool is_integer =
          dtype.type_class == TypeClass::kSigned || dtype.type_class == TypeClass::kUnsigned;
      if (is_integer && dtype.bits >= 8 && dtype.number < tensorflow::DT_UINT32)
        return {TensorProto::kIntValFieldNumber, true};
      throw Unsupported({.cause = fmt::format("a V1 checkpoint cannot hold {}", dtype.name)});
  }
}

class V1Piece final : public PieceReader {
 public:
  V1Piece(std::function<Bytes()> fetch, std::string file, const DType& dtype, uint64_t elements)
      : fetch_(std::move(fetch)),
        file_(std::move(file)),
        dtype_(dtype),
        field_(ValueFieldOf(dtype)),
        elements_(elements) {}

  Bytes Read(uint64_t offset, size_t n) override {
    Decode(offset - position_, nullptr);
    const Buffer out(n);
    Decode(n, out.data());
    return out.All();
  }

  std::string_view Element(uint64_t index) override {
    for (; position_ <= index; ++position_) {
      if (!NextRun()) Fail("fewer");
    }
    return std::exchange(run_, {});
  }

  void Finish() override {
    if (dtype_.is_fixed_width()) Decode(elements_ * dtype_.width - position_, nullptr);
    if (!dtype_.is_fixed_width() && position_ < elements_) Element(elements_ - 1);
    do {
      if (!run_.empty()) Fail("more");
    } while (NextRun());
  }

 private:
  [[noreturn]] void Fail(std::string_view how) const {
    throw Damaged({.file = file_,
                   .cause = fmt::format("a slice has {} values than the {} of its shape", how,
                                        WithCommas(elements_))});
  }

  // Decodes `n` canonical bytes, or skips them if `out` is null.
  void Decode(uint64_t n, char* out) {
    position_ += n;
    for (uint64_t done = 0, step = 0; done < n; done += step) {
      while (run_.empty()) {
        if (!NextRun()) Fail("fewer");
      }
      uint64_t value = 0;
      const char* from = reinterpret_cast<const char*>(&value);
      if (field_.is_varint) {
        if (!TakeVarint(run_, value)) Fail("fewer");
        if (dtype_.type_class == TypeClass::kBool) value = value != 0 ? 1 : 0;
        step = dtype_.width;
      } else {
        step = std::min<uint64_t>(n - done, run_.size());
        from = std::exchange(run_, run_.substr(step)).data();
      }
      if (out != nullptr) std::memcpy(out + done, from, step);
    }
  }

  // Moves to the next occurrence of the field: a packed list, a string, or one unpacked number.
  bool NextRun() {
    try {
      if (fetch_) Start();
      if (!fields_.next(field_.number)) return false;
      if (fields_.wire_type() == WireType::length_delimited) {
        const protozero::data_view view = fields_.get_view();
        run_ = {view.data(), view.size()};
      } else {
        const char* start = fields_.data().data();
        fields_.skip();
        run_ = {start, fields_.data().data()};
      }
      return true;
    } catch (const protozero::exception&) {
      throw Damaged({.file = file_, .cause = "a slice's message is malformed"});
    }
  }

  void Start() {
    row_ = std::exchange(fetch_, nullptr)();
    fields_ = protozero::pbf_reader(row_.data(), row_.size());
    for (const int number : {int{tensorflow::SavedTensorSlices::kDataFieldNumber},
                             int{tensorflow::SavedSlice::kDataFieldNumber}}) {
      fields_ = fields_.next(number, WireType::length_delimited) ? fields_.get_message()
                                                                 : protozero::pbf_reader();
    }
  }

  std::function<Bytes()> fetch_;
  std::string file_;
  const DType& dtype_;
  ValueField field_;
  uint64_t elements_;
  Bytes row_;
  protozero::pbf_reader fields_;
  std::string_view run_;
  uint64_t position_ = 0;  // in bytes, or for strings in elements
};

}  // namespace

PieceReaderPtr OpenV1Piece(std::function<Bytes()> row, std::string file, const DType& dtype,
                           uint64_t elements) {
  return std::make_unique<V1Piece>(std::move(row), std::move(file), dtype, elements);
}

}  // namespace tfdig::checkpoint
