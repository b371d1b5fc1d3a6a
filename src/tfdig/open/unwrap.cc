#include "tfdig/open/unwrap.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/io/archive/archive.h"
#include "tfdig/open/formats.h"

namespace tfdig {
namespace {

// A tar.gz takes two.
constexpr size_t kMostWrappers = 4;

Match BestMatch(Input& input) {
  Match best = Match::kNo;
  for (const Format& format : Formats()) best = std::max(best, format.sniff(input, {}));
  return best;
}

// Records and text are read through gzip as a stream, which needs no room.
bool NeedsGunzip(Input& input) {
  const Match as_it_is = BestMatch(input);
  if (as_it_is > Match::kLikely) return false;
  const std::string head = input.inflated_head();
  if (const Wrapper inner = WrapperOf(head); inner == Wrapper::kTar || inner == Wrapper::kZip)
    return true;
  const std::string name = WithoutSuffix(BaseName(input.path()), ".gz");
  Input inflated(MemoryFileSystem({{name, Bytes{head}}}), name);
  return as_it_is < Match::kLikely && BestMatch(inflated) >= Match::kLikely;
}

Wrapper WrapperToOpen(Input& input, std::string_view kind) {
  const Wrapper wrapper =
      input.type() == PathType::kFile ? WrapperOf(input.head()) : Wrapper::kNone;
  if (wrapper == Wrapper::kNone) return wrapper;
  if (wrapper == Wrapper::kGzip) return NeedsGunzip(input) ? wrapper : Wrapper::kNone;
  const bool is_pytorch = input.head().substr(0, 512).find("data.pkl") != std::string_view::npos;
  if (wrapper == Wrapper::kZip && (is_pytorch || HasWord("npz keras", kind))) return Wrapper::kNone;
  return BestMatch(input) > Match::kLikely ? Wrapper::kNone : wrapper;
}

// The file that a missing path goes on past, or nothing.
std::optional<std::string> FileOnTheWay(const Input& input) {
  std::string path = input.path();
  for (size_t slash = 0; (slash = path.rfind('/')) != path.npos && slash > 0;) {
    path.resize(slash);
    if (path.ends_with('/')) break;  // the scheme of a URL
    const PathType type = input.files()->TypeOf(path);
    if (type == PathType::kFile) return path;
    if (type != PathType::kMissing) break;
  }
  return std::nullopt;
}

std::string OnlyThingIn(const FileSystem& files, std::string path) {
  for (std::vector<std::string> names; (names = files.List(path)).size() == 1;)
    path = JoinPath(path, names[0]);
  return path;
}

}  // namespace

std::vector<std::string> Unwrap(Input& input, std::string_view kind, const OnNote& on_note) {
  std::vector<std::string> expanded;
  std::optional<uint64_t> limit;  // set by the outermost, so that nesting does not multiply it
  FileSystemPtr below = input.files();
  while (true) {
    if (IsOpenArchive(*input.files(), input.path()))
      input = Input(input.files(), OnlyThingIn(*input.files(), input.path()), input.position());
    std::optional<Input> on_the_way;
    if (input.type() == PathType::kMissing) {
      if (const auto path = FileOnTheWay(input)) on_the_way.emplace(input.files(), *path);
    }
    Input& outer = on_the_way ? *on_the_way : input;
    const Wrapper wrapper = WrapperToOpen(outer, on_the_way ? "" : kind);
    if (wrapper == Wrapper::kNone) return expanded;
    if (expanded.size() == kMostWrappers) {
      throw Unsupported({outer.name(), "", fmt::format("it is packed over {} deep", kMostWrappers),
                         "unpack it first"});
    }
    // What a file was expanded to is let go once that has been unpacked in turn.
    if (expanded.empty() || expanded.back() != outer.path()) below = input.files();
    expanded.push_back(outer.path());
    if (!limit) limit = ExpansionLimit(outer.source()->size());
    FileSystemPtr files = At(outer.name(), "", [&] {
      return wrapper == Wrapper::kTar || wrapper == Wrapper::kZip
                 ? WithArchive(below, outer.path(), outer.source(), *limit, on_note)
                 : WithFile(below, outer.path(), Decompress(outer.source(), *limit));
    });
    input = Input(std::move(files), input.path(), input.position());
  }
}

}  // namespace tfdig
