#include "tfdig/rows/rows.h"

#include <algorithm>

#include "tfdig/base/strings.h"

namespace tfdig::dataset {
namespace {

void PrefetchStart(std::string_view bytes) {
  constexpr size_t kCacheLine = 64;
  for (size_t at = 0; at < std::min(bytes.size(), kKiB); at += kCacheLine)
    __builtin_prefetch(bytes.data() + at);
}

// These three bound the memory of a pass, whatever the number of cores and the size of rows.
constexpr size_t kMostChunksInFlight = 24;
constexpr uint64_t kWaveBytes = 32 * kMiB;
constexpr uint64_t kLargeChunk = 8 * kMiB;

class Regrouper final : public RowReader {
 public:
  Regrouper(RowReaderPtr reader, RowRange& range, size_t rows, size_t bytes)
      : reader_(std::move(reader)), range_(range), rows_(rows), bytes_(bytes) {}

  bool Next(Chunk& chunk) override {
    size_t count = 0;
    while (range_.limit > 0 && count < rows_ && chunk.bytes < bytes_) {
      if (next_ == input_->rows.size() && !Refill()) break;
      const size_t before = chunk.rows.size();
      for (; next_ < input_->rows.size() && range_.limit > 0 && count < rows_; ++next_) {
        const Row& row = input_->rows[next_];
        if (row.damage) {
          chunk.Add(row);
        } else if (range_.skip > 0) {
          --range_.skip;
        } else {
          chunk.Add(row);
          --range_.limit;
          ++count;
        }
      }
      if (chunk.rows.size() > before) chunk.owners.push_back(input_);
    }
    return !chunk.rows.empty();
  }

 private:
  bool Refill() {
    input_ = std::make_shared<Chunk>();
    next_ = 0;
    return reader_->Next(*input_);
  }

  RowReaderPtr reader_;
  RowRange& range_;
  size_t rows_;
  size_t bytes_;
  std::shared_ptr<Chunk> input_ = std::make_shared<Chunk>();
  size_t next_ = 0;
};

Error Located(const Error& error, const Row& row) {
  Problem problem = error.problem();
  if (problem.file.empty()) {
    problem.file = row.origin->file;
    problem.place = problem.place.empty() ? row.Place() : row.Place() + ", " + problem.place;
  }
  return {error.code(), std::move(problem)};
}

}  // namespace

std::string Row::Place() const {
  std::string place(origin->noun);
  if (origin->has_indexes) place += fmt::format(" {}", index);
  if (origin->has_offsets) place += fmt::format(" at offset {}", offset);
  return place;
}

void Chunk::AddDamage(Problem problem) {
  auto owner = std::make_shared<const Problem>(std::move(problem));
  rows.push_back({.damage = owner.get()});
  owners.push_back(std::move(owner));
}

void Chunk::Adopt(std::string text) {
  auto owner = std::make_shared<const std::string>(std::move(text));
  const char* at = owner->data();
  for (Row& row : rows) {
    row.bytes = {at, row.bytes.size()};
    at += row.bytes.size();
  }
  owners.push_back(std::move(owner));
}

void Chunk::Drain(const std::function<void(const Row&)>& visit) {
  for (const Row& row : rows) visit(row);
  rows.clear();
  owners.clear();
  bytes = 0;
}

RowReaderPtr Regroup(RowReaderPtr reader, RowRange& range, size_t rows, size_t bytes) {
  return std::make_unique<Regrouper>(std::move(reader), range, rows, bytes);
}

void RowSpan::ForEach(const std::function<void(const Row&)>& work) {
  constexpr ptrdiff_t kRowsAhead = 4;
  const Row* const end = chunk_.rows.data() + chunk_.rows.size();
  for (const Row& row : chunk_.rows) {
    // Another core may have just written the rows, and those of several files may take turns.
    if (end - &row > kRowsAhead) PrefetchStart((&row)[kRowsAhead].bytes);
    if (row.damage) {
      errors_.push_back(Damaged(*row.damage));
    } else {
      try {
        work(row);
        continue;
      } catch (const Error& error) {
        errors_.push_back(Located(error, row));
      }
    }
    if (stops_at_damage_ || errors_.back().code() != ErrorCode::kDamaged) return;
  }
}

Finish RunTask(const ChunkTask& task, const Chunk& chunk, const OnDamage& on_damage) {
  RowSpan rows(chunk, !on_damage);
  Finish finish = task(rows);
  return [finish = std::move(finish), errors = rows.TakeErrors(), &on_damage] {
    if (finish) finish();
    for (const Error& error : errors) {
      if (!on_damage || error.code() != ErrorCode::kDamaged) throw Error(error);
      on_damage(error.problem());
    }
  };
}

Pass::Pass(RowReaderPtr reader, ChunkTask task, OnDamage on_damage, size_t row_weight)
    : reader_(std::move(reader)),
      task_(std::move(task)),
      on_damage_(std::move(on_damage)),
      row_weight_(row_weight) {}

void Pass::RunWave(uint64_t most_bytes, const std::function<void(Finish)>& deliver) {
  uint64_t bytes = 0;
  const auto next = [&]() -> Work {
    if (bytes >= most_bytes) return nullptr;
    auto chunk = std::make_shared<Chunk>();
    if (!reader_ || !reader_->Next(*chunk)) {
      reader_.reset();
      return nullptr;
    }
    // A large chunk ends the wave, so that no second one is in memory beside it.
    const uint64_t size = chunk->bytes + chunk->rows.size() * sizeof(Row);
    bytes = size > kLargeChunk ? most_bytes : bytes + size + chunk->rows.size() * row_weight_;
    return [this, chunk, &deliver]() mutable -> Finish {
      Finish finish = RunTask(task_, *chunk, on_damage_);
      chunk.reset();
      return [finish = std::move(finish), &deliver]() mutable { deliver(std::move(finish)); };
    };
  };
  OrderedPipeline(next, std::min<size_t>(2 * ThreadCount(), kMostChunksInFlight));
}

void Pass::RunToEnd() {
  while (reader_) RunWave(UINT64_MAX, [](const Finish& finish) { finish(); });
}

bool Pass::Step() {
  while (waiting_.empty()) {
    if (!reader_) return false;
    try {
      const uint64_t bytes = std::exchange(wave_bytes_, std::min(8 * wave_bytes_, kWaveBytes));
      RunWave(bytes, [this](Finish finish) { waiting_.push_back(std::move(finish)); });
    } catch (const Error& error) {
      waiting_.emplace_back([error] { throw Error(error); });
      reader_.reset();
    }
  }
  const Finish finish = std::move(waiting_.front());
  waiting_.pop_front();
  finish();
  return true;
}

ChunkTask EncodeRows(EncoderFactory factory, std::function<void(Items&)> take) {
  auto shared_take = std::make_shared<std::function<void(Items&)>>(std::move(take));
  return [factory = std::move(factory), shared_take](RowSpan& rows) -> Finish {
    const RowEncoder encode = factory();
    auto items = std::make_shared<Items>();
    items->bytes.reserve(rows.chunk().bytes);
    rows.ForEach([&](const Row& row) {
      items->bytes.resize(items->Whole().size());  // drops what a failed row left
      encode(row, items->bytes);
      items->ends.push_back(items->bytes.size());
    });
    return [items, shared_take] { (*shared_take)(*items); };
  };
}

}  // namespace tfdig::dataset
