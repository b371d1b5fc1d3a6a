#include "tfdig/io/window.h"

#include <algorithm>

namespace tfdig {
namespace {

class WindowSource final : public Source {
 public:
  WindowSource(SourcePtr whole, uint64_t start, uint64_t size, std::string name)
      : whole_(std::move(whole)), start_(start), size_(size), name_(std::move(name)) {}

  const std::string& name() const override { return name_; }
  uint64_t size() const override { return size_; }
  Bytes Read(uint64_t offset, size_t n) const override {
    if (offset >= size_) return {};
    return whole_->Read(start_ + offset, std::min<uint64_t>(n, size_ - offset));
  }

 private:
  SourcePtr whole_;
  uint64_t start_;
  uint64_t size_;
  std::string name_;
};

}  // namespace

SourcePtr WindowOf(SourcePtr whole, uint64_t start, uint64_t size, std::string name) {
  return std::make_shared<WindowSource>(std::move(whole), start, size, std::move(name));
}

}  // namespace tfdig
