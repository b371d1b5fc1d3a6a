#include "tfdig/rows/views.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "tfdig/base/progress.h"
#include "tfdig/base/strings.h"
#include "tfdig/rows/example/records.h"

namespace tfdig::dataset {
namespace {

using NumberAt = std::function<uint64_t(uint64_t)>;

class PickedIndex final : public RowIndex {
 public:
  PickedIndex(const RowSource& whole, uint64_t count, const NumberAt& number_at)
      : path_(whole.path()), whole_(whole.index()), count_(count), number_at_(number_at) {}

  uint64_t size() const override { return count_; }

  void Read(uint64_t first, uint64_t count, Chunk& chunk) const override {
    std::vector<Pick> picks(count);
    for (uint64_t i = 0; i < count; ++i) picks[i] = {CheckedNumber(first + i), i};
    std::ranges::sort(picks);
    std::vector<RowRun> runs;
    for (const Pick& pick : picks) {
      if (runs.empty() || runs.back().first + runs.back().count != pick.number)
        runs.push_back({pick.number});
      ++runs.back().count;
    }
    // Copies, since a row may lie in a far larger piece of its file.
    std::string copy;
    Chunk sorted;
    whole_.ReadRuns(runs, [&](const Row& row) {
      if (copy.empty()) copy.reserve(std::min<uint64_t>(2 * count * row.bytes.size(), kChunkBytes));
      copy += row.bytes;
      sorted.Add(row);
    });
    sorted.Adopt(std::move(copy));
    const size_t start = chunk.rows.size();
    chunk.rows.resize(start + count);
    for (uint64_t i = 0; i < count; ++i) chunk.rows[start + picks[i].place] = sorted.rows.at(i);
    chunk.bytes += sorted.bytes;
    chunk.owners.push_back(std::move(sorted.owners.back()));
  }

 private:
  struct Pick {
    uint64_t number;
    uint64_t place;

    auto operator<=>(const Pick&) const = default;
  };

  uint64_t CheckedNumber(uint64_t i) const {
    const uint64_t number = number_at_(i);
    if (number < whole_.size()) return number;
    throw NotFound({path_, "", fmt::format("it has no row {}, but {}", number, whole_.size())});
  }

  const std::string& path_;
  const RowIndex& whole_;
  uint64_t count_;
  const NumberAt& number_at_;
};

// Reads a few chunks at a time, each on a core. They start small, since rows may be huge or far.
class IndexedRows final : public RowReader {
 public:
  IndexedRows(const RowIndex& index, const std::string& path) : index_(index), progress_(path, 0) {}

  bool Next(Chunk& chunk) override {
    if (ready_.empty() && !error_) ReadRound();
    if (ready_.empty() && error_) throw Error(*error_);
    if (ready_.empty()) return false;
    chunk = std::move(ready_.front());
    ready_.pop_front();
    return true;
  }

 private:
  static constexpr size_t kTaskBytes = 256 * kKiB;
  static constexpr size_t kMostTasks = 32;

  void ReadRound() {
    const uint64_t left = index_.size() - next_;
    const uint64_t rows = std::min(left, tasks_ * rows_per_task_);
    if (rows == 0) return;
    std::vector<Chunk> chunks(std::min<uint64_t>(tasks_, rows));
    std::vector<std::optional<Error>> errors(chunks.size());
    ParallelFor(chunks.size(), [&](size_t i) {
      const uint64_t begin = rows * i / chunks.size();
      errors[i] = ReadUntilError(next_ + begin, rows * (i + 1) / chunks.size() - begin, chunks[i]);
    });
    uint64_t bytes = 0;
    for (size_t i = 0; i < chunks.size() && !error_; ++i) {
      bytes += chunks[i].bytes + chunks[i].rows.size() * sizeof(Row);
      if (!chunks[i].rows.empty()) ready_.push_back(std::move(chunks[i]));
      error_ = errors[i];
    }
    next_ += rows;
    progress_.Advance(bytes);
    const uint64_t row_bytes = bytes / rows + 1;
    rows_per_task_ = std::clamp<uint64_t>(kTaskBytes / row_bytes, 1, 8 * rows_per_task_);
    tasks_ = std::clamp<uint64_t>(32 * kMiB / row_bytes, 1,
                                  std::min<size_t>(4 * ThreadCount(), kMostTasks));
  }

