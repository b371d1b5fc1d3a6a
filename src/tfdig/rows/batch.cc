#include "tfdig/rows/batch.h"

#include <algorithm>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/rows/column_builder.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/tensor/store.h"

namespace tfdig::dataset {
namespace {

constexpr size_t kBatchBytes = 4 * kMiB;
constexpr size_t kFewestBatchRows = 256;

// The columns of one batch, while it is made.
struct Draft {
  const Schema& schema;
  std::vector<size_t> sources;  // for each column, its position in the dataset
  std::vector<ColumnBuilder> columns;
  int64_t rows = 0;
};

// Gathers the features of some rows, and adds them a column at a time. A row at a time would write
// to a hundred buffers in turn, which is more than the processor's cache follows.
class FeatureBlock {
 public:
  explicit FeatureBlock(Draft& draft)
      : draft_(draft), width_(draft.columns.size()), cells_(CellsFor(width_)) {}

  // Empty cells for the next row, by column.
  std::span<FeatureView> StartRow() {
    const std::span row = NextRow();
    std::memset(static_cast<void*>(row.data()), 0, row.size_bytes());
    return row;
  }
  void KeepRow() { last_ = std::exchange(used_, used_ + width_); }
  // Keeps a row that is laid out as the last.
  void RepeatRow(uintptr_t distance) {
    const FeatureView* last = cells_.data() + last_;
    for (FeatureView& cell : NextRow()) {
      cell.payload = Shifted(last->payload, distance);
      cell.count = last->count;
      cell.kind = (last++)->kind;
    }
    KeepRow();
  }

  void Flush() {
    for (size_t i = 0; i < width_ && used_ > 0; ++i) {
      if (draft_.schema.fields[i].role != Role::kFeature) continue;
      draft_.columns[i].AddFeatures({cells_.data() + i, used_ - i}, width_);
    }
    used_ = 0;
  }

 private:
  // Few enough for the cache, but enough rows to pay for a visit to each column.
  static size_t CellsFor(size_t width) {
    return std::max(width, std::clamp<size_t>(32 * width, 2048, 1 << 20));
  }

  std::span<FeatureView> NextRow() {
    if (used_ + width_ > cells_.size()) Flush();
    return {cells_.data() + used_, width_};
  }

