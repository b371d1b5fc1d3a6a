#include "tfdig/rows/riegeli/file_rows.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/io/foreign.h"
#include "tfdig/rows/item_sink.h"
#include "tfdig/rows/riegeli/footer.h"

namespace tfdig::riegeli {
namespace {

using dataset::Chunk;
using dataset::Origin;
using dataset::Row;

Problem LostIndex(const Origin& origin) {
  return {origin.file, "",
          "it does not end with an index, so it is truncated or its writer was not closed",
          "`tfdig repair` keeps the records that are there"};
}

// Makes rows of the records of some chunks.
class RowMaker {
 public:
  explicit RowMaker(const Origin& origin) : origin_(origin) {}

  void Reserve(uint64_t records, uint64_t bytes) {
    rows_.rows.reserve(std::min<uint64_t>(records, dataset::kChunkRows));
    records_.bytes.reserve(std::min<uint64_t>(bytes, kChunkSize));
  }

  // `index` is that of its first record. With `may_be_trailer`, it returns false for one of those.
  bool Add(const StoredChunk& chunk, uint64_t index, bool may_be_trailer) {
    const size_t start = records_.bytes.size();
    records_.sizes.clear();
    try {
      chunk.CheckHash();
      CheckItemSize(chunk.count * sizeof(Row), "a chunk");
      AppendRecords(chunk, records_);
    } catch (const Error& error) {
      RethrowAt(error, origin_.file, PlaceOf(chunk, index));
    }
    if (may_be_trailer && LooksLikeTrailer(chunk, std::string_view(records_.bytes).substr(start))) {
      records_.bytes.resize(start);
      return false;
    }
    std::string_view sizes = records_.sizes;
    for (uint64_t size = 0; TakeVarint(sizes, size);)
      rows_.Add({{records_.bytes.data(), size}, &origin_, index++, chunk.start});
    return true;
  }

  void AddDamage(Problem problem) { rows_.AddDamage(std::move(problem)); }

  Chunk Finish() {
    rows_.Adopt(std::move(records_.bytes));
    return std::move(rows_);
  }

 private:
  static std::string PlaceOf(const StoredChunk& chunk, uint64_t index) {
    if (chunk.count == 0) return ChunkPlace(chunk.start);
    if (chunk.count == 1) return fmt::format("record {} at offset {}", index, chunk.start);
    return fmt::format("records {} to {} at offset {}", index, index + chunk.count - 1,
                       chunk.start);
  }

  const Origin& origin_;
  Records records_;
  Chunk rows_;
};

class FileRows final : public dataset::RowReader {
 public:
  FileRows(SourcePtr source, const Origin& origin, ReadPlan plan)
      : origin_(origin), plan_(std::move(plan)), footer_start_(FindFooter(source)) {
    const Bytes head = source->Read(0, kKiB);
    if (!HasSignature(head.view)) RefuseStandIn(head.view, origin.file);
    if (head.empty())
      throw Damaged({origin.file, "", "truncated: it is empty, and a Riegeli file never is"});
    uint64_t start = 0;
    if (const auto footer = plan_.first > 0 ? ReadFooter(source) : std::nullopt;
        footer && plan_.first < footer->records) {
      const size_t chunk = footer->chunks.ChunkOf(plan_.first);
      start = footer->chunks.start(chunk);
      index_ = footer->chunks.first_record(chunk);
      knows_all_chunks_ = false;
    }
    reader_ = std::make_unique<ChunkReader>(std::move(source), start, plan_.read_size);
  }

  bool Next(Chunk& chunk) override {
    while (ready_.empty() && !ended_) At(origin_.file, "", [&] { ReadRound(); });
    if (ready_.empty()) return false;
    chunk = std::move(ready_.front());
    ready_.pop_front();
    return true;
  }

 private:
  static constexpr uint64_t kTaskBytes = 256 * kKiB;

  // The work of one core.
  struct Task {
    std::vector<StoredChunk> chunks;
    uint64_t first_index = 0;
    uint64_t records = 0;
    uint64_t bytes = 0;
    std::optional<Problem> problem;  // that follows the chunks

    uint64_t weight() const { return bytes + records * sizeof(Row); }
  };

  static uint64_t Digest(uint64_t start, uint64_t count) {
    return dataset::ShuffleKey(start, count);
  }

