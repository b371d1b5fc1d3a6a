// The messages that are no failure, but explain a later one, or are all that a log has.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "tfdig/heap.h"
#include "tfdig/memory/log/lines.h"

namespace tfdig::memory {

class Omens {
 public:
  void Add(const WarningLine& line);
  // Of the roles kRefusal, kLargeRequest, kEstimate and kLimit.
  void Add(const Mention& mention);
  // The heap of a memory usage report, if this is the first.
  Heap* BeginPlan(const Mention& mention);

  uint64_t warnings() const { return warnings_; }
  // Gives a failure what was seen so far.
  void Explain(Heap& failure) const;
  // The gravest of them, for a log without a failure.
  std::optional<Heap> Summary() &&;

 private:
  void AddLimit(const Mention& mention);
  std::optional<Amount> LimitOf(const Heap& failure) const;

  uint64_t warnings_ = 0;
  std::optional<Heap> harmless_;
  std::optional<Heap> plan_;
  std::optional<Amount> host_request_;  // the largest
  Refusals refusals_;
  Refusals pinned_refusals_;
  std::optional<Amount> estimate_, budget_;
  // By device. Absent if processes announced different ones.
  std::map<std::string, std::optional<Amount>> limits_;
};

}  // namespace tfdig::memory
