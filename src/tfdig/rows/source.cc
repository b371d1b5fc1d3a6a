#include "tfdig/rows/source.h"

#include <algorithm>

#include "tfdig/base/progress.h"
#include "tfdig/base/strings.h"

namespace tfdig::dataset {
namespace {

void CheckMadeCell(const Cell& cell, const Field& field) {
  if (!cell.present) return;
  CheckParts(cell);
  CheckFits(cell, field);
}

class PackingReader final : public RowReader {
 public:
  PackingReader(ElementSource source, const Schema& schema, const Origin& origin)
      : source_(std::move(source)), schema_(schema), origin_(origin), progress_(origin.file, 0) {}

  bool Next(Chunk& chunk) override {
    std::string packed;
    while (source_ && !chunk.IsFull()) {
      const size_t start = packed.size();
      Row row{.origin = &origin_, .index = index_++};
      try {
        if (!PackNext(packed)) break;
      } catch (const Error& error) {
        RethrowAt(error, origin_.file, row.Place());
      }
      row.bytes = std::string_view(packed).substr(start);
      chunk.Add(row);
    }
    progress_.Advance(packed.size());
    chunk.Adopt(std::move(packed));
    return !chunk.rows.empty();
  }

 private:
  bool PackNext(std::string& packed) {
    const Element* element = source_();
    if (!element) {
      source_ = nullptr;
      return false;
    }
    if (element->size() != schema_.fields.size()) {
      throw Usage(fmt::format("an element has {}, not {}", Counted(element->size(), "component"),
                              schema_.fields.size()));
    }
    for (size_t i = 0; i < element->size(); ++i) {
      CheckMadeCell((*element)[i], schema_.fields[i]);
      PackCell(packed, (*element)[i]);
    }
    return true;
  }

  ElementSource source_;
  const Schema& schema_;
  const Origin& origin_;
  Progress progress_;
  uint64_t index_ = 0;
};

class Unpacker final : public Decoder {
 public:
  explicit Unpacker(size_t fields) : element_(fields) {}

  const Element& Decode(const Row& row) override {
    std::string_view rest = row.bytes;
    for (Cell& cell : element_) UnpackCell(rest, cell);
    return element_;
  }

 private:
  Element element_;
};

class MadeDataset final : public RowSource {
 public:
  MadeDataset(std::string name, Schema schema, std::function<ElementSource()> open)
      : RowSource(std::move(name)), given_(std::move(schema)), open_(std::move(open)) {}

  RowReaderPtr Rows() const override {
    return std::make_unique<PackingReader>(open_(), given_, origin_);
  }
  std::unique_ptr<Decoder> NewDecoder() const override {
    return std::make_unique<Unpacker>(given_.fields.size());
  }

 private:
  Schema FindSchema() const override { return given_; }

  Schema given_;
  std::function<ElementSource()> open_;
  Origin origin_{path(), "row", false};
};

}  // namespace

const Schema& RowSource::schema() const {
  const std::lock_guard lock(schema_mutex_);
  if (!schema_) schema_ = FindSchema();
  return *schema_;
}

const RowIndex& RowSource::index() const {
  const std::lock_guard lock(index_mutex_);
  if (!index_) index_ = NewIndex();
  return *index_;
}

uint64_t RowSource::Count() const {
  {
    const std::lock_guard lock(index_mutex_);
    if (index_) return index_->size();
  }
  return CountIntact(*this, nullptr);
}

std::unique_ptr<Decoder> NewUnpacker(size_t fields) { return std::make_unique<Unpacker>(fields); }

void RowSource::AdoptSchema(Schema schema) const {
  const std::lock_guard lock(schema_mutex_);
  if (!schema_) schema_ = std::move(schema);
}

std::function<void(const Row&)> RowSource::NewChecker() const {
  return [decoder = std::shared_ptr(NewDecoder())](const Row& row) { decoder->Decode(row); };
}

std::vector<FileSplit> RowSource::Splits(uint64_t /*bytes*/) const { return {{path()}}; }

RowReaderPtr RowSource::RowsOf(const FileSplit& split) const {
  if (split != FileSplit{path()}) throw Usage("that split is not of " + path());
  return Rows();
}

void RowSource::Survey(const ChunkTask& task, const OnDamage& on_damage) const {
  Pass(Rows(), task, on_damage).RunToEnd();
}

ColumnPicker::ColumnPicker(const RowSource& dataset, std::vector<size_t> columns)
    : dataset_(dataset), columns_(std::move(columns)) {
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (columns_[i] == kNoField) continue;
    if (columns_[i] >= picked_as_.size()) picked_as_.resize(columns_[i] + 1, kNoField);
    picked_as_[columns_[i]] = i;
  }
}

