// The numbers by which a target knows its ops.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "tfdig/io/file_system.h"

namespace tfdig::graph {

using OpIds = std::map<std::string, int32_t>;

// The ops that TensorFlow mapped to the Hexagon DSP.
OpIds HexagonOpIds();
// From a CSV file with the columns op and soc_op_id. A row without an op is skipped.
OpIds ReadOpIds(const FileSystem& files, const std::string& path);

}  // namespace tfdig::graph
