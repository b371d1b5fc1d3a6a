// The one exception type that tfdig throws, apart from std::bad_alloc.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

namespace tfdig {

// Each part but the cause may be empty.
struct Problem {
  std::string file;
  std::string place;  // a tensor, record, offset or line
  std::string cause;
  std::string way_out;

  // "file: place: cause; way_out"
  std::string ToString() const;
};

enum class ErrorCode {
  kDamaged,      // the input breaks its format; the command exits 1, and 2 for the rest
  kUsage,        // a wrong call
  kNotFound,     // no such file, tensor or node, or a file of no known kind
  kUnsupported,  // valid, but beyond tfdig, the target format or a limit
  kIo,           // the system refused a read or a write
};

class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, Problem problem);

  ErrorCode code() const noexcept { return code_; }
  const Problem& problem() const noexcept { return problem_; }

 private:
  ErrorCode code_;
  Problem problem_;
};

// A reader that is given one reports damage there, and goes on. ThrowDamage stops at the first.
using OnDamage = std::function<void(const Problem&)>;
[[noreturn]] void ThrowDamage(const Problem& problem);

// Takes a sentence for the user beside the result, such as what was left out.
using OnNote = std::function<void(const std::string&)>;
inline void IgnoreNote(const std::string& /*note*/) {}

}  // namespace tfdig