const std::vector<size_t>& ColumnPicker::Reader::Present(const Element& element) {
  present_.clear();
  const auto add = [&](size_t column) {
    const size_t i = column < picker_.picked_as_.size() ? picker_.picked_as_[column] : kNoField;
    if (i != kNoField && element[column].present) present_.push_back(i);
  };
  const std::vector<size_t>* filled = decoder_->filled();
  for (const size_t column : filled != nullptr ? *filled : picker_.columns_) add(column);
  if (!std::ranges::is_sorted(present_)) std::ranges::sort(present_);
  return present_;
}

uint64_t CountIntact(const RowSource& dataset, const OnDamage& on_damage) {
  dataset.NewChecker();  // whatever it must find out first is not found within a task
  uint64_t total = 0;
  const auto task = [&](RowSpan& rows) -> Finish {
    const auto check = dataset.NewChecker();
    uint64_t count = 0;
    rows.ForEach([&](const Row& row) {
      check(row);
      ++count;
    });
    return [&total, count] { total += count; };
  };
  dataset.Survey(task, on_damage);
  return total;
}

void Observed::Add(const Cell& cell) {
  if (!cell.present) return;
  for (const Tensor& tensor : cell.tensors) bytes += tensor.data().size();
  const bool is_as_before = count > 0 && cell.layout == Layout::kDense &&
                            cell.tensors[0].dtype == field.dtype &&
                            cell.tensors[0].shape == field.shape;
  if (is_as_before) {
    ++count;
  } else {
    Merge({cell.Describe(), 1});
  }
}

void Observed::Merge(const Observed& other) {
  if (count == 0) {
    field = other.field;
  } else if (other.count > 0) {
    if (field.dtype != other.field.dtype || field.layout != other.field.layout ||
        field.ragged_rank != other.field.ragged_rank) {
      field.dtype = nullptr;
    }
    field.shape = CommonShape(field.shape, other.field.shape);
  }
  count += other.count;
  bytes += other.bytes;
}

ChunkTask Observer(std::function<std::unique_ptr<Decoder>()> new_decoder,
                   std::vector<Observed>& columns) {
  return [new_decoder = std::move(new_decoder), &columns](RowSpan& rows) -> Finish {
    const auto decoder = new_decoder();
    std::vector<Observed> seen(columns.size());
    rows.ForEach([&](const Row& row) {
      const Element& element = decoder->Decode(row);
      if (const std::vector<size_t>* filled = decoder->filled()) {
        for (const size_t i : *filled) seen[i].Add(element[i]);
      } else {
        for (size_t i = 0; i < seen.size(); ++i) seen[i].Add(element[i]);
      }
    });
    return [&columns, seen = std::move(seen)] {
      for (size_t i = 0; i < seen.size(); ++i) columns[i].Merge(seen[i]);
    };
  };
}

std::vector<Observed> RowSource::Observe(const OnDamage& on_damage) const {
  std::vector<Observed> columns(schema().fields.size());
  Survey(Observer([this] { return NewDecoder(); }, columns), on_damage);
  return columns;
}

RowSourcePtr FromElements(std::string name, Schema schema, std::function<ElementSource()> open) {
  return std::make_shared<MadeDataset>(std::move(name), std::move(schema), std::move(open));
}

std::string RowSource::TensorMetadataOf(const Row& /*row*/) const {
  throw Usage(path() + " is no snapshot of version 1, and so has no SnapshotTensorMetadata");
}

}  // namespace tfdig::dataset
