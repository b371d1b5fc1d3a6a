// Files that a program holds in memory.
#include <filesystem>
#include <set>

#include "tfdig/base/errors.h"
#include "tfdig/io/file_system.h"

namespace tfdig {
namespace {

class MemoryFiles final : public FileSystem {
 public:
  explicit MemoryFiles(std::map<std::string, Bytes>&& files) {
    for (auto& [path, bytes] : files) files_[Plain(path)] = std::move(bytes);
  }

  PathType TypeOf(const std::string& path) const override {
    if (files_.contains(Plain(path))) return PathType::kFile;
    const std::string start = StartOfMembers(path);
    const auto next = files_.lower_bound(start);
    const bool has_members = next != files_.end() && next->first.starts_with(start);
    return has_members ? PathType::kFolder : PathType::kMissing;
  }

  SourcePtr Open(const std::string& path) const override {
    const auto found = files_.find(Plain(path));
    if (found == files_.end()) throw NotFound({.file = path, .cause = "no such file"});
    return MemorySource(found->second, path);
  }

  std::vector<std::string> List(const std::string& folder) const override {
    const std::string start = StartOfMembers(folder);
    std::set<std::string> names;
    for (auto file = files_.lower_bound(start);
         file != files_.end() && file->first.starts_with(start); ++file) {
      const std::string rest = file->first.substr(start.size());
      names.insert(rest.substr(0, rest.find('/')));
    }
    return {names.begin(), names.end()};
  }

 private:
  static std::string Plain(const std::string& path) {
    return std::filesystem::path(path).lexically_normal();
  }

  static std::string StartOfMembers(const std::string& folder) {
    const std::string start = Plain(folder + "/");
    return start == "./" || start == "." ? "" : start;
  }

  std::map<std::string, Bytes> files_;
};

}  // namespace

FileSystemPtr MemoryFileSystem(std::map<std::string, Bytes> files) {
  return std::make_shared<MemoryFiles>(std::move(files));
}

}  // namespace tfdig
