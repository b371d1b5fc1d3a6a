#include "tfdig/io/zip.h"

#include <isa-l/crc.h>
#include <zlib.h>

#include <algorithm>
#include <utility>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/codec.h"
#include "tfdig/io/window.h"

namespace tfdig {
namespace {

constexpr std::string_view kLocalMark = "PK\3\4";
constexpr std::string_view kCentralMark = "PK\1\2";
constexpr std::string_view kEndMark = "PK\5\6";
constexpr std::string_view kEnd64Mark = "PK\6\6";
constexpr std::string_view kLocator64Mark = "PK\6\7";
constexpr size_t kLocalSize = 30, kCentralSize = 46, kEndSize = 22, kEnd64Size = 56,
                 kLocator64Size = 20;
constexpr uint32_t kSeeZip64 = UINT32_MAX;
constexpr uint16_t kZip64Version = 45;

Error BadZip(std::string cause) { return Damaged({.cause = std::move(cause)}); }

std::string_view TakeFront(std::string_view& bytes, size_t n) {
  if (n > bytes.size()) throw BadZip("the zip directory is malformed");
  return std::exchange(bytes, bytes.substr(n)).substr(0, n);
}

void ReadZip64Sizes(std::string_view extra, ZipMember& member) {
  while (extra.size() >= 4) {
    const std::string_view head = TakeFront(extra, 4);
    std::string_view field = TakeFront(extra, Load<uint16_t>(head.data() + 2));
    if (Load<uint16_t>(head.data()) != 1) continue;
    for (uint64_t* value : {&member.size, &member.stored_size, &member.header_offset}) {
      if (*value == kSeeZip64) *value = Load<uint64_t>(TakeFront(field, 8).data());
    }
  }
}

ZipMember TakeMember(std::string_view& directory) {
  const std::string_view row = TakeFront(directory, kCentralSize);
  if (!row.starts_with(kCentralMark)) throw BadZip("the zip directory is malformed");
  const auto u16 = [row](size_t at) { return Load<uint16_t>(row.data() + at); };
  const auto u32 = [row](size_t at) { return Load<uint32_t>(row.data() + at); };
  ZipMember member{
      std::string(TakeFront(directory, u16(28))), u32(42), u32(24), u32(20), u32(16), u16(10) == 8};
  ReadZip64Sizes(TakeFront(directory, u16(30)), member);
  TakeFront(directory, u16(32));
  if ((u16(8) & 1) != 0 || (u16(10) != 0 && !member.deflated)) {
    throw Unsupported({.place = member.name,
                       .cause = "it is encrypted, or compressed with another method than deflate"});
  }
  return member;
}

// Raw deflate dressed as gzip, which is what Inflate reads, and which carries the same checksum.
class AsGzip final : public Stream {
 public:
  AsGzip(StreamPtr raw, const ZipMember& member) : raw_(std::move(raw)) {
    AppendFixed(trailer_, member.crc);
    AppendFixed(trailer_, static_cast<uint32_t>(member.size));
  }

  Bytes Next() override {
    if (!std::exchange(started_, true))
      return {std::string_view("\x1f\x8b\x08\0\0\0\0\0\0\xff", 10)};
    Bytes piece = raw_->Next();
    return piece.empty() ? Bytes::Own(std::exchange(trailer_, {})) : piece;
  }

 private:
  StreamPtr raw_;
  std::string trailer_;
  bool started_ = false;
};

class CheckedMember final : public Stream {
 public:
  CheckedMember(StreamPtr content, uint32_t crc) : content_(std::move(content)), wanted_(crc) {}

  Bytes Next() override {
    Bytes piece = content_->Next();
    crc_ = ZipCrc(piece.view, crc_);
    if (piece.empty() && crc_ != wanted_) throw BadZip("its bytes fail their checksum");
    return piece;
  }

