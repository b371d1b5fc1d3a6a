#include "tfdig/rows/files/file_dataset.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/io/foreign.h"
#include "tfdig/io/record.h"
#include "tfdig/rows/files/file_index.h"
#include "tfdig/rows/riegeli/file_rows.h"
#include "tfdig/rows/riegeli/footer.h"

namespace tfdig::dataset {
namespace {

// What the readers of one dataset may hold of its files, together.
constexpr size_t kReadBudget = 16 * kMiB;
constexpr size_t kSmallestPiece = 16 * kKiB;
// With more readers than this, each holds the least it can, and no descriptor.
constexpr size_t kCrowd = 32;

class FilePieces final : public Stream {
 public:
  FilePieces(FileSystemPtr files, std::string path, uint64_t begin, uint64_t end, size_t piece_size,
             bool keeps_open, std::shared_ptr<Progress> progress)
      : files_(std::move(files)),
        path_(std::move(path)),
        offset_(begin),
        end_(end),
        piece_size_(piece_size),
        keeps_open_(keeps_open),
        progress_(std::move(progress)) {}

  Bytes Next() override {
    if (!source_) source_ = files_->Open(path_);
    Bytes piece = source_->Read(offset_, std::min<uint64_t>(piece_size_, end_ - offset_));
    if (!keeps_open_) source_.reset();
    offset_ += piece.size();
    if (progress_) progress_->Advance(piece.size());
    return piece;
  }

 private:
  FileSystemPtr files_;
  std::string path_;
  uint64_t offset_;
  uint64_t end_;
  size_t piece_size_;
  bool keeps_open_;
  std::shared_ptr<Progress> progress_;
  SourcePtr source_;
};

// Copies the rows, so that the chunk does not keep the far larger pieces that they were in.
void Compact(Chunk& chunk) {
  if (std::ranges::any_of(chunk.rows, [](const Row& row) { return row.damage; })) return;
  std::string copy;
  copy.reserve(chunk.bytes);
  for (const Row& row : chunk.rows) copy += row.bytes;
  chunk.owners.clear();
  chunk.Adopt(std::move(copy));
}

void RefuseUnreadable(std::string_view head, const DataFile& file) {
  RefuseStandIn(head, file.path);
  if (std::optional<Problem> codec = FindForeignCodec(head)) {
    codec->file = file.path;
    throw Unsupported(std::move(*codec));
  }
  if (head.empty() && file.is_deflated)
    throw Damaged({file.path, "", "truncated: it is empty, and a compressed file never is"});
}

class MemberReader final : public RowReader {
 public:
  struct Plan {
    const FileSet& set;
    const FileDataset::Member& member;
    size_t readers;
    std::shared_ptr<Progress> progress;
    std::atomic<uint64_t>* count;
    uint64_t begin;
    uint64_t end;
  };

  explicit MemberReader(Plan plan)
      : plan_(std::move(plan)),
        piece_size_(std::clamp(kReadBudget / plan_.readers, kSmallestPiece, kChunkBytes)) {}

  bool Next(Chunk& chunk) override {
    if (ended_) return false;
    const auto tell = [&](const Problem& problem) { chunk.AddDamage(problem); };
    ended_ = !scanner_ && !Intact([&] { Open(); }, tell);
    if (ended_) return true;
    const bool is_crowded = plan_.readers > kCrowd;
    ended_ = !At(plan_.member.origin.file, "",
                 [&] { return scanner_->Scan(chunk, is_crowded ? kSmallestPiece : piece_size_); });
    if (is_crowded) Compact(chunk);
    if (ended_) End(chunk);
    return !chunk.rows.empty();
  }

 private:
  bool is_whole() const { return plan_.begin == 0 && plan_.end == UINT64_MAX; }

  void Open() {
    const DataFile& file = *plan_.member.file;
    const FileSet& set = plan_.set;
    if (!file.open_pipe && !set.files->IsFile(file.path)) {
      throw Damaged({file.path, "", "this shard is missing"});
    }
    Compression compression = Compression::kNone;
    if (is_whole()) {
      const Bytes head = ReadHead(*set.files, file);
      const Identity identity = Identify(head.view);
      if (!identity.framing) RefuseUnreadable(head.view, file);
      compression = identity.compression;
    }
    StreamPtr stream = file.open_pipe ? file.open_pipe()
                                      : std::make_unique<FilePieces>(
                                            set.files, file.path, plan_.begin, plan_.end,
                                            piece_size_, plan_.readers <= kCrowd, plan_.progress);
    const bool has_checksums = set.format.framing == Framing::kRecords;
    scanner_.emplace(Decompress(std::move(stream), compression, piece_size_, has_checksums),
                     set.format, plan_.begin == 0 ? plan_.member.origin : plan_.member.range_origin,
                     plan_.begin);
  }

