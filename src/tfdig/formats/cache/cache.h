// The files of tf.data's Dataset.cache: a checkpoint with a tensor for each component of each
// element.
#pragma once

#include "tfdig/io/input.h"
#include "tfdig/rows/source.h"

namespace tfdig::dataset {

Match SniffCache(Input& input);
// What checkpoint::Sniff says, except of a cache.
Match SniffCheckpointButNoCache(Input& input);

// By any name of a checkpoint. The index is read as the rows are, and never held whole.
RowSourcePtr OpenCache(Input& input);

}  // namespace tfdig::dataset
