#include <algorithm>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/formats/parquet/parquet.h"
#include "tfdig/formats/parquet/plain_types.h"
#include "tfdig/formats/tfrecord/tfrecord.h"
#include "tfdig/rows/frames.h"

namespace tfdig::dataset {
namespace {

// Not every pyarrow reads a null back from a list of fixed size. Returns whether any changed.
bool LoosenNullableLists(Schema& schema) {
  bool changed = false;
  for (Field& field : schema.fields) {
    if (!field.nullable || field.role != Role::kComponent || field.layout == Layout::kSparse ||
        !field.shape || field.shape->empty()) {
      continue;
    }
    changed |= std::exchange(field.shape->front(), -1) > 0;
  }
  return changed;
}

const char* ObjectionOfParquet(const Field& field) {
  if (!IsUtf8(field.name) || field.name.find('\0') != std::string::npos)
    return "its name is not text";
  return field.shape || field.layout == Layout::kSparse ? "" : "its rank is unknown";
}

}  // namespace

ShardName ParquetShards(const std::string& name, int count) {
  constexpr std::string_view kEnding = ".parquet";
  return {WithoutSuffix(name, kEnding), 0, count, std::string(kEnding)};
}

uint64_t WriteParquet(RowSources sources, Output& output, const WritePlan& options,
                      const std::string& compression) {
  const ParquetEngine& engine = ParquetEngineFor(output.path());
  Sink* file = options.shards ? nullptr : &output.Stream();
  const ShardName set =
      ParquetShards(BaseName(output.path()), static_cast<int>(options.shards.value_or(0)));
  SupersedeShards(output, set, kParquetShards);
  std::vector<FileSink*> shards;
  if (file == nullptr) shards.push_back(&output.Sibling(set.ToString()));

  const std::string& name = sources[0]->path();
  Schema schema = MergedSchema(sources, options.columns);
  RefuseUnfit(schema, name, "Parquet", ObjectionOfParquet);
  const PlainTypes types(sources, schema, options.columns);
  const auto write = [&](std::unique_ptr<BatchReader> batches, Sink& out) {
    return engine.write(types.Apply(std::move(batches)), compression, out, output.path());
  };
  const bool are_parquet =
      std::ranges::all_of(sources, [](const RowSourcePtr& source) { return IsParquet(*source); });
  const bool is_retyped = !are_parquet && LoosenNullableLists(schema);
  if (file != nullptr && sources.size() == 1 && !options.shuffle_seed && !is_retyped)
    return write(
        std::make_unique<Batcher>(sources[0], ReadOptions{.range = options.range}, options.columns),
        *file);

  ScratchFile scratch;
  const uint64_t count = WriteFrames(sources, schema, scratch, options);
  const SourcePtr frames = scratch.AsSource(name);
  if (file != nullptr)
    return write(std::make_unique<Batcher>(FromFrames(frames, std::move(schema))), *file);
  int number = 0;
  for (const RowSourcePtr& run : RunsOfFrames(frames, schema, count, set.count)) {
    if (number > 0) shards.push_back(&output.Sibling(set.At(number).ToString()));
    write(std::make_unique<Batcher>(run), *shards[number]);
    shards[number++]->Close();
  }
  return count;
}

}  // namespace tfdig::dataset
