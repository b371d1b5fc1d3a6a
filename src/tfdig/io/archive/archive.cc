#include "tfdig/io/archive/archive.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "tfdig/base/progress.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/archive/libarchive.h"
#include "tfdig/io/codec.h"
#include "tfdig/io/sink.h"
#include "tfdig/io/window.h"

namespace tfdig {
namespace {

constexpr size_t kMostMembers = 1'000'000;
constexpr size_t kLongestMemberName = 4096;
constexpr uint64_t kMostExpansion = 200;

// Without "." or a final slash.
std::string PlainPath(const std::string& path) {
  const std::string plain = std::filesystem::path(path).lexically_normal();
  return plain.size() > 1 ? WithoutSuffix(plain, "/") : plain;
}

class Overlay final : public FileSystem {
 public:
  using Members = std::map<std::string, SourcePtr>;  // "" is the root itself, as a file

  Overlay(FileSystemPtr below, const std::string& root, Members members)
      : below_(std::move(below)), root_(PlainPath(root)), members_(std::move(members)) {}

  bool HasArchiveAt(const std::string& path) const {
    const std::optional<std::string> inner = Within(path);
    return inner ? inner->empty() && !members_.contains("") : IsOpenArchive(*below_, path);
  }

  PathType TypeOf(const std::string& path) const override {
    const std::optional<std::string> inner = Within(path);
    if (!inner) return below_->TypeOf(path);
    if (members_.contains(*inner)) return PathType::kFile;
    const auto next = members_.lower_bound(*inner + "/");
    const bool has_members = next != members_.end() && next->first.starts_with(*inner + "/");
    return inner->empty() || has_members ? PathType::kFolder : PathType::kMissing;
  }

  SourcePtr Open(const std::string& path) const override {
    const std::optional<std::string> inner = Within(path);
    if (!inner) return below_->Open(path);
    if (!members_.contains(*inner)) throw NotFound({.file = path, .cause = "no such file"});
    return members_.at(*inner);
  }

  StreamPtr OpenStream(const std::string& path) const override {
    return Within(path) ? StreamOf(Open(path)) : below_->OpenStream(path);
  }

  std::vector<std::string> List(const std::string& folder) const override {
    const std::optional<std::string> inner = Within(folder);
    if (!inner) return below_->List(folder);
    const std::string start = inner->empty() ? "" : *inner + "/";
    std::set<std::string> names;
    for (auto at = members_.upper_bound(start);
         at != members_.end() && at->first.starts_with(start); ++at) {
      names.insert(
          at->first.substr(start.size(), at->first.find('/', start.size()) - start.size()));
    }
    return {names.begin(), names.end()};
  }

  std::string Resolve(const std::string& path) const override {
    return Within(path) ? PlainPath(path) : below_->Resolve(path);
  }

  std::optional<FileVersion> VersionOf(const std::string& path) const override {
    return Within(path) ? std::nullopt : below_->VersionOf(path);
  }

 private:
  std::optional<std::string> Within(const std::string& path) const {
    const std::string plain = PlainPath(path);
    if (plain == root_) return "";
    if (plain.starts_with(root_ + "/")) return plain.substr(root_.size() + 1);
    return std::nullopt;
  }

