// Elements in a scratch file. A frame is a canonical string of packed cells. Both ends are tfdig's
// own, so the form is trusted and never stored.
#pragma once

#include "tfdig/rows/write.h"

namespace tfdig::dataset {

// For another process of the same program.
std::string PackSchema(const Schema& schema);
Schema UnpackSchema(std::string_view packed);

// Packs a cell for each field of `schema`, absent where `source` has no such column.
EncoderFactory ElementPacker(const RowSource& source, const Schema& schema);

void WriteFrame(Sink& out, std::string_view content);
// Writes a frame for each row that `options` keeps, and returns their number.
uint64_t WriteFrames(RowSources sources, const Schema& schema, Sink& out, const WritePlan& options);
// A frame may end before its last cells, which are then absent.
RowSourcePtr FromFrames(SourcePtr frames, Schema schema);
// The same `count` frames as so many datasets, which are consecutive runs.
std::vector<RowSourcePtr> RunsOfFrames(const SourcePtr& frames, const Schema& schema,
                                       uint64_t count, size_t runs);

}  // namespace tfdig::dataset
