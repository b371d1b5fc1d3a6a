#include "tfdig/base/progress.h"

#include <chrono>
#include <mutex>
#include <utility>

namespace tfdig {
namespace {

constexpr int64_t kUpdateIntervalMs = 100;

std::atomic<ProgressListener*> progress_listener = nullptr;
std::mutex listener_mutex;

int64_t NowMs() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

}  // namespace

void SetProgressListener(ProgressListener* listener) { progress_listener = listener; }

Progress::Progress(std::string label, uint64_t total_bytes)
    : label_(std::move(label)), total_(total_bytes), next_update_ms_(NowMs() + kUpdateIntervalMs) {}

Progress::~Progress() {
  if (ProgressListener* listener = progress_listener) {
    const std::lock_guard lock(listener_mutex);
    listener->End();
  }
}

void Progress::Advance(uint64_t bytes) {
  const uint64_t done = done_ += bytes;
  ProgressListener* listener = progress_listener;
  if (listener == nullptr || NowMs() < next_update_ms_) return;
  const std::unique_lock lock(listener_mutex, std::try_to_lock);
  if (!lock) return;
  next_update_ms_ = NowMs() + kUpdateIntervalMs;
  listener->Update(label_, done, total_);
}

}  // namespace tfdig
