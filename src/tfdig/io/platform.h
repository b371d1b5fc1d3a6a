// The calls that only Linux has. Each says when it is missing, as it also is on some of Linux's
// file systems, and its caller then does the job with POSIX alone.
#pragma once

#include <cstdint>
#include <string>

namespace tfdig::platform {

// These three return 0, an error number, or this.
constexpr int kMissing = -1;
int RenameWithoutReplacing(const std::string& from, const std::string& to);
int ExchangePaths(const std::string& a, const std::string& b);
int ReserveSpace(int descriptor, uint64_t size);

// The path of the running program, or "".
std::string OwnProgram();

}  // namespace tfdig::platform
