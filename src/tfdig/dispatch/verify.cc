#include <algorithm>
#include <mutex>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/dispatch/common_verbs.h"
#include "tfdig/io/foreign.h"
#include "tfdig/verbs/problem_log.h"
#include "tfdig/verbs/risks.h"

namespace tfdig {
namespace {

struct Verdict {
  ProblemLog problems;
  Value kind;
  Findings details;
  std::optional<Value::Array> denied;  // if --deny was given, and the file could be looked into
};

Value::Array FindDenied(Artifact& artifact, const std::vector<std::string>& names) {
  if (auto* model = dynamic_cast<Screened*>(&artifact))
    return RisksAmong(model->FindRisks(), names);
  // These may hold ops, but nothing here knows what they do. The other kinds are only data.
  if (HasWord("message transfer", artifact.kind())) throw artifact.Lacks("verify --deny");
  return {};
}

void Examine(Call& call, size_t index, Verdict& verdict) {
  std::mutex mutex;
  std::set<std::string> files;
  const OnDamage collect = [&](const Problem& problem) {
    const std::lock_guard lock(mutex);
    const bool is_first = files.insert(problem.file).second;
    verdict.problems.Add(is_first ? BlameTextCopy(problem, *call.context().files) : problem);
  };
  Intact(
      [&] {
        const ArtifactPtr artifact = std::move(call.Open(index, 1).front());
        verdict.kind = artifact->kind();
        verdict.details = At(artifact->path(), "", [&] { return artifact->Verify(collect); });
        if (const auto names = DeniedRisks(call.context().options); !names.empty())
          verdict.denied = At(artifact->path(), "", [&] { return FindDenied(*artifact, names); });
      },
      collect);
}

Findings Present(const std::string& path, const Verdict& verdict, std::string_view failure) {
  const uint64_t count = verdict.problems.count();
  const Value::Array denied = verdict.denied.value_or(Value::Array());
  const bool ok = count == 0 && denied.empty();
  Findings findings{.data = Value::Object({{"ok", ok}, {"path", path}, {"kind", verdict.kind}}),
                    .exit_status = ok ? 0 : 1};
  findings.data.SetAll(verdict.details.data);
  verdict.problems.AddTo(findings, "problems", SIZE_MAX);
  for (const Block& block : verdict.details.view) findings.Add(block);
  if (verdict.denied) findings.data.Set("denied", denied);
  for (const Value& risk : denied) {
    findings.Say(fmt::format("Denied ({}): {}", *risk["risk"].get_if<std::string>(),
                             *risk["what"].get_if<std::string>()),
                 Tone::kBad);
  }
  std::string outcome =
      count == 0 ? "intact" : fmt::format("{} ({})", failure, Counted(count, "problem"));
  if (!denied.empty()) outcome += fmt::format(", with {}", Counted(denied.size(), "denied risk"));
  findings.Say(fmt::format("{}: {}", path, outcome), ok ? Tone::kGood : Tone::kBad);
  return findings;
}

Findings VerifyOne(Call& call, size_t index) {
  Verdict verdict;
  Examine(call, index, verdict);
  return Present(call.arguments()[index], verdict, "damaged");
}

// Among several paths, one that cannot be checked does not keep the others from it.
Findings VerifyOneOfSeveral(Call& call, size_t index) {
  try {
    return VerifyOne(call, index);
  } catch (const Error& error) {
    Verdict verdict;
    verdict.problems.Add(error.problem());
    Findings findings = Present(call.arguments()[index], verdict, "not checked");
    findings.exit_status = 2;
    return findings;
  }
}

}  // namespace

Findings RunVerify(Call& call) {
  DeniedRisks(call.context().options);  // a misspelt one is refused before any work
  if (call.arguments().size() == 1) return VerifyOne(call, 0);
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
