#include "tfdig/rows/tensor_wire.h"

#include "tfdig/base/errors.h"
#include "tfdig/messages/tensor.pb.h"
#include "tfdig/proto/wire.h"
#include "tfdig/tensor/store.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::dataset {
namespace {

constexpr std::string_view kWrappedTensor = "tensorflow::Tensor";
constexpr std::string_view kRaggedVariant = "RaggedTensorVariant";

// All the lengths, and then all the bytes.
bool ReadStringList(std::string_view content, uint64_t count, std::string& out) {
  std::string_view bytes = content;
  uint64_t size = 0;
  for (uint64_t i = 0; i < count; ++i) {
    if (!TakeVarint(bytes, size)) return false;
  }
  for (uint64_t i = 0; i < count; ++i) {
    TakeVarint(content, size);
    if (size > bytes.size()) return false;
    AppendCanonicalString(out, bytes.substr(0, size));
    bytes.remove_prefix(size);
  }
  return bytes.empty();
}

bool ReadUsualTensor(std::string_view wire, Tensor& tensor) {
  uint64_t number = 0;
  std::string_view shape;
  std::string_view content;
  if (!TakeNumberField(wire, VarintTag(1), number) || number == 0 || number > 100 ||
      !TakeField(wire, BytesTag(2), shape) || !ReadUsualShape(shape, tensor.shape)) {
    return false;
  }
  TakeField(wire, BytesTag(4), content);
  if (!tensor.dtype || tensor.dtype->number != static_cast<int>(number)) {
    tensor.dtype = FindDType(static_cast<int>(number));
  }
  if (!wire.empty() || !tensor.dtype || tensor.dtype->type_class == TypeClass::kResource) {
    return false;
  }
  const uint64_t count = ElementCount(tensor.shape);
  if (!tensor.dtype->is_fixed_width()) return ReadStringList(content, count, tensor.Own());
  tensor.Borrow(content);
  return count <= content.size() && count * tensor.dtype->width == content.size();
}

void CopyTensor(const tensorflow::TensorProto& proto, Tensor& tensor) {
  const Bytes data = DecodeTensor(proto);
  tensor.dtype = &DTypeOf(proto.dtype());
  tensor.shape = ShapeOf(proto.tensor_shape()).value_or(Shape());
  tensor.Own() = data.view;
}

template <typename Proto>
bool ParseWire(std::string_view wire, Proto& proto) {
  return wire.size() <= INT32_MAX && proto.ParseFromArray(wire.data(), wire.size());
}

}  // namespace

void UnwrapVariant(Cell& cell) {
  const Tensor& stored = cell.tensors[0];
  const bool is_scalar = stored.shape.empty();
  if (!is_scalar && stored.shape != Shape{3}) return;
  std::vector<tensorflow::VariantTensorDataProto> variants(is_scalar ? 1 : 3);
  std::string_view rest = stored.data();
  for (auto& variant : variants) {
    if (!ParseWire(TakeCanonicalString(rest), variant)) {
      throw Damaged({.cause = "a variant is malformed"});
    }
    if (variant.type_name() != (is_scalar ? kRaggedVariant : kWrappedTensor)) return;
    if (variant.tensors_size() < 1 || variant.tensors_size() > (is_scalar ? MaxNesting() : 1)) {
      throw Damaged({.cause = "a variant has the wrong number of tensors"});
    }
  }
  cell.Reset(is_scalar ? Layout::kRagged : Layout::kSparse, 0);
  for (const auto& variant : variants) {
    for (const auto& proto : variant.tensors()) CopyTensor(proto, cell.tensors.emplace_back());
  }
  CheckParts(cell);
}

