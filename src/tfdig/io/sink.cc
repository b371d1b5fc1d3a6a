#include "tfdig/io/sink.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "tfdig/base/errors.h"
#include "tfdig/io/local_files.h"
#include "tfdig/io/platform.h"

namespace tfdig {
namespace {

constexpr size_t kSinkBufferSize = 128 * kKiB;

[[noreturn]] void ThrowWriteFailure(const std::string& name) {
  if (errno == EPIPE) throw PipeClosed();
  if (errno == EFAULT) {
    throw Error(ErrorCode::kIo, {.file = name,
                                 .cause = "an input shrank while it was being copied here",
                                 .way_out = "try again when nothing is writing it"});
  }
  throw SystemError(name, "cannot write", errno);
}

// The system lets one thread write to a file at a time, and that one would otherwise also take the
// page faults of a mapped input. Each fault brings in 64 KiB.
void TouchPages(std::string_view data) {
  const volatile char* const bytes = data.data();
  for (size_t at = 0; at < data.size(); at += 64 * kKiB) static_cast<void>(+bytes[at]);
}

std::string ScratchFolder() {
  const char* chosen = std::getenv("TMPDIR");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

int OpenScratch() {
  std::string path = JoinPath(ScratchFolder(), "tfdig-XXXXXX");
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) {
    throw SystemError(ScratchFolder(), "cannot make a scratch file (TMPDIR sets where)", errno);
  }
  unlink(path.c_str());
  return descriptor;
}

}  // namespace

void Sink::WriteAll(Stream& stream) {
  for (Bytes piece; !(piece = stream.Next()).empty();) Write(piece.view);
}

FileSink::FileSink(int descriptor, std::string name)
    : descriptor_(descriptor), name_(std::move(name)) {}

FileSink::~FileSink() {
  if (descriptor_ > STDERR_FILENO) close(descriptor_);
}

void FileSink::Write(std::string_view data) {
  size_ += data.size();
  if (buffer_.size() + data.size() > kSinkBufferSize) FileSink::Flush();
  if (data.size() >= kSinkBufferSize) {
    WriteThrough(data);
  } else {
    buffer_.append(data);
  }
}

void FileSink::Flush() {
  WriteThrough(buffer_);
  buffer_.clear();
}

void FileSink::WithDescriptor(int flags, const std::function<void(int)>& use) const {
  if (path_.empty()) return use(descriptor_);
  FileSink opened(open(path_.c_str(), O_WRONLY | O_CLOEXEC | flags), name_);
  if (opened.descriptor_ < 0) ThrowWriteFailure(name_);
  use(opened.descriptor_);
  opened.Close();
}

void FileSink::WriteThrough(std::string_view data) {
  if (data.empty()) return;
  WithDescriptor(O_APPEND, [&](int descriptor) {
    while (!data.empty()) {
      const ssize_t written = write(descriptor, data.data(), data.size());
      if (written < 0 && errno != EINTR) ThrowWriteFailure(name_);
      data.remove_prefix(std::max<ssize_t>(written, 0));
    }
  });
}

void FileSink::WriteAt(uint64_t offset, std::string_view data) {
  TouchPages(data);
  WithDescriptor(0, [&](int descriptor) {
    for (size_t done = 0; done < data.size();) {
      const ssize_t written =
          pwrite(descriptor, data.data() + done, data.size() - done, offset + done);
      if (written < 0 && errno != EINTR) ThrowWriteFailure(name_);
      done += std::max<ssize_t>(written, 0);
    }
  });
}

void FileSink::Reserve(uint64_t size) {
  if (size == 0) return;
  WithDescriptor(0, [&](int descriptor) {
    errno = platform::ReserveSpace(descriptor, size);
    // Other failures mean only that this file system cannot reserve.
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) ThrowWriteFailure(name_);
  });
}

void FileSink::ReopenForEachWrite(std::string path) {
  Close();
  path_ = std::move(path);
}

void FileSink::Close() {
  FileSink::Flush();
  std::string().swap(buffer_);
  const int descriptor = std::exchange(descriptor_, -1);
  if (descriptor > STDERR_FILENO && close(descriptor) != 0) ThrowWriteFailure(name_);
}

ScratchFile::ScratchFile() : FileSink(OpenScratch(), "a scratch file in " + ScratchFolder()) {}

SourcePtr ScratchFile::AsSource(std::string name) {
  Flush();
  const int copy = fcntl(descriptor(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (copy < 0) throw SystemError(this->name(), "cannot read", errno);
  // Safe to map: nothing else can shrink a file without a name.
  return SourceOfDescriptor(copy, std::move(name), ReadMethod::kMap);
}

}  // namespace tfdig
