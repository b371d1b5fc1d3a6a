#include "tfdig/io/file_system.h"

#include "tfdig/base/errors.h"

namespace tfdig {
namespace {

std::string_view WithoutFinalSlashes(std::string_view path) {
  while (path.size() > 1 && path.back() == '/') path.remove_suffix(1);
  return path;
}

}  // namespace

std::string JoinPath(std::string_view folder, std::string_view name) {
  if (folder.empty() || folder == ".") return std::string(name);
  return std::string(folder).append(folder.ends_with('/') ? "" : "/").append(name);
}

std::string ParentPath(std::string_view path) {
  path = WithoutFinalSlashes(path);
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return std::string(WithoutFinalSlashes(path.substr(0, slash + 1)));
}

std::string BaseName(std::string_view path) {
  path = WithoutFinalSlashes(path);
  return std::string(path.substr(path.rfind('/') + 1));
}

}  // namespace tfdig