namespace {

void AppendTensor(std::string& out, const DType& dtype, const Shape& shape, std::string_view data) {
  out += VarintTag(1);
  AppendVarint(out, dtype.number);
  AppendShapeField(out, shape);
  if (data.empty()) return;
  if (dtype.is_fixed_width()) return AppendField(out, BytesTag(4), data);
  std::string lengths;
  size_t size = 0;
  for (std::string_view rest = data; !rest.empty();) {
    const size_t length = TakeCanonicalString(rest).size();
    AppendVarint(lengths, length);
    size += length;
  }
  AppendFieldHeader(out, BytesTag(4), lengths.size() + size);
  out += lengths;
  while (!data.empty()) out += TakeCanonicalString(data);
}

void AppendVariant(std::string& canonical, std::string_view type, std::span<const Tensor> tensors) {
  std::string variant;
  AppendField(variant, BytesTag(1), type);
  for (const Tensor& tensor : tensors) {
    std::string proto;
    AppendTensor(proto, *tensor.dtype, tensor.shape, tensor.data());
    AppendField(variant, BytesTag(3), proto);
  }
  AppendCanonicalString(canonical, variant);
}

}  // namespace

bool ReadUsualShape(std::string_view wire, Shape& shape) {
  shape.clear();
  for (std::string_view dim; TakeField(wire, BytesTag(2), dim);) {
    uint64_t size = 0;
    if (!TakeNumberField(dim, VarintTag(1), size) || !dim.empty() || size > INT64_MAX) return false;
    shape.push_back(static_cast<int64_t>(size));
  }
  return wire.empty();
}

bool IsTensorProto(std::string_view wire) {
  tensorflow::TensorProto proto;
  if (!ParseWire(wire, proto) || !proto.has_tensor_shape() || !FindDType(proto.dtype())) {
    return false;
  }
  const size_t size = proto.ByteSizeLong();
  proto.DiscardUnknownFields();
  try {
    CheckTensor(proto);
  } catch (const Error&) {
    return false;
  }
  return proto.ByteSizeLong() == size;
}

void ReadTensor(std::string_view wire, Tensor& tensor) {
  if (!ReadUsualTensor(wire, tensor)) {
    tensorflow::TensorProto proto;
    if (!ParseWire(wire, proto)) throw Damaged({.cause = "it is not a TensorProto"});
    CopyTensor(proto, tensor);
  }
  if (tensor.shape.size() > kMostDimensions) throw Damaged({.cause = "it has too many dimensions"});
}

const DType& ReadComponent(std::string_view wire, Cell& cell) {
  cell.Reset(Layout::kDense, 1);
  ReadTensor(wire, cell.tensors[0]);
  const DType& stored = *cell.tensors[0].dtype;
  if (stored.type_class == TypeClass::kVariant) UnwrapVariant(cell);
  return stored;
}

void AppendShapeField(std::string& out, const Shape& shape) {
  const auto dim_size = [](int64_t size) { return size == 0 ? 0 : 1 + VarintSize(size); };
  size_t total = 0;
  for (const int64_t size : shape) total += FieldSize(dim_size(size));
  AppendFieldHeader(out, BytesTag(2), total);
  for (const int64_t size : shape) {
    AppendFieldHeader(out, BytesTag(2), dim_size(size));
    if (size != 0) AppendFieldHeader(out, VarintTag(1), size);
  }
}

const Shape& StoredShape(const Cell& cell) {
  static const Shape sparse = {3};
  static const Shape ragged;
  if (cell.layout == Layout::kDense) return cell.tensors[0].shape;
  return cell.layout == Layout::kSparse ? sparse : ragged;
}

void AppendComponent(std::string& out, const Cell& cell) {
  if (cell.layout == Layout::kDense) {
    const Tensor& tensor = cell.tensors[0];
    return AppendTensor(out, *tensor.dtype, tensor.shape, tensor.data());
  }
  std::string variants;
  if (cell.layout == Layout::kRagged) {
    AppendVariant(variants, kRaggedVariant, cell.tensors);
  } else {
    for (const Tensor& tensor : cell.tensors) AppendVariant(variants, kWrappedTensor, {&tensor, 1});
  }
  AppendTensor(out, DTypeOf("variant"), StoredShape(cell), variants);
}

}  // namespace tfdig::dataset
