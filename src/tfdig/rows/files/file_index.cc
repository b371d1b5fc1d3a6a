#include "tfdig/rows/files/file_index.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>

#include "tfdig/base/strings.h"
#include "tfdig/io/open_files.h"
#include "tfdig/io/pinned_files.h"
#include "tfdig/io/text.h"
#include "tfdig/rows/access.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/rows/riegeli/file_rows.h"

namespace tfdig::dataset {
namespace {

Error StaleIndex(std::string file, std::string place) {
  return Damaged({std::move(file), std::move(place), "the index does not fit its TFRecord file",
                  "make it again with `tfdig index`, or delete it"});
}

// Of framed rows that lie end to end.
class OffsetTable final : public FileTable {
 public:
  OffsetTable(const RowFormat& format, const Origin& origin) : format_(format), origin_(origin) {}

  uint64_t size() const override { return offsets_.size() - 1; }
  uint64_t end() const { return offsets_.back(); }
  void Add(uint64_t row_size) { offsets_.push_back(end() + row_size); }

  void ReadIndexFile(const FileSystem& files, const std::string& index, uint64_t file_size) {
    is_from_index_file_ = true;
    LineReader lines(files.OpenStream(index));
    for (std::string_view line; lines.Next(line);) {
      line = Trim(line);
      if (line.empty()) continue;
      const size_t gap = std::min(line.find_first_of(" \t"), line.size());
      const int64_t row_size = ParseInt(Trim(line.substr(gap))).value_or(0);
      if (ParseInt(line.substr(0, gap)) != static_cast<int64_t>(end()) || row_size <= 0 ||
          !Within(end(), row_size, file_size)) {
        throw StaleIndex(index, fmt::format("line {}", lines.line_number()));
      }
      Add(row_size);
    }
    if (end() != file_size) throw StaleIndex(index, "its end");
  }

  void Read(const SourcePtr& file, uint64_t first, uint64_t count, Chunk& chunk) const override {
    const uint64_t start = offsets_[first];
    // Decoders trust the framing, and the file may have changed since it was read or indexed.
    Scanner scanner(StreamOf(file->ReadExactly(start, offsets_[first + count] - start)), format_,
                    origin_, start);
    uint64_t number = first;
    for (bool goes_on = true; goes_on;) {
      Chunk found;
      goes_on = scanner.Scan(found, SIZE_MAX);
      for (Row& row : found.rows) {
        if (row.damage || number == first + count ||
            row.bytes.size() != offsets_[number + 1] - offsets_[number])
          throw Changed(number);
        row.index = number++;
        chunk.Add(row);
      }
      chunk.owners.insert(chunk.owners.end(), found.owners.begin(), found.owners.end());
    }
  }

 private:
  Error Changed(uint64_t number) const {
    const Row row{.origin = &origin_, .index = number, .offset = offsets_[number]};
    if (is_from_index_file_) return StaleIndex(origin_.file, row.Place());
    return Damaged({origin_.file, row.Place(), "the file has changed since it was opened"});
  }

  const RowFormat& format_;
  const Origin& origin_;
  std::deque<uint64_t> offsets_{0};
  bool is_from_index_file_ = false;
};

uint64_t RowsInSlice(const DataFile& file, uint64_t count) {
  return std::min(file.end, count) - std::min({file.first, file.end, count});
}

// The files follow one another.
class FileIndex final : public RowIndex {
 public:
  explicit FileIndex(const FileDataset& dataset)
      : dataset_(dataset),
        tables_(dataset.members().size()),
        open_(dataset.set().files),
        progress_(std::make_shared<Progress>(dataset.path(), 0)) {
    const auto& members = dataset.members();
    if (!RecordedCount(dataset)) ParallelFor(members.size(), [&](size_t i) { TableOf(i); });
    progress_.reset();
    for (size_t i = 0; i < members.size(); ++i) {
      const DataFile& file = *members[i].file;
      starts_.push_back(starts_.back() +
                        RowsInSlice(file, file.count ? *file.count : TableOf(i).size()));
    }
  }

  uint64_t size() const override { return starts_.back(); }

  void Read(uint64_t first, uint64_t count, Chunk& chunk) const override {
    while (count > 0) {
      const size_t i = FileOf(first);
      const DataFile& file = *dataset_.members()[i].file;
      const uint64_t here = std::min(count, starts_[i + 1] - first);
      TableOf(i).Read(SourceOf(file), file.first + first - starts_[i], here, chunk);
      first += here;
      count -= here;
    }
  }

  void ReadRuns(std::span<const RowRun> runs,
                const std::function<void(const Row&)>& visit) const override {
    Chunk chunk;
    while (!runs.empty()) {
      const size_t i = FileOf(runs.front().first);
      const auto lies_here = [&](const RowRun& run) {
        return run.first >= starts_[i] && run.first + run.count <= starts_[i + 1];
      };
      const std::span here(runs.begin(), std::ranges::find_if_not(runs, lies_here));
      if (here.empty()) {
        RowIndex::ReadRuns(runs.first(1), visit);
      } else {
        const DataFile& file = *dataset_.members()[i].file;
        const FileTable& table = TableOf(i);
        ReadWithOneCheck(SourceOf(file), [&](const SourcePtr& source) {
          for (const RowRun& run : here) {
            table.Read(source, file.first + run.first - starts_[i], run.count, chunk);
            chunk.Drain(visit);
          }
        });
      }
      runs = runs.subspan(std::max<size_t>(here.size(), 1));
    }
  }