  Draft& draft_;
  size_t width_;
  std::vector<FeatureView> cells_;
  size_t used_ = 0;
  size_t last_ = 0;  // where the last row starts
};

// Straight from the wire, with no Element between.
void AddExamples(const RecordDataset& dataset, RowSpan& rows, Draft& draft) {
  const Schema& whole = dataset.schema();
  std::vector<size_t> selected(whole.fields.size(), kNoField);
  for (size_t i = 0; i < draft.sources.size(); ++i) selected[draft.sources[i]] = i;
  ExampleParser parser;
  FeatureColumns columns(dataset, parser);
  FeatureBlock block(draft);
  Cell steps;
  const auto add_lists = [&] {
    for (const ExampleEntry& entry : parser.entries()) {
      const size_t i = selected[columns.Of(entry)];
      if (i == kNoField || !parser.key(entry.key).is_list) continue;
      EntryToCell(entry, true, draft.schema.fields[i].dtype, steps);
      draft.columns[i].Add(draft.rows, steps);
    }
  };
  rows.ForEach([&](const Row& row) {
    dataset.Parse(row, parser);
    if (const std::optional<uintptr_t> distance = parser.repeat_distance()) {
      ++draft.rows;
      return block.RepeatRow(*distance);
    }
    const std::span<FeatureView> cells = block.StartRow();
    for (const ExampleEntry& entry : parser.entries()) {
      const size_t i = selected[columns.Of(entry)];
      if (i == kNoField) continue;
      // Member by member, as they were stored a moment ago. Wider loads would stall.
      cells[i].payload = std::string_view(entry.value.payload.data(), entry.value.payload.size());
      cells[i].count = entry.value.count;
      cells[i].kind = entry.value.kind;
    }
    // Only now is the whole row known to fit.
    if (parser.has_lists()) add_lists();
    ++draft.rows;
    block.KeepRow();
    if (parser.was_rewritten()) block.Flush();
  });
  block.Flush();
}

// A spec may call any bytes text, and Arrow's readers trust that they are UTF-8.
void CheckText(const Cell& cell, const Field& field) {
  for (std::string_view rest = cell.values().data(); !rest.empty();) {
    if (IsUtf8(TakeCanonicalString(rest))) continue;
    throw Unsupported({.cause = fmt::format("'{}' should be text, but is not UTF-8", field.name),
                       .way_out = "--record-type example reads it as bytes"});
  }
}

void AddElements(const RowSource& dataset, RowSpan& rows, Draft& draft) {
  const bool has_spec = StoredRecords(dataset) != nullptr;
  const auto decoder = dataset.NewDecoder();
  rows.ForEach([&](const Row& row) {
    const Element& element = decoder->Decode(row);
    for (size_t i = 0; i < draft.sources.size(); ++i) {
      const Cell& cell = element[draft.sources[i]];
      const Field& field = draft.schema.fields[i];
      const bool is_plain =
          cell.present && cell.layout == Layout::kDense && field.layout == Layout::kDense &&
          cell.tensors[0].dtype == field.dtype && cell.tensors[0].shape == field.shape;
      if (!cell.present) continue;
      if (!is_plain) CheckFits(cell, field);
      if (has_spec && field.source_type == SourceType::kText) CheckText(cell, field);
      for (const Tensor& tensor : cell.tensors) {
        if (tensor.data().empty()) CheckNestable(tensor.shape);
      }
    }
    for (size_t i = 0; i < draft.sources.size(); ++i) {
      draft.columns[i].Add(draft.rows, element[draft.sources[i]]);
    }
    ++draft.rows;
  });
}

}  // namespace

const DType& ArrowStorage(const DType& dtype) {
  switch (dtype.type_class) {
    case TypeClass::kSigned:
      return DTypeOf(fmt::format("int{}", 8 * dtype.width));
    case TypeClass::kUnsigned:
      return DTypeOf(fmt::format("uint{}", 8 * dtype.width));
    case TypeClass::kFloat:
      return dtype.name == "float16" || dtype.name == "float64" ? dtype : DTypeOf("float32");
    case TypeClass::kComplex:
      return DTypeOf(fmt::format("float{}", 4 * dtype.width));
    case TypeClass::kBool:
      return dtype;
    default:
      return DTypeOf("string");
  }
}

Shape ArrowLevels(const Field& field) {
  Shape levels = field.shape.value_or(Shape());
  for (size_t i = 0; i < levels.size(); ++i) {
    const bool is_ragged = i >= 1 && i <= field.ragged_rank;
    if (levels[i] <= 0 || is_ragged || field.role != Role::kComponent) levels[i] = -1;
  }
  return levels;
}

RowReaderPtr RowsFor(const RowSource& dataset, ReadOptions& options, size_t rows, size_t bytes) {
  RowReaderPtr reader = options.split ? dataset.RowsOf(*options.split) : dataset.Rows();
  return Regroup(std::move(reader), options.range, rows, bytes);
}

Batcher::Batcher(RowSourcePtr dataset, ReadOptions options, const Selection& columns,
                 size_t batch_rows)
    : dataset_(std::move(dataset)), options_(std::move(options)) {
  dataset_->NewDecoder();
  schema_ = SelectFields(dataset_->schema(), columns, dataset_->path());
  RefuseUnfit(schema_, dataset_->path(), "Arrow", [](const Field& field) {
    return field.shape || field.layout == Layout::kSparse ? "" : "its rank is unknown";
  });
  const auto task = [this](RowSpan& rows) -> Finish {
    return [this, batch = std::make_shared<Batch>(Decode(rows))] {
      if (batch->rows > 0) ready_ = std::move(*batch);
    };
  };
  // A null takes an offset too, so rows of a few bytes can make a huge batch if columns are many.
  const size_t row_weight = (schema_.fields.size() + 1) * sizeof(int32_t);
  const size_t most_rows = std::clamp(kBatchBytes / row_weight, kFewestBatchRows, 4 * kChunkRows);
  pass_.emplace(batch_rows == 0 ? RowsFor(*dataset_, options_, most_rows, kBatchBytes)
                                : RowsFor(*dataset_, options_, batch_rows, SIZE_MAX),
                task, options_.on_damage, row_weight);
}

Batch Batcher::Decode(RowSpan& rows) const {
  Draft draft{schema_, dataset_->schema().PositionsOf(schema_)};
  draft.columns.reserve(schema_.fields.size());
  for (const Field& field : schema_.fields) {
    draft.columns.emplace_back(field, rows.chunk().rows.size());
  }
  const RecordDataset* records = AsRecords(*dataset_);
  if (records && records->has_examples()) {
    AddExamples(*records, rows, draft);
  } else {
    AddElements(*dataset_, rows, draft);
  }
  Batch batch{draft.rows};
  for (ColumnBuilder& column : draft.columns) batch.columns.push_back(column.Finish(draft.rows));
  return batch;
}

std::optional<Batch> Batcher::Next() {
  try {
    while (!error_ && !ready_ && pass_->Step()) {
    }
  } catch (const Error& error) {
    error_ = error;
  }
  if (!ready_ && error_) throw Error(*error_);
  return std::exchange(ready_, std::nullopt);
}

}  // namespace tfdig::dataset
