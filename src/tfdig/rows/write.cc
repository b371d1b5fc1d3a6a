#include "tfdig/rows/write.h"

#include "tfdig/base/strings.h"
#include "tfdig/rows/print.h"

namespace tfdig::dataset {

uint64_t Pump(RowSources sources, const std::function<EncoderFactory(const RowSource&)>& encoder_of,
              ItemSinkPtr sink, const WritePlan& options) {
  // All are made first, so that a source that does not fit is refused before the work.
  std::vector<EncoderFactory> encoders;
  for (const RowSourcePtr& source : sources) encoders.push_back(encoder_of(*source));
  if (options.shuffle_seed) sink = Shuffle(std::move(sink), *options.shuffle_seed);
  RowRange range = options.range;
  uint64_t count = 0;
  const auto take = [&](const Items& items) {
    for (size_t i = 0; i < items.ends.size(); ++i) sink->Add(items[i]);
    count += items.ends.size();
  };
  for (size_t i = 0; i < sources.size(); ++i) {
    Pass(Regroup(sources[i]->Rows(), range), EncodeRows(encoders[i], take), options.on_damage)
        .RunToEnd();
  }
  sink->Finish();
  return count;
}

Schema MergedSchema(RowSources sources, const Selection& columns) {
  std::optional<Schema> merged;
  for (const RowSourcePtr& source : sources) {
    source->NewDecoder();
    Schema schema = SelectFields(source->schema(), columns, source->path());
    merged ? MergeSchema(*merged, schema, source->path()) : void(merged = std::move(schema));
  }
  return merged.value_or(Schema());
}

EncoderFactory EncodeCells(const RowSource& source, const Schema& schema, CellsEncoder encode) {
  const std::vector<size_t> positions = source.schema().PositionsOf(schema);
  return [&source, &schema, positions, encode = std::move(encode)]() -> RowEncoder {
    return [&, encode, decoder = std::shared_ptr(source.NewDecoder()),
            cells = std::vector<const Cell*>(positions.size()),
            empties = Element(positions.size())](const Row& row, std::string& out) mutable {
      const Element& element = decoder->Decode(row);
      for (size_t i = 0; i < cells.size(); ++i) {
        if (positions[i] != kNoField && element[positions[i]].present) {
          cells[i] = &element[positions[i]];
          CheckFits(*cells[i], schema.fields[i]);
          continue;
        }
        if (empties[i].tensors.empty()) empties[i] = EmptyCell(schema.fields[i]);
        cells[i] = &empties[i];
      }
      encode(cells, out);
    };
  };
}

}  // namespace tfdig::dataset