  void End(Chunk& chunk) {
    const uint64_t count = scanner_->count();
    scanner_.reset();
    if (plan_.count) *plan_.count += count;
    const DataFile& file = *plan_.member.file;
    if (!is_whole() || !file.count || count == *file.count) return;
    chunk.AddDamage({file.path, "",
                     fmt::format("it has {} {}s, but {} were written", count,
                                 plan_.member.origin.noun, *file.count)});
  }

  Plan plan_;
  size_t piece_size_;
  std::optional<Scanner> scanner_;
  bool ended_ = false;
};

// The rows [first, end) of a file. If it reads to the end, and `counts`, it holds the file to its
// recorded count.
class ClippedReader final : public RowReader {
 public:
  ClippedReader(std::function<RowReaderPtr()> open, const DataFile& file, uint64_t first,
                uint64_t end, bool counts)
      : open_(std::move(open)),
        file_(file),
        first_(first),
        end_(end == file.count ? UINT64_MAX : end),
        counts_(counts),
        ended_(first >= end) {}

  bool Next(Chunk& chunk) override {
    const auto tell = [&](const Problem& problem) { chunk.AddDamage(problem); };
    if (!ended_ && !rows_) ended_ = !Intact([&] { rows_ = open_(); }, tell);
    while (!ended_ && chunk.rows.empty()) {
      chunk = {};
      rows_->Next(chunk) ? Clip(chunk) : End(chunk);
    }
    return !chunk.rows.empty();
  }

 private:
  void Clip(Chunk& chunk) {
    std::erase_if(chunk.rows, [&](const Row& row) {
      if (row.damage) {
        counts_ = false;
        return ended_;
      }
      seen_ = row.index + 1;
      ended_ = seen_ >= end_;
      const bool is_outside = row.index < first_ || row.index >= end_;
      if (is_outside) chunk.bytes -= row.bytes.size();
      return is_outside;
    });
  }

  void End(Chunk& chunk) {
    ended_ = true;
    if (!counts_ || !file_.count || seen_ == *file_.count) return;
    chunk.AddDamage(
        {file_.path, "",
         fmt::format("it has {}, but {} were written", Counted(seen_, "record"), *file_.count)});
  }

