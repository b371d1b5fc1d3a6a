// Reading a dataset, or one split of it.
#include <algorithm>
#include <set>

#include "arrays.h"
#include "arrow.h"
#include "calls.h"
#include "elements.h"
#include "tfdig/dataset/access.h"
#include "tfdig/dataset/artifact.h"
#include "tfdig/dataset/records.h"
#include "tfdig/dataset/snapshot.h"
#include "tfdig/verbs/element_frames.h"

namespace tfdig::python {
namespace {

using dataset::DatasetPtr;

// Each damaged place once, however often it is read.
class DamageLog {
 public:
  void Add(const Problem& problem) {
    const std::lock_guard lock(mutex_);
    if (seen_.insert(problem.ToString()).second) problems_.push_back(problem);
  }
  std::vector<Problem> All() {
    const std::lock_guard lock(mutex_);
    return problems_;
  }

 private:
  std::mutex mutex_;
  std::set<std::string> seen_;
  std::vector<Problem> problems_;
};

// The rows that a reading gives, as a dataset of their own.
class Excerpt final : public dataset::Dataset {
 public:
  Excerpt(DatasetPtr whole, dataset::ReadOptions options)
      : Dataset(whole->path()), whole_(std::move(whole)), options_(std::move(options)) {}

  dataset::RowReaderPtr Rows() const override { return std::make_unique<Copier>(*this); }
  std::unique_ptr<dataset::Decoder> NewDecoder() const override { return whole_->NewDecoder(); }
  std::function<void(const dataset::Row&)> NewChecker() const override {
    return [](const dataset::Row& /*row*/) {};
  }

 private:
  class Copier final : public dataset::RowReader {
   public:
    explicit Copier(const Excerpt& of)
        : options_(of.options_),
          pass_(RowsFor(*of.whole_, options_), Task(*of.whole_), options_.on_damage) {}

    bool Next(dataset::Chunk& chunk) override {
      while (ready_.rows.empty() && pass_.Step()) continue;
      chunk = std::exchange(ready_, {});
      return !chunk.rows.empty();
    }

   private:
    // It keeps just the rows that iteration would give.
    dataset::ChunkTask Task(const dataset::Dataset& whole) {
      const std::shared_ptr<ElementMaker> maker = NewElementMaker(whole, {});
      return [this, maker](dataset::RowSpan& rows) -> Finish {
        auto kept = std::make_shared<dataset::Chunk>(dataset::Chunk{.owners = rows.chunk().owners});
        const dataset::RowEncoder check = maker->encoder()();
        std::string unused;
        rows.ForEach([&](const dataset::Row& row) {
          unused.clear();
          check(row, unused);
          kept->Add(row);
        });
        return [this, kept] { ready_ = std::move(*kept); };
      };
    }

    dataset::ReadOptions options_;
    dataset::Chunk ready_;
    dataset::Pass pass_;
  };

  dataset::Schema FindSchema() const override { return whole_->schema(); }

  DatasetPtr whole_;
  dataset::ReadOptions options_;
};

// What a reading refers to.
struct Scope {
  OpenedPtr opened;
  DatasetPtr dataset;
  Selection columns;
  dataset::ReadOptions options;
};

class Cursor {
 public:
  // With `batch_size` 0 it gives single elements.
  Cursor(Scope scope, size_t batch_size, bool drops_remainder)
      : scope_(std::move(scope)),
        batch_size_(batch_size),
        drops_remainder_(drops_remainder),
        maker_(
            (batch_size == 0 ? NewElementMaker : NewBatchMaker)(*scope_.dataset, scope_.columns)),
        pass_(RowsFor(*scope_.dataset, scope_.options),
              EncodeRows(maker_->encoder(),
                         [this](dataset::Items& items) {
                           items_ = std::move(items);
                           next_ = 0;
                         }),
              scope_.options.on_damage) {}
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;

