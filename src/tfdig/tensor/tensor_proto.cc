#include "tfdig/tensor/tensor_proto.h"

#include <algorithm>
#include <utility>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/messages/tensor.pb.h"
#include "tfdig/proto/encoding.h"
#include "tfdig/tensor/store.h"

namespace tfdig {
namespace {

using tensorflow::TensorProto;

uint64_t CountOf(const TensorProto& proto) {
  const std::optional<Shape> shape = ShapeOf(proto.tensor_shape());
  if (!shape) throw Damaged({.cause = "the tensor has values but no known rank"});
  return ElementCount(*shape);
}

template <typename T>
Bytes ViewOf(const google::protobuf::RepeatedField<T>& field) {
  if (field.empty()) return {};
  return {{reinterpret_cast<const char*>(field.data()), field.size() * sizeof(T)}};
}

Bytes Narrowed(const google::protobuf::RepeatedField<int32_t>& field, const DType& dtype) {
  if (dtype.width == sizeof(int32_t)) return ViewOf(field);
  const Buffer out(field.size() * dtype.width);
  char* at = out.data();
  for (const int32_t value : field) {
    const uint32_t bits = value & ((1U << dtype.bits) - 1);
    std::memcpy(std::exchange(at, at + dtype.width), &bits, dtype.width);
  }
  return out.All();
}

// What the typed field of a fixed-width dtype holds, as canonical bytes.
Bytes ListedNumbers(const TensorProto& proto, const DType& dtype) {
  switch (dtype.number) {
    case tensorflow::DT_FLOAT:
      return ViewOf(proto.float_val());
    case tensorflow::DT_DOUBLE:
      return ViewOf(proto.double_val());
    case tensorflow::DT_INT64:
      return ViewOf(proto.int64_val());
    case tensorflow::DT_UINT32:
      return ViewOf(proto.uint32_val());
    case tensorflow::DT_UINT64:
      return ViewOf(proto.uint64_val());
    case tensorflow::DT_BOOL:
      return ViewOf(proto.bool_val());
    case tensorflow::DT_COMPLEX64:
      return ViewOf(proto.scomplex_val());
    case tensorflow::DT_COMPLEX128:
      return ViewOf(proto.dcomplex_val());
    default:
      if (dtype.type_class != TypeClass::kFloat) return Narrowed(proto.int_val(), dtype);
      return dtype.width == 2 ? Narrowed(proto.half_val(), dtype) : Bytes{proto.float8_val()};
  }
}

// The lengths and the text of a string list in tensor_content.
std::pair<std::string_view, std::string_view> SplitStringList(std::string_view content,
                                                              uint64_t count) {
  std::string_view text = content;
  uint64_t total = 0;
  for (uint64_t i = 0, length = 0; i < count; ++i, total += length) {
    if (!TakeVarint(text, length) || !Within(total, length, text.size())) {
      throw Damaged(
          {.cause = fmt::format("tensor_content is too short for {}", Counted(count, "string"))});
    }
  }
  if (total != text.size()) {
    throw Damaged({.cause = "the lengths in tensor_content do not add up to its text"});
  }
  return {content.substr(0, content.size() - text.size()), text};
}

class NumberStream final : public Stream {
 public:
  NumberStream(const TensorProto& proto, const DType& dtype)
      : left_(CountOf(proto) * dtype.width), last_(dtype.width, '\0') {
    given_ = proto.tensor_content().empty() ? ListedNumbers(proto, dtype)
                                            : Bytes{proto.tensor_content()};
    given_ = given_.Sub(0, std::min<uint64_t>(left_, given_.size() - given_.size() % dtype.width));
    if (!given_.empty()) last_ = given_.view.substr(given_.size() - dtype.width);
  }

  Bytes Next() override {
    if (left_ == 0) return {};
    const size_t n = std::min<uint64_t>(left_, kChunkSize);
    if (given_.empty() && filler_.empty()) {
      std::string filler = last_;
      while (filler.size() < n) filler += filler;
      filler_ = Bytes::Own(std::move(filler));
    }
    Bytes piece = (given_.empty() ? filler_ : given_).Sub(0, n);
    if (!given_.empty()) given_.view.remove_prefix(piece.size());
    left_ -= piece.size();
    return piece;
  }

