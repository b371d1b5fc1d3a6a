// Standard error: progress and notes.
#pragma once

#include <chrono>
#include <mutex>
#include <string_view>

#include "tfdig/base/progress.h"

namespace tfdig::cli {

// On a terminal, progress is one line that rewrites itself. In a log it is a line every ten
// seconds.
class StatusLine final : public ProgressListener {
 public:
  StatusLine();

  void Update(std::string_view label, uint64_t done_bytes, uint64_t total_bytes) override;
  void End() noexcept override;
  // Prints a line that stays.
  void Say(std::string_view text);

 private:
  using Clock = std::chrono::steady_clock;

  std::mutex mutex_;
  bool on_terminal_;
  bool drawn_ = false;
  Clock::time_point quiet_until_;
};

}  // namespace tfdig::cli
