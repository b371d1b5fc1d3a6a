#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/formats/snapshot/metadata.h"
#include "tfdig/formats/snapshot/snapshot.h"
#include "tfdig/formats/snapshot/spec.h"
#include "tfdig/io/json_writer.h"
#include "tfdig/io/record.h"
#include "tfdig/io/snappy_block.h"
#include "tfdig/proto/wire.h"
#include "tfdig/rows/tensor_wire.h"
#include "tfdig/rows/write.h"
#include "tfdig/selection.h"

namespace tfdig::dataset {
namespace {

using Cells = std::span<const Cell* const>;

void CheckMessageSize(size_t size) {
  if (size > INT32_MAX) throw Unsupported({.cause = "TensorFlow reads no message beyond 2 GiB"});
}

CellsEncoder Version2Encoder() {
  return [proto = std::string()](Cells cells, std::string& out) mutable {
    for (const Cell* cell : cells) {
      proto.clear();
      AppendComponent(proto, *cell);
      CheckMessageSize(proto.size());
      AppendRecord(out, proto);
    }
  };
}

// A frame is a 64-bit length and the bytes, as a canonical string is.
CellsEncoder Version1Encoder() {
  return [proto = std::string(), record = std::string()](Cells cells, std::string& out) mutable {
    record.clear();
    for (const Cell* cell : cells) {
      proto.clear();
      AppendComponent(proto, *cell);
      AppendField(record, BytesTag(1), proto);
    }
    CheckMessageSize(record.size());
    AppendCanonicalString(out, record);
  };
}

bool IsStoredBare(const Cell& cell) {
  return cell.layout == Layout::kDense && cell.tensors[0].dtype->is_fixed_width();
}

void RefuseEmptyNumbers(Cells cells, const Schema& schema) {
  std::vector<std::string> names;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (!IsStoredBare(*cells[i]) || !cells[i]->tensors[0].data().empty()) continue;
    names.push_back(fmt::format("'{}'", schema.fields[i].name));
  }
  if (names.empty()) return;
  throw Unsupported(
      {.cause =
           fmt::format("{} has no values, and in version 1 with snappy TensorFlow crashes on that",
                       Join(names)),
       .way_out = "use --compression gzip, or version 2"});
}

CellsEncoder Version1SnappyEncoder(const Schema& schema) {
  return [&schema, metadata = std::string(), block = std::string()](Cells cells,
                                                                    std::string& out) mutable {
    RefuseEmptyNumbers(cells, schema);
    metadata.clear();
    block.clear();
    for (const Cell* cell : cells) AppendToBlock(*cell, block, metadata);
    CheckMessageSize(block.size());
    AppendCanonicalString(out, metadata);
    AppendCanonicalString(out, Snappy(block));
  };
}

void CheckSnapshotOptions(const Output& output, const WritePlan& options) {
  if (output.path() == "-")
    throw Usage("a snapshot is a folder, so it cannot go to standard output");
  if (options.snapshot_version != 1) return;
  if (options.compression == Compression::kZlib) {
    throw Usage("snapshot version 1 has no zlib", "use gzip, snappy or version 2");
  }
  if (options.snapshot_name.empty() || options.snapshot_name.find('/') != std::string::npos) {
    throw Usage("a snapshot's name must not be empty or have a slash");
  }
}

// Whether an entry of the folder `root` belongs to a snapshot that lies there, or to the one that
// lies in its folder `named`. A name alone is not enough: there must be metadata above it.
Output::IsEarlier PartOfSnapshot(const std::string& root, const std::string& named) {
  static const Pattern part(
      R"(^(snapshot\.metadata|dataset_spec\.pb|[^/]+/|[^/]+/\d+\.shard/|[^/]+/(\d+\.shard/)?\d+\.snapshot)"
      R"(|DONE|ERROR|owner_worker|dataset_def\.proto|chunks/chunk_[\d_]+|streams/stream_\d+/.*)$)",
      "");
  const auto has_metadata = [](const std::string& folder) {
    const FileSystemPtr files = LocalFileSystem();
    return files->IsFile(JoinPath(folder, kMetadataName)) ||
           files->IsFile(JoinPath(folder, kSpecName));
  };
  return [=, inner = named + "/"](const std::string& entry) {
    if (entry == inner) return true;
    if (entry.starts_with(inner)) return part.Matches(entry.substr(inner.size()));
    return part.Matches(entry) && has_metadata(root);
  };
}

Schema SnapshotSchema(RowSources sources, const Selection& columns) {
  Schema schema = MergedSchema(sources, columns);
  const std::string& file = sources.front()->path();
  if (schema.fields.empty())
    throw Unsupported({file, "", "it has no column to make a snapshot of"});
  const std::set<std::string> repeated = schema.RepeatedNames();
  RefuseUnfit(schema, file, "a snapshot", [&](const Field& field) {
    if (schema.structure) return "";
    if (repeated.contains(field.name)) return "its name repeats";
    return IsUtf8(field.name) ? "" : "its name is not UTF-8";
  });
  if (!schema.structure) {
    std::sort(schema.fields.begin(), schema.fields.end(),
              [](const Field& a, const Field& b) { return a.name < b.name; });
  }
  return schema;
}

}  // namespace