 private:
  uint64_t left_;
  Bytes given_;
  std::string last_;
  Bytes filler_;
};

class StringListStream final : public Stream {
 public:
  StringListStream(const TensorProto& proto, const DType& dtype)
      : proto_(proto), type_class_(dtype.type_class), count_(CountOf(proto)) {
    if (!proto.tensor_content().empty() && count_ > 0) {
      std::tie(lengths_, text_) = SplitStringList(proto.tensor_content(), count_);
    }
  }

  Bytes Next() override {
    std::string piece;
    for (; next_ < count_ && piece.size() < kChunkSize / 4; ++next_)
      AppendCanonicalString(piece, Element());
    return piece.empty() ? Bytes() : Bytes::Own(std::move(piece));
  }

 private:
  std::string_view Element() {
    if (uint64_t length = 0; TakeVarint(lengths_, length)) {
      return std::exchange(text_, text_.substr(length)).substr(0, length);
    }
    if (type_class_ == TypeClass::kString) {
      const auto& listed = proto_.string_val();
      if (listed.empty()) return {};
      return listed[std::min<uint64_t>(next_, listed.size() - 1)];
    }
    if (type_class_ == TypeClass::kVariant) Serialize(proto_.variant_val());
    if (type_class_ == TypeClass::kResource) Serialize(proto_.resource_handle_val());
    return serialized_;
  }

  void Serialize(const auto& listed) {
    if (std::cmp_less(next_, listed.size())) serialized_ = SerializeBinary(listed[next_]);
  }

  const TensorProto& proto_;
  TypeClass type_class_;
  uint64_t count_;
  uint64_t next_ = 0;
  std::string_view lengths_;
  std::string_view text_;
  std::string serialized_;
};

}  // namespace

std::optional<Shape> ShapeOf(const tensorflow::TensorShapeProto& proto) {
  if (proto.unknown_rank()) return std::nullopt;
  Shape shape;
  shape.reserve(proto.dim_size());
  for (const auto& dim : proto.dim()) shape.push_back(dim.size());
  return shape;
}

void SetShape(const Shape& shape, tensorflow::TensorShapeProto& proto) {
  proto.Clear();
  for (const int64_t size : shape) proto.add_dim()->set_size(size);
}

void CheckTensor(const TensorProto& proto) {
  const DType& dtype = DTypeOf(proto.dtype());
  const uint64_t count = CountOf(proto);
  const uint64_t size = CheckedMultiply(count, dtype.width);
  const std::string& content = proto.tensor_content();
  // TensorFlow does not look at the content of a tensor that has no elements.
  if (content.empty() || count == 0) return;
  if (!dtype.is_fixed_width()) {
    SplitStringList(content, count);
  } else if (content.size() != size) {
    throw Damaged({.cause = fmt::format(
                       "tensor_content has {}, but {} {} needs {}", Counted(content.size(), "byte"),
                       dtype.name, ShapeText(*ShapeOf(proto.tensor_shape())), WithCommas(size))});
  }
}

StreamPtr StreamTensor(const TensorProto& proto) {
  CheckTensor(proto);
  const DType& dtype = DTypeOf(proto.dtype());
  if (dtype.is_fixed_width()) return std::make_unique<NumberStream>(proto, dtype);
  return std::make_unique<StringListStream>(proto, dtype);
}

Bytes DecodeTensor(const TensorProto& proto) {
  const StreamPtr values = StreamTensor(proto);
  const DType& dtype = DTypeOf(proto.dtype());
  const uint64_t count = CountOf(proto);
  if (dtype.is_fixed_width() && count > 0 && !proto.tensor_content().empty())
    return {proto.tensor_content()};
  CheckItemSize(CheckedMultiply(count, dtype.is_fixed_width() ? dtype.width : 8), "the tensor");
  return ReadToEnd(*values, "the tensor");
}

}  // namespace tfdig
