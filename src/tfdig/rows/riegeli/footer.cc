#include "tfdig/rows/riegeli/footer.h"

#include <algorithm>
#include <array>

#include "tfdig/base/strings.h"
#include "tfdig/proto/wire.h"

namespace tfdig::riegeli {
namespace {

constexpr uint64_t kPostscriptMagic = 0x71930e704fdae05e;

// Fields 1 to N, which are numbers, from the front of `in`.
template <size_t kCount>
std::optional<std::array<uint64_t, kCount>> TakeNumbers(std::string_view& in) {
  std::array<uint64_t, kCount> numbers{};
  for (size_t i = 0; i < kCount; ++i) {
    if (!TakeNumberField(in, VarintTag(static_cast<int>(i) + 1), numbers[i])) return std::nullopt;
  }
  return numbers;
}

void AppendNumbers(std::string& out, std::initializer_list<uint64_t> numbers) {
  int field = 0;
  for (const uint64_t number : numbers) AppendVarint(out += VarintTag(++field), number);
}

std::optional<uint64_t> OffsetInPostscript(const StoredChunk& chunk, std::string_view bytes) {
  if (chunk.count != kPostscriptCopies) return std::nullopt;
  const auto numbers = TakeNumbers<2>(bytes);
  if (!numbers || (*numbers)[1] != kPostscriptMagic) return std::nullopt;
  return (*numbers)[0];
}

Error BadFooter() { return Broken("its index is malformed"); }

}  // namespace

void ChunkList::Add(uint64_t start, uint64_t count) {
  if (starts_.empty()) group_ = count;
  if (firsts_.empty() && (count > group_ || records_ != size() * group_)) {
    for (size_t i = 0; i < size(); ++i) firsts_.push_back(i * group_);
  }
  if (!firsts_.empty()) firsts_.push_back(records_);
  starts_.push_back(start);
  records_ += count;
}

uint64_t ChunkList::first_record(size_t chunk) const {
  if (chunk == size()) return records_;
  return firsts_.empty() ? chunk * group_ : firsts_[chunk];
}

size_t ChunkList::ChunkOf(uint64_t record) const {
  if (firsts_.empty()) return record / group_;
  return std::ranges::upper_bound(firsts_, record) - firsts_.begin() - 1;
}

std::optional<uint64_t> FindFooter(const SourcePtr& source) {
  const uint64_t size = source->size();
  if (size % kBlockSize != 0 || size < 2 * kBlockSize) return std::nullopt;
  std::optional<uint64_t> start;
  const auto read = [&] {
    const StoredChunk chunk = ChunkReader(source, size - kBlockSize, kKiB).Next();
    if (chunk.type != 'r' || chunk.count != kPostscriptCopies) return;
    chunk.CheckHash();
    Records records;
    AppendRecords(chunk, records);
    start = OffsetInPostscript(chunk, records.bytes);
  };
  Intact(read, [](const Problem&) {});
  return start;
}

std::optional<Footer> ReadFooter(const SourcePtr& source) {
  const std::optional<uint64_t> start = FindFooter(source);
  if (!start) return std::nullopt;
  try {
    if (*start >= source->size()) throw BadFooter();
    return ParseFooter(ChunkReader(source, *start, 4 * kKiB).Next());
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kDamaged) throw;
    throw Damaged({"", fmt::format("index at offset {}", *start), error.problem().cause,
                   "`tfdig repair` writes it anew"});
  }
}

Footer ParseFooter(const StoredChunk& chunk) {
  chunk.CheckHash();
  Records records;
  AppendRecords(chunk, records);
  if (chunk.count == 0) throw BadFooter();
  Footer footer{chunk.start};
  footer.chunks.Reserve(chunk.count - 1);
  std::optional<std::string_view> summary;
  uint64_t least_start = kSignatureSize;
  records.ForEach([&](std::string_view record) {
    if (!summary) return void(summary = TextOf(record, 1));
    const auto [start, size, count] = TakeNumbers<3>(record).value_or(std::array<uint64_t, 3>{});
    if (start < least_start || !Within(start, count, chunk.start)) throw BadFooter();
    least_start = start + count;
    if (count > 0) footer.chunks.Add(start, count);
  });
  if (NumberOf(summary.value_or(""), 1) != 1)
    throw Unsupported({.cause = "it is of a later version of ArrayRecord than 1"});
  footer.records = NumberOf(summary.value_or(""), 3);
  if (footer.records != footer.chunks.first_record(footer.chunks.size())) throw BadFooter();
  return footer;
}

bool LooksLikeTrailer(const StoredChunk& chunk, std::string_view bytes) {
  if (OffsetInPostscript(chunk, bytes)) return true;
  std::string_view summary;
  if (chunk.type != 'r' || !TakeField(bytes, BytesTag(1), summary)) return false;
  const auto [version, chunks, records] =
      TakeNumbers<3>(summary).value_or(std::array<uint64_t, 3>{});
  if (version != 1 || chunks + 1 != chunk.count) return false;
  if (chunks == 0) return summary.find("group_size:") != std::string_view::npos;
  return TakeNumbers<1>(bytes) == std::array{kSignatureSize};
}

void FooterWriter::AddChunk(uint64_t start, uint64_t expanded_size, uint64_t count) {
  const size_t before = entries_.bytes.size();
  AppendNumbers(entries_.bytes, {start, expanded_size, count});
  AppendVarint(entries_.sizes, entries_.bytes.size() - before);
  ++chunks_;
  records_ += count;
}

Records FooterWriter::Finish(std::string_view options) {
  std::string summary;
  AppendNumbers(summary, {1, chunks_, records_});
  AppendField(summary, BytesTag(4), options);
  Records first;
  AppendField(first.bytes, BytesTag(1), summary);
  AppendVarint(first.sizes, first.bytes.size());
  entries_.sizes.insert(0, first.sizes);
  entries_.bytes.insert(0, first.bytes);
  return std::move(entries_);
}

Records Postscript(uint64_t footer_start) {
  std::string message;
  AppendNumbers(message, {footer_start, kPostscriptMagic});
  Records records;
  for (uint64_t i = 0; i < kPostscriptCopies; ++i) {
    AppendVarint(records.sizes, message.size());
    records.bytes += message;
  }
  return records;
}

}  // namespace tfdig::riegeli