uint64_t WriteSnapshot(RowSources sources, Output& output, const WritePlan& options) {
  CheckSnapshotOptions(output, options);
  const std::string named = std::string(kNamedSnapshotPrefix) + options.snapshot_name;
  output.MakeFolder(PartOfSnapshot(output.path(), named));
  const Schema schema = SnapshotSchema(sources, options.columns);
  const bool is_legacy = options.snapshot_version == 1;
  const bool is_snappy_each = is_legacy && options.compression == Compression::kSnappy;
  const std::string folder = is_legacy ? named : "";
  const std::string run(is_legacy ? "custom" : kWrittenRun);
  const auto open = [&](size_t shard) -> FileSink& {
    const std::string_view rest = is_legacy ? ".snapshot" : ".shard/00000000.snapshot";
    return output.Inside(JoinPath(folder, fmt::format("{}/{:08}{}", run, shard, rest)));
  };
  const CellsEncoder encode = !is_legacy       ? Version2Encoder()
                              : is_snappy_each ? Version1SnappyEncoder(schema)
                                               : Version1Encoder();
  const uint64_t count = Pump(
      sources, [&](const RowSource& source) { return EncodeCells(source, schema, encode); },
      ShardFiles(options.shards.value_or(1), is_legacy ? Dealing::kRuns : Dealing::kInTurn,
                 is_snappy_each ? Compression::kNone : options.compression, open),
      options);
  output.Inside(JoinPath(folder, kSpecName)).Write(SerializeSpec(schema));
  output.Inside(JoinPath(folder, kMetadataName))
      .Write(SerializeSnapshotMetadata(schema, options.snapshot_version, run, count));
  return count;
}

std::string LoadingCall(const std::string& path, const WritePlan& options) {
  std::string word(CompressionName(options.compression));
  for (char& letter : word) letter = static_cast<char>(letter - 'a' + 'A');
  const std::string compression = options.compression == Compression::kNone ? "None" : ToJson(word);
  if (options.snapshot_version == 2) {
    // By itself, TensorFlow takes as many shards in turn as the machine has cores.
    const size_t shards = options.shards.value_or(1);
    const std::string reader = fmt::format(
        ", reader_func=lambda shards: shards.interleave(lambda rows: rows, cycle_length={})",
        shards);
    return fmt::format("tf.data.Dataset.load({}, compression={}{})", ToJson(path), compression,
                       shards > 1 ? reader : "");
  }
  return fmt::format(R"(dataset.apply(legacy_snapshot({}, {}, snapshot_name={}, mode="read")))",
                     ToJson(path), compression, ToJson(options.snapshot_name));
}

void AppendToBlock(const Cell& cell, std::string& block, std::string& metadata) {
  const size_t start = block.size();
  IsStoredBare(cell) ? void(block += cell.tensors[0].data()) : AppendComponent(block, cell);
  std::string item;
  AppendShapeField(item, StoredShape(cell));
  AppendFieldHeader(item, VarintTag(3), block.size() - start);
  AppendField(metadata, BytesTag(1), item);
}

}  // namespace tfdig::dataset
