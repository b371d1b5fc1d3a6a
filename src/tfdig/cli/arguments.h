// The words after the verb.
#pragma once

#include <string>
#include <vector>

#include "tfdig/verbs/family.h"

namespace tfdig::cli {

// Puts the flags in `options`, and returns the rest. Throws a usage error.
std::vector<std::string> ParseArguments(const Verb& verb, std::vector<std::string> words,
                                        Options& options);

}  // namespace tfdig::cli
