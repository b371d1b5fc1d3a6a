#include "tfdig/cli/status_line.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/verbs/terminal.h"

namespace tfdig::cli {
namespace {

using std::chrono_literals::operator""ms;
constexpr auto kLogInterval = 10'000ms;
constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

StatusLine::StatusLine()
    : on_terminal_(isatty(STDERR_FILENO) != 0),
      quiet_until_(Clock::now() + (on_terminal_ ? 500ms : kLogInterval)) {}

void StatusLine::Update(std::string_view label, uint64_t done_bytes, uint64_t total_bytes) {
  const std::lock_guard lock(mutex_);
  if (Clock::now() < quiet_until_) return;
  std::string line = fmt::format("{}: {}", Printable(label), HumanBytes(done_bytes));
  if (total_bytes > 0) {
    const double share =
        std::min(1.0, static_cast<double>(done_bytes) / static_cast<double>(total_bytes));
    line += fmt::format(" of {} ({:.0f}%)", HumanBytes(total_bytes), share * 100);
  }
  std::fputs((on_terminal_ ? kEraseLine + line : "tfdig: " + line + "\n").c_str(), stderr);
  drawn_ = on_terminal_;
  if (!on_terminal_) quiet_until_ = Clock::now() + kLogInterval;
}

void StatusLine::End() noexcept {
  const std::lock_guard lock(mutex_);
  if (std::exchange(drawn_, false)) std::fputs(kEraseLine, stderr);
}

void StatusLine::Say(std::string_view text) {
  End();
  std::fputs(("tfdig: " + Printable(text) + "\n").c_str(), stderr);
}

}  // namespace tfdig::cli