  std::optional<Error> ReadUntilError(uint64_t first, uint64_t count, Chunk& chunk) const {
    const auto ignore = [](const Problem&) {};
    if (Intact([&] { index_.Read(first, count, chunk); }, ignore)) return std::nullopt;
    try {
      for (uint64_t i = 0; i < count; ++i) index_.Read(first + i, 1, chunk);
    } catch (const Error& error) {
      return error;
    }
    return std::nullopt;
  }

  const RowIndex& index_;
  Progress progress_;
  uint64_t next_ = 0;
  uint64_t tasks_ = 2;
  uint64_t rows_per_task_ = 1;
  std::deque<Chunk> ready_;
  std::optional<Error> error_;  // that follows the rows in ready_
};

class PickedRows final : public RowView {
 public:
  PickedRows(RowSourcePtr whole, uint64_t count, NumberAt number_at)
      : RowView(std::move(whole)), count_(count), number_at_(std::move(number_at)) {}

  RowReaderPtr Rows() const override { return std::make_unique<IndexedRows>(index(), path()); }
  uint64_t Count() const override { return count_; }

 private:
  std::unique_ptr<RowIndex> NewIndex() const override {
    return std::make_unique<PickedIndex>(whole(), count_, number_at_);
  }

  uint64_t count_;
  NumberAt number_at_;
};

class FilteredRows final : public RowView {
 public:
  FilteredRows(RowSourcePtr whole, std::function<bool(uint64_t)> keeps)
      : RowView(std::move(whole)), keeps_(std::move(keeps)) {}

  RowReaderPtr Rows() const override { return std::make_unique<Sieve>(*this); }

 private:
  class Sieve final : public RowReader {
   public:
    explicit Sieve(const FilteredRows& of) : of_(of), rows_(of.whole().Rows()) {}

    bool Next(Chunk& chunk) override {
      for (; rows_->Next(chunk); chunk = {}) {
        std::erase_if(chunk.rows,
                      [&](const Row& row) { return !row.damage && !of_.keeps_(number_++); });
        if (!chunk.rows.empty()) return true;
      }
      return false;
    }

   private:
    const FilteredRows& of_;
    RowReaderPtr rows_;
    uint64_t number_ = 0;
  };

  std::function<bool(uint64_t)> keeps_;
};

// Unlike `verify`, a reading needs each record to be of the type that was judged.
std::function<void(const Row&)> NewContentChecker(const RowSource& source) {
  const RecordDataset* records = AsRecords(source);
  if (records == nullptr) return source.NewChecker();
  return records->NewCheckerOf(records->record_type());
}

class Excerpt final : public RowView {
 public:
  Excerpt(RowSourcePtr whole, ReadOptions options)
      : RowView(std::move(whole)), options_(std::move(options)) {}

  RowReaderPtr Rows() const override { return std::make_unique<Copier>(*this); }
  std::function<void(const Row&)> NewChecker() const override {
    return [](const Row& /*row*/) {};
  }

 private:
  class Copier final : public RowReader {
   public:
    explicit Copier(const Excerpt& of)
        : options_(of.options_),
          pass_(RowsFor(of.whole(), options_), Task(of.whole()), options_.on_damage) {}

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

  ReadOptions options_;
};

}  // namespace

RowSourcePtr PickRows(RowSourcePtr whole, uint64_t count, NumberAt number_at) {
  return std::make_shared<PickedRows>(std::move(whole), count, std::move(number_at));
}

RowSourcePtr FilterRows(RowSourcePtr whole, std::function<bool(uint64_t)> keeps) {
  return std::make_shared<FilteredRows>(std::move(whole), std::move(keeps));
}

RowSourcePtr ExcerptOf(RowSourcePtr whole, ReadOptions options) {
  return std::make_shared<Excerpt>(std::move(whole), std::move(options));
}

}  // namespace tfdig::dataset
