#include "tfdig/rows/files/scanner.h"

#include <snappy.h>

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/io/crc.h"
#include "tfdig/io/record.h"
#include "tfdig/proto/wire.h"

namespace tfdig::dataset {
namespace {

constexpr size_t kRecordOverhead = kRecordHeaderSize + kRecordFooterSize;
// Beyond any stream, and safe to add to.
constexpr uint64_t kEndlessLength = uint64_t{1} << 60;
// How much is searched at a time for the next row.
constexpr size_t kSearchSize = 64 * kKiB;
// Frames have no checksum, so a search must not trust a large length.
constexpr uint64_t kLargestSoughtFrame = 32 * kMiB;
// What FrameAt may look at.
constexpr size_t kFrameStartSize = kFrameHeaderSize + 9;

// Whether no rotation of the dtypes equals them, so that a match shows where an element starts.
bool MarksItsStart(const std::vector<int>& dtypes) {
  for (size_t period = 1; period < dtypes.size(); ++period) {
    if (dtypes.size() % period == 0 &&
        std::equal(dtypes.begin() + static_cast<ptrdiff_t>(period), dtypes.end(), dtypes.begin())) {
      return false;
    }
  }
  return !dtypes.empty();
}

}  // namespace

Scanner::Scanner(StreamPtr stream, const RowFormat& format, const Origin& origin, uint64_t offset)
    : window_(std::move(stream), offset), format_(format), origin_(origin) {}

bool Scanner::Scan(Chunk& chunk, size_t bytes) {
  while (!ended_ && !chunk.IsFull(bytes)) {
    if (window_.Ensure(1)) {
      ScanRow(chunk);
      continue;
    }
    ended_ = true;
    if (window_.fault() && !fault_told_) {
      chunk.AddDamage(
          {origin_.file, fmt::format("offset {}", window_.offset()), window_.fault()->cause});
    }
  }
  return !ended_;
}

// A size past the limit is an error only if the stream really has that much.
bool Scanner::Hold(uint64_t size) {
  if (size <= window_.view().size()) return true;
  if (size <= MaxItemSize()) return window_.Ensure(size);
  const std::string place = ProblemHere("").place;
  if (window_.Skip(size)) At(origin_.file, place, [&] { CheckItemSize(size, "a row"); });
  return false;
}

Scanner::Found Scanner::MeasureRecords(uint64_t& size, size_t& part) {
  for (size = 0, part = 0; part < format_.parts; ++part) {
    if (!window_.Ensure(size + kRecordHeaderSize)) return Found::kCut;
    const auto length = RecordLength(window_.view().substr(size));
    if (!length) return Found::kBadHeader;
    size += std::min(*length, kEndlessLength) + kRecordOverhead;
    if (!Hold(size)) return Found::kCut;
  }
  return Found::kRow;
}

Scanner::Found Scanner::MeasureFrames(uint64_t& size, uint64_t largest) {
  if (!window_.Ensure(kFrameHeaderSize)) return Found::kCut;
  const auto length = Load<uint64_t>(window_.view().data());
  if (length > largest) return Found::kBadHeader;
  size = kFrameHeaderSize + length;
  if (!Hold(size)) return Found::kCut;
  const size_t most = format_.parts == 0 ? SIZE_MAX : format_.parts;
  const size_t items = CountFrameItems(window_.view().substr(kFrameHeaderSize, length), most);
  if (items == 0 || (format_.parts != 0 && items != format_.parts)) return Found::kBadHeader;
  if (format_.framing == Framing::kFrames) return Found::kRow;

  if (!window_.Ensure(size + kFrameHeaderSize)) return Found::kCut;
  const auto block = Load<uint64_t>(window_.view().data() + size);
  size += kFrameHeaderSize;
  const size_t digits = std::min<uint64_t>(block, 5);
  if (!window_.Ensure(size + digits)) return Found::kCut;
  size_t expanded = 0;
  if (block > largest ||
      !snappy::GetUncompressedLength(window_.view().data() + size, digits, &expanded) ||
      block > snappy::MaxCompressedLength(expanded)) {
    return Found::kBadHeader;
  }
  size += block;
  return Hold(size) ? Found::kRow : Found::kCut;
}

Problem Scanner::ProblemHere(std::string cause) const {
  const Row row{.origin = &origin_, .index = index_, .offset = window_.offset()};
  return {origin_.file, row.Place(), std::move(cause)};
}

void Scanner::ScanRow(Chunk& chunk) {
  const bool has_records = format_.framing == Framing::kRecords;
  const uint64_t offset = window_.offset();
  uint64_t size = 0;
  size_t part = 0;
  const Found found = has_records ? MeasureRecords(size, part) : MeasureFrames(size, INT32_MAX);
  if (found == Found::kRow) [[likely]] {
    if (chunk.owners.empty() || chunk.owners.back() != window_.owner()) {
      chunk.owners.push_back(window_.owner());
    }
    // Filled in place, which is much faster than a copy of a row just made.
    Row& row = chunk.rows.emplace_back();
    row.bytes = std::string_view(window_.view().data(), size);
    row.origin = &origin_;
    row.index = index_++;
    row.offset = offset;
    chunk.bytes += size;
    // Rows are mostly of like sizes, and each header would otherwise be a miss of the cache.
    constexpr size_t kRowsAhead = 4;
    __builtin_prefetch(row.bytes.data() + std::min(kRowsAhead * size, window_.view().size()));
    window_.Drop(size);
    return;
  }
  if (window_.offset() == offset && !has_records) {
    RecoverFrames(chunk, found);
  } else if (found == Found::kBadHeader) {
    RecoverRecords(chunk, size, part);
  } else {
    window_.Skip(UINT64_MAX);
    cut_bytes_ = window_.offset() - offset;
    const Row row{.origin = &origin_, .index = index_, .offset = offset};
    chunk.AddDamage({origin_.file, row.Place(),
                     window_.fault() ? window_.fault()->cause
                                     : fmt::format("truncated: the file ends {} into it",
                                                   Counted(cut_bytes_, "byte"))});
    fault_told_ = true;
  }
}

// Moves from a bad header to the next good one. If the bytes between them carry their own checksum,
// they were exactly one record.
bool Scanner::SeekRecord(bool& skipped_one) {
  uint32_t crc = 0;
  size_t data_start = kRecordHeaderSize;
  size_t from = 1;
  while (true) {
    const bool is_full = window_.Ensure(kSearchSize);
    const std::string_view view = window_.view();
    if (size_t at = FindRecordHeader(view.substr(from)); at != std::string_view::npos) {
      at += from;
      skipped_one = at >= data_start + kRecordFooterSize &&
                    MaskCrc(Crc32c(view.substr(data_start, at - kRecordFooterSize - data_start),
                                   crc)) == Load<uint32_t>(view.data() + at - kRecordFooterSize);
      window_.Drop(at);
      return true;
    }
    if (!is_full) return false;
    // What may yet prove to be a footer and a header is kept.
    const size_t done = view.size() - kRecordOverhead;
    crc = Crc32c(view.substr(data_start, done - data_start), crc);
    window_.Drop(done);
    data_start = 0;
    from = kRecordFooterSize;
  }
}

bool Scanner::SkipRecord() {
  window_.Ensure(kRecordHeaderSize);
  const auto length = RecordLength(window_.view());
  return length && window_.Skip(std::min(*length, kEndlessLength) + kRecordOverhead);
}

bool Scanner::AlignByDtypes() {
  if (!MarksItsStart(format_.dtypes)) return false;
  for (size_t tries = 0; tries < format_.parts;) {
    uint64_t size = 0;
    size_t part = 0;
    const Found found = MeasureRecords(size, part);
    if (found == Found::kCut) return false;
    if (found == Found::kBadHeader) {
      bool skipped_one = false;
      window_.Drop(size);
      if (!SeekRecord(skipped_one)) return false;
      tries = 0;
      continue;
    }
    const char* record = window_.view().data();
    const auto is_next = [&record](int dtype) {
      const std::string_view data(record + kRecordHeaderSize, Load<uint64_t>(record));
      record += data.size() + kRecordOverhead;
      return data.size() >= 2 && data[0] == VarintTag(1) && data[1] == dtype;
    };
    if (std::ranges::all_of(format_.dtypes, std::ref(is_next))) return true;
    SkipRecord();
    ++tries;
  }
  return false;
}

void Scanner::RecoverRecords(Chunk& chunk, uint64_t header, size_t part) {
  Problem problem = ProblemHere("the checksum of its length fails");
  const uint64_t start = window_.offset();
  if (part > 0) problem.place += fmt::format(", record at offset {}", start + header);
  window_.Drop(header);
  bool skipped_one = false;
  bool goes_on = SeekRecord(skipped_one);
  if (goes_on && format_.parts > 1) {
    while (skipped_one && ++part < format_.parts) skipped_one = SkipRecord();
    goes_on = skipped_one || AlignByDtypes();
  }
  if (!goes_on) window_.Skip(UINT64_MAX);
  problem.cause += fmt::format(", so {} are lost{}", Counted(window_.offset() - start, "byte"),
                               goes_on ? "" : ", to the end of the file");
  chunk.AddDamage(std::move(problem));
  ++index_;
}

void Scanner::RecoverFrames(Chunk& chunk, Found found) {
  Problem problem = ProblemHere("");
  const uint64_t start = window_.offset();
  bool goes_on = false;
  window_.Drop(1);
  while (!goes_on && window_.Ensure(1)) {
    if (window_.view().size() < kFrameStartSize) window_.Ensure(kSearchSize);
    uint64_t size = 0;
    goes_on = FrameAt(window_.view()) == format_.framing &&
              MeasureFrames(size, std::min(kLargestSoughtFrame, MaxItemSize() / 4)) == Found::kRow;
    if (!goes_on && !window_.view().empty()) window_.Drop(1);
  }
  const std::string lost = Counted(window_.offset() - start, "byte");
  if (goes_on || found == Found::kBadHeader) {
    problem.cause = fmt::format("its frames are malformed, so {} are lost", lost);
    ++index_;
  } else {
    problem.cause = window_.fault() ? window_.fault()->cause
                                    : fmt::format("truncated: the file ends {} into it", lost);
    fault_told_ = true;
  }
  chunk.AddDamage(std::move(problem));
}

std::string_view TakeRecord(std::string_view& bytes) {
  const std::string_view data(bytes.data() + kRecordHeaderSize, Load<uint64_t>(bytes.data()));
  if (MaskCrc(Crc32c(data)) != Load<uint32_t>(data.data() + data.size())) {
    throw Damaged({.cause = "the checksum of its data fails"});
  }
  bytes.remove_prefix(data.size() + kRecordOverhead);
  return data;
}

std::string_view TakeFrame(std::string_view& bytes) {
  const std::string_view data(bytes.data() + kFrameHeaderSize, Load<uint64_t>(bytes.data()));
  bytes.remove_prefix(kFrameHeaderSize + data.size());
  return data;
}

size_t CountFrameItems(std::string_view frame, size_t most) {
  size_t count = 0;
  for (std::string_view item; count < most && TakeField(frame, BytesTag(1), item);) ++count;
  return frame.empty() ? count : 0;
}

}  // namespace tfdig::dataset
