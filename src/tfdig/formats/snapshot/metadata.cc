#include "tfdig/formats/snapshot/metadata.h"

#include "tfdig/base/strings.h"
#include "tfdig/formats/snapshot/spec.h"
#include "tfdig/io/foreign.h"
#include "tfdig/io/record.h"
#include "tfdig/messages/snapshot.pb.h"
#include "tfdig/proto/encoding.h"

namespace tfdig::dataset {
namespace {

using tensorflow::data::experimental::DistributedSnapshotMetadata;
using tensorflow::data::experimental::SnapshotMetadataRecord;

Bytes ReadSmallFile(const FileSystem& files, const std::string& path) {
  Bytes bytes = At(path, "", [&] { return ReadToEnd(*files.OpenStream(path), "metadata"); });
  RefuseStandIn(bytes.view, path);
  return bytes;
}

SnapshotMetadata ReadDistributed(const FileSystem& files, const std::string& folder,
                                 const Bytes& text, const std::string& path) {
  DistributedSnapshotMetadata message;
  std::vector<std::string> skipped;
  ParseMessage(text, Encoding::kText, message, path, &skipped);
  SnapshotMetadata metadata{{.layout = "distributed", .version = 2}};
  metadata.info.spec = ParseSpec(message.element_spec(), path);
  for (const auto compression : {Compression::kGzip, Compression::kZlib, Compression::kSnappy}) {
    if (Lower(message.compression()) == CompressionName(compression)) {
      metadata.info.compression = compression;
    }
  }
  const std::string error = JoinPath(folder, "ERROR");
  if (files.IsFile(error)) metadata.failure = Trim(files.Open(error)->Read(0, 500).view);
  metadata.info.finalized = files.IsFile(JoinPath(folder, "DONE")) && !files.IsFile(error);
  return metadata;
}

SnapshotMetadata ReadBinary(std::string_view bytes, const std::string& path) {
  SnapshotMetadata metadata;
  const auto length = RecordLength(bytes);
  metadata.has_records = length.has_value();
  if (length && !Within(kRecordHeaderSize + kRecordFooterSize, *length, bytes.size())) {
    throw Damaged({path, "", "truncated"});
  }
  SnapshotMetadataRecord message;
  ParseBinary(length ? At(path, "", [&] { return TakeRecord(bytes); }) : bytes, message, path);
  if (message.version() < 0 || message.version() > 2) {
    throw Unsupported({path, "", fmt::format("snapshot version {} is unknown", message.version())});
  }
  const std::string& run = message.run_id();
  if (run.empty() || run.starts_with('.') || run.find_first_of({"/\0", 2}) != run.npos) {
    throw Damaged({path, "", "it names no run folder, so it is truncated or corrupt"});
  }
  SnapshotInfo& info = metadata.info;
  info.version = message.version();
  info.layout = info.version < 2 ? "legacy" : message.graph_hash().empty() ? "save" : "snapshot";
  info.finalized = message.finalized();
  info.run = run;
  if (message.creation_timestamp() > 0) info.created_us = message.creation_timestamp();
  for (const int dtype : message.dtype()) {
    info.dtypes.push_back(At(path, "", [&] { return &DTypeOf(dtype); }));
  }
  if (message.finalized() && message.num_elements() > 0) metadata.count = message.num_elements();
  return metadata;
}

void AdoptSpecDtypes(SnapshotInfo& info, const std::string& folder) {
  if (info.spec.fields.empty()) return;
  std::vector<const DType*> stored;
  for (const Field& field : info.spec.fields) stored.push_back(&StoredDType(field));
  if (!info.dtypes.empty() && info.dtypes != stored) {
    throw Damaged({JoinPath(folder, kSpecName), "", "its dtypes are not those of snapshot.metadata",
                   "it is from another save; move it away to read the components by number"});
  }
  info.dtypes = std::move(stored);
}

}  // namespace

SnapshotMetadata ReadSnapshotMetadata(const FileSystem& files, const std::string& folder) {
  const std::string path = JoinPath(folder, kMetadataName);
  SnapshotMetadata metadata{{.layout = "save", .version = 2}};
  if (files.IsFile(path)) {
    const Bytes bytes = ReadSmallFile(files, path);
    const std::string first = FirstFieldName(bytes.view);
    const bool is_text = first == "element_spec" || first == "compression";
    metadata = is_text ? ReadDistributed(files, folder, bytes, path) : ReadBinary(bytes.view, path);
  }
  const std::string spec = JoinPath(folder, kSpecName);
  if (metadata.info.spec.fields.empty() && files.IsFile(spec)) {
    metadata.info.spec = ParseSpec(ReadSmallFile(files, spec).view, spec);
  }
  AdoptSpecDtypes(metadata.info, folder);
  metadata.info.folder = folder;
  return metadata;
}

std::string SerializeSnapshotMetadata(const Schema& schema, int version, const std::string& run,
                                      uint64_t count) {
  SnapshotMetadataRecord message;
  message.set_run_id(run);
  message.set_version(version);
  for (const Field& field : schema.fields) {
    message.add_dtype(static_cast<tensorflow::DataType>(StoredDType(field).number));
  }
  message.set_num_elements(static_cast<int64_t>(count));
  message.set_finalized(true);
  return SerializeBinary(message);
}

}  // namespace tfdig::dataset
