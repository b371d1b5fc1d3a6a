#include "tfdig/formats/parquet/parquet.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/formats/tfrecord/tfrecord.h"
#include "tfdig/io/foreign.h"
#include "tfdig/tensor/store.h"

namespace tfdig::dataset {
namespace {

ParquetEngine parquet_engine{};

// The rows of one reading of a file, which keep it alive.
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

// TensorFlow Datasets keeps each Example as the one value of a row.
class RecordsInColumn final : public RowReader {
 public:
  RecordsInColumn(const RowSourcePtr& reading, const Origin& origin)
      : rows_(reading, origin), origin_(origin) {
    const std::vector<Field>& fields = reading->schema().fields;
    if (fields.size() != 1 || fields[0].TypeText() != "string []")
      throw Unsupported(
          {origin.file, "", "it is not one column of records, as TensorFlow Datasets writes"});
  }

  bool Next(Chunk& chunk) override {
    const bool has_more = rows_.Next(chunk);
    Cell cell;
    for (Row& row : chunk.rows) {
      UnpackCell(row.bytes, cell);
      if (!cell.present) throw Damaged({origin_.file, row.Place(), "a record cannot be null"});
      row.bytes = cell.values().data().substr(sizeof(uint64_t));
    }
    return has_more;
  }

 private:
  ReadingRows rows_;
  const Origin& origin_;
};

// Files follow one another. Each may have its columns in an order of its own, or lack some.
class ParquetDataset final : public RowSource {
 public:
  ParquetDataset(std::string path, FileSet set, Selection columns)
      : RowSource(std::move(path)), set_(std::move(set)), columns_(std::move(columns)) {
    std::vector<Schema> schemas;
    schemas.reserve(files().size());
    for (const DataFile& file : files()) schemas.push_back(Read(file)->schema());
    merged_ = schemas[0];
    for (size_t i = 1; i < schemas.size(); ++i) {
      SettleUnknownTypes(merged_, schemas[i]);
      SettleUnknownTypes(schemas[i], merged_);
      MergeSchema(merged_, schemas[i], files()[i].path);
    }
    for (size_t i = 0; i < schemas.size(); ++i) {
      origins_.push_back({files()[i].path, "row", false});
      positions_.push_back(merged_.PositionsOf(schemas[i]));
    }
  }

  std::vector<std::string> Files() const override {
    std::vector<std::string> paths;
    paths.reserve(files().size());
    for (const DataFile& file : files()) paths.push_back(file.path);
    return paths;
  }

  RowReaderPtr Rows() const override { return std::make_unique<Chain>(*this, 0, files().size()); }

  std::vector<FileSplit> Splits(uint64_t /*bytes*/) const override {
    std::vector<FileSplit> splits;
    splits.reserve(files().size());
    for (const DataFile& file : files()) splits.push_back({file.path});
    return splits;
  }

  RowReaderPtr RowsOf(const FileSplit& split) const override {
    const size_t i = std::ranges::find(files(), split.file, &DataFile::path) - files().begin();
    if (i == files().size()) throw Usage("that split is not of " + path());
    return std::make_unique<Chain>(*this, i, i + 1);
  }

  std::unique_ptr<Decoder> NewDecoder() const override {
    return NewUnpacker(merged_.fields.size());
  }

 private:
  class Chain final : public RowReader {
   public:
    Chain(const ParquetDataset& of, size_t first, size_t end) : of_(of), next_(first), end_(end) {}

    bool Next(Chunk& chunk) override {
      for (; !rows_ || !rows_->Next(chunk); ++next_) {
        if (next_ == end_) return false;
        rows_ = std::make_unique<ReadingRows>(of_.Read(of_.files()[next_]), of_.origins_[next_]);
        chunk = {};
      }
      const std::vector<size_t>& positions = of_.positions_[next_ - 1];
      if (positions.size() != of_.merged_.fields.size() || !std::ranges::is_sorted(positions))
        Rearrange(chunk, positions);
      return true;
    }

