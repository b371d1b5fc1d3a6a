#include "tfdig/open/formats.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/formats/cache/cache.h"
#include "tfdig/formats/checkpoint/checkpoint.h"
#include "tfdig/formats/checkpoint/writer.h"
#include "tfdig/formats/jsonl/jsonl.h"
#include "tfdig/formats/keras/keras.h"
#include "tfdig/formats/npz/npz.h"
#include "tfdig/formats/parquet/parquet.h"
#include "tfdig/formats/safetensors/safetensors.h"
#include "tfdig/formats/snapshot/snapshot.h"
#include "tfdig/formats/tflite/tflite.h"
#include "tfdig/formats/tfrecord/tfrecord.h"
#include "tfdig/graph/open.h"
#include "tfdig/memory/open.h"
#include "tfdig/open/checks.h"
#include "tfdig/open/models.h"
#include "tfdig/profile/read/open.h"

namespace tfdig {
namespace {

template <Match (*kSniff)(Input&)>
Match Unhinted(Input& input, const Hints& /*hints*/) {
  return kSniff(input);
}

template <TensorsPtr (*kOpen)(Input&, const OnDamage&)>
TensorsPtr Optionless(Input& input, const OpenOptions& /*options*/, const OnDamage& on_damage) {
  return kOpen(input, on_damage);
}

TensorsPtr OpenKeras(Input& input, const OpenOptions& options, const OnDamage& on_damage) {
  return keras::Open(input, options.on_note, on_damage);
}

void CheckKeras(Input& input, const OpenOptions& /*options*/, const OnDamage& on_damage) {
  const auto model = keras::Open(input, IgnoreNote, on_damage);
  model->CheckWhole(on_damage);
  CheckTensors(*model, on_damage);
}

TensorsPtr OpenLite(Input& input, const OpenOptions& /*options*/, const OnDamage& /*on_damage*/) {
  return tflite::ConstantsOf(tflite::ReadModel(input.source()), false);
}

void CheckLite(Input& input, const OpenOptions& /*options*/, const OnDamage& on_damage) {
  const tflite::ModelPtr model = tflite::ReadModel(input.source());
  CheckTensors(*ConstantsOf(model, false), on_damage);
  CheckStructure(*model, on_damage);
}

std::vector<Format> TensorFormats() {
  return {{.name = "checkpoint",
           .family = "tensors",
           .sniff = Unhinted<dataset::SniffCheckpointButNoCache>,
           .open_tensors = Optionless<checkpoint::Open>,
           .verify = CheckCheckpoints,
           .tensor_writer = &checkpoint::Writer()},
          {.name = "safetensors",
           .family = "tensors",
           .sniff = Unhinted<safetensors::Sniff>,
           .open_tensors = Optionless<safetensors::Open>,
           .tensor_writer = &safetensors::Writer(),
           .lacks_checksums = true},
          {.name = "keras",
           .family = "tensors",
           .sniff = Unhinted<keras::Sniff>,
           .open_tensors = OpenKeras,
           .verify = CheckKeras,
           .tensor_writer = &keras::Writer()},
          {.name = "npy",
           .family = "tensors",
           .sniff = Unhinted<npz::SniffNpy>,
           .open_tensors = Optionless<npz::OpenNpy>,
           .lacks_checksums = true},
          {.name = "npz",
           .family = "tensors",
           .sniff = Unhinted<npz::Sniff>,
           .open_tensors = Optionless<npz::Open>,
           .tensor_writer = &npz::Writer(),
           .holds_columns = true}};
}

std::vector<Format> RowFormats() {
  using Options = const OpenOptions&;
  return {
      {.name = "parquet",
       .family = "rows",
       .sniff = Unhinted<dataset::SniffParquet>,
       .open_rows =
           [](Input& input, Options options) {
             return OpenParquet(input, {}, options.rows, options.on_note);
           },
       .row_extensions = {".parquet"}},
      {.name = "snapshot",
       .family = "rows",
       .sniff = dataset::SniffSnapshot,
       .open_rows = [](Input& input, Options options) { return OpenSnapshot(input, options.rows); },
       .verify = CheckSnapshot,
       .row_writer = dataset::WriteSnapshot},
      {.name = "tfrecord",
       .family = "rows",
       .sniff = Unhinted<dataset::SniffRecords>,
       .open_rows =
           [](Input& input, Options options) {
             return OpenRecords(input, options.rows, options.on_note);
           },
       .row_writer = dataset::WriteTfRecord,
       .row_extensions = {".tfrecord", ".tfrecords", ".tfrec", ".tfrecord.gz", ".tfrecords.gz",
                          ".tfrec.gz"}},
      {.name = "array_record",
       .family = "rows",
       .sniff = Unhinted<dataset::SniffArrayRecord>,
       .open_rows =
           [](Input& input, Options options) {
             return OpenRecords(input, options.rows, options.on_note, dataset::kArrayRecordShards);
           },
       .row_writer = dataset::WriteArrayRecord,
       .row_extensions = {".array_record", ".arrayrecord"}},
      {.name = "riegeli",
       .family = "rows",
       .sniff = Unhinted<dataset::SniffRiegeli>,
       .open_rows =
           [](Input& input, Options options) {
             return OpenRecords(input, options.rows, options.on_note, dataset::kRiegeliShards);
           },
       .row_writer = dataset::WriteRiegeli,
       .row_extensions = {".riegeli"}},
      {.name = "cache",
       .family = "rows",
       .sniff = Unhinted<dataset::SniffCache>,
       .open_rows = [](Input& input, Options) { return dataset::OpenCache(input); }},
      {.name = "jsonl",
       .family = "rows",
       .sniff = Unhinted<dataset::SniffJsonLines>,
       .open_rows = [](Input& input, Options) { return dataset::OpenJsonLines(input); },
       .row_writer = dataset::WriteJsonLines,
       .row_extensions = {".jsonl", ".ndjson", ".jsonl.gz", ".ndjson.gz"}}};
}

std::vector<Format> MessageFormats() {
  const auto is_named = [](Input& /*input*/, const Hints& hints) {
    return hints.is_message ? Match::kSpecific : Match::kNo;
  };
  return {
      {.name = "profile",
       .family = "profile",
       .sniff = profile::SniffProfile,
       .verify = CheckProfile},
      {.name = "events", .family = "profile", .sniff = profile::SniffEvents, .verify = CheckEvents},
      {.name = "memory",
       .family = "memory",
       .sniff = Unhinted<memory::SniffMemory>,
       .verify = CheckHeap},
      {.name = "allocations",
       .family = "memory",
       .sniff = Unhinted<memory::SniffCsvTrace>,
       .verify = CheckCsvTrace},
      {.name = "graph",
       .family = "graph",
       .sniff = Unhinted<graph::SniffGraph>,
       .open_tensors = OpenModelTensors<graph::Format::kGraphDef>,
       .verify = CheckModel<graph::Format::kGraphDef>},
      {.name = "saved_model",
       .family = "graph",
       .sniff = Unhinted<graph::SniffSavedModel>,
       .open_tensors = OpenModelTensors<graph::Format::kSavedModel>,
       .verify = CheckModel<graph::Format::kSavedModel>},
      {.name = "tflite",
       .family = "graph",
       .sniff = Unhinted<tflite::Sniff>,
       .open_tensors = OpenLite,
       .verify = CheckLite},
      {.name = "transfer",
       .family = "graph",
       .sniff = Unhinted<graph::SniffTransfer>,
       .open_tensors = OpenTransferTensors,
       .verify = CheckTransfer},
      {.name = "message", .family = "message", .sniff = is_named, .verify = CheckMessage}};
}

}  // namespace

std::span<const Format> Formats() {
  static const std::vector<Format> formats = [] {
    std::vector<Format> all;
    for (const auto part : {RowFormats, MessageFormats, TensorFormats})
      std::ranges::move(part(), std::back_inserter(all));
    return all;
  }();
  return formats;
}

const Format* FindFormat(std::string_view name) {
  const auto found = std::ranges::find(Formats(), name, &Format::name);
  return found == Formats().end() ? nullptr : &*found;
}

std::vector<std::string> KindNames() {
  std::vector<std::string> names;
  for (const Format& format : Formats()) names.emplace_back(format.name);
  std::ranges::sort(names);
  return names;
}

bool HasExtension(const std::string& path, const std::vector<std::string_view>& extensions) {
  const std::string lower = Lower(path);
  return std::ranges::any_of(extensions,
                             [&](std::string_view end) { return lower.ends_with(end); });
}

const TensorWriter& ChooseTensorWriter(std::string_view name, const std::string& path) {
  std::vector<std::string> names;
  for (const Format& format : Formats()) {
    const TensorWriter* writer = format.tensor_writer;
    if (writer == nullptr) continue;
    if (name.empty() ? HasExtension(path, writer->extensions) : name == format.name) return *writer;
    names.emplace_back(format.name);
  }
  if (name.empty()) return checkpoint::Writer();
  throw Usage(fmt::format("tensors are written as one of {}, not '{}'", Join(names), name));
}

}  // namespace tfdig
