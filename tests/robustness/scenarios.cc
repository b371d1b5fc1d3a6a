#include "scenarios.h"

namespace tfdig::robustness {
namespace {

using enum Promise;
using enum Wrapping;
using Calls = std::vector<std::string_view>;

// In a call, @ stands for the victim, and outputs go to the folder out. `arrow` and `pick` stand
// for what only Python does: reading batches, and reading every row by its number.
std::vector<Scenario> CheckpointScenarios() {
  const Calls v2 = {"cat v2 --raw",    "show v2",
                    "verify v2",       "stats v2",
                    "repair v2 out/r", "convert v2 out/c.ckpt --partition .=2@1",
                    "diff v2 v1.ckpt", "report v2 -o out/r.html"};
  const Calls file = {"cat @ --raw", "show @",         "cat @ --json",
                      "verify @",    "repair @ out/r", "convert @ out/c.ckpt",
                      "diff @ v2",   "cat @",          "ls @"};
  return {
      {"bundle", "index", "checkpoint/mixed", {}, "v2.index", v2, kSameOutput},
      {"bundle", "index_rows", "checkpoint/mixed", {}, "v2.index", v2, kNothing, kTableBlock},
      {"bundle", "data", "checkpoint/mixed", {}, "v2.data-00000-of-00001", v2, kSameOutput},
      {"bundle",
       "variant",
       "checkpoint/mixed",
       {},
       "variant.data-00000-of-00001",
       {"cat variant --raw", "verify variant"},
       kSameOutput},
      {"v1", "v1", "checkpoint/mixed", {}, "v1.ckpt", file, kSameOutput},
      {"v1", "v1_rows", "checkpoint/mixed", {}, "v1.ckpt", file, kNothing, kTableBlock},
      {"bundle", "state", "checkpoint/keras", {}, "checkpoint", {"show ."}},
      {"object_graph",
       "object_graph",
       "checkpoint/keras",
       {"convert ckpt-1 other.ckpt --rename ^=other/"},
       "ckpt-2",
       {"show @", "convert @ out/c.ckpt --drop-optimizer", "convert @ out/w.npz --variable-names",
        "convert @ other.ckpt out/m.ckpt", "convert @ out/t.npz --layout torch"},
       kNothing,
       kObjectGraph},
      {"safetensors", "safetensors", "checkpoint/mixed", {}, "weights.safetensors", file},
      {"safetensors",
       "safetensors_index",
       "checkpoint/mixed",
       {"convert weights.safetensors w.safetensors --shards 2"},
       "w.safetensors.index.json",
       {"cat @ --raw", "show @", "verify @"}},
      {"csv",
       "renames",
       "checkpoint/mixed",
       {},
       "renames.csv",
       {"convert weights.safetensors out/w.safetensors --rename-file renames.csv"}},
      {"npz", "npz", "checkpoint/mixed", {}, "stored.npz", file, kSameOutput},
      {"npz", "npz_deflated", "checkpoint/mixed", {}, "deflated.npz", file, kSameOutput},
  };
}

std::vector<Scenario> KerasScenarios() {
  const Calls model = {"cat @ --raw",
                       "show @",
                       "verify @ --deny python,files,network,custom",
                       "convert @ out/m --to keras --drop-optimizer",
                       "repair @ out/r.safetensors",
                       "report @ -o out/r.html",
                       "ls @"};
  const Calls lite = {"show @",
                      "verify @ --deny python,files,network,custom",
                      "convert @ out/w.npz --dequantize",
                      "convert @ out/g.dot",
                      "diff @ @",
                      "report @ -o out/r.html",
                      "ls @"};
  const Calls packed = {"cat @ --raw", "verify @"};
  const Calls torch = {"convert @ out/t.safetensors --layout torch"};
  const Calls moved = {"convert keras2 out/t.safetensors --layout torch", "convert keras2 out/m.h5",
                       "convert keras2 out/m --to saved_model --drop-optimizer --weights model.h5"};
  return {
      {"keras", "keras_archive", "keras", {}, "model.keras", model, kSameOutput},
      {"keras", "keras_weights", "keras", {}, "model.weights.h5", model},
      {"keras", "keras_older", "keras", {}, "model.h5", model},
      {"keras", "hdf5_chunks", "keras", {}, "chunked.h5", model},
      {"keras", "torch_from_weights", "keras", {}, "model.weights.h5", torch},
      {"keras", "torch_from_older", "keras", {}, "model.h5", torch},
      {"porting", "keras2_metadata", "keras", {}, "keras2/keras_metadata.pb", moved},
      {"porting",
       "keras2_objects",
       "keras",
       {},
       "keras2/variables/variables",
       moved,
       kNothing,
       kObjectGraph},
      {"porting", "keras2_graph", "keras", {}, "keras2/saved_model.pb", {moved.back()}},
      {"tflite", "tflite", "keras", {}, "model.tflite", lite},
      {"archive", "zip", "keras", {}, "packed.zip", packed, kSameOutput},
      {"archive", "tar", "keras", {}, "packed.tar", packed},
      {"archive", "tar_xz", "keras", {}, "packed.tar.xz", packed, kSameOutput},
      {"npz", "npy", "keras", {}, "grid.npy", packed},
  };
}

std::vector<Scenario> DatasetScenarios() {
  const Calls records = {"cat @ --raw",
                         "ls @",
                         "cat @ --json",
                         "verify @",
                         "stats @",
                         "arrow @",
                         "repair @ out/r",
                         "convert @ out/s --to snapshot",
                         "report @ -o out/r.html",
                         "cat @"};
  const Calls snapshot = {"cat s --raw",
                          "show s",
                          "ls s",
                          "cat s --json",
                          "verify s",
                          "repair s out/r",
                          "convert s out/j.jsonl",
                          "report s -o out/r.html",
                          "cat s"};
  const Calls composite = {"cat . --json", "arrow .", "stats .", "convert . out/s --to snapshot"};
  constexpr std::string_view kSmall = "convert shapes.tfrecord r --to tfrecord --limit 4";
  constexpr std::string_view kSaved = "convert sentences s --to snapshot";
  constexpr std::string_view kShard = "s/RUN/00000000.shard/00000000.snapshot";
  constexpr std::string_view kLegacyFile = "s/custom-tfdig/custom/00000000.snapshot";
  return {
      {"records", "tfrecord", "dataset", {kSmall}, "r", records, kStartOfOutput},
      {"records",
       "tfrecord_gzip",
       "dataset",
       {"convert shapes.tfrecord r --to tfrecord --limit 4 --compression gzip"},
       "r",
       records,
       kSameOutput},
      {"records",
       "tfrecord_snappy",
       "dataset",
       {"convert shapes.tfrecord r --to tfrecord --limit 4 --compression snappy"},
       "r",
       records,
       kSameOutput},
      {"example", "example", "dataset", {kSmall}, "r", records, kNothing, kRecords},
      {"example",
       "sequence_example",
       "dataset",
       {},
       "sequences.tfrecord",
       records,
       kNothing,
       kRecords},
      {"records",
       "record_index",
       "dataset",
       {kSmall, "index r r.idx"},
       "r.idx",
       {"pick r"},
       kSameOutput},
      {"snapshot",
       "composite",
       "dataset/composite",
       {},
       "./RUN/00000000.shard/00000000.snapshot",
       composite,
       kNothing,
       kRecords},
      {"snapshot_spec", "composite_spec", "dataset/composite", {}, "dataset_spec.pb", composite},
      {"snapshot", "snapshot", "dataset", {kSaved}, kShard, snapshot, kSameOutput},
      {"snapshot", "snapshot_tensors", "dataset", {kSaved}, kShard, snapshot, kNothing, kRecords},
      {"snapshot_spec", "snapshot_spec", "dataset", {kSaved}, "s/dataset_spec.pb", snapshot},
      {"snapshot_spec", "snapshot_metadata", "dataset", {kSaved}, "s/snapshot.metadata", snapshot},
      {"snapshot",
       "snapshot_v1",
       "dataset",
       {"convert sentences s --to snapshot --snapshot-version 1"},
       kLegacyFile,
       snapshot},
      {"snapshot",
       "snapshot_v1_snappy",
       "dataset",
       {"convert sentences s --to snapshot --snapshot-version 1 --compression snappy"},
       kLegacyFile,
       snapshot},
      {"jsonl",
       "jsonl",
       "dataset",
       {},
       "rows.jsonl",
       {"cat @ --json", "ls @", "stats @", "convert @ out/r.tfrecord",
        "convert @ out/s --to snapshot", "convert @ out/w.npz --exclude tags"}},
      {"jsonl",
       "dataset_info",
       "dataset/catalogue",
       {},
       "dataset_info.json",
       {"show .", "verify ."}},
      {"riegeli",
       "array_record",
       "dataset",
       {"convert shapes.tfrecord a.array_record --limit 6"},
       "a.array_record",
       {"cat @ --raw", "pick @", "verify @", "repair @ out/a.array_record"},
       kSameOutput},
      {"riegeli",
       "riegeli",
       "dataset",
       {"convert shapes.tfrecord a.riegeli --limit 6"},
       "a.riegeli",
       {"cat @ --raw", "pick @", "show @", "repair @ out/a.riegeli"},
       Promise::kStartOfOutput},
      {"riegeli",
       "riegeli_chunks",
       "dataset",
       {"convert shapes.tfrecord a.array_record --limit 6 --group-size 4"},
       "a.array_record",
       {"cat @ --raw", "pick @", "verify @"},
       kNothing,
       Wrapping::kRiegeliChunks},
      {"riegeli",
       "riegeli_transposed",
       "dataset",
       {},
       "transposed.riegeli",
       {"cat @ --raw", "pick @", "verify @"},
       kNothing,
       Wrapping::kRiegeliChunks},
      {"tfds",
       "tfds_features",
       "dataset/robot",
       {},
       "features.json",
       {"cat . --json", "ls .", "arrow .", "cat . --explode steps"}},
      {"tfds",
       "tfds_records",
       "dataset/robot",
       {},
       "robot-train.tfrecord-00000-of-00001",
       {"cat . --json", "stats .", "arrow .", "cat . --explode steps"},
       kNothing,
       kRecords},
      {"cache",
       "cache_index",
       "dataset/cache",
       {},
       "rows.index",
       {"cat rows --json", "ls rows", "verify rows"},
       kNothing,
       Wrapping::kTableBlock},
      {"cache",
       "cache_data",
       "dataset/cache",
       {},
       "rows.data-00000-of-00001",
       {"cat rows --json", "verify rows"},
       kSameOutput},
  };
}

std::vector<Scenario> ProfileScenarios() {
  const Calls profile = {"show @",
                         "ls @ --by scope",
                         "convert @ out/t.json --to trace",
                         "convert @ out/p --to pprof",
                         "replay @ --limit 4MiB",
                         "report @ -o out/r.html",
                         "ls @ --by node",
                         "ls @ --by device --json",
                         "cat @"};
  const Calls events = {"convert @ - --to csv",   "show @", "verify @", "cat @ --json",
                        "report @ -o out/r.html", "ls @",   "cat @"};
  constexpr std::string_view kEvents = "logs/train/events.out.tfevents.1700000000.host";
  return {
      {"step_stats", "step_stats", "profile", {}, "run_metadata.pb", profile},
      {"step_stats", "series", "profile", {}, "steps.pb", {"show @", "verify @"}},
      {"xspace", "xspace", "memory", {}, "late.xplane.pb", profile},
      {"events", "events", "profile", {}, kEvents, events, kStartOfOutput},
      {"events", "event_values", "profile", {}, kEvents, events, kNothing, kRecords},
  };
}

std::vector<Scenario> MemoryScenarios() {
  const Calls heap = {"show @",
                      "ls @",
                      "verify @",
                      "convert @ out/d --to dump",
                      "diff @ fragmented.dump",
                      "report @ -o out/r.html",
                      "show @ --json"};
  return {
      {"dump", "dump", "memory", {}, "training.dump", heap},
      {"log", "log", "memory", {}, "training.log", heap},
      {"csv",
       "allocations",
       "memory",
       {},
       "trace.csv",
       {"replay @ --limit 8MiB --allow-growth --garbage-collection --dump out/d"}},
  };
}

std::vector<Scenario> GraphScenarios() {
  const Calls graph = {"show @",
                       "verify @",
                       "convert @ out/g.dot",
                       "lower @ out/t.pb --input x=2,3 --output y",
                       "diff @ gate.pbtxt",
                       "report @ -o out/r.html",
                       "ls @",
                       "show @ --json",
                       "cat @"};
  return {
      {"graph", "graph", "graph", {"convert gate.pbtxt g.pb"}, "g.pb", graph},
      {"message", "graph_text", "graph", {}, "gate.pbtxt", graph},
      {"graph",
       "meta_graph",
       "graph",
       {},
       "gate.ckpt.meta",
       {"show @", "freeze @ out/f.pb --output y", "diff @ gate.ckpt", "ls gate.ckpt --variables"}},
      {"graph",
       "saved_model",
       "graph",
       {},
       "digits/saved_model.pb",
       {"show digits", "verify digits", "freeze digits out/f.pb",
        "freeze digits out/n.pb --signature name",
        "convert digits out/m --to saved_model --weights digits",
        "lower digits out/t.pb --input image=1,8,8,1 --ops ops.csv"}},
      {"csv",
       "op_ids",
       "graph",
       {},
       "ops.csv",
       {"lower digits out/t.pb --input image=1,8,8,1 --ops ops.csv"}},
      {"transfer",
       "transfer",
       "graph",
       {"lower gate.pbtxt t.pb --input x=2,3 --output y"},
       "t.pb",
       {"show @", "ls @", "verify @", "convert @ out/g.dot", "convert @ out/w.safetensors",
        "report @ -o out/r.html"}},
      {"message",
       "message_json",
       "graph",
       {"convert gate.pbtxt g.json"},
       "g.json",
       {"convert @ out/m.pbtxt --type GraphDef", "ls @ --type GraphDef"}},
      {"message",
       "message_stream",
       "message",
       {},
       "steps.pb",
       {"cat @ --type StepStats --delimited --json", "verify @ --type StepStats --delimited"}},
      // The fuzzer seeds this one with the files of all the others.
      {"unknown", "unknown", "message", {}, "part_0.pb", {"show @", "ls @", "verify @"}},
  };
}

}  // namespace

const std::vector<Scenario>& AllScenarios() {
  static const std::vector<Scenario> all = [] {
    std::vector<Scenario> joined;
    for (const auto& some : {CheckpointScenarios(), KerasScenarios(), DatasetScenarios(),
                             ProfileScenarios(), MemoryScenarios(), GraphScenarios()}) {
      joined.insert(joined.end(), some.begin(), some.end());
    }
    return joined;
  }();
  return all;
}

}  // namespace tfdig::robustness
