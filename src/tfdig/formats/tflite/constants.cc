// The constants of a model, as tensors.
#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/formats/tflite/tflite.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/pieced_store.h"

namespace tfdig::tflite {
namespace {

bool IsPacked(const DType& dtype) { return dtype.bits < 8 && dtype.type_class != TypeClass::kBool; }

class ConstantReader final : public PieceReader {
 public:
  ConstantReader(const Source& file, const Tensor& tensor, bool dequantizes)
      : file_(file), tensor_(tensor), dtype_(*tensor.dtype), dequantizes_(dequantizes) {
    if (!Within(tensor.data.offset, tensor.data.size, file.size()))
      throw Damaged({.cause = "its data is truncated"});
    if (!tensor.sparsity.empty() || IsForeign(dtype_)) return;
    const uint64_t count = ElementCount(tensor.shape);
    const uint64_t needed = !dtype_.is_fixed_width() ? CheckedMultiply(CheckedAdd(count, 2), 4)
                            : IsPacked(dtype_)       ? (CheckedMultiply(count, dtype_.bits) + 7) / 8
                                                     : count * dtype_.width;
    if (tensor.data.size < needed) {
      throw Damaged({.cause = fmt::format("it has {}, and its shape needs {}",
                                          Counted(tensor.data.size, "byte"), WithCommas(needed))});
    }
  }

  Bytes Read(uint64_t offset, size_t n) override {
    if (!dequantizes_) return Stored(offset / dtype_.width, n / dtype_.width);
    const uint64_t first = offset / sizeof(float);
    const size_t count = n / sizeof(float);
    std::vector<double> values(count);
    ToDoubles(dtype_, Stored(first, count).data(), count, values.data());
    if (dtype_.type_class != TypeClass::kFloat) Scale(first, values);
    const Buffer out(n);
    FromDoubles(DTypeOf("float32"), values.data(), count, out.data());
    return out.All();
  }

  // A count, an offset for each string and for the end, and then the bytes.
  std::string_view Element(uint64_t index) override {
    const Bytes ends = file_.ReadExactly(tensor_.data.offset + 4 * (index + 1), 8);
    const auto start = Load<uint32_t>(ends.data());
    const auto end = Load<uint32_t>(ends.data() + 4);
    if (start > end || end > tensor_.data.size)
      throw Damaged({.cause = "a string goes past the end of its tensor"});
    text_ = file_.ReadExactly(tensor_.data.offset + start, end - start);
    return text_.view;
  }

 private:
  Bytes Stored(uint64_t first, size_t count) const {
    const uint64_t start = tensor_.data.offset;
    if (!IsPacked(dtype_))
      return file_.ReadExactly(start + first * dtype_.width, count * dtype_.width);
    // The first element of a byte is in its lowest bits.
    const size_t in_byte = 8 / dtype_.bits;
    const size_t skipped = first % in_byte;
    const Bytes packed =
        file_.ReadExactly(start + first / in_byte, (skipped + count + in_byte - 1) / in_byte);
    const Buffer out(count);
    for (size_t i = 0; i < count; ++i) {
      const auto byte = Load<uint8_t>(packed.data() + (skipped + i) / in_byte);
      const size_t shift = (skipped + i) % in_byte * dtype_.bits;
      out.data()[i] = static_cast<char>(byte >> shift & ((1 << dtype_.bits) - 1));
    }
    return out.All();
  }

  void Scale(uint64_t first, std::vector<double>& values) const {
    const Quantization& how = tensor_.quantization;
    if (!how.other_scheme.empty()) {
      throw Unsupported({.cause = "it is quantized by blocks or by a custom scheme",
                         .way_out = "leave it out with --exclude, or go without --dequantize"});
    }
    const Shape& shape = tensor_.shape;
    const uint64_t run =
        how.scales.size() == 1 ? 1 : ElementCount({shape.begin() + how.axis + 1, shape.end()});
    for (size_t i = 0; i < values.size(); ++i) {
      const size_t channel = (first + i) / run % how.scales.size();
      values[i] = (values[i] - static_cast<double>(how.zero_points[channel])) * how.scales[channel];
    }
  }

  const Source& file_;
  const Tensor& tensor_;
  const DType& dtype_;
  bool dequantizes_;
  Bytes text_;
};

class Constants final : public PiecedStore {
 public:
  Constants(ModelPtr model, bool dequantize)
      : PiecedStore(model->file->name()), model_(std::move(model)), dequantize_(dequantize) {
    for (const Subgraph& graph : model_->subgraphs) {
      for (const Tensor& tensor : graph.tensors) {
        if (tensor.is_constant() || tensor.is_external) stored_.push_back(&tensor);
      }
    }
    std::ranges::sort(stored_, {}, &Tensor::name);
    for (const Tensor* tensor : stored_)
      tensors_.push_back({tensor->name, &DTypeFor(*tensor), tensor->shape});
  }

  // Numbers have no checksum, so reading them would tell nothing more.
  void Check(const TensorInfo& tensor) const override {
    if (tensor.dtype->type_class == TypeClass::kString) return PiecedStore::Check(tensor);
    if (!stored_[IndexOf(tensor)]->is_external) CheckStructure(tensor);
  }

 private:
  const DType& DTypeFor(const Tensor& tensor) const {
    const DType& dtype = *tensor.dtype;
    const bool is_opaque = !dtype.is_fixed_width() && dtype.type_class != TypeClass::kString;
    if (tensor.is_external || !tensor.sparsity.empty() || is_opaque) {
      const char* how = tensor.is_external ? "external" : is_opaque ? "opaque" : "sparse";
      return ForeignDType(fmt::format("{}_{}", how, dtype.name));
    }
    const bool is_integer =
        dtype.type_class == TypeClass::kSigned || dtype.type_class == TypeClass::kUnsigned;
    const bool is_reduced =
        is_integer ? tensor.quantization != Quantization() : dtype.name == "float16";
    return dequantize_ && is_reduced ? DTypeOf("float32") : dtype;
  }

  PieceReaderPtr OpenPiece(size_t tensor, size_t /*piece*/) const override {
    const Tensor& stored = *stored_[tensor];
    if (stored.is_external)
      throw Unsupported({.cause = "its values are in another file, which is not followed"});
    return std::make_unique<ConstantReader>(*model_->file, stored,
                                            tensors_[tensor].dtype != stored.dtype);
  }

  ModelPtr model_;
  bool dequantize_;
  std::vector<const Tensor*> stored_;
};

}  // namespace

TensorsPtr ConstantsOf(const ModelPtr& model, bool dequantize) {
  return std::make_shared<Constants>(model, dequantize);
}

}  // namespace tfdig::tflite
