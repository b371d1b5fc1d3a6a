#include "tfdig/rows/dataset_state.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/rows/arrow/arrow.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/rows/views.h"

namespace tfdig::dataset {
namespace {

class CursorReader final : public ElementReader {
 public:
  CursorReader(const DatasetState& state, RowRange range)
      : whole_(state.whole()), rows_(state.Rows()), cursor_(*rows_, {.range = range}) {}

  bool Next() override { return (row_ = cursor_.Next()) != nullptr; }

  const Element& element() override {
    if (!decoder_) decoder_ = whole_->NewDecoder();
    return AtRow([&]() -> const Element& { return decoder_->Decode(*row_); });
  }

  std::string_view record() override {
    if (StoredRecords(*whole_) == nullptr)
      throw Usage(whole_->path() + " is no TFRecord, ArrayRecord or Riegeli file");
    return AtRow([&] { return RecordData(*row_); });
  }

  std::string tensor_metadata() override {
    return AtRow([&] { return whole_->TensorMetadataOf(*row_); });
  }

 private:
  template <typename Work>
  std::invoke_result_t<Work> AtRow(const Work& work) const {
    if (row_ == nullptr) throw Usage("there is no row to read", "call Next first");
    try {
      return work();
    } catch (const Error& error) {
      RethrowAt(error, row_->origin->file, row_->Place());
    }
  }

  RowSourcePtr whole_;
  RowSourcePtr rows_;
  RowCursor cursor_;
  const Row* row_ = nullptr;
  std::unique_ptr<Decoder> decoder_;
};

}  // namespace

DatasetState::DatasetState(RowSourcePtr whole, ReadOptions options)
    : whole_(std::move(whole)),
      options_(std::move(options)),
      rows_(options_.split || options_.on_damage ? ExcerptOf(whole_, options_) : whole_) {}

Dataset DatasetFrom(RowSourcePtr source, ReadOptions options) {
  return Dataset(std::make_shared<DatasetState>(std::move(source), std::move(options)));
}

Dataset Dataset::FromElements(Schema schema, std::function<ElementSource()> open) {
  for (const Field& field : schema.fields) {
    if (field.dtype == nullptr) throw Usage(fmt::format("the field '{}' has no dtype", field.name));
  }
  return DatasetFrom(dataset::FromElements("the elements", std::move(schema), std::move(open)));
}

Dataset Dataset::FromArrow(ArrowArrayStream* stream) {
  return DatasetFrom(ImportStream(stream, "the Arrow stream"));
}

const Schema& Dataset::schema() const { return state_->whole()->schema(); }

uint64_t Dataset::Count() const { return state_->Rows()->Count(); }

std::unique_ptr<ElementReader> Dataset::Elements(RowRange range) const {
  return std::make_unique<CursorReader>(*state_, range);
}

std::unique_ptr<BatchReader> Dataset::Batches(const BatchOptions& options) const {
  ReadOptions reading = state_->options();
  reading.range = options.range;
  return std::make_unique<Batcher>(state_->whole(), reading, options.columns, options.rows);
}

void Dataset::ExportArrow(ArrowArrayStream* out, const BatchOptions& options) const {
  ExportStream(Batches(options), out);
}

Element Dataset::At(uint64_t number) const {
  Chunk chunk;
  Slice(number, 1).state().Rows()->index().Read(0, 1, chunk);
  const Row& row = chunk.rows.front();
  const std::unique_ptr<Decoder> decoder = state_->whole()->NewDecoder();
  Element element = tfdig::At(row.origin->file, row.Place(), [&] { return decoder->Decode(row); });
  for (Cell& cell : element) {
    for (Tensor& tensor : cell.tensors) {
      std::string values(tensor.data());
      tensor.Own() = std::move(values);
    }
  }
  return element;
}

Dataset Dataset::Take(std::vector<uint64_t> numbers) const {
  const size_t count = numbers.size();
  return DatasetFrom(PickRows(state_->Rows(), count,
                              [numbers = std::move(numbers)](uint64_t i) { return numbers[i]; }));
}

Dataset Dataset::Slice(uint64_t first, uint64_t count, int64_t step) const {
  return DatasetFrom(
      PickRows(state_->Rows(), count, [first, step](uint64_t i) { return first + i * step; }));
}

Dataset Dataset::Explode(const std::string& name) const {
  return DatasetFrom(dataset::Explode(state_->Rows(), name));
}

std::vector<FileSplit> Dataset::Splits(uint64_t bytes) const {
  if (const std::optional<FileSplit>& own = state_->options().split) return {*own};
  return state_->whole()->Splits(bytes);
}

Dataset Dataset::Part(FileSplit split) const {
  return DatasetFrom(state_->whole(), {std::move(split), {}, state_->options().on_damage});
}

Dataset Dataset::SkippingDamage(OnDamage on_damage) const {
  return DatasetFrom(state_->whole(), {state_->options().split, {}, std::move(on_damage)});
}

}  // namespace tfdig::dataset
