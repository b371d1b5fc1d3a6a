// The writers of tensors.h and dataset.h.
#include "tfdig/base/strings.h"
#include "tfdig/formats/keras/from_checkpoint.h"
#include "tfdig/formats/keras/keras.h"
#include "tfdig/io/shard_name.h"
#include "tfdig/open/detect.h"
#include "tfdig/rows/dataset_state.h"
#include "tfdig/tensor/views/edits.h"

namespace tfdig {

std::vector<std::string> Write(const TensorStore& tensors, const std::string& path,
                               const TensorWriteOptions& options) {
  const TensorWriter& writer = ChooseTensorWriter(options.format, path);
  if (options.replace) RefuseOtherKind(path, writer.name);
  if (!writer.has_metadata && !options.metadata.empty())
    throw Usage(fmt::format("{} has no place for metadata", writer.name));
  const OnNote note = options.on_note ? options.on_note : IgnoreNote;
  const std::vector<const TensorStore*> sources = {&tensors};
  WriteSettings settings{
      {.force = options.replace}, options.shards, options.max_shard_size, options.metadata};
  CompleteSettings(settings, sources, writer, note);
  const EditStep layout = &writer == &keras::Writer() ? keras::LayoutStep(sources) : nullptr;
  const std::vector<Edit> edits = PlanEdits(sources,
                                            {.layout = layout,
                                             .skip_unsupported = options.skip_unsupported,
                                             .max_shard_size = options.max_shard_size,
                                             .note = note},
                                            &writer);
  Paths paths = writer.write(EditedStore(sources, edits), path, settings);
  NoteDropped(edits, note);
  return paths;
}

uint64_t dataset::Write(const Dataset& dataset, const std::string& path,
                        const WriteOptions& options) {
  const auto format = std::ranges::find_if(Formats(), [&](const Format& candidate) {
    return candidate.row_writer != nullptr &&
           (options.format.empty() ? HasExtension(path, candidate.row_extensions)
                                   : options.format == candidate.name);
  });
  if (format == Formats().end()) {
    throw Usage(fmt::format("'{}' tells no format of datasets",
                            options.format.empty() ? path : options.format),
                "set the format to tfrecord, array_record, riegeli, snapshot or jsonl");
  }
  if (options.shards == 0U || options.shards > size_t{kMostShardsWritten})
    throw Usage(fmt::format("there may be from 1 to {} shards", WithCommas(kMostShardsWritten)));
  if (options.shards && format->name == "jsonl") throw Usage("JSON Lines has no shards");
  if (options.snapshot_version != 1 && options.snapshot_version != 2)
    throw Usage("a snapshot is written in version 1 or 2");
  if (options.replace) RefuseOtherKind(path, format->name);

  const bool names_gzip = options.compression == Compression::kNone && HasExtension(path, {".gz"});
  const RowSourcePtr rows = dataset.state().Rows();
  Output output(path, {.force = options.replace, .inputs = rows->Files()});
  const uint64_t count =
      format->row_writer({&rows, 1}, output,
                         {.compression = names_gzip ? Compression::kGzip : options.compression,
                          .shards = options.shards,
                          .shuffle_seed = options.shuffle_seed,
                          .columns = options.columns,
                          .snapshot_version = options.snapshot_version,
                          .note = options.on_note ? options.on_note : IgnoreNote,
                          .codec = options.codec,
                          .group_size = options.group_size});
  output.Commit();
  return count;
}

}  // namespace tfdig
