// JSON Lines as a dataset.
#pragma once

#include "tfdig/io/input.h"
#include "tfdig/rows/write.h"

namespace tfdig::dataset {

Match SniffJsonLines(Input& input);
RowSourcePtr OpenJsonLines(Input& input);
uint64_t WriteJsonLines(RowSources sources, Output& output, const WritePlan& options);

}  // namespace tfdig::dataset
