#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/dispatch/common_verbs.h"
#include "tfdig/dispatch/invocation.h"
#include "tfdig/dispatch/registry.h"
#include "tfdig/open/detect.h"

namespace tfdig {
namespace {

std::vector<std::string> TargetNames(const std::function<bool(const Target&)>& keep) {
  std::vector<std::string> names;
  for (const Target& target : Registry().targets) {
    if (std::count(names.begin(), names.end(), target.name) == 0 && keep(target))
      names.emplace_back(target.name);
  }
  std::sort(names.begin(), names.end());
  return names;
}

bool AcceptsAll(const Target& target, Sources sources) {
  return std::all_of(sources.begin(), sources.end(),
                     [&](const ArtifactPtr& source) { return target.accepts(*source); });
}

const Target& ChooseTarget(Sources sources, const std::string& destination,
                           const Options& options) {
  const std::optional<std::string> named =
      Choose(kToFlag, options[kToFlag], TargetNames([](const Target&) { return true; }));
  const auto is_asked_for = [&](const Target& target) {
    return named ? target.name == *named : HasExtension(destination, target.extensions);
  };
  for (const Target& target : Registry().targets) {
    if (!is_asked_for(target) || !AcceptsAll(target, sources)) continue;
    if (sources.size() == 1 || target.merges) return target;
    throw Usage(fmt::format("{} is written from one source, not {}", target.name, sources.size()));
  }
  const std::vector<std::string> asked = TargetNames(is_asked_for);
  const std::vector<std::string> possible =
      TargetNames([&](const Target& target) { return AcceptsAll(target, sources); });
  const std::string way_out = possible.empty() ? "" : "choose with --to among " + Join(possible);
  if (asked.empty())
    throw Usage(fmt::format("the name '{}' tells no format", destination), way_out);
  const std::string what = sources.size() == 1 ? fmt::format("the kind {}", sources[0]->kind())
                                               : "these sources together";
  throw Unsupported({.file = sources[0]->path(),
                     .cause = fmt::format("{} cannot be written as {}", what, Join(asked, " or ")),
                     .way_out = way_out});
}

}  // namespace

Findings RunConvert(Call& call) {
  auto& invocation = dynamic_cast<Invocation&>(call);
  const std::string& destination = call.arguments().back();
  const std::vector<ArtifactPtr> sources = invocation.OpenUnchecked(0, call.arguments().size() - 1);
  const Target& target = ChooseTarget(sources, destination, call.context().options);
  invocation.CheckFlags(target.flags,
                        fmt::format("when converting {} to {}", sources[0]->kind(), target.name));
  if (call.context().options[kForceFlag]) RefuseOtherKind(destination, target.name);
  Findings findings = target.write(sources, destination, call.context());
  findings.data = Value::Object({{"format", target.name}}).SetAll(findings.data);
  return findings;
}

}  // namespace tfdig
