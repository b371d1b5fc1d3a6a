#include "tfdig/tensor/writer.h"

#include <algorithm>
#include <numeric>
#include <queue>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/io/shard_name.h"

namespace tfdig {
namespace {

std::vector<int> FillEvenly(const std::vector<uint64_t>& sizes, int count) {
  std::vector<size_t> largest_first(sizes.size());
  std::iota(largest_first.begin(), largest_first.end(), 0);
  std::stable_sort(largest_first.begin(), largest_first.end(),
                   [&](size_t a, size_t b) { return sizes[a] > sizes[b]; });
  using Load = std::pair<uint64_t, int>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (int shard = 0; shard < count; ++shard) loads.emplace(0, shard);
  std::vector<int> shards(sizes.size());
  for (const size_t item : largest_first) {
    const auto [load, shard] = loads.top();
    loads.pop();
    loads.emplace(load + sizes[item], shards[item] = shard);
  }
  return shards;
}

}  // namespace

void CompleteSettings(WriteSettings& settings, std::span<const TensorStore* const> sources,
                      const TensorWriter& writer, const OnNote& note) {
  if (settings.shards && settings.max_shard_size)
    throw Usage("give either --shards or --max-shard-size");
  if (settings.max_shard_size == 0U) throw Usage("--max-shard-size must be above 0");
  if (const int shards = settings.shards.value_or(1); shards < 1 || shards > kMostShardsWritten)
    throw Usage(fmt::format("there may be from 1 to {} shards", WithCommas(kMostShardsWritten)));
  if (!writer.has_shards && (settings.shards || settings.max_shard_size))
    throw Usage(fmt::format("{} is one file, and has no shards", writer.name));

  std::vector<std::string>& inputs = settings.output.inputs;
  std::set<std::string> replaceable;
  for (const TensorStore* source : sources) {
    settings.metadata.merge(source->metadata());
    std::ranges::move(source->Files(), std::back_inserter(inputs));
    for (std::string& path : source->CheckpointFiles()) replaceable.insert(std::move(path));
  }
  if (writer.is_checkpoint)
    std::erase_if(inputs, [&](const std::string& path) { return replaceable.contains(path); });
  if (!writer.has_metadata && settings.metadata.size() > settings.metadata.count("format")) {
    note(fmt::format("the safetensors metadata is left out, since {} has no place for it",
                     writer.name));
  }
}

std::vector<int> AssignShards(const std::vector<uint64_t>& sizes, const WriteSettings& options,
                              int& count) {
  count = options.shards.value_or(1);
  if (count > 1) return FillEvenly(sizes, count);
  std::vector<int> shards;
  uint64_t filled = 0;
  for (const uint64_t size : sizes) {
    if (filled > 0 && size > 0 &&
        !Within(filled, size, options.max_shard_size.value_or(UINT64_MAX))) {
      if (++count > kMostShardsWritten)
        throw Usage(fmt::format("that takes more than {} shards", WithCommas(kMostShardsWritten)),
                    "raise --max-shard-size");
      filled = 0;
    }
    filled += size;
    shards.push_back(count - 1);
  }
  return shards;
}

}  // namespace tfdig