  FileSystemPtr below_;
  std::string root_;
  Members members_;
};

void CopyWithin(uint64_t limit, Stream& content, ScratchFile& scratch, Progress& progress) {
  for (Bytes piece; !(piece = content.Next()).empty();) {
    if (scratch.size() + piece.size() > limit) {
      throw Unsupported({.cause = fmt::format("it expands to more than {}, the limit for its size",
                                              HumanBytes(limit)),
                         .way_out = "if you trust it, unpack it first"});
    }
    scratch.Write(piece.view);
    progress.Advance(piece.size());
  }
}

std::string CheckedMemberName(const std::string& name) {
  std::string plain = name.size() > kLongestMemberName ? "" : PlainPath(name);
  if (plain.empty() || plain.starts_with('/') || plain == ".." || plain.starts_with("../")) {
    throw Damaged({.cause = fmt::format("the name '{}' is of no place within the archive",
                                        name.substr(0, 200))});
  }
  return plain;
}

// macOS adds these beside the files that it packs.
bool IsFinderData(const std::string& name) {
  const std::string base = BaseName(name);
  return name.starts_with("__MACOSX/") || base.starts_with("._") || base == ".DS_Store";
}

// libarchive takes a tar that is cut between two members for a whole one.
void CheckTarEnd(const Source& tar) {
  constexpr uint64_t kBlock = 512;
  if (tar.size() < kBlock || tar.Read(tar.size() - kBlock, kBlock).view.find_first_not_of('\0') !=
                                 std::string_view::npos) {
    throw Damaged({.cause = "it lacks the end of a tar archive, so it is probably truncated"});
  }
}

}  // namespace

Wrapper WrapperOf(std::string_view head) {
  const auto has = [&](size_t at, std::string_view mark) {
    return head.size() > at && head.substr(at).starts_with(mark);
  };
  if (StartsLikeGzip(head)) return Wrapper::kGzip;
  if ((has(0, "BZh") && has(4, "1AY&SY")) || has(0, "\xfd\x37zXZ") || has(0, "\x28\xb5\x2f\xfd"))
    return Wrapper::kOtherCodec;
  if (has(0, "PK\3\4")) return Wrapper::kZip;
  return has(257, "ustar") ? Wrapper::kTar : Wrapper::kNone;
}

uint64_t ExpansionLimit(uint64_t size) {
  return std::max(kGiB, CheckedMultiply(size, kMostExpansion));
}

SourcePtr Decompress(const SourcePtr& file, uint64_t limit) {
  ScratchFile scratch;
  Progress progress("expanding", 0);
  // libarchive does not check the checksum of gzip.
  if (StartsLikeGzip(file->Read(0, 16).view)) {
    CopyWithin(limit, *Inflate(StreamOf(file), DeflateWrapper::kGzip), scratch, progress);
  } else if (ArchiveReader reader(file, Wrapper::kOtherCodec); reader.NextEntry()) {
    CopyWithin(limit, reader, scratch, progress);
  }
  return scratch.AsSource(file->name());
}

FileSystemPtr WithFile(FileSystemPtr files, const std::string& path, SourcePtr content) {
  return std::make_shared<Overlay>(std::move(files), path,
                                   Overlay::Members{{"", std::move(content)}});
}

FileSystemPtr WithArchive(FileSystemPtr files, const std::string& path, const SourcePtr& archive,
                          uint64_t limit, const OnNote& on_note) {
  using Type = ArchiveReader::Entry::Type;
  const Wrapper wrapper = WrapperOf(archive->Read(0, 512).view);
  if (wrapper == Wrapper::kTar) CheckTarEnd(*archive);
  ArchiveReader reader(archive, wrapper);
  ScratchFile scratch;
  Progress progress("unpacking", 0);
  std::map<std::string, std::pair<uint64_t, uint64_t>> ranges;
  std::vector<std::string> left_out;
  uint64_t count = 0;
  uint64_t name_bytes = 0;
  while (const auto entry = reader.NextEntry()) {
    if (++count > kMostMembers)
      throw Unsupported({.cause = "it has over " + Counted(kMostMembers, "member")});
    CheckHeaderSize(name_bytes += entry->name.size());
    if (entry->type == Type::kFolder) continue;
    const std::string name = CheckedMemberName(entry->name);
    if (IsFinderData(name)) continue;
    // As in unpacking, a later member replaces an earlier one of its name.
    if (entry->type == Type::kFile) {
      const uint64_t start = scratch.size();
      At("", name, [&] { CopyWithin(limit, reader, scratch, progress); });
      ranges[name] = {start, scratch.size() - start};
    } else if (const auto twin = ranges.find(PlainPath(entry->target)); twin != ranges.end()) {
      ranges[name] = twin->second;
    } else {
      ranges.erase(name);
      left_out.push_back(name);
    }
  }
  if (!left_out.empty())
    on_note(fmt::format("{}: links and devices are not followed: {}", path, JoinSome(left_out)));
  const SourcePtr all = scratch.AsSource(path);
  Overlay::Members members;
  for (const auto& [name, range] : ranges)
    members[name] = WindowOf(all, range.first, range.second, JoinPath(path, name));
  return std::make_shared<Overlay>(std::move(files), path, std::move(members));
}

bool IsOpenArchive(const FileSystem& files, const std::string& path) {
  const auto* overlay = dynamic_cast<const Overlay*>(&files);
  return overlay != nullptr && overlay->HasArchiveAt(path);
}

}  // namespace tfdig
