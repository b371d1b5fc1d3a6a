// Seeing through archives and outer compression.
#pragma once

#include <string>
#include <vector>

#include "tfdig/base/errors.h"
#include "tfdig/io/input.h"

namespace tfdig {

// If the path of `input` is, or leads into, an archive or a compressed file that no kind reads as
// it is, `input` becomes what is within, on a file system that shows that. An archive with one
// thing in it stands for that thing. `kind` is as for --as. Returns the files that were expanded.
std::vector<std::string> Unwrap(Input& input, std::string_view kind, const OnNote& on_note);

}  // namespace tfdig
