#include "tfdig/rows/frames.h"

#include <utility>

#include "tfdig/base/progress.h"

namespace tfdig::dataset {
namespace {

uint64_t TakeSchemaNumber(std::string_view& in) {
  uint64_t number = 0;
  if (!TakeVarint(in, number)) throw Usage("a packed schema is cut short");
  return number;
}

void PackStructure(std::string& out, const Structure& structure) {
  AppendVarint(out, static_cast<uint64_t>(structure.kind));
  AppendCanonicalString(out, structure.name);
  AppendVarint(out, structure.keys.size());
  for (const std::string& key : structure.keys) AppendCanonicalString(out, key);
  AppendVarint(out, structure.items.size());
  for (const Structure& item : structure.items) PackStructure(out, item);
}

Structure UnpackStructure(std::string_view& in) {
  Structure structure{static_cast<Structure::Kind>(TakeSchemaNumber(in))};
  structure.name = TakeCanonicalString(in);
  structure.keys.resize(TakeSchemaNumber(in));
  for (std::string& key : structure.keys) key = TakeCanonicalString(in);
  structure.items.resize(TakeSchemaNumber(in));
  for (Structure& item : structure.items) item = UnpackStructure(in);
  return structure;
}

std::optional<Bytes> TakeWholeFrame(StreamReader& reader) {
  const std::string_view header = reader.Peek(sizeof(uint64_t));
  if (header.empty()) return std::nullopt;
  if (header.size() == sizeof(uint64_t)) {
    const auto size = Load<uint64_t>(header.data());
    reader.Skip(sizeof size);
    if (Bytes frame = reader.Take(size); frame.size() == size) return frame;
  }
  throw Error(ErrorCode::kIo, {.cause = "a stream of rows ended within one"});
}

class FrameRows final : public RowReader {
 public:
  FrameRows(StreamPtr reader, const Origin& origin)
      : reader_(std::move(reader)), origin_(origin), progress_(origin.file, 0) {}

  bool Next(Chunk& chunk) override {
    try {
      while (!error_ && !chunk.IsFull()) {
        std::optional<Bytes> frame = TakeWholeFrame(reader_);
        if (!frame) break;
        chunk.Add({frame->view, &origin_, index_++});
        if (chunk.owners.empty() || chunk.owners.back() != frame->owner) {
          chunk.owners.push_back(std::move(frame->owner));
        }
      }
    } catch (const Error& error) {
      error_ = error;
    }
    if (chunk.rows.empty() && error_) throw Error(*error_);
    progress_.Advance(chunk.bytes);
    return !chunk.rows.empty();
  }

 private:
  StreamReader reader_;
  const Origin& origin_;
  Progress progress_;
  uint64_t index_ = 0;
  std::optional<Error> error_;  // that follows the rows already given
};

class FrameDecoder final : public Decoder {
 public:
  explicit FrameDecoder(const Schema& schema) : schema_(schema), element_(schema.fields.size()) {}

  const Element& Decode(const Row& row) override {
    std::string_view rest = row.bytes;
    for (size_t i = 0; i < element_.size(); ++i) {
      Cell& cell = element_[i];
      cell.present = false;
      if (!rest.empty()) UnpackCell(rest, cell);
      // An empty list may have been packed before its column's dtype was known.
      const bool is_empty = cell.present && cell.tensors.back().data().empty();
      if (is_empty && cell.layout != Layout::kSparse && schema_.fields[i].dtype) {
        cell.tensors.back().dtype = schema_.fields[i].dtype;
      }
    }
    return element_;
  }

 private:
  const Schema& schema_;
  Element element_;
};

class FramedDataset final : public RowSource {
 public:
  FramedDataset(SourcePtr frames, Schema schema, uint64_t offset = 0, uint64_t size = UINT64_MAX)
      : RowSource(frames->name()),
        given_(std::move(schema)),
        frames_(std::move(frames)),
        offset_(offset),
        size_(size) {}

  RowReaderPtr Rows() const override {
    return std::make_unique<FrameRows>(StreamOf(frames_, offset_, size_), origin_);
  }
  std::unique_ptr<Decoder> NewDecoder() const override {
    return std::make_unique<FrameDecoder>(given_);
  }

 private:
  Schema FindSchema() const override { return given_; }

  Schema given_;
  SourcePtr frames_;
  uint64_t offset_;
  uint64_t size_;
  Origin origin_{path(), "row", false};
};

class FrameSink final : public ItemSink {
 public:
  explicit FrameSink(Sink& out) : out_(out) {}

  void Add(std::string_view item) override { WriteFrame(out_, item); }
  void Finish() override { out_.Flush(); }

