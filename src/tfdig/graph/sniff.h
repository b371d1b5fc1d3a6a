// Telling the four messages apart by their first bytes, which also works on a file cut short.
#pragma once

#include <optional>
#include <string_view>

namespace tfdig::graph {

enum class Format { kGraphDef, kMetaGraph, kSavedModel, kTransfer };

// In any encoding. Nothing if `head` starts like none of them.
std::optional<Format> SniffFormat(std::string_view head);

}  // namespace tfdig::graph
