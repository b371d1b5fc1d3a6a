// Inflating where memory is tight, as when hundreds of streams are open at once.
#pragma once

#include "tfdig/io/codec.h"

namespace tfdig {

// As Inflate, in pieces of at most `piece_size`. Zeros after a member are damage, as they are to
// TensorFlow.
StreamPtr InflateInPieces(StreamPtr compressed, DeflateWrapper wrapper, size_t piece_size);

}  // namespace tfdig