  nb::object Next() {
    if (is_busy_) throw nb::value_error("the iterator is in use by another thread");
    is_busy_ = true;
    const std::unique_ptr<bool, void (*)(bool*)> done(&is_busy_, [](bool* busy) { *busy = false; });
    if (batch_size_ > 0 && Briefly([&] { return FillBatch(); })) return maker_->Make(batch_);
    if (batch_size_ == 0 && (HasItem() || Briefly([&] { return Refill(); }))) {
      return maker_->Make(items_[next_++]);
    }
    if (error_) std::rethrow_exception(error_);
    throw nb::stop_iteration();
  }

 private:
  bool HasItem() const { return next_ < items_.ends.size(); }

  bool Refill() {
    try {
      while (!HasItem() && !error_ && pass_.Step()) continue;
    } catch (...) {
      error_ = std::current_exception();
    }
    return HasItem();
  }

  bool FillBatch() {
    batch_.clear();
    size_t count = 0;
    for (; count < batch_size_ && Refill(); ++count) {
      AppendCanonicalString(batch_, items_[next_++]);
    }
    return drops_remainder_ ? count == batch_size_ : count > 0;
  }

  Scope scope_;
  size_t batch_size_;
  bool drops_remainder_;
  std::unique_ptr<ElementMaker> maker_;
  dataset::Items items_;
  size_t next_ = 0;
  std::string batch_;
  std::exception_ptr error_;  // that follows the items before it
  bool is_busy_ = false;
  dataset::Pass pass_;
};

// The schema of one split alone, which spares reading the others.
dataset::Schema SchemaOfSplit(const dataset::Dataset& whole, const dataset::FileSplit& split) {
  const auto* files = dynamic_cast<const dataset::FileDataset*>(&whole);
  if (files == nullptr) return whole.schema();
  const auto open = [&] {
    return StreamOf(files->set().files->Open(split.file), split.begin, split.end - split.begin);
  };
  dataset::FileSet set{files->set().files, {{{split.file, {}, open}}}, files->set().format};
  if (const auto* snapshot = dynamic_cast<const dataset::Snapshot*>(files)) {
    return dataset::Snapshot(whole.path(), set, snapshot->info(), 0).schema();
  }
  const dataset::RecordDataset& records = *AsRecords(whole);
  return dataset::RecordDataset(whole.path(), set, {.record_type = records.record_type()}, {})
      .schema();
}

bool HasIndexes(const dataset::FileDataset& dataset) {
  const FileSystem& files = *dataset.set().files;
  return std::ranges::all_of(dataset.members(), [&](const auto& member) {
    return files.IsFile(member.file->path + ".idx") || files.IsFile(member.file->path + ".index");
  });
}

class Rows {
 public:
  Rows(OpenedPtr opened, bool skips) {
    scope_.dataset = dataset::DatasetOf(*opened->artifact);
    scope_.columns = dataset::SelectionOf(opened->scope.context.options);
    scope_.opened = std::move(opened);
    if (skips)
      scope_.options.on_damage = [log = log_](const Problem& problem) { log->Add(problem); };
  }

  void Narrow(const std::string& file, uint64_t begin, uint64_t end) {
    scope_.options.split = {file, begin, end};
  }

  nb::bytes PackedSchema() const { return ToBytes(PackSchema(FindSchema())); }
  void AdoptSchema(const nb::bytes& packed) const {
    dataset::Schema schema = UnpackSchema({packed.c_str(), packed.size()});
    Briefly([&] { scope_.dataset->AdoptSchema(std::move(schema)); });
  }
  void AdoptSchemaOfSplit() const {
    AtLength([&] {
      scope_.dataset->AdoptSchema(
          SchemaOfSplit(*scope_.dataset,
                        scope_.options.split.value_or(dataset::FileSplit{scope_.dataset->path()})));
    });
  }

  nb::list Columns() const {
    nb::list columns;
    for (const dataset::Field& field :
         SelectFields(FindSchema(), scope_.columns, scope_.dataset->path()).fields) {
      columns.append(nb::make_tuple(field.name, field.dtype ? NumPyDType(*field.dtype) : nb::none(),
                                    field.shape, ToText(LayoutName(field.layout))));
    }
    return columns;
  }

  Cursor* NewCursor(size_t batch_size, bool drops_remainder) const {
    return Reading([&] { return std::make_unique<Cursor>(scope_, batch_size, drops_remainder); })
        .release();
  }

