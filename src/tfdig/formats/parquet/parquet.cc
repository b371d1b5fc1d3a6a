#include "tfdig/formats/parquet/parquet.h"

#include <algorithm>
#include <atomic>

#include "tfdig/base/utf8.h"
#include "tfdig/rows/frames.h"

namespace tfdig::dataset {
namespace {

ParquetEngine parquet_engine{};

const ParquetEngine& EngineFor(const std::string& file) {
  if (parquet_engine.read != nullptr) return parquet_engine;
  throw Unsupported({file, "", "Parquet is read and written by pyarrow, and so only in Python",
                     "give the command a file and not a pipe; in C++, use an ArrowArrayStream"});
}

// The rows of one reading, which keep it alive.
class ReadingRows final : public RowReader {
 public:
  ReadingRows(RowSourcePtr reading, const Origin& origin)
      : reading_(std::move(reading)), rows_(reading_->Rows()), origin_(origin) {}

  bool Next(Chunk& chunk) override {
    const bool has_more = rows_->Next(chunk);
    for (Row& row : chunk.rows) row.origin = &origin_;
    return has_more;
  }

 private:
  RowSourcePtr reading_;
  RowReaderPtr rows_;
  const Origin& origin_;
};

class ParquetDataset final : public RowSource {
 public:
  ParquetDataset(std::string path, std::function<RowSourcePtr()> read)
      : RowSource(std::move(path)), read_(std::move(read)), first_(read_()) {}

  std::vector<std::string> Files() const override { return {path()}; }
  RowReaderPtr Rows() const override {
    return std::make_unique<ReadingRows>(is_first_taken_.exchange(true) ? read_() : first_,
                                         origin_);
  }
  std::unique_ptr<Decoder> NewDecoder() const override { return first_->NewDecoder(); }

 private:
  Schema FindSchema() const override { return first_->schema(); }

  std::function<RowSourcePtr()> read_;
  RowSourcePtr first_;
  mutable std::atomic<bool> is_first_taken_ = false;
  Origin origin_{path(), "row", false};
};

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

std::unique_ptr<BatchReader> BatchesToWrite(RowSources sources, const WritePlan& options) {
  const std::string& name = sources[0]->path();
  Schema schema = MergedSchema(sources, options.columns);
  RefuseUnfit(schema, name, "Parquet", [](const Field& field) {
    if (!IsUtf8(field.name) || field.name.find('\0') != std::string::npos) {
      return "its name is not text";
    }
    return field.shape || field.layout == Layout::kSparse ? "" : "its rank is unknown";
  });
  const bool are_parquet = std::ranges::all_of(sources, [](const RowSourcePtr& source) {
    return dynamic_cast<const ParquetDataset*>(source.get()) != nullptr;
  });
  const bool is_retyped = !are_parquet && LoosenNullableLists(schema);
  if (sources.size() == 1 && !options.shuffle_seed && !is_retyped) {
    return std::make_unique<Batcher>(sources[0], ReadOptions{.range = options.range},
                                     options.columns);
  }
  ScratchFile scratch;
  WriteFrames(sources, schema, scratch, options);
  return std::make_unique<Batcher>(FromFrames(scratch.AsSource(name), std::move(schema)));
}

}  // namespace

void SetParquetEngine(ParquetEngine engine) { parquet_engine = engine; }

Match SniffParquet(Input& input) {
  return input.head().starts_with("PAR1") ? Match::kLikely : Match::kNo;
}

RowSourcePtr OpenParquet(Input& input, const Selection& columns) {
  const auto read = [source = input.source(), columns] {
    return EngineFor(source->name()).read(source, columns);
  };
  return std::make_shared<ParquetDataset>(input.name(), read);
}

uint64_t WriteParquet(RowSources sources, Output& output, const WritePlan& options,
                      const std::string& compression) {
  const ParquetEngine& engine = EngineFor(output.path());
  Sink& out = output.Stream();
  return engine.write(BatchesToWrite(sources, options), compression, out, output.path());
}

}  // namespace tfdig::dataset
