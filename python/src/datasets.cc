// Reading a dataset, or a split or a slice of it.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <set>

#include "arrays.h"
#include "arrow.h"
#include "calls.h"
#include "elements.h"
#include "tfdig/base/strings.h"
#include "tfdig/profile/events/scalar_rows.h"
#include "tfdig/rows/access.h"
#include "tfdig/rows/dataset_state.h"
#include "tfdig/rows/example/records.h"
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

// Marks an iterator as in use. Reading lets other threads in, and one of them may call it too.
class Busy {
 public:
  explicit Busy(bool& is_busy) : is_busy_(is_busy) {
    if (std::exchange(is_busy, true))
      throw nb::value_error("the iterator is in use by another thread");
  }
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy() { is_busy_ = false; }

 private:
  bool& is_busy_;
};

class Cursor {
 public:
  Cursor(OpenedPtr opened, const dataset::DatasetState& state, std::unique_ptr<ElementMaker> maker)
      : opened_(std::move(opened)),
        dataset_(state.whole()),
        options_(state.options()),
        maker_(std::move(maker)),
        pass_(RowsFor(*dataset_, options_),
              EncodeRows(maker_->encoder(),
                         [this](dataset::Items& items) {
                           items_ = std::move(items);
                           next_ = 0;
                         }),
              options_.on_damage) {}
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;

  nb::object Next() {
    const Busy busy(is_busy_);
    if (HasItem() || Briefly([&] { return Refill(); })) return maker_->Make(items_[next_++]);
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

  OpenedPtr opened_;
  RowSourcePtr dataset_;
  dataset::ReadOptions options_;
  std::unique_ptr<ElementMaker> maker_;
  dataset::Items items_;
  size_t next_ = 0;
  std::exception_ptr error_;  // that follows the items before it
  bool is_busy_ = false;
  dataset::Pass pass_;
};

class Batches {
 public:
  Batches(OpenedPtr opened, const dataset::Dataset& dataset, const dataset::LoaderOptions& options,
          bool decodes_images)
      : opened_(std::move(opened)),
        loader_(dataset, options),
        maker_(NewBatchMaker(loader_.schema(), decodes_images)) {}

  nb::object Next() {
    const Busy busy(is_busy_);
    const dataset::LoadedBatch* batch = Briefly([&] { return loader_.Next(); });
    if (batch == nullptr) throw nb::stop_iteration();
    return maker_->Make(*batch);
  }

 private:
  OpenedPtr opened_;
  dataset::Loader loader_;
  std::unique_ptr<BatchMaker> maker_;
  bool is_busy_ = false;
};

dataset::PadValue ToPadValue(nb::handle value) {
  if (nb::isinstance<nb::bytes>(value))
    return std::string(PyBytes_AsString(value.ptr()), PyBytes_Size(value.ptr()));
  if (nb::isinstance<nb::str>(value)) return FromText(value);
  if (int64_t integer = 0; PyIndex_Check(value.ptr()) != 0 && nb::try_cast(value, integer))
    return integer;
  if (double number = 0; nb::try_cast(value, number)) return number;
  throw Usage(fmt::format("a column is padded with a number or a string, not a {}",
                          nb::inst_name(value).c_str()));
}

class Rows {
 public:
  Rows(OpenedPtr opened, bool skips, bool decodes_images)
      : opened_(std::move(opened)),
        columns_(opened_->scope.context.selection()),
        decodes_images_(decodes_images),
        dataset_(DatasetFrom(AtLength([&] { return dataset::DatasetOf(*opened_->artifact); }))) {
    if (skips)
      dataset_ =
          dataset_.SkippingDamage([log = log_](const Problem& problem) { log->Add(problem); });
  }

  // Some rows of another, whose index it shares.
  Rows(const Rows& whole, uint64_t first, uint64_t count, int64_t step)
      : opened_(whole.opened_),
        columns_(whole.columns_),
        decodes_images_(whole.decodes_images_),
        dataset_(whole.dataset_.Slice(first, count, step)),
        log_(whole.log_) {}

  bool HasImages() const {
    if (AsRecords(whole()) != nullptr) return false;
    return std::ranges::any_of(FindSchema().fields,
                               [](const dataset::Field& field) { return field.image.has_value(); });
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
                                    field.shape, ToText(LayoutName(field.layout)),
                                    field.class_names));
    }
    return columns;
  }

  Cursor* NewCursor() const {
    return Reading([&] {
             return std::make_unique<Cursor>(opened_, dataset_.state(),
                                             NewElementMaker(whole(), columns_, decodes_images_));
           })
        .release();
  }

  Batches* NewBatches(size_t rows, bool drops_remainder, std::optional<uint64_t> seed,
                      uint64_t epoch, std::pair<uint64_t, uint64_t> shard, uint64_t start,
                      const nb::dict& pad) const {
    dataset::LoaderOptions options{
        rows, seed, epoch, shard.first, shard.second, start, drops_remainder, {}, columns_};
    for (const auto& [name, value] : pad) options.pad[FromText(name)] = ToPadValue(value);
    return Reading([&] {
             return std::make_unique<Batches>(opened_, dataset_, options, decodes_images_);
           })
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
      if (!maker_) maker_ = NewElementMaker(whole(), columns_, decodes_images_);
      return dataset_.state().Rows()->index().size();
    });
  }

  // These two come after Index. Unlike Dataset::At, they need no schema for records.
  nb::list Take(const std::vector<int64_t>& given) {
    std::vector<dataset::Items> chunks;
    const auto count =
        static_cast<int64_t>(Briefly([&] { return dataset_.state().Rows()->index().size(); }));
    std::vector<uint64_t> numbers;
    numbers.reserve(given.size());
    for (const int64_t number : given) {
      if (number < -count || number >= count)
        throw nb::index_error(
            fmt::format("there is no element {} among {}", number, count).c_str());
      numbers.push_back(number < 0 ? number + count : number);
    }
    AtLength([&] {
      const dataset::Dataset picked = dataset_.Take(std::move(numbers));
      const auto keep = [&](dataset::Items& items) { chunks.push_back(std::move(items)); };
      dataset::Pass(picked.state().Rows()->Rows(), EncodeRows(maker_->encoder(), keep), nullptr)
          .RunToEnd();
    });
    nb::list elements;
    for (dataset::Items& chunk : chunks) {
      const dataset::Items items = std::move(chunk);
      for (size_t i = 0; i < items.ends.size(); ++i) elements.append(maker_->Make(items[i]));
    }
    return elements;
  }

  nb::object At(uint64_t number) {
    std::string item;
    Briefly([&] {
      dataset::Chunk chunk;
      dataset_.state().Rows()->index().Read(number, 1, chunk);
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
  bool decodes_images_;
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
  nb::class_<Batches>(module, "Batches")
      .def("__iter__", [](nb::object self) { return self; })
      .def("__next__", &Batches::Next);
  nb::class_<Rows>(module, "Rows")
      .def(nb::init<OpenedPtr, bool, bool>())
      .def(
          "slice",
          [](const Rows& whole, uint64_t first, uint64_t count, int64_t step) {
            return new Rows(whole, first, count, step);
          },
          nb::rv_policy::take_ownership)
      .def("has_images", &Rows::HasImages)
      .def("batches", &Rows::NewBatches, nb::rv_policy::take_ownership)
      .def("take", &Rows::Take)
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
