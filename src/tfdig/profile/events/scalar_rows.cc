#include "tfdig/profile/events/scalar_rows.h"

#include <algorithm>
#include <deque>

#include "tfdig/base/parallel.h"
#include "tfdig/tensor/dtype.h"
#include "tfdig/tensor/store.h"

namespace tfdig::profile {
namespace {

// A row is these, then the run and the tag as canonical strings.
struct ScalarHead {
  int64_t step;
  double wall_time_s;
  double value;
  uint32_t run_size;
  uint32_t tag;  // its index in the run
};
static_assert(sizeof(ScalarHead) == 32, "the decoder cuts the first three columns from it");

struct RunScalars {
  RunSummary summary;
  std::vector<std::string> names;  // by tag: the end of its rows, or empty if it is not selected
  std::deque<ScalarHead> rows;
};

class ScalarReader final : public dataset::RowReader {
 public:
  ScalarReader(const EventLog& log, const Selection& tags)
      : log_(log), tags_(tags), origin_{log.name(), "element", false, false} {}

  bool Next(dataset::Chunk& chunk) override {
    while (ready_.empty() || ready_.front().rows.empty()) {
      if (!ready_.empty()) {
        log_.Note(ready_.front().summary);
        ready_.pop_front();
      } else if (!ReadRuns()) {
        if (!keeps_any_ && !tags_.keeps_all()) tags_.ThrowFruitless(log_.name(), "scalar");
        return false;
      }
    }
    keeps_any_ = true;
    RunScalars& run = ready_.front();
    chunk.rows.reserve(std::min(run.rows.size(), dataset::kChunkRows));
    for (auto head = run.rows.begin(); head != run.rows.end() && !chunk.IsFull(); ++head) {
      const size_t size = sizeof(ScalarHead) + run.names[head->tag].size();
      chunk.rows.push_back({.origin = &origin_, .index = index_++});
      chunk.bytes += size;
    }
    const auto text = std::make_shared<std::string>(chunk.bytes, '\0');
    char* at = text->data();
    for (dataset::Row& row : chunk.rows) {
      const std::string& names = run.names[run.rows.front().tag];
      Store(at, run.rows.front());
      std::ranges::copy(names, at + sizeof(ScalarHead));
      row.bytes = {at, sizeof(ScalarHead) + names.size()};
      at += row.bytes.size();
      run.rows.pop_front();
    }
    chunk.owners.push_back(text);
    return true;
  }

 private:
  bool ReadRuns() {
    const size_t count = std::min<size_t>(log_.runs().size() - next_run_, ThreadCount());
    std::deque<RunScalars> runs(count);
    ParallelFor(count, [&](size_t i) { Read(log_.runs()[next_run_ + i], runs[i]); });
    ready_ = std::move(runs);
    next_run_ += count;
    return count > 0;
  }

  void Read(const LogRun& run, RunScalars& scalars) const {
    uint64_t strays = 0;
    std::string run_name;
    AppendCanonicalString(run_name, run.name);
    const auto add = [&](const Point& point) {
      if (point.tag_index == scalars.names.size()) {
        std::string& names = scalars.names.emplace_back();
        if (point.type == TagType::kScalar && tags_.Keeps(point.tag)) {
          AppendCanonicalString(names = run_name, point.tag);
        }
      }
      if (scalars.names[point.tag_index].empty()) return;
      if (const std::optional<double> value = point.Scalar()) {
        scalars.rows.push_back({point.step, point.wall_time_s, *value,
                                static_cast<uint32_t>(run_name.size()),
                                static_cast<uint32_t>(point.tag_index)});
      } else {
        ++strays;
      }
    };
    scalars.summary = log_.ScanQuietly(run, {.point = add});
    scalars.summary.stray_values = strays;
  }

  const EventLog& log_;
  const Selection& tags_;
  dataset::Origin origin_;
  std::deque<RunScalars> ready_;
  size_t next_run_ = 0;
  uint64_t index_ = 0;
  bool keeps_any_ = false;
};

class ScalarDecoder final : public dataset::Decoder {
 public:
  explicit ScalarDecoder(const dataset::Schema& schema) : element_(schema.fields.size()) {
    for (size_t i = 0; i < element_.size(); ++i) {
      element_[i].Reset(dataset::Layout::kDense, 1);
      element_[i].tensors[0].dtype = schema.fields[i].dtype;
    }
  }

  const dataset::Element& Decode(const dataset::Row& row) override {
    const std::string_view names = row.bytes.substr(sizeof(ScalarHead));
    const size_t run_size = Load<ScalarHead>(row.bytes.data()).run_size;
    element_[0].tensors[0].Borrow(names.substr(0, run_size));
    element_[1].tensors[0].Borrow(names.substr(run_size));
    for (size_t i = 0; i < 3; ++i) element_[2 + i].tensors[0].Borrow(row.bytes.substr(8 * i, 8));
    return element_;
  }

 private:
  dataset::Element element_;
};

class ScalarSource final : public dataset::RowSource {
 public:
  ScalarSource(EventLog log, Selection tags)
      : RowSource(log.name()), log_(std::move(log)), tags_(std::move(tags)) {}

  dataset::RowReaderPtr Rows() const override {
    return std::make_unique<ScalarReader>(log_, tags_);
  }
  std::unique_ptr<dataset::Decoder> NewDecoder() const override {
    return std::make_unique<ScalarDecoder>(schema());
  }

 private:
  dataset::Schema FindSchema() const override {
    const auto field = [](const char* name, std::string_view dtype) {
      return dataset::Field{.name = name,
                            .dtype = &DTypeOf(dtype),
                            .shape = Shape(),
                            .source_type = dtype == "string" ? dataset::SourceType::kText
                                                             : dataset::SourceType::kExact};
    };
    return {.fields = {field("run", "string"), field("tag", "string"), field("step", "int64"),
                       field("wall_time_s", "float64"), field("value", "float64")}};
  }

  EventLog log_;
  Selection tags_;
};

}  // namespace

dataset::RowSourcePtr ScalarRows(EventLog log, Selection tags) {
  return std::make_shared<ScalarSource>(std::move(log), std::move(tags));
}

}  // namespace tfdig::profile