  void ReadRound() {
    const uint64_t start = reader_->offset();
    std::vector<Task> tasks;
    for (uint64_t weight = 0; weight < plan_.read_size && !reader_->AtEnd();) {
      Task& task = tasks.emplace_back(Task{.first_index = index_});
      Fill(task);
      weight += task.weight() + kKiB;
    }
    std::vector<Chunk> chunks(tasks.size());
    ParallelFor(tasks.size(), [&](size_t i) { chunks[i] = Expand(tasks[i]); });
    for (Chunk& chunk : chunks) {
      if (!chunk.rows.empty()) ready_.push_back(std::move(chunk));
    }
    if (plan_.progress) plan_.progress->Advance(reader_->offset() - start);
    ended_ = reader_->AtEnd();
    if (ended_) End();
  }

  void Fill(Task& task) {
    const uint64_t most = std::min<uint64_t>(kTaskBytes, plan_.read_size);
    while (task.weight() < most && !task.problem && !reader_->AtEnd()) {
      const uint64_t start = reader_->offset();
      try {
        Take(reader_->Next(), task);
      } catch (const Error& error) {
        if (error.code() != ErrorCode::kDamaged) RethrowAt(error, origin_.file, ChunkPlace(start));
        task.problem = {origin_.file, ChunkPlace(start), error.problem().cause};
        knows_all_chunks_ = false;
        if (reader_->offset() == start) reader_->Recover();
      }
    }
  }

  void Take(StoredChunk chunk, Task& task) {
    if (chunk.has_bad_block)
      task.problem = {origin_.file, ChunkPlace(chunk.start),
                      "the checksum of a block header fails, which costs no record"};
    if (footer_start_ && chunk.start >= *footer_start_) return TakeTrailer(chunk);
    if (chunk.count > 0) digest_ += Digest(chunk.start, chunk.count);
    index_ += chunk.count;
    task.records += chunk.count;
    task.bytes +=
        std::max<uint64_t>(chunk.data.size(), std::min(chunk.expanded_size, kGiB)) + sizeof chunk;
    task.chunks.push_back(std::move(chunk));
  }

  void TakeTrailer(const StoredChunk& chunk) {
    if (std::exchange(has_trailer_, true) || !knows_all_chunks_) return chunk.CheckHash();
    const Footer footer = ParseFooter(chunk);
    const ChunkList& listed = footer.chunks;
    for (size_t i = 0; i < listed.size(); ++i)
      digest_ -= Digest(listed.start(i), listed.first_record(i + 1) - listed.first_record(i));
    if (chunk.start != footer_start_ || digest_ != 0)
      throw Broken("its index does not list the chunks that it has");
  }

  Chunk Expand(const Task& task) {
    RowMaker maker(origin_);
    maker.Reserve(task.records, task.bytes);
    uint64_t index = task.first_index;
    for (const StoredChunk& chunk : task.chunks) {
      try {
        if (!maker.Add(chunk, index, !footer_start_)) has_stray_trailer_ = true;
      } catch (const Error& error) {
        if (error.code() != ErrorCode::kDamaged) throw;
        maker.AddDamage(error.problem());
      }
      index += chunk.count;
    }
    if (task.problem) maker.AddDamage(*task.problem);
    return maker.Finish();
  }

  void End() {
    const bool is_lost = footer_start_ ? !has_trailer_ : plan_.needs_index || has_stray_trailer_;
    if (is_lost) ready_.emplace_back().AddDamage(LostIndex(origin_));
  }

  const Origin& origin_;
  ReadPlan plan_;
  std::optional<uint64_t> footer_start_;
  std::unique_ptr<ChunkReader> reader_;
  std::deque<Chunk> ready_;
  uint64_t index_ = 0;
  uint64_t digest_ = 0;  // of the chunks so far, to hold the footer to
  bool knows_all_chunks_ = true;
  bool has_trailer_ = false;
  std::atomic<bool> has_stray_trailer_ = false;
  bool ended_ = false;
};

class ChunkTable final : public dataset::FileTable {
 public:
  ChunkTable(Footer footer, const Origin& origin, ChunkCache& cache)
      : footer_(std::move(footer)), origin_(origin), cache_(cache) {}

  uint64_t size() const override { return footer_.records; }

