#include "tfdig/loader.h"

#include <algorithm>
#include <exception>

#include "tfdig/base/strings.h"
#include "tfdig/rows/dataset_state.h"
#include "tfdig/rows/frames.h"
#include "tfdig/rows/loader/order.h"
#include "tfdig/rows/loader/stacking.h"
#include "tfdig/rows/views.h"

namespace tfdig::dataset {

namespace {

// Rows may be far larger decoded than stored, so a pass is told what they have come to so far.
class WeighedRows final : public RowReader {
 public:
  WeighedRows(RowReaderPtr rows, const uint64_t& row_bytes)
      : rows_(std::move(rows)), row_bytes_(row_bytes) {}

  bool Next(Chunk& chunk) override {
    const bool has_more = rows_->Next(chunk);
    chunk.bytes = std::max(chunk.bytes, std::min(chunk.rows.size() * row_bytes_, 32 * kMiB));
    return has_more;
  }

 private:
  RowReaderPtr rows_;
  const uint64_t& row_bytes_;
};

}  // namespace

class Loader::State {
 public:
  State(const DatasetState& dataset, const LoaderOptions& options)
      : batch_rows_(options.rows),
        drops_remainder_(options.drop_remainder),
        next_step_(options.start) {
    const StepPlan checked(0, options);
    const RowSource& whole = *dataset.whole();
    whole.NewDecoder();
    schema_ = SelectFields(whole.schema(), options.columns, whole.path());
    paddings_.resize(schema_.fields.size());
    for (const auto& [name, value] : options.pad) {
      const size_t column = schema_.Resolve(name, whole.path());
      paddings_[column] = PaddingFor(schema_.fields[column], value);
    }
    batch_.columns.resize(schema_.fields.size());
    cells_.resize(schema_.fields.size());

    // All the rows in their own order need no index, and not even their count.
    if (options.shuffle_seed || options.world > 1 || options.start > 0) {
      Plan(dataset.Rows(), options);
    } else {
      rows_ = dataset.whole();
      reading_ = dataset.options();
    }
    const auto take = [this](Items& items) {
      if (!items.ends.empty()) row_bytes_ = items.Whole().size() / items.ends.size();
      items_ = std::make_shared<Items>(std::move(items));
      next_item_ = 0;
    };
    pass_ =
        std::make_unique<Pass>(std::make_unique<WeighedRows>(RowsFor(*rows_, reading_), row_bytes_),
                               EncodeRows(ElementPacker(whole, schema_), take), reading_.on_damage);
  }

  const Schema& schema() const { return schema_; }

  const LoadedBatch* Next() {
    if (plan_ && next_step_ >= plan_->steps()) return nullptr;
    const uint64_t wanted =
        plan_ ? plan_->RowsBefore(next_step_ + 1) - plan_->RowsBefore(next_step_) : batch_rows_;
    Gather(wanted);
    // A planned step is whole or fails, so that resuming at it loses nothing.
    if (packed_.size() < wanted && (plan_ || drops_remainder_ || packed_.empty())) {
      if (error_) std::rethrow_exception(error_);
      return nullptr;
    }
    batch_.step = next_step_++;
    batch_.rows = packed_.size();
    for (size_t i = 0; i < schema_.fields.size(); ++i) TakeColumn(i);
    return &batch_;
  }

 private:
  void Plan(const RowSourcePtr& all, const LoaderOptions& options) {
    const uint64_t count = all->index().size();
    const StepPlan& plan = plan_.emplace(count, options);
    if (options.start > plan.steps()) {
      throw Usage(fmt::format("an epoch has {}, so it cannot start at step {}",
                              Counted(plan.steps(), "step"), options.start),
                  "count the steps from the start of their epoch");
    }
    const uint64_t first = plan.RowsBefore(options.start);
    std::optional<Permutation> order;
    if (options.shuffle_seed) order.emplace(count, *options.shuffle_seed, options.epoch);
    rows_ =
        PickRows(all, plan.RowsBefore(plan.steps()) - first, [plan, order, first](uint64_t row) {
          const uint64_t position = plan.PositionOf(first + row);
          return order ? (*order)(position) : position;
        });
  }

  bool HasItem() const { return next_item_ < items_->ends.size(); }

  void Gather(uint64_t wanted) {
    packed_.clear();
    held_.assign(1, items_);
    while (packed_.size() < wanted) {
      try {
        while (!HasItem() && !error_ && pass_->Step()) continue;
      } catch (...) {
        error_ = std::current_exception();
      }
      if (!HasItem()) return;
      if (held_.back() != items_) held_.push_back(items_);
      packed_.push_back((*items_)[next_item_++]);
    }
  }

  // Removes the first cell of each packed row.
  void TakeColumn(size_t i) {
    const Field& field = schema_.fields[i];
    LoadedColumn& column = batch_.columns[i];
    // The cells go to and fro, so that their memory is used again.
    std::vector<Cell>& cells = cells_[i];
    if (!column.cells.empty()) cells.swap(column.cells);
    cells.resize(packed_.size());
    for (size_t row = 0; row < cells.size(); ++row) UnpackCell(packed_[row], cells[row]);
    Tensor& stacked = column.stacked ? *column.stacked : column.stacked.emplace();
    if (!paddings_[i].empty())
      return At(rows_->path(), "", [&] { PadCells(field, cells, paddings_[i], stacked); });
    if (StackCells(field, cells, stacked)) return;
    column.stacked.reset();
    cells.swap(column.cells);
  }

  size_t batch_rows_;
  bool drops_remainder_;
  uint64_t next_step_;
  Schema schema_;
  std::vector<std::string> paddings_;  // by column; empty for one that is not padded
  std::optional<StepPlan> plan_;
  RowSourcePtr rows_;
  ReadOptions reading_;
  std::shared_ptr<Items> items_ = std::make_shared<Items>();
  size_t next_item_ = 0;
  uint64_t row_bytes_ = 0;    // of the last items
  std::exception_ptr error_;  // that follows the items before it
  std::vector<std::string_view> packed_;
  std::vector<std::shared_ptr<Items>> held_;  // what the batch borrows from
  std::vector<std::vector<Cell>> cells_;
  LoadedBatch batch_;
  std::unique_ptr<Pass> pass_;
};

Loader::Loader(const Dataset& dataset, const LoaderOptions& options)
    : state_(std::make_unique<State>(dataset.state(), options)) {}
Loader::Loader(Loader&&) noexcept = default;
Loader& Loader::operator=(Loader&&) noexcept = default;
Loader::~Loader() = default;

const Schema& Loader::schema() const { return state_->schema(); }

const LoadedBatch* Loader::Next() { return state_->Next(); }

}  // namespace tfdig::dataset
