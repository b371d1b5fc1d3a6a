// What `convert` writes of datasets.
#include <deque>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/formats/jsonl/jsonl.h"
#include "tfdig/formats/parquet/parquet.h"
#include "tfdig/formats/snapshot/snapshot.h"
#include "tfdig/formats/tfrecord/tfrecord.h"
#include "tfdig/open/detect.h"
#include "tfdig/rows/loader/parts.h"
#include "tfdig/verbs/rows/artifact.h"
#include "tfdig/verbs/rows/flags.h"
#include "tfdig/verbs/tensors/convert.h"
#include "tfdig/verbs/tensors/flags.h"

namespace tfdig::dataset {
namespace {

// Writes one output, which it leaves to be committed.
using Converter = Findings (*)(RowSources sources, Output& output, WritePlan plan,
                               const Options& flags);

struct Written {
  std::string path;
  uint64_t count;
  std::string_view noun;
  std::string_view compression;
};

Findings WrittenFindings(const Written& written, const WritePlan& plan) {
  Findings findings{
      Value::Object({{"path", written.path},
                     {written.noun == "record" ? "records" : "elements", written.count},
                     {"shards", plan.shards.value_or(1)},
                     {"compression", written.compression}})};
  return findings.Say(
      fmt::format("Wrote {} to {}.", Counted(written.count, written.noun), written.path));
}

std::string PathOfRecords(const Output& output, const WritePlan& plan) {
  return plan.shards ? fmt::format("{}@{}", output.path(), *plan.shards) : output.path();
}

template <RowWriter kWrite>
Findings ToStream(RowSources sources, Output& output, WritePlan plan, const Options& flags) {
  const bool names_gzip = Lower(output.path()).ends_with(".gz");
  plan.compression =
      CompressionOf(flags).value_or(names_gzip ? Compression::kGzip : Compression::kNone);
  if (flags.Has(kSnapshotNameFlag) && plan.snapshot_version != 1)
    throw Usage("--snapshot-name needs --snapshot-version 1");
  const uint64_t count = kWrite(sources, output, plan);
  const std::string_view compression = CompressionName(plan.compression);
  if (kWrite == WriteTfRecord)
    return WrittenFindings({PathOfRecords(output, plan), count, "record", compression}, plan);
  Findings findings = WrittenFindings({output.path(), count, "element", compression}, plan);
  if (kWrite != WriteSnapshot) return findings;
  findings.data.Set("load", LoadingCall(output.path(), plan));
  return findings.Say("Load it with " + LoadingCall(output.path(), plan));
}

template <RowWriter kWrite>
Findings ToChunks(RowSources sources, Output& output, WritePlan plan, const Options& flags) {
  plan.codec = ChunkCodecOf(flags).value_or(ChunkCodec::kZstd);
  plan.group_size = flags[kGroupSizeFlag].value_or(1);
  const uint64_t count = kWrite(sources, output, plan);
  return WrittenFindings(
      {PathOfRecords(output, plan), count, "record", flags[kChunkCodecFlag].value_or("zstd")},
      plan);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): it is a Converter.
Findings ToParquet(RowSources sources, Output& output, WritePlan plan, const Options& flags) {
  const std::string compression = flags[kPageCompressionFlag].value_or("zstd");
  const uint64_t count = WriteParquet(sources, output, plan, compression);
  const ShardName set = ParquetShards(output.path(), static_cast<int>(plan.shards.value_or(0)));
  const std::string path =
      plan.shards ? fmt::format("{}@{}{}", set.stem, set.count, set.suffix) : output.path();
  return WrittenFindings({path, count, "row", compression}, plan);
}

// "data/{split}.parquet" says where the name goes. Otherwise "rows.jsonl" becomes
// "rows-train.jsonl".
std::string PathOfPart(std::string destination, const std::string& name, const Format& format) {
  constexpr std::string_view kMark = "{split}";
  if (const size_t mark = destination.rfind(kMark); mark != destination.npos)
    return destination.replace(mark, kMark.size(), name);
  if (destination.ends_with('/'))
    return fmt::format("{}{}{}", destination, name,
                       format.row_extensions.empty() ? "" : format.row_extensions[0]);
  size_t end = destination.size();
  for (const std::string_view extension : format.row_extensions) {
    if (HasExtension(destination, {extension})) end = destination.size() - extension.size();
  }
  return destination.insert(end, "-" + name);
}

Findings ConvertIntoParts(Converter convert, const Format& format, RowSources sources,
                          const std::string& destination, WritePlan plan, const Context& context) {
  if (destination == "-") throw Usage("standard output cannot hold several parts");
  const std::vector<Share> shares = ParseShares(Join(context.options[kSplitIntoFlag], ","));
  const auto parts =
      DealIntoParts(sources, shares, std::exchange(plan.range, {}), plan.shuffle_seed);
  std::deque<Output> outputs;
  Findings findings;
  Value::Array written;
  for (size_t i = 0; i < shares.size(); ++i) {
    const std::string path = PathOfPart(destination, shares[i].name, format);
    if (context.options[kForceFlag]) RefuseOtherKind(path, format.name);
    Findings part = convert(parts[i], outputs.emplace_back(path, context.output_options()), plan,
                            context.options);
    written.push_back(Value::Object({{"name", shares[i].name}}).SetAll(part.data));
    for (Block& block : part.view) findings.Add(std::move(block));
  }
  for (Output& output : outputs) output.Commit();
  findings.data = Value::Object({{"parts", std::move(written)}});
  return findings;
}

Target RowTarget(std::string_view name, Converter convert, const std::vector<Flag>& flags) {
  const Format& format = *FindFormat(name);
  const auto write = [&format, convert](Sources sources, const std::string& destination,
                                        Context& context) {
    WritePlan plan = WritePlanOf(context);
    plan.casts_to_float32 = context.options[kFloat32Flag].has_value();
    if (plan.record_schema && format.name != "jsonl")
      throw Usage("--descriptors applies only when converting to jsonl");
    if (context.options.Has(kSplitIntoFlag))
      return ConvertIntoParts(convert, format, DatasetsOf(sources), destination, std::move(plan),
                              context);
    Output output(destination, context.output_options());
    Findings findings = convert(DatasetsOf(sources), output, std::move(plan), context.options);
    output.Commit();
    return findings;
  };
  return {name,
          format.row_extensions,
          HoldsDataset,
          write,
          RowFlags() + flags + std::vector<Flag>{kSplitIntoFlag},
          /*merges=*/true};
}

// A source that has tensors is merged and edited as such instead.
Target StackingTarget(const TensorWriter& writer) {
  const auto accepts = [](Artifact& source) {
    return HoldsDataset(source) && source.tensors() == nullptr;
  };
  const auto write = [&writer](Sources sources, const std::string& destination, Context& context) {
    // Refuses an existing output before the long part.
    Output(destination, context.output_options()).Stream();
    const auto store = StackColumns(DatasetsOf(sources), WritePlanOf(context));
    return ConvertTensors({store.get()}, writer, destination, context);
  };
  const std::vector<Flag> edits = {tfdig::kRenameFlag, tfdig::kCastFlag,
                                   tfdig::kSkipUnsupportedFlag};
  return {writer.name, writer.extensions, accepts, write, RowFlags() + edits, /*merges=*/true};
}

}  // namespace

std::vector<Target> DatasetTargets() {
  std::vector<Target> targets;
  for (const Format& format : Formats()) {
    if (format.holds_columns) targets.push_back(StackingTarget(*format.tensor_writer));
  }
  targets.push_back(RowTarget("parquet", ToParquet, {kPageCompressionFlag, kShardsFlag}));
  targets.push_back(
      RowTarget("snapshot", ToStream<WriteSnapshot>,
                {kCompressionFlag, kShardsFlag, kSnapshotVersionFlag, kSnapshotNameFlag}));
  targets.push_back(RowTarget("tfrecord", ToStream<WriteTfRecord>,
                              {kCompressionFlag, kShardsFlag, kFloat32Flag}));
  targets.push_back(RowTarget("array_record", ToChunks<WriteArrayRecord>,
                              {kChunkCodecFlag, kGroupSizeFlag, kShardsFlag, kFloat32Flag}));
  targets.push_back(
      RowTarget("riegeli", ToChunks<WriteRiegeli>, {kChunkCodecFlag, kShardsFlag, kFloat32Flag}));
  targets.push_back(RowTarget("jsonl", ToStream<WriteJsonLines>, {kCompressionFlag}));
  return targets;
}

}  // namespace tfdig::dataset
