// The options of the common builtin ops, by name.
#pragma once

#include <vector>

#include "tfdig/formats/tflite/flat_table.h"
#include "tfdig/formats/tflite/tflite.h"

namespace tfdig::tflite {

// `type` is the table's number in the schema's union BuiltinOptions. One that is not known has
// none.
std::vector<Setting> ReadSettings(int type, const FlatTable& options);

}  // namespace tfdig::tflite
