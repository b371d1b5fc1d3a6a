// Preloaded into the command, this spoils one of its calls on files within FAULT_FOLDER.
//
//   FAULT_AT    which of those calls, from 1
//   FAULT_KIND  "error" fails it with EIO; "full" fails every write from then on with ENOSPC;
//               "kill" and "interrupt" raise that signal before it; "shrink" empties FAULT_FILE
//               after it.
//
// With FAULT_POSIX set, the calls that only Linux has are missing too.
//
// It says "FAULT" on standard error when it strikes.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace {

std::atomic<long> calls = 0;

std::string_view Setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool IsWatched(const char* path) {
  return std::string_view(path).starts_with(Setting("FAULT_FOLDER"));
}

bool IsWatched(int descriptor) {
  char path[4096] = {};
  const std::string link = "/proc/self/fd/" + std::to_string(descriptor);
  return descriptor > 2 && readlink(link.c_str(), path, sizeof path - 1) > 0 && IsWatched(path);
}

template <typename Result, typename Subject, typename... Arguments>
Result Call(const char* name, Subject subject, bool writes, Result failure,
            Arguments... arguments) {
  const auto real = reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name));
  const std::string_view kind = Setting("FAULT_KIND");
  if (!IsWatched(subject) || (kind == "full" && !writes)) return real(arguments...);
  const long wanted = std::strtol(Setting("FAULT_AT").data(), nullptr, 10);
  const long number = ++calls;
  if (number < wanted || (number > wanted && kind != "full")) return real(arguments...);
  syscall(SYS_write, STDERR_FILENO, "FAULT\n", 6);
  if (kind == "error" || kind == "full") {
    errno = kind == "full" ? ENOSPC : EIO;
    return failure;
  }
  if (kind != "shrink") {
    kill(getpid(), kind == "kill" ? SIGKILL : SIGINT);
    usleep(20'000);
  }
  const Result result = real(arguments...);
  if (kind == "shrink" && truncate(Setting("FAULT_FILE").data(), 0) != 0) std::abort();
  return result;
}

bool IsMissing() {
  if (Setting("FAULT_POSIX").empty()) return false;
  errno = ENOSYS;
  return true;
}

}  // namespace

extern "C" {

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int mode = (flags & O_CREAT) != 0 ? va_arg(rest, int) : 0;
  va_end(rest);
  return Call<int>("open", path, (flags & O_CREAT) != 0, -1, path, flags, mode);
}
ssize_t read(int fd, void* data, size_t n) {
  return Call<ssize_t>("read", fd, false, -1, fd, data, n);
}
ssize_t pread(int fd, void* data, size_t n, off_t at) {
  return Call<ssize_t>("pread", fd, false, -1, fd, data, n, at);
}
ssize_t write(int fd, const void* data, size_t n) {
  return Call<ssize_t>("write", fd, true, -1, fd, data, n);
}
ssize_t pwrite(int fd, const void* data, size_t n, off_t at) {
  return Call<ssize_t>("pwrite", fd, true, -1, fd, data, n, at);
}
int fallocate(int fd, int mode, off_t at, off_t n) {
  if (IsMissing()) return -1;
  return Call<int>("fallocate", fd, true, -1, fd, mode, at, n);
}
int fsync(int fd) { return Call<int>("fsync", fd, false, -1, fd); }
int link(const char* from, const char* to) { return Call<int>("link", to, false, -1, from, to); }
int rename(const char* from, const char* to) {
  return Call<int>("rename", to, false, -1, from, to);
}
int renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
  if (IsMissing()) return -1;
  return Call<int>("renameat2", to, false, -1, from_folder, from, to_folder, to, flags);
}
int madvise(void* start, size_t n, int advice) {
  // tfdig's last call before it reads a mapping, so a file that shrinks here raises SIGBUS.
  const char* subject = advice == MADV_SEQUENTIAL ? Setting("FAULT_FOLDER").data() : "";
  return Call<int>("madvise", subject, false, -1, start, n, advice);
}

}  // extern "C"
