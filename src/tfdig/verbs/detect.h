// Finding out what a path is.
#pragma once

#include "tfdig/artifact/family.h"

namespace tfdig {

// The kind that --as names, or else the one that is surest of the input. Throws if the input is
// missing, empty, unrecognised or ambiguous.
const Kind& DetectKind(Input& input, const Options& options);

}  // namespace tfdig
