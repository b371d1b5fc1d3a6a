// Finding out what a path is.
#pragma once

#include "tfdig/open/formats.h"

namespace tfdig {

// The format that is `named`, or else the one that is surest of the input. Throws if the input is
// missing, empty, unrecognised or ambiguous.
const Format& DetectFormat(Input& input, std::string_view named, const Hints& hints);

// Throws if `destination` is a file of data that is surely of another kind than `written`, which is
// a kind, a target or a verb. Not even --force replaces that.
void RefuseOtherKind(const std::string& destination, std::string_view written);

}  // namespace tfdig
