// The command, which runs as a native program and as `python -m tfdig`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tfdig/verbs/family.h"

namespace tfdig::cli {

// Runs between parsing and the verb, and may change the arguments and where files come from.
using Prepare =
    std::function<void(const Verb& verb, std::vector<std::string>& arguments, Context& context)>;

// `words` follow the program's name. It prints any error, and returns the exit status.
int Main(std::vector<std::string> words, const Prepare& prepare);

}  // namespace tfdig::cli
