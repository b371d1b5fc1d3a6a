// Writing ArrayRecord and Riegeli files. Each item is one record, and chunks are compressed on
// every core. `out` must outlive the result.
#pragma once

#include "tfdig/rows/item_sink.h"

namespace tfdig::riegeli {

// Each chunk but the last has `group_size` records.
dataset::ItemSinkPtr NewArrayRecordWriter(Sink& out, dataset::ChunkCodec codec, size_t group_size);
// Chunks are of about a MiB.
dataset::ItemSinkPtr NewRiegeliWriter(Sink& out, dataset::ChunkCodec codec);

}  // namespace tfdig::riegeli
