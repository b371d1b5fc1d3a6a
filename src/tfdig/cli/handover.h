// Parquet and URLs need pyarrow and fsspec, so the native program leaves them to `python -m tfdig`.
#pragma once

#include <string>
#include <vector>

#include "tfdig/verbs/family.h"

namespace tfdig::cli {

// If the call meets either, this process becomes that one, with the same `words`. Throws what to
// install if no Python has the package.
void HandOverIfNeeded(const Verb& verb, const std::vector<std::string>& arguments,
                      const Context& context, const std::vector<std::string>& words);

}  // namespace tfdig::cli
