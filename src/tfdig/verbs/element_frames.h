// Elements in a stream of frames, for pipes and scratch files. A frame is a canonical string of
// packed cells. Both ends are tfdig's own, so the form is trusted and never stored.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "tfdig/dataset/write.h"

namespace tfdig {

std::string PackSchema(const dataset::Schema& schema);
dataset::Schema UnpackSchema(std::string_view packed);

// Packs a cell for each field of `schema`, absent where `source` has no such column.
dataset::EncoderFactory ElementPacker(const dataset::Dataset& source,
                                      const dataset::Schema& schema);

// Writes a frame for each row that `options` keeps, and returns their number.
uint64_t WriteFrames(dataset::Datasets sources, const dataset::Schema& schema, Sink& out,
                     const dataset::WriteOptions& options);

// `open` is called for each reading. A frame may end before its last cells, which are then absent.
dataset::DatasetPtr FromFrames(std::string name, dataset::Schema schema,
                               std::function<std::shared_ptr<StreamReader>()> open);

// Nothing at the end.
std::optional<Bytes> TakeFrame(StreamReader& reader);
void WriteFrame(Sink& out, std::string_view content);

}  // namespace tfdig
