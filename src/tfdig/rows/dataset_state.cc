#include "tfdig/rows/dataset_state.h"

#include <algorithm>

#include "tfdig/rows/arrow/arrow.h"
#include "tfdig/rows/example/records.h"

namespace tfdig::dataset {
namespace {

// Unlike `verify`, a reading needs each record to be of the type that was judged.
std::function<void(const Row&)> NewContentChecker(const RowSource& source) {
  const RecordDataset* records = AsRecords(source);
  if (records == nullptr) return source.NewChecker();
  return records->NewCheckerOf(records->record_type());
}

// The rows that a reading gives, as a dataset of their own.
class Excerpt final : public RowSource {
 public:
  Excerpt(RowSourcePtr whole, ReadOptions options)
      : RowSource(whole->path()), whole_(std::move(whole)), options_(std::move(options)) {}

  std::vector<std::string> Files() const override { return whole_->Files(); }
  RowReaderPtr Rows() const override { return std::make_unique<Copier>(*this); }
  std::unique_ptr<Decoder> NewDecoder() const override { return whole_->NewDecoder(); }
  std::function<void(const Row&)> NewChecker() const override {
    return [](const Row& /*row*/) {};
  }

 private:
  class Copier final : public RowReader {
   public:
    explicit Copier(const Excerpt& of)
        : options_(of.options_),
          pass_(RowsFor(*of.whole_, options_), Task(*of.whole_), options_.on_damage) {}

    bool Next(Chunk& chunk) override {
      while (ready_.rows.empty() && pass_.Step()) continue;
      chunk = std::exchange(ready_, {});
      return !chunk.rows.empty();
    }

   private:
    ChunkTask Task(const RowSource& whole) {
      NewContentChecker(whole);  // whatever it must find out first is not found within a task
      return [this, &whole](RowSpan& rows) -> Finish {
        auto kept = std::make_shared<Chunk>(Chunk{.owners = rows.chunk().owners});
        const auto check = NewContentChecker(whole);
        rows.ForEach([&](const Row& row) {
          check(row);
          kept->Add(row);
        });
        return [this, kept] { ready_ = std::move(*kept); };
      };
    }

    ReadOptions options_;
    Chunk ready_;
    Pass pass_;
  };

  Schema FindSchema() const override { return whole_->schema(); }

  RowSourcePtr whole_;
  ReadOptions options_;
};

bool HasIndexes(const FileDataset& dataset) {
  const FileSystem& files = *dataset.set().files;
  return std::ranges::all_of(dataset.members(), [&](const auto& member) {
    return files.IsFile(member.file->path + ".idx") || files.IsFile(member.file->path + ".index");
  });
}

class CursorReader final : public ElementReader {
 public:
  CursorReader(const DatasetState& state, RowRange range)
      : whole_(state.whole()), rows_(state.Rows()), cursor_(rows_, {.range = range}) {}

  bool Next() override { return (row_ = cursor_.Next()) != nullptr; }

  const Element& element() override {
    if (!decoder_) decoder_ = whole_->NewDecoder();
    return AtRow([&]() -> const Element& { return decoder_->Decode(*row_); });
  }

  std::string_view record() override {
    if (AsRecords(*whole_) == nullptr) throw Usage(whole_->path() + " is no TFRecord file");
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

RowSourcePtr DatasetState::Rows() const {
  if (!options_.split && !options_.on_damage) return whole_;
  return std::make_shared<Excerpt>(whole_, options_);
}

const RandomAccess& DatasetState::access() {
  const std::lock_guard lock(mutex_);
  if (!access_) access_.emplace(Rows());
  has_access_ = true;
  return *access_;
}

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

uint64_t Dataset::Count() const {
  const RowSourcePtr rows = state_->Rows();
  const auto* files = dynamic_cast<const FileDataset*>(rows.get());
  if (files && files->set().count && files->set().problems.empty()) return *files->set().count;
  const bool is_known = state_->has_access() || (files && HasIndexes(*files));
  return is_known ? state_->access().size() : CountIntact(*rows, nullptr);
}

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
  const Chunk chunk = state_->access().At(number);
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
