#include <algorithm>
#include <mutex>

#include "tfdig/base/strings.h"
#include "tfdig/verbs/common_verbs.h"

namespace tfdig {
namespace {

// Beyond this many, problems are counted but not kept, so that memory stays bounded.
constexpr size_t kMostProblemsKept = 100'000;

struct Verdict {
  std::vector<Problem> problems;
  uint64_t problem_count = 0;
  Value kind;
  Findings details;
};

Verdict Examine(Call& call, size_t index) {
  Verdict verdict;
  std::mutex mutex;
  const OnDamage collect = [&](const Problem& problem) {
    const std::lock_guard lock(mutex);
    if (++verdict.problem_count <= kMostProblemsKept) verdict.problems.push_back(problem);
  };
  Intact(
      [&] {
        const ArtifactPtr artifact = std::move(call.Open(index, 1).front());
        verdict.kind = artifact->kind();
        verdict.details = At(artifact->path(), "", [&] { return artifact->Verify(collect); });
      },
      collect);
  return verdict;
}

Findings Present(const std::string& path, const Verdict& verdict, std::string_view failure) {
  const bool ok = verdict.problem_count == 0;
  Findings findings{.data = Value::Object({{"ok", ok}, {"path", path}, {"kind", verdict.kind}}),
                    .exit_status = ok ? 0 : 1};
  if (const auto* members = verdict.details.data.get_if<Value::Members>()) {
    for (const auto& [key, value] : *members) findings.data.Set(key, value);
  }
  Value problems = Value::Array();
  for (const Problem& problem : verdict.problems) {
    problems.Push(Value::Object({{"file", problem.file},
                                 {"place", problem.place},
                                 {"cause", problem.cause},
                                 {"way_out", problem.way_out}}));
    findings.Say(problem.ToString(), Tone::kBad);
  }
  findings.data.Set("problem_count", verdict.problem_count).Set("problems", std::move(problems));
  if (const uint64_t more = verdict.problem_count - verdict.problems.size(); more > 0) {
    findings.Say(fmt::format("... and {} more", WithCommas(more)), Tone::kBad);
  }
  for (const Block& block : verdict.details.view) findings.Add(block);
  const std::string outcome =
      ok ? "intact" : fmt::format("{} ({})", failure, Counted(verdict.problem_count, "problem"));
  findings.Say(fmt::format("{}: {}", path, outcome), ok ? Tone::kGood : Tone::kBad);
  return findings;
}

// Among several paths, one that cannot be checked does not keep the others from it.
Findings VerifyOneOfSeveral(Call& call, size_t index) {
  const std::string& path = call.arguments()[index];
  try {
    return Present(path, Examine(call, index), "damaged");
  } catch (const Error& error) {
    Findings findings =
        Present(path, {.problems = {error.problem()}, .problem_count = 1}, "not checked");
    findings.exit_status = 2;
    return findings;
  }
}

}  // namespace

Findings RunVerify(Call& call) {
  if (call.arguments().size() == 1)
    return Present(call.arguments()[0], Examine(call, 0), "damaged");
  Findings all;
  Value results;
  for (size_t i = 0; i < call.arguments().size(); ++i) {
    Findings one = VerifyOneOfSeveral(call, i);
    all.exit_status = std::max(all.exit_status, one.exit_status);
    results.Push(std::move(one.data));
    for (Block& block : one.view) all.Add(std::move(block));
  }
  all.data.Set("ok", all.exit_status == 0).Set("results", std::move(results));
  return all;
}

}  // namespace tfdig