 private:
  struct LazyTable {
    std::mutex mutex;
    std::unique_ptr<FileTable> table;
  };

  size_t FileOf(uint64_t row) const {
    return std::ranges::upper_bound(starts_, row) - starts_.begin() - 1;
  }

  SourcePtr SourceOf(const DataFile& file) const {
    return open_.Get(file.path, [&](const FileSystem&) { return dataset_.set().Open(file); });
  }

  const FileTable& TableOf(size_t i) const {
    const std::lock_guard lock(tables_[i].mutex);
    if (tables_[i].table) return *tables_[i].table;
    const FileDataset::Member& member = dataset_.members()[i];
    const DataFile& file = *member.file;
    std::unique_ptr<FileTable> table = At(file.path, "", [&] { return NewTable(member); });
    if (file.count && table->size() != *file.count) {
      throw Damaged({file.path, "",
                     fmt::format("it has {}, but {} were written", Counted(table->size(), "record"),
                                 *file.count)});
    }
    return *(tables_[i].table = std::move(table));
  }

  // On one thread, since others may wait for it.
  std::unique_ptr<FileTable> NewTable(const FileDataset::Member& member) const {
    const FileSet& set = dataset_.set();
    const SourcePtr source = SourceOf(*member.file);
    if (set.is_riegeli())
      return riegeli::NewTable(source, member.origin, set.container == Container::kArrayRecord,
                               cache_);
    auto table = std::make_unique<OffsetTable>(set.format, member.origin);
    for (const char* suffix : {".idx", ".index"}) {
      if (!set.files->IsFile(member.file->path + suffix)) continue;
      table->ReadIndexFile(*set.files, member.file->path + suffix, source->size());
      return table;
    }
    Scanner scanner(StreamOf(source, 0, UINT64_MAX, kChunkBytes), set.format, member.origin, 0);
    for (bool goes_on = true; goes_on;) {
      Chunk chunk;
      goes_on = scanner.Scan(chunk, kChunkBytes);
      const auto add = [&](RowSpan& rows) -> Finish {
        rows.ForEach([&](const Row& row) {
          RecordData(row);
          table->Add(row.bytes.size());
        });
        return nullptr;
      };
      const OnDamage throws;
      RunTask(add, chunk, throws)();
      if (progress_) progress_->Advance(chunk.bytes);
    }
    return table;
  }

  const FileDataset& dataset_;
  std::vector<uint64_t> starts_{0};  // the number of each file's first row, and then of all rows
  mutable std::vector<LazyTable> tables_;
  OpenFiles open_;
  std::shared_ptr<Progress> progress_;  // while it is made
  mutable riegeli::ChunkCache cache_;
};

// The shards take turns, so the order is found by one reading.
class InterleavedIndex final : public RowIndex {
 public:
  explicit InterleavedIndex(const FileDataset& dataset)
      : dataset_(dataset), open_(dataset.set().files) {
    std::map<const Origin*, uint64_t> numbers;
    for (const FileDataset::Member& member : dataset.members()) {
      numbers[&member.origin] = tables_.size();
      tables_.emplace_back(dataset.set().format, member.origin);
    }
    RowCursor cursor(dataset);
    while (const Row* row = cursor.Next()) {
      const uint64_t file = numbers.at(row->origin);
      order_.push_back(tables_[file].size() * tables_.size() + file);
      tables_[file].Add(row->bytes.size());
    }
  }

  uint64_t size() const override { return order_.size(); }

  void Read(uint64_t first, uint64_t count, Chunk& chunk) const override {
    for (uint64_t i = first; i < first + count; ++i) {
      const size_t file = order_[i] % tables_.size();
      tables_[file].Read(open_.Get(dataset_.members()[file].file->path), order_[i] / tables_.size(),
                         1, chunk);
    }
  }

 private:
  const FileDataset& dataset_;
  OpenFiles open_;
  std::deque<OffsetTable> tables_;
  std::deque<uint64_t>
      order_;  // a row's number in its file, times the number of files, plus its file
};

}  // namespace

bool IsReadInPlace(const FileDataset& dataset) {
  const FileSet& set = dataset.set();
  if (set.container != Container::kStream) return set.is_riegeli();
  // One writer made all the files whose records are counted, and there may be thousands.
  const bool are_alike = StoredRecords(dataset) != nullptr && RecordedCount(dataset);
  const std::span members(dataset.members());
  return std::ranges::all_of(
      members.first(are_alike ? std::min<size_t>(members.size(), 1) : members.size()),
      [&](const FileDataset::Member& member) {
        return !member.file->open_pipe &&
               Identify(ReadHead(*set.files, *member.file).view).compression == Compression::kNone;
      });
}

std::optional<uint64_t> RecordedCount(const FileDataset& dataset) {
  uint64_t total = 0;
  for (const FileDataset::Member& member : dataset.members()) {
    const DataFile& file = *member.file;
    if (!file.count) return std::nullopt;
    total = CheckedAdd(total, RowsInSlice(file, *file.count));
  }
  return total;
}

std::unique_ptr<RowIndex> NewFileIndex(const FileDataset& dataset) {
  if (StoredRecords(dataset) != nullptr) return std::make_unique<FileIndex>(dataset);
  return std::make_unique<InterleavedIndex>(dataset);
}

}  // namespace tfdig::dataset
