// The verbs, targets and comparers that family.cc lists.
#pragma once

#include "tfdig/verbs/family.h"

namespace tfdig::graph {

Findings RunFreeze(Call& call);
Findings RunLower(Call& call);

bool CanDraw(Artifact& source);
Findings Draw(Sources sources, const std::string& destination, Context& context);

bool IsSavedModel(Artifact& source);
std::vector<Flag> CopyFlags();
Findings CopyModel(Sources sources, const std::string& destination, Context& context);

bool AreBothModels(Artifact& a, Artifact& b);
Findings DiffModels(Artifact& a, Artifact& b, Context& context);
bool AreBothTransfers(Artifact& a, Artifact& b);
Findings DiffTransfers(Artifact& a, Artifact& b, Context& context);
bool AreBothLite(Artifact& a, Artifact& b);
Findings DiffLite(Artifact& a, Artifact& b, Context& context);
// In either order.
bool AreModelAndCheckpoint(Artifact& a, Artifact& b);
Findings DiffRestore(Artifact& a, Artifact& b, Context& context);

}  // namespace tfdig::graph