 private:
  StreamPtr content_;
  uint32_t wanted_;
  uint32_t crc_ = 0;
};

uint64_t ContentStart(const SourcePtr& zip, const ZipMember& member) {
  const Bytes local = zip->ReadExactly(member.header_offset, kLocalSize + member.name.size());
  if (!local.view.starts_with(kLocalMark) || !local.view.ends_with(member.name) ||
      Load<uint16_t>(local.data() + 26) != member.name.size()) {
    throw BadZip("its header does not match the zip directory");
  }
  const uint64_t start = member.header_offset + local.size() + Load<uint16_t>(local.data() + 28);
  // Deflate shrinks 1,032 times at best.
  const bool possible = member.deflated ? member.size / 1032 <= member.stored_size
                                        : member.size == member.stored_size;
  if (!possible || !Within(start, member.stored_size, zip->size()))
    throw BadZip("its size does not fit the file");
  return start;
}

template <typename... Numbers>
void AppendAll(std::string& out, Numbers... numbers) {
  (AppendFixed(out, numbers), ...);
}

// What local and central headers share. Sizes are always in the Zip64 field, as NumPy has them.
void AppendMemberFields(std::string& out, const ZipMember& member, uint16_t extra_size) {
  constexpr uint16_t kUtf8Name = 1 << 11;
  constexpr uint16_t kFirstDayOf1980 = 1 << 5 | 1;
  AppendAll(out, kZip64Version, kUtf8Name, uint16_t{0}, uint16_t{0}, kFirstDayOf1980, member.crc,
            kSeeZip64, kSeeZip64, static_cast<uint16_t>(member.name.size()), extra_size);
}

}  // namespace

std::vector<ZipMember> ReadZipDirectory(const Source& zip) {
  const uint64_t tail_size = std::min<uint64_t>(zip.size(), kLocator64Size + kEndSize + UINT16_MAX);
  const Bytes tail = zip.Read(zip.size() - tail_size, tail_size);
  const size_t end =
      tail.size() < kEndSize ? tail.view.npos : tail.view.rfind(kEndMark, tail.size() - kEndSize);
  if (end == tail.view.npos) throw BadZip("it lacks a zip directory, so it is probably truncated");
  uint64_t count = Load<uint16_t>(tail.data() + end + 10);
  uint64_t size = Load<uint32_t>(tail.data() + end + 12);
  uint64_t offset = Load<uint32_t>(tail.data() + end + 16);
  uint64_t directory_end = zip.size() - tail_size + end;
  if (end >= kLocator64Size && tail.view.substr(end - kLocator64Size).starts_with(kLocator64Mark)) {
    const Bytes end64 =
        zip.ReadExactly(Load<uint64_t>(tail.data() + end - kLocator64Size + 8), kEnd64Size);
    if (!end64.view.starts_with(kEnd64Mark)) throw BadZip("the zip directory is malformed");
    directory_end -= kLocator64Size + kEnd64Size;
    if (Load<uint64_t>(tail.data() + end - kLocator64Size + 8) != directory_end)
      throw BadZip("the zip directory is malformed");
    count = Load<uint64_t>(end64.data() + 32);
    size = Load<uint64_t>(end64.data() + 40);
    offset = Load<uint64_t>(end64.data() + 48);
  }
  // Python would shift every offset by the gap, and so read other members than these.
  if (offset + size != directory_end) throw BadZip("the zip directory is not where its end says");
  Bytes directory = zip.ReadExactly(offset, size);
  std::vector<ZipMember> members;
  while (!directory.empty()) members.push_back(TakeMember(directory.view));
  if (members.size() != count)
    throw BadZip(
        fmt::format("the zip directory lists {} members, and claims {}", members.size(), count));
  return members;
}

StreamPtr OpenZipMember(const SourcePtr& zip, const ZipMember& member, size_t chunk_size) {
  const uint64_t start = ContentStart(zip, member);
  StreamPtr stored = StreamOf(zip, start, member.stored_size, chunk_size);
  if (!member.deflated) return std::make_unique<CheckedMember>(std::move(stored), member.crc);
  return Inflate(std::make_unique<AsGzip>(std::move(stored), member), DeflateWrapper::kGzip);
}

SourcePtr StoredZipMember(const SourcePtr& zip, const ZipMember& member) {
  return WindowOf(zip, ContentStart(zip, member), member.size, zip->name());
}

std::string ZipLocalHeader(const ZipMember& member) {
  constexpr uint16_t kPaddingField = 0xd935;
  constexpr size_t kFieldsSize = 20 + 4;
  const auto padding = static_cast<uint16_t>(
      (64 - (member.header_offset + kLocalSize + member.name.size() + kFieldsSize) % 64) % 64);
  std::string header(kLocalMark);
  AppendMemberFields(header, member, kFieldsSize + padding);
  header += member.name;
  AppendAll(header, uint16_t{1}, uint16_t{16}, member.size, member.size, kPaddingField, padding);
  return header.append(padding, '\0');
}

std::string ZipDirectory(const std::vector<ZipMember>& members, uint64_t offset) {
  std::string out;
  for (const ZipMember& member : members) {
    AppendFixed(out.append(kCentralMark), kZip64Version);
    AppendMemberFields(out, member, 28);
    AppendAll(out, uint16_t{0}, uint16_t{0}, uint16_t{0}, uint32_t{0}, kSeeZip64);
    AppendAll(out.append(member.name), uint16_t{1}, uint16_t{24}, member.size, member.size,
              member.header_offset);
  }
  const uint64_t size = out.size();
  const uint64_t count = members.size();
  // NumPy knows an archive by its first bytes, and an empty one must start with the plain end.
  if (count > 0) {
    AppendAll(out.append(kEnd64Mark), uint64_t{kEnd64Size - 12}, kZip64Version, kZip64Version,
              uint64_t{0}, count, count, size, offset);
    AppendAll(out.append(kLocator64Mark), uint32_t{0}, offset + size, uint32_t{1});
  }
  const auto count16 = static_cast<uint16_t>(std::min<uint64_t>(count, UINT16_MAX));
  const auto capped = [](uint64_t x) {
    return static_cast<uint32_t>(std::min<uint64_t>(x, kSeeZip64));
  };
  AppendAll(out.append(kEndMark), uint32_t{0}, count16, count16, capped(size), capped(offset),
            uint16_t{0});
  return out;
}

uint32_t ZipCrc(std::string_view data, uint32_t crc) {
  return data.empty() ? crc
                      : crc32_gzip_refl(crc, reinterpret_cast<const unsigned char*>(data.data()),
                                        data.size());
}

uint32_t CombineZipCrc(uint32_t first, uint32_t second, uint64_t second_size) {
  return crc32_combine(first, second, second_size);
}

}  // namespace tfdig
