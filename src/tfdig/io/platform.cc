#include "tfdig/io/platform.h"

#include <fcntl.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

namespace tfdig::platform {

#ifdef __linux__

namespace {

int Outcome(int status) {
  if (status == 0) return 0;
  return errno == EINVAL || errno == ENOSYS || errno == EOPNOTSUPP ? kMissing : errno;
}

}  // namespace

int RenameWithoutReplacing(const std::string& from, const std::string& to) {
  return Outcome(renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE));
}

int ExchangePaths(const std::string& a, const std::string& b) {
  return Outcome(renameat2(AT_FDCWD, a.c_str(), AT_FDCWD, b.c_str(), RENAME_EXCHANGE));
}

int ReserveSpace(int descriptor, uint64_t size) {
  return Outcome(fallocate(descriptor, 0, 0, static_cast<off_t>(size)));
}

std::string OwnProgram() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

#else

int RenameWithoutReplacing(const std::string&, const std::string&) { return kMissing; }
int ExchangePaths(const std::string&, const std::string&) { return kMissing; }
int ReserveSpace(int, uint64_t) { return kMissing; }
std::string OwnProgram() { return ""; }

#endif

}  // namespace tfdig::platform