  ArrowBatches Arrow() const {
    return {std::make_shared<Scope>(scope_), Reading([&] {
              return std::make_unique<dataset::BatchReader>(scope_.dataset, scope_.options,
                                                            scope_.columns);
            })};
  }

  nb::list Splits(uint64_t bytes) const {
    nb::list splits;
    for (const auto& split : AtLength([&] { return scope_.dataset->Splits(bytes); })) {
      splits.append(nb::make_tuple(split.file, split.begin, split.end));
    }
    return splits;
  }

  uint64_t Count() {
    return Reading([&] {
      const DatasetPtr rows = AsDataset();
      const auto* files = dynamic_cast<const dataset::FileDataset*>(rows.get());
      if (files && files->set().count && files->set().problems.empty()) return *files->set().count;
      const bool is_known = has_access_ || (files && HasIndexes(*files));
      return is_known ? Access().size() : CountIntact(*rows, nullptr);
    });
  }

  uint64_t Index() {
    return Reading([&] { return Access().size(); });
  }

  // After Index.
  nb::object At(uint64_t number) {
    std::string item;
    Briefly([&] {
      const dataset::Chunk chunk = access_->At(number);
      const auto take = [&](dataset::Items& items) { item = items.Whole(); };
      const OnDamage throws;
      RunTask(EncodeRows(maker_->encoder(), take), chunk, throws)();
    });
    return maker_->Make(item);
  }

  nb::list Damage() const {
    nb::list problems;
    for (const Problem& problem : log_->All()) problems.append(ToPython(problem));
    return problems;
  }

  nb::object Write(const Destination& destination) const {
    return WriteArtifact(destination, [&](Context& context) {
      context.inputs = scope_.opened->scope.context.inputs;
      return std::make_unique<dataset::DatasetArtifact>("dataset", AsDataset(), context);
    });
  }

 private:
  template <typename Work>
  std::invoke_result_t<Work> Reading(const Work& work) const {
    auto result = AtLength(work);
    scope_.opened->scope.Warn();
    return result;
  }

  dataset::Schema FindSchema() const {
    return Reading([&] { return scope_.dataset->schema(); });
  }

  DatasetPtr AsDataset() const {
    if (!scope_.options.split && !scope_.options.on_damage) return scope_.dataset;
    return std::make_shared<Excerpt>(scope_.dataset, scope_.options);
  }

  const dataset::RandomAccess& Access() {
    const std::lock_guard lock(access_mutex_);
    if (!access_) {
      maker_ = NewElementMaker(*scope_.dataset, scope_.columns);
      access_.emplace(AsDataset());
      has_access_ = true;
    }
    return *access_;
  }

  Scope scope_;
  std::shared_ptr<DamageLog> log_ = std::make_shared<DamageLog>();
  std::mutex access_mutex_;
  std::atomic<bool> has_access_ = false;
  std::unique_ptr<ElementMaker> maker_;
  std::optional<dataset::RandomAccess> access_;
};

}  // namespace

void BindDatasets(nb::module_& module) {
  nb::class_<Cursor>(module, "Cursor")
      .def("__iter__", [](nb::object self) { return self; })
      .def("__next__", &Cursor::Next);
  nb::class_<Rows>(module, "Rows")
      .def(nb::init<OpenedPtr, bool>())
      .def("narrow", &Rows::Narrow)
      .def("packed_schema", &Rows::PackedSchema)
      .def("adopt_schema", &Rows::AdoptSchema)
      .def("adopt_schema_of_split", &Rows::AdoptSchemaOfSplit)
      .def("columns", &Rows::Columns)
      .def("cursor", &Rows::NewCursor, nb::rv_policy::take_ownership)
      .def("arrow", &Rows::Arrow)
      .def("splits", &Rows::Splits)
      .def("count", &Rows::Count)
      .def("index", &Rows::Index)
      .def("at", &Rows::At)
      .def("damage", &Rows::Damage)
      .def("write", &Rows::Write);
}

}  // namespace tfdig::python
