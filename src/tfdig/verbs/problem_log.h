// The problems that a verb met and went on past.
#pragma once

#include <cstdint>
#include <mutex>
#include <string_view>
#include <vector>

#include "tfdig/base/errors.h"
#include "tfdig/verbs/findings.h"

namespace tfdig {

// Keeps the first problems and counts them all, so that memory stays bounded.
class ProblemLog {
 public:
  // Thread-safe.
  void Add(const Problem& problem);
  OnDamage Collector() {
    return [this](const Problem& problem) { Add(problem); };
  }

  uint64_t count() const { return count_; }
  const Problem& first() const { return kept_.at(0); }
  // Sets `key` to a list of them and "problem_count", and tells people of the first few.
  void AddTo(Findings& findings, std::string_view key, size_t most_shown = 20) const;

 private:
  std::mutex mutex_;
  std::vector<Problem> kept_;
  uint64_t count_ = 0;
};

}  // namespace tfdig
