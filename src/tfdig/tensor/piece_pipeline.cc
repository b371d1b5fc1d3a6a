#include "tfdig/tensor/piece_pipeline.h"

#include <algorithm>
#include <utility>

#include "tfdig/base/progress.h"

namespace tfdig {

void ForEachPiece(const TensorStore& store, const std::vector<const TensorInfo*>& tensors,
                  std::string label, const std::function<Finish(const TensorPiece&)>& work) {
  // More would gain nothing on the serial reader, and would pass 128 MB.
  constexpr size_t kMostInFlight = 8;
  Progress progress(std::move(label), TotalBytes(tensors));
  size_t index = 0;
  uint64_t offset = 0;
  StreamPtr values;
  const auto next = [&]() -> Work {
    for (; index < tensors.size(); ++index, offset = 0, values.reset()) {
      if (!tensors[index]->dtype->is_fixed_width()) continue;
      if (!values) values = store.ReadWhole(*tensors[index]);
      TensorPiece piece{index, offset, values->Next()};
      if (piece.bytes.empty()) continue;
      offset += piece.bytes.size();
      progress.Advance(piece.bytes.size());
      return [&work, piece = std::move(piece)] { return work(piece); };
    }
    return nullptr;
  };
  OrderedPipeline(next, std::min<size_t>(2 * ThreadCount(), kMostInFlight));
}

uint64_t TotalBytes(const std::vector<const TensorInfo*>& tensors) {
  uint64_t total = 0;
  for (const TensorInfo* tensor : tensors) {
    Intact([&] { total = std::min<uint64_t>(total + tensor->fixed_bytes(), INT64_MAX); },
           [](const Problem&) {});
  }
  return total;
}

}  // namespace tfdig