  std::function<RowReaderPtr()> open_;
  RowReaderPtr rows_;
  const DataFile& file_;
  uint64_t first_;
  uint64_t end_;
  uint64_t seen_ = 0;
  bool counts_;
  bool ended_;
};

// Whether records follow one another from the start of `bytes` to its end. A TFRecord that is
// merely the content of a record fails this where it ends.
bool StartsChain(std::string_view bytes) {
  while (bytes.size() >= kRecordHeaderSize) {
    const auto length = RecordLength(bytes);
    if (!length) return false;
    if (!Within(kRecordHeaderSize + kRecordFooterSize, *length, bytes.size())) break;
    bytes.remove_prefix(kRecordHeaderSize + *length + kRecordFooterSize);
  }
  return true;
}

// The start of a record soon after `offset`. A wrong guess cannot pass unseen, since the split
// before it would end inside a record.
std::optional<uint64_t> FindBoundary(const Source& source, uint64_t offset) {
  const Bytes probe = source.Read(offset, kChunkSize);
  for (size_t at = 0, tries = 0; tries < 1000; ++at, ++tries) {
    const size_t found = FindRecordHeader(probe.view.substr(at));
    if (found == std::string_view::npos) break;
    at += found;
    if (StartsChain(probe.view.substr(at))) return offset + at;
  }
  return std::nullopt;
}

void CutFile(const Source& source, const std::string& path, uint64_t bytes,
             std::vector<FileSplit>& splits) {
  for (uint64_t offset = bytes; offset < source.size(); offset += bytes) {
    const auto boundary = FindBoundary(source, offset);
    if (!boundary) continue;
    offset = splits.back().end = *boundary;
    splits.push_back({path, offset});
  }
}

}  // namespace

Bytes ReadHead(const FileSystem& files, const DataFile& file) {
  if (file.open_pipe) return StreamReader(file.open_pipe()).Take(kHeadBytes);
  return files.IsFile(file.path) ? files.Open(file.path)->Read(0, kHeadBytes) : Bytes();
}

SourcePtr FileSet::Open(const DataFile& file) const {
  if (file.content) return file.content;
  if (!files->IsFile(file.path)) throw Damaged({file.path, "", "this shard is missing"});
  return files->Open(file.path);
}

FileDataset::FileDataset(std::string path, FileSet set, std::string_view noun)
    : RowSource(std::move(path)),
      set_(std::move(set)),
      is_split_by_rows_(set_.container != Container::kStream) {
  const bool is_bare = set_.container != Container::kStream;
  const bool has_offsets = set_.container != Container::kForeign;
  for (const Shard& shard : set_.shards) {
    for (const DataFile& file : shard) {
      members_.push_back(
          {&file, {file.path, noun, has_offsets, true, is_bare}, {file.path, noun, true, false}});
      is_split_by_rows_ |= file.is_sliced();
    }
  }
}

std::unique_ptr<RowIndex> FileDataset::NewIndex() const {
  return IsReadInPlace(*this) ? NewFileIndex(*this) : RowSource::NewIndex();
}

uint64_t FileDataset::Count() const {
  if (!set_.problems.empty()) ThrowDamage(set_.problems.front());
  if (set_.count) return *set_.count;
  if (const std::optional<uint64_t> recorded = RecordedCount(*this)) return *recorded;
  // Whoever counts rows is likely to ask for them by number next, and one reading serves both.
  return IsReadInPlace(*this) ? index().size() : RowSource::Count();
}

Compression FileDataset::FileCompression() const {
  std::optional<Compression> guess;
  for (const Member& member : members_) {
    const Bytes head = ReadHead(*set_.files, *member.file);
    const Identity identity = Identify(head.view);
    if (identity.framing) return identity.compression;
    if (!guess && !head.empty()) guess = identity.compression;
  }
  return guess.value_or(Compression::kNone);
}

uint64_t FileDataset::SizeOf(const DataFile& file) const {
  return !file.open_pipe && set_.files->IsFile(file.path) ? set_.files->Open(file.path)->size() : 0;
}

uint64_t FileDataset::StoredBytes() const {
  uint64_t total = 0;
  for (const Member& member : members_) total += SizeOf(*member.file);
  return total;
}

RowReaderPtr FileDataset::ReadMember(const Member& member, size_t readers,
                                     std::shared_ptr<Progress> progress,
                                     std::atomic<uint64_t>* count, uint64_t begin,
                                     uint64_t end) const {
  if (!is_split_by_rows_) {
    return std::make_unique<MemberReader>(
        MemberReader::Plan{set_, member, readers, std::move(progress), count, begin, end});
  }
  const DataFile& file = *member.file;
  const bool is_whole = begin == 0 && end == UINT64_MAX;
  const uint64_t first = is_whole ? file.first : begin;
  const auto open = [this, &member, readers, progress, count, first]() -> RowReaderPtr {
    if (set_.container == Container::kStream) {
      return std::make_unique<MemberReader>(
          MemberReader::Plan{set_, member, readers, progress, count, 0, UINT64_MAX});
    }
    const SourcePtr source = set_.Open(*member.file);
    if (!set_.is_riegeli()) return set_.read_foreign(source, member.origin);
    return riegeli::ReadRows(
        source, member.origin,
        {.needs_index = set_.container == Container::kArrayRecord,
         .first = first,
         .read_size = std::clamp(kReadBudget / readers, kSmallestPiece, kChunkSize),
         .progress = progress});
  };
  return std::make_unique<ClippedReader>(open, file, first, is_whole ? file.end : end,
                                         set_.container != Container::kStream);
}

RowReaderPtr FileDataset::Rows() const { return Interleave(*this, set_.cycle_length); }

std::vector<Problem> FileDataset::Conclude(uint64_t count) const {
  std::vector<Problem> problems = set_.problems;
  if (set_.count && count != *set_.count) {
    problems.push_back({path(), "",
                        fmt::format("it has {} elements, but {} were saved", count, *set_.count),
                        count < *set_.count ? "a shard, or the end of one, is lost" : ""});
  }
  return problems;
}

void FileDataset::SplitByRows(const DataFile& file, uint64_t bytes,
                              std::vector<FileSplit>& splits) const {
  const uint64_t size = SizeOf(file);
  // Only an index leads to a row without reading those before it.
  std::optional<riegeli::Footer> footer;
  if (set_.is_riegeli() && size > bytes)
    footer = At(file.path, "", [&] { return riegeli::ReadFooter(set_.Open(file)); });
  const uint64_t end =
      std::min(file.end, footer ? footer->records : file.count.value_or(UINT64_MAX));
  splits.push_back({file.path, file.first, end});
  if (!footer) return;
  const uint64_t rows = footer->records / (size / std::max<uint64_t>(bytes, 1) + 1) + 1;
  for (uint64_t row = file.first + rows; row < end; row += rows) {
    splits.back().end = row;
    splits.push_back({file.path, row, end});
  }
}

std::vector<FileSplit> FileDataset::Splits(uint64_t bytes) const {
  if (!set_.problems.empty()) ThrowDamage(set_.problems.front());
  const bool is_record_a_row = set_.format.framing == Framing::kRecords && set_.format.parts == 1;
  std::vector<FileSplit> splits;
  for (const Member& member : members_) {
    const DataFile& file = *member.file;
    if (is_split_by_rows_) {
      SplitByRows(file, bytes, splits);
      continue;
    }
    splits.push_back({file.path});
    if (!is_record_a_row || SizeOf(file) <= bytes) continue;
    const SourcePtr source = set_.files->Open(file.path);
    if (RecordLength(source->Read(0, kRecordHeaderSize).view)) {
      CutFile(*source, file.path, std::max<uint64_t>(bytes, 1), splits);
    }
  }
  return splits;
}

RowReaderPtr FileDataset::RowsOf(const FileSplit& split) const {
  const auto found = std::ranges::find_if(
      members_, [&](const Member& member) { return member.file->path == split.file; });
  if (found == members_.end() || split.begin > split.end) {
    throw Usage(fmt::format("the split of {} is not of {}", split.file, path()));
  }
  return ReadMember(*found, 1, std::make_shared<Progress>(split.file, 0), nullptr, split.begin,
                    split.end);
}

void FileDataset::Survey(const ChunkTask& task, const OnDamage& on_damage) const {
  uint64_t total = 0;
  uint64_t largest = 0;
  for (const Member& member : members_) {
    const uint64_t size = SizeOf(*member.file);
    total += size;
    largest = std::max(largest, size);
  }
  // A thread for each file is the fastest way, unless one file would keep the others waiting.
  const size_t threads = std::min<size_t>(ThreadCount(), kCrowd);
  const Compression compression = FileCompression();
  const bool is_serial = compression == Compression::kGzip || compression == Compression::kZlib;
  if (members_.size() < 2 || largest * (is_serial ? 2 : threads) > total + total / 4) {
    Pass(Interleave(*this, 1), task, on_damage).RunToEnd();
    return;
  }
  const auto progress = std::make_shared<Progress>(path(), total);
  std::atomic<uint64_t> count = 0;
  std::atomic<size_t> failed = SIZE_MAX;  // a member after which none need be read
  std::mutex mutex;
  std::vector<std::vector<Problem>> problems(members_.size());
  ParallelFor(members_.size(), [&](size_t i) {
    if (i > failed) return;
    const OnDamage collect = [&](const Problem& problem) { problems[i].push_back(problem); };
    const RowReaderPtr reader = ReadMember(members_[i], threads, progress, &count);
    for (Chunk chunk; (on_damage || problems[i].empty()) && reader->Next(chunk); chunk = {}) {
      const Finish finish = RunTask(task, chunk, collect);
      const std::lock_guard lock(mutex);
      finish();
    }
    if (!on_damage && !problems[i].empty()) failed = i;
  });
  problems.push_back(Conclude(count));
  for (const std::vector<Problem>& some : problems) {
    for (const Problem& problem : some) on_damage ? on_damage(problem) : ThrowDamage(problem);
  }
}

Chunk FileDataset::FirstRows(size_t count) const {
  Chunk first;
  const auto is_full = [&] { return first.rows.size() == count || first.bytes >= 2 * kReadBudget; };
  for (size_t i = 0; i < members_.size() && !is_full(); ++i) {
    const RowReaderPtr reader = ReadMember(members_[i], 8 * kCrowd, nullptr, nullptr);
    for (Chunk chunk; !is_full() && reader->Next(chunk); chunk = {}) {
      for (const Row& row : chunk.rows) {
        if (!row.damage && !is_full()) first.Add(row);
      }
      first.owners.insert(first.owners.end(), chunk.owners.begin(), chunk.owners.end());
    }
  }
  return first;
}

FileSet FileDataset::SetOf(const FileSplit& split) const {
  if (is_split_by_rows_) {
    return {.files = set_.files,
            .shards = {{{.path = split.file, .first = split.begin, .end = split.end}}},
            .format = set_.format,
            .container = set_.container,
            .read_foreign = set_.read_foreign};
  }
  const auto open = [files = set_.files, split] {
    return StreamOf(files->Open(split.file), split.begin, split.end - split.begin);
  };
  return {set_.files, {{{split.file, {}, open}}}, set_.format};
}

std::vector<std::string> FileDataset::Files() const {
  std::vector<std::string> paths;
  paths.reserve(members_.size());
  for (const Member& member : members_) paths.push_back(member.file->path);
  return paths;
}

}  // namespace tfdig::dataset
