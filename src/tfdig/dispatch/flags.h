// Which flags a verb takes, and for whom.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tfdig/verbs/family.h"

namespace tfdig {

// Those of every verb.
const std::vector<Flag>& GeneralFlags();

struct FlagUse {
  Flag flag;
  std::string scope;  // such as "with checkpoint, npz" or "to csv"; empty if it always applies
};

// Every flag that some call of the verb could take, but for the general ones. A name comes more
// than once if its meanings differ.
std::vector<FlagUse> FlagUses(const Verb& verb);

// "--json", or "-o" for one letter.
std::string Dashed(std::string_view name);

// Throws a usage error for a given flag that is neither general nor the verb's own, nor declared by
// one of `kinds` or in `more`. `what` ends the sentence "--flag does not apply".
void RefuseStrayFlags(const Context& context, const std::vector<const Kind*>& kinds,
                      const std::vector<Flag>& more, std::string_view what);

enum class ArgumentRole { kSource, kName, kDestination };
// Of one of `count` arguments, by the verb's usage.
ArgumentRole RoleOfArgument(const Verb& verb, size_t position, size_t count);

}  // namespace tfdig
