// Reading a dataset, or one split of it.
#include <algorithm>
#include <set>

#include "arrays.h"
#include "arrow.h"
#include "calls.h"
#include "elements.h"
#include "tfdig/profile/events/scalar_rows.h"
#include "tfdig/rows/access.h"
#include "tfdig/rows/dataset_state.h"
#include "tfdig/rows/frames.h"
#include "tfdig/verbs/profile/events_artifact.h"
#include "tfdig/verbs/rows/artifact.h"

namespace tfdig::python {
namespace {

using dataset::RowSourcePtr;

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

// What a reading refers to.
struct Scope {
  OpenedPtr opened;
  RowSourcePtr dataset;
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

class Rows {
 public:
  Rows(OpenedPtr opened, bool skips)
      : opened_(std::move(opened)),
        columns_(opened_->scope.context.selection()),
        dataset_(DatasetFrom(dataset::DatasetOf(*opened_->artifact))) {
    if (skips)
      dataset_ =
          dataset_.SkippingDamage([log = log_](const Problem& problem) { log->Add(problem); });
  }

  void Narrow(const std::string& file, uint64_t begin, uint64_t end) {
    dataset_ = dataset_.Part({file, begin, end});
  }

  nb::bytes PackedSchema() const { return ToBytes(PackSchema(FindSchema())); }

  void AdoptSchema(const nb::bytes& packed) const {
    dataset::Schema schema = dataset::UnpackSchema({packed.c_str(), packed.size()});
    Briefly([&] { whole().AdoptSchema(std::move(schema)); });
  }

  void AdoptSchemaOfSplit() const {
    const auto split =
        dataset_.state().options().split.value_or(dataset::FileSplit{whole().path()});
    AtLength([&] { whole().AdoptSchema(whole().SchemaOf(split)); });
  }

  nb::list Columns() const {
    nb::list columns;
    for (const dataset::Field& field :
         SelectFields(FindSchema(), columns_, whole().path()).fields) {
      columns.append(nb::make_tuple(field.name, field.dtype ? NumPyDType(*field.dtype) : nb::none(),
                                    field.shape, ToText(LayoutName(field.layout))));
    }
    return columns;
  }

  Cursor* NewCursor(size_t batch_size, bool drops_remainder) const {
    const Scope scope{opened_, dataset_.state().whole(), columns_, dataset_.state().options()};
    return Reading([&] { return std::make_unique<Cursor>(scope, batch_size, drops_remainder); })
        .release();
  }

  ArrowBatches Arrow() const {
    return {opened_, Reading([&] { return dataset_.Batches({.columns = columns_}); })};
  }

  nb::list Splits(uint64_t bytes) const {
    nb::list splits;
    for (const auto& split : AtLength([&] { return dataset_.Splits(bytes); })) {
      splits.append(nb::make_tuple(split.file, split.begin, split.end));
    }
    return splits;
  }

  uint64_t Count() const {
    return Reading([&] { return dataset_.Count(); });
  }

  uint64_t Index() {
    return Reading([&] {
      const std::lock_guard lock(maker_mutex_);
      if (!maker_) maker_ = NewElementMaker(whole(), columns_);
      return dataset_.state().access().size();
    });
  }

  // After Index. Unlike Dataset::At, it needs no schema for records.
  nb::object At(uint64_t number) {
    std::string item;
    Briefly([&] {
      const dataset::Chunk chunk = dataset_.state().access().At(number);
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
      context.inputs = opened_->scope.context.inputs;
      return std::make_unique<dataset::DatasetArtifact>("dataset", dataset_.state().Rows(),
                                                        context);
    });
  }

 private:
  const dataset::RowSource& whole() const { return *dataset_.state().whole(); }

  template <typename Work>
  std::invoke_result_t<Work> Reading(const Work& work) const {
    auto result = AtLength(work);
    opened_->scope.Warn();
    return result;
  }

  dataset::Schema FindSchema() const {
    return Reading([&] { return dataset_.schema(); });
  }

  OpenedPtr opened_;
  Selection columns_;
  dataset::Dataset dataset_;
  std::shared_ptr<DamageLog> log_ = std::make_shared<DamageLog>();
  std::mutex maker_mutex_;
  std::unique_ptr<ElementMaker> maker_;
};

ArrowBatches ScalarBatches(const OpenedPtr& opened) {
  const auto& events = dynamic_cast<profile::EventsArtifact&>(*opened->artifact);
  const RowSourcePtr rows = profile::ScalarRows(events.log(), events.selection());
  return {opened, Briefly([&] { return std::make_unique<dataset::Batcher>(rows); })};
}

}  // namespace

void BindDatasets(nb::module_& module) {
  module.def("scalars", &ScalarBatches);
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