 private:
  Sink& out_;
};

}  // namespace

std::string PackSchema(const Schema& schema) {
  std::string out;
  AppendVarint(out, schema.fields.size());
  for (const Field& field : schema.fields) {
    AppendCanonicalString(out, field.name);
    AppendVarint(out, field.dtype ? field.dtype->number : 0);
    AppendVarint(out, field.splits_dtype ? field.splits_dtype->number : 0);
    AppendVarint(out, static_cast<uint64_t>(field.layout));
    AppendVarint(out, static_cast<uint64_t>(field.role));
    AppendVarint(out, field.ragged_rank);
    AppendVarint(out, field.nullable);
    AppendVarint(out, static_cast<uint64_t>(field.source_type));
    AppendVarint(out, field.class_names.size());
    for (const std::string& name : field.class_names) AppendCanonicalString(out, name);
    AppendVarint(out, field.image ? field.image->dtype->number : 0);
    if (field.image) AppendVarint(out, field.image->channels + 1);
    AppendCanonicalString(out, field.time_format);
    AppendVarint(out, field.shape ? field.shape->size() + 1 : 0);
    for (const int64_t size : field.shape.value_or(Shape())) AppendVarint(out, size);
  }
  AppendCanonicalString(out, schema.foreign_spec);
  if (schema.structure) PackStructure(out, *schema.structure);
  return out;
}

Schema UnpackSchema(std::string_view packed) {
  Schema schema;
  schema.fields.resize(TakeSchemaNumber(packed));
  for (Field& field : schema.fields) {
    field.name = TakeCanonicalString(packed);
    field.dtype = FindDType(static_cast<int>(TakeSchemaNumber(packed)));
    field.splits_dtype = FindDType(static_cast<int>(TakeSchemaNumber(packed)));
    field.layout = static_cast<Layout>(TakeSchemaNumber(packed));
    field.role = static_cast<Role>(TakeSchemaNumber(packed));
    field.ragged_rank = TakeSchemaNumber(packed);
    field.nullable = TakeSchemaNumber(packed) != 0;
    field.source_type = static_cast<SourceType>(TakeSchemaNumber(packed));
    field.class_names.resize(TakeSchemaNumber(packed));
    for (std::string& name : field.class_names) name = TakeCanonicalString(packed);
    if (const DType* pixels = FindDType(static_cast<int>(TakeSchemaNumber(packed))))
      field.image = {pixels, static_cast<int>(TakeSchemaNumber(packed)) - 1};
    field.time_format = TakeCanonicalString(packed);
    const uint64_t rank_and_one = TakeSchemaNumber(packed);
    if (rank_and_one == 0) continue;
    for (int64_t& size : field.shape.emplace(rank_and_one - 1)) {
      size = static_cast<int64_t>(TakeSchemaNumber(packed));
    }
  }
  schema.foreign_spec = TakeCanonicalString(packed);
  if (!packed.empty()) schema.structure = UnpackStructure(packed);
  return schema;
}

EncoderFactory ElementPacker(const RowSource& source, const Schema& schema) {
  source.NewDecoder();
  return [&source, positions = source.schema().PositionsOf(schema)]() -> RowEncoder {
    return [&positions, decoder = std::shared_ptr(source.NewDecoder())](const Row& row,
                                                                        std::string& out) {
      static const Cell kAbsent{.present = false};
      const Element& element = decoder->Decode(row);
      for (const size_t i : positions) PackCell(out, i == kNoField ? kAbsent : element[i]);
    };
  };
}

uint64_t WriteFrames(RowSources sources, const Schema& schema, Sink& out,
                     const WritePlan& options) {
  const auto packer = [&](const RowSource& source) { return ElementPacker(source, schema); };
  return Pump(sources, packer, std::make_unique<FrameSink>(out), options);
}

void WriteFrame(Sink& out, std::string_view content) {
  std::string header;
  AppendFixed<uint64_t>(header, content.size());
  out.Write(header);
  out.Write(content);
}

std::vector<RowSourcePtr> RunsOfFrames(const SourcePtr& frames, const Schema& schema,
                                       uint64_t count, size_t runs) {
  std::vector<RowSourcePtr> datasets;
  StreamReader reader(StreamOf(frames));
  for (uint64_t row = 0; datasets.size() < runs;) {
    const uint64_t start = reader.offset();
    for (const uint64_t end = RunStart(count, runs, datasets.size() + 1); row < end; ++row)
      TakeWholeFrame(reader);
    datasets.push_back(
        std::make_shared<FramedDataset>(frames, schema, start, reader.offset() - start));
  }
  return datasets;
}

RowSourcePtr FromFrames(SourcePtr frames, Schema schema) {
  return std::make_shared<FramedDataset>(std::move(frames), std::move(schema));
}

}  // namespace tfdig::dataset
