// Progress of long work, which is also where that work can be interrupted.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

namespace tfdig {

class ProgressListener {
 public:
  virtual ~ProgressListener() = default;
  // Called about ten times a second, from any thread but one at a time. It may throw to stop the
  // work. A total of 0 is unknown.
  virtual void Update(std::string_view label, uint64_t done_bytes, uint64_t total_bytes) = 0;
  virtual void End() noexcept = 0;
};

// For the whole process; null turns it off. The listener must outlive all work.
void SetProgressListener(ProgressListener* listener);

class Progress {
 public:
  Progress(std::string label, uint64_t total_bytes);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Thread-safe. It reads the clock, so call it for each piece and not for each value.
  void Advance(uint64_t bytes);

 private:
  std::string label_;
  uint64_t total_;
  std::atomic<uint64_t> done_ = 0;
  std::atomic<int64_t> next_update_ms_;
};

}  // namespace tfdig