   private:
    void Rearrange(Chunk& chunk, const std::vector<size_t>& positions) const {
      Element element(of_.merged_.fields.size(), Cell{.present = false});
      std::string packed;
      for (Row& row : chunk.rows) {
        for (const size_t column : positions) UnpackCell(row.bytes, element[column]);
        const size_t start = packed.size();
        for (const Cell& cell : element) PackCell(packed, cell);
        row.bytes = std::string_view(packed).substr(start);
      }
      chunk.Adopt(std::move(packed));
    }

    const ParquetDataset& of_;
    size_t next_;
    size_t end_;
    RowReaderPtr rows_;
  };

  // A column that is null throughout a file has no type there.
  static void SettleUnknownTypes(Schema& schema, const Schema& other) {
    const std::vector<size_t> theirs = other.PositionsOf(schema);
    for (size_t i = 0; i < theirs.size(); ++i) {
      Field& field = schema.fields[i];
      if (field.source_type == SourceType::kUnknown && theirs[i] != kNoField)
        field = other.fields[theirs[i]];
    }
  }

  const Shard& files() const { return set_.shards[0]; }

  RowSourcePtr Read(const DataFile& file) const {
    const SourcePtr source = set_.Open(file);
    RefuseStandIn(source->Read(0, kKiB).view, file.path);
    return ParquetEngineFor(source->name()).read(source, columns_);
  }

  Schema FindSchema() const override { return merged_; }

  FileSet set_;
  Selection columns_;
  Schema merged_;
  std::vector<Origin> origins_;
  std::vector<std::vector<size_t>> positions_;  // in merged_, of each file's columns
};

}  // namespace

void SetParquetEngine(ParquetEngine engine) { parquet_engine = engine; }

const ParquetEngine& ParquetEngineFor(const std::string& file) {
  if (parquet_engine.read != nullptr) return parquet_engine;
  throw Unsupported({file, "", "Parquet is read and written by pyarrow, and so only in Python",
                     "give the command a file and not a pipe; in C++, use an ArrowArrayStream"});
}

bool IsParquet(const RowSource& dataset) {
  return dynamic_cast<const ParquetDataset*>(&dataset.underlying()) != nullptr;
}

Match SniffParquet(Input& input) {
  if (input.has_content())
    return input.head().starts_with(kParquetShards.magic) ? Match::kLikely : Match::kNo;
  if (const std::string format = TfdsFormat(*input.files(), input.path()); !format.empty())
    return format == kParquetShards.kind ? Match::kLikely : Match::kNo;
  return SampleShard(*input.files(), input.path(), kParquetShards).empty() ? Match::kNo
                                                                           : Match::kPlausible;
}

RowSourcePtr OpenParquet(Input& input, const Selection& columns, const RowOptions& options,
                         const OnNote& note) {
  if (!input.has_content() && !TfdsFormat(*input.files(), input.path()).empty()) {
    return OpenRecords(input, options, note, kParquetShards,
                       [](const SourcePtr& source, const Origin& origin) {
                         return std::make_unique<RecordsInColumn>(
                             ParquetEngineFor(origin.file).read(source, {}), origin);
                       });
  }
  if (!options.split.empty() || options.record_type) {
    throw Error(ErrorCode::kUsage,
                {input.name(), "", "--split and --record-type need a TensorFlow Datasets folder",
                 "pick files with a glob, such as 'train-*'"});
  }
  RecordFiles found = input.has_content()
                          ? RecordFiles{{{.path = input.name(), .content = input.source()}}}
                          : FindRecordFiles(*input.files(), input.path(), "", kParquetShards);
  if (found.shards.empty()) throw NotFound({input.name(), "", "there is no Parquet file there"});
  TellWhatIsNotRead(found, input.name(), note);
  return std::make_shared<ParquetDataset>(
      input.name(), FileSet{input.files(), {std::move(found.shards)}}, columns);
}

}  // namespace tfdig::dataset