  void Read(const SourcePtr& file, uint64_t first, uint64_t count, Chunk& chunk) const override {
    const ChunkList& chunks = footer_.chunks;
    const uint64_t end = first + count;
    const size_t last = chunks.ChunkOf(end - 1);
    for (size_t i = chunks.ChunkOf(first); i <= last;) {
      const uint64_t from = chunks.first_record(i);
      const uint64_t to = chunks.first_record(i + 1);
      if (from < first || to > end) {
        const ChunkCache::Rows rows = Cached(file, i++);
        for (uint64_t k = std::max(first, from); k < std::min(end, to); ++k)
          chunk.Add(rows->rows[k - from]);
        chunk.owners.push_back(rows);
        continue;
      }
      const size_t whole_end = chunks.first_record(last + 1) == end ? last + 1 : last;
      Chunk rows = Expand(file, std::exchange(i, whole_end), whole_end);
      for (const Row& row : rows.rows) chunk.Add(row);
      chunk.owners.push_back(std::move(rows.owners.back()));
    }
  }

 private:
  ChunkCache::Rows Cached(const SourcePtr& file, size_t i) const {
    if (ChunkCache::Rows rows = cache_.Find(origin_, footer_.chunks.start(i))) return rows;
    auto rows = std::make_shared<const Chunk>(Expand(file, i, i + 1));
    cache_.Keep(rows);
    return rows;
  }

  // Chunks [begin, end), with one read.
  Chunk Expand(const SourcePtr& file, size_t begin, size_t end) const {
    const ChunkList& chunks = footer_.chunks;
    const uint64_t size =
        (end == chunks.size() ? footer_.start : chunks.start(end)) - chunks.start(begin);
    ChunkReader reader(file, chunks.start(begin), std::min<uint64_t>(size, kChunkSize));
    RowMaker maker(origin_);
    for (size_t i = begin; i < end; ++i) {
      StoredChunk chunk;
      try {
        while (chunk.count == 0) chunk = reader.Next();
        if (chunk.start != chunks.start(i) ||
            chunk.count != chunks.first_record(i + 1) - chunks.first_record(i))
          throw Broken("the chunk there is not the one that the index lists");
      } catch (const Error& error) {
        RethrowAt(error, origin_.file,
                  fmt::format("record {} at offset {}", chunks.first_record(i), chunks.start(i)));
      }
      maker.Add(chunk, chunks.first_record(i), false);
    }
    return maker.Finish();
  }

  Footer footer_;
  const Origin& origin_;
  ChunkCache& cache_;
};

Footer ListChunks(const SourcePtr& source, const Origin& origin) {
  Footer footer{source->size()};
  StoredChunk last;
  for (ChunkReader reader(source, 0, kChunkSize); !reader.AtEnd();) {
    try {
      StoredChunk chunk = reader.Next();
      if (chunk.count == 0) continue;
      footer.chunks.Add(chunk.start, chunk.count);
      footer.records += chunk.count;
      last = std::move(chunk);
    } catch (const Error& error) {
      RethrowAt(error, origin.file, ChunkPlace(reader.offset()));
    }
  }
  if (last.count > 0 && !RowMaker(origin).Add(last, footer.records - last.count, true))
    throw Damaged(LostIndex(origin));
  return footer;
}

uint64_t WeightOf(const Chunk& rows) { return rows.bytes + rows.rows.size() * sizeof(Row); }

}  // namespace

dataset::RowReaderPtr ReadRows(SourcePtr source, const Origin& origin, ReadPlan plan) {
  return At(origin.file, "",
            [&] { return std::make_unique<FileRows>(std::move(source), origin, std::move(plan)); });
}

ChunkCache::Rows ChunkCache::Find(const Origin& origin, uint64_t start) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(kept_, [&](const Rows& rows) {
    return rows->rows[0].offset == start && rows->rows[0].origin == &origin;
  });
  return found == kept_.end() ? nullptr : *found;
}

void ChunkCache::Keep(Rows rows) {
  constexpr size_t kMostKept = 64;
  constexpr uint64_t kMostBytes = 48 * kMiB;
  const std::lock_guard lock(mutex_);
  bytes_ += WeightOf(*rows);
  kept_.push_front(std::move(rows));
  for (; kept_.size() > kMostKept || (bytes_ > kMostBytes && kept_.size() > 1); kept_.pop_back())
    bytes_ -= WeightOf(*kept_.back());
}

std::unique_ptr<dataset::FileTable> NewTable(const SourcePtr& source, const Origin& origin,
                                             bool needs_index, ChunkCache& cache) {
  std::optional<Footer> footer = ReadFooter(source);
  if (!footer) RefuseStandIn(source->Read(0, kKiB).view, origin.file);
  if (!footer && needs_index) throw Damaged(LostIndex(origin));
  return std::make_unique<ChunkTable>(footer ? std::move(*footer) : ListChunks(source, origin),
                                      origin, cache);
}

}  // namespace tfdig::riegeli
