#include "tfdig/verbs/problem_log.h"

#include <algorithm>

#include "tfdig/base/strings.h"

namespace tfdig {

void ProblemLog::Add(const Problem& problem) {
  constexpr size_t kMostKept = 100'000;
  const std::lock_guard lock(mutex_);
  if (++count_ <= kMostKept) kept_.push_back(problem);
}

void ProblemLog::AddTo(Findings& findings, std::string_view key, size_t most_shown) const {
  Value::Array list;
  for (const Problem& problem : kept_) {
    if (list.size() < most_shown) findings.Say(problem.ToString(), Tone::kBad);
    list.push_back(Value::Object({{"file", problem.file},
                                  {"place", problem.place},
                                  {"cause", problem.cause},
                                  {"way_out", problem.way_out}}));
  }
  if (const uint64_t more = count_ - std::min(most_shown, kept_.size()); more > 0) {
    findings.Say(fmt::format("... and {} more", WithCommas(more)), Tone::kBad);
  }
  findings.data.Set("problem_count", count_).Set(key, std::move(list));
}

}  // namespace tfdig
