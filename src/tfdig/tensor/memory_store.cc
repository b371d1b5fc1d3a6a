// Tensors that a program holds in memory.
#include <algorithm>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/tensor/pieced_store.h"

namespace tfdig {
namespace {

class MemoryPiece final : public PieceReader {
 public:
  explicit MemoryPiece(std::string_view data) : rest_(data) {}

  Bytes Read(uint64_t offset, size_t n) override { return {rest_.substr(offset, n)}; }
  std::string_view Element(uint64_t index) override {
    for (; next_ < index; ++next_) TakeCanonicalString(rest_);
    ++next_;
    return TakeCanonicalString(rest_);
  }

 private:
  std::string_view rest_;
  uint64_t next_ = 0;
};

bool FillsItsShape(const NamedTensor& tensor) {
  uint64_t count = ElementCount(tensor.shape);
  if (tensor.dtype->is_fixed_width()) {
    return tensor.values.size() == CheckedMultiply(count, tensor.dtype->width);
  }
  std::string_view rest = tensor.values.view;
  for (; count > 0 && !rest.empty(); --count) TakeCanonicalString(rest);
  return count == 0 && rest.empty();
}

class MemoryStore final : public PiecedStore {
 public:
  MemoryStore(std::vector<NamedTensor> named, std::string name) : PiecedStore(std::move(name)) {
    std::ranges::sort(named, {}, &NamedTensor::name);
    for (NamedTensor& tensor : named) {
      const auto refuse = [&](std::string cause) {
        throw Error(ErrorCode::kUsage, {path(), TensorPlace(tensor.name), std::move(cause)});
      };
      if (!tensors_.empty() && tensors_.back().name == tensor.name) refuse("its name repeats");
      if (tensor.dtype == nullptr) refuse("it has no dtype");
      if (!FillsItsShape(tensor)) refuse("its values do not fill " + ShapeText(tensor.shape));
      tensors_.push_back({tensor.name, tensor.dtype, tensor.shape});
      values_.push_back(std::move(tensor.values));
    }
  }

  std::vector<std::string> Files() const override { return {}; }

 private:
  PieceReaderPtr OpenPiece(size_t tensor, size_t /*piece*/) const override {
    return std::make_unique<MemoryPiece>(values_[tensor].view);
  }

  std::vector<Bytes> values_;
};

}  // namespace

TensorsPtr FromMemory(std::vector<NamedTensor> tensors, std::string name) {
  return std::make_shared<MemoryStore>(std::move(tensors), std::move(name));
}

}  // namespace tfdig
