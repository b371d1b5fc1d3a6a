#include "tfdig/verbs/risks.h"

#include <algorithm>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"

namespace tfdig {
namespace {

struct RiskKind {
  std::string_view name;
  std::set<std::string> Risks::*found;
  std::string_view warning;
};

constexpr RiskKind kRiskKinds[] = {
    {"python", &Risks::python, "Loading it can run Python"},
    {"files", &Risks::files, "Loading it can touch other files"},
    {"network", &Risks::network, "Loading it can use the network"},
    {"custom", &Risks::custom, "It needs code that was not looked into"}};

}  // namespace

std::vector<std::string> DeniedRisks(const Options& options) {
  std::vector<std::string> names;
  for (const std::string& list : options[kDenyFlag]) {
    for (const std::string_view word : Split(list, ',')) {
      const std::string& name = names.emplace_back(Lower(Trim(word)));
      if (std::ranges::count(kRiskKinds, name, &RiskKind::name) == 0)
        throw Usage(fmt::format("--deny takes python, files, network or custom, not '{}'", word));
    }
  }
  return names;
}

Value::Array RisksAmong(const Risks& risks, const std::vector<std::string>& names) {
  Value::Array rows;
  for (const RiskKind& kind : kRiskKinds) {
    if (std::ranges::count(names, kind.name) == 0) continue;
    for (const std::string& what : risks.*kind.found)
      rows.push_back(Value::Object({{"risk", kind.name}, {"what", what}}));
  }
  return rows;
}

bool AddRisks(const Risks& risks, Findings& findings) {
  Value all;
  bool has_any = false;
  for (const RiskKind& kind : kRiskKinds) {
    const std::set<std::string>& found = risks.*kind.found;
    all.Set(kind.name, Value::Array(found.begin(), found.end()));
    for (const std::string& what : found)
      findings.Say(fmt::format("{}: {}", kind.warning, what), Tone::kWarning);
    has_any = has_any || !found.empty();
  }
  findings.data.Set("risks", std::move(all));
  return has_any;
}

}  // namespace tfdig
