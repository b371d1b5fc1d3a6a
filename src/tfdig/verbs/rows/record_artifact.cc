#include "tfdig/base/strings.h"
#include "tfdig/formats/tfrecord/tfrecord.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/rows/riegeli/codec.h"
#include "tfdig/rows/riegeli/reader.h"
#include "tfdig/verbs/rows/artifact.h"
#include "tfdig/verbs/rows/flags.h"

namespace tfdig::dataset {
namespace {

Table FeatureTable(const FeatureSurvey& survey, const Selection& selection) {
  Table table{"",
              {{"name"},
               {"type"},
               {"clash", Unit::kPlain, "types"},
               {"sequence"},
               {"records", Unit::kCount},
               {"presence", Unit::kShare},
               {"min_length", Unit::kCount, "min length"},
               {"max_length", Unit::kCount, "max length"},
               {"size_bytes", Unit::kBytes, "size"}}};
  for (const FeatureSummary& feature : survey.features) {
    if (!selection.Keeps(feature.key.name)) continue;
    const std::vector<std::string> kinds = feature.KindNames();
    table.rows.push_back(Value::Object({
        {"name", feature.key.name},
        {"type", kinds.empty()       ? "none"
                 : kinds.size() == 1 ? kinds[0]
                                     : "mixed"},
        {"clash", kinds.size() > 1 ? Value(kinds) : Value()},
        {"sequence", feature.key.is_list},
        {"records", feature.records},
        {"presence", static_cast<double>(feature.records) / static_cast<double>(survey.records)},
        {"min_length", feature.min_length},
        {"max_length", feature.max_length},
        {"size_bytes", feature.bytes},
    }));
  }
  return table;
}

class RecordArtifact final : public DatasetArtifact {
 public:
  RecordArtifact(const RowSourcePtr& dataset, const RecordSet& records, Context& context)
      : DatasetArtifact(records.type().kind, dataset, context), records_(records) {}

  Findings Show() override {
    ProblemLog log;
    const uint64_t count = CountIntact(records_, log.Collector());
    const std::optional<riegeli::StoredChunk> chunk = FirstChunk();
    const std::string_view compression = chunk ? riegeli::CodecName(chunk->data.view[0])
                                               : CompressionName(records_.FileCompression());
    const std::string_view type = RecordTypeName(records_.record_type());
    const size_t shards = records_.members().size();
    const uint64_t size = records_.StoredBytes();
    const Value bytes = size > 0 || count == 0 ? Value(size) : Value();
    Findings findings{Value::Object({{"compression", compression},
                                     {"shards", shards},
                                     {"records", count},
                                     {"record_type", type},
                                     {"size_bytes", bytes}})};
    findings.Add(Facts{path(),
                       {{"kind", records_.type().title},
                        {"records", count, Unit::kCount},
                        {"record type", type},
                        {"compression", compression},
                        {"shards", shards, Unit::kCount},
                        {"size", bytes, Unit::kBytes}}});
    if (chunk && kind() == "array_record") {
      findings.data.Set("group_size", chunk->count);
      findings.Say(fmt::format("The first chunk has {}.", Counted(chunk->count, "record")));
    }
    findings.data.Set("decoded", records_.spec() != nullptr);
    AddSplits(findings);
    AddLeftOut(findings);
    log.AddTo(findings, "problems");
    findings.exit_status = log.count() > 0 ? 1 : 0;
    return findings;
  }

  Findings Repair(const std::string& destination) override {
    if (records_.set().container == Container::kForeign) throw Lacks("repair");
    return DatasetArtifact::Repair(destination);
  }

  Table List() override {
    if (records_.spec() != nullptr) return DatasetArtifact::List();
    if (!records_.has_examples()) {
      CountIntact(records_, nullptr);
      context().note("the records are not Examples, so they have no columns; `cat` shows them");
      return {};
    }
    const Selection selection = context().selection();
    Table table = FeatureTable(records_.SurveyFeatures(nullptr), selection);
    if (table.rows.empty() && !selection.keeps_all()) selection.ThrowFruitless(path(), "column");
    return table;
  }

  Findings Verify(const OnDamage& on_damage) override {
    const uint64_t count = CountIntact(records_, on_damage);
    const size_t shards = records_.members().size();
    const bool has_checksums = records_.set().container != Container::kForeign;
    Findings findings{
        Value::Object({{"records", count}, {"shards", shards}, {"checksums", has_checksums}})};
    const std::string what =
        fmt::format("{} in {}", Counted(count, "record"), Counted(shards, "file"));
    findings.Say(has_checksums ? "The checksums of " + what + " hold."
                               : what + " were read, and the checksum of each page that has one.");
    if (const FeatureSpec* spec = records_.spec())
      findings.Say(fmt::format("Each record was held to {}.",
                               spec->is_declared ? "--features" : "features.json"));
    if (kind() == "riegeli" && records_.found().splits.empty())
      findings.Say("Riegeli stores no count, so a cut between two chunks would not show.");
    const auto is_sliced = [](const FileDataset::Member& member) {
      return member.file->is_sliced();
    };
    if (std::ranges::any_of(records_.members(), is_sliced)) {
      findings.Say("Only that slice of the split was checked.");
    } else if (!records_.found().splits.empty()) {
      findings.Say("The count of each file was checked against dataset_info.json.");
    } else if (!records_.found().is_counted) {
      findings.Say("The names do not say how many files there are, so a lost one would not show.");
    }
    AddLeftOut(findings);
    return findings;
  }

 private:
  // Of the first Riegeli file that has one that is intact.
  std::optional<riegeli::StoredChunk> FirstChunk() const {
    std::optional<riegeli::StoredChunk> chunk;
    for (const FileDataset::Member& member : records_.members()) {
      if (chunk || !records_.set().is_riegeli()) break;
      Intact([&] { chunk = riegeli::FirstChunk(records_.set().Open(*member.file)); },
             [](const Problem&) {});
    }
    return chunk;
  }

  void AddLeftOut(Findings& findings) const {
    constexpr size_t kMostNamed = 20;
    Value::Array rows;
    std::map<std::string_view, std::vector<std::string>> by_reason;
    for (const LeftOut& entry : records_.found().left_out) {
      rows.push_back(Value::Object({{"path", entry.path}, {"reason", entry.reason}}));
      by_reason[entry.reason].push_back(entry.path);
    }
    findings.data.Set("left_out", std::move(rows));
    for (const auto& [reason, paths] : by_reason)
      findings.Say(fmt::format("Left out, as {}: {}", reason, JoinSome(paths, kMostNamed)));
  }

  void AddSplits(Findings& findings) const {
    if (records_.found().splits.empty()) return;
    Table table{"Splits, by dataset_info.json",
                {{"name"}, {"shards", Unit::kCount}, {"records", Unit::kCount}}};
    for (const NamedSplit& split : records_.found().splits) {
      table.rows.push_back(Value::Object(
          {{"name", split.name}, {"shards", split.files.size()}, {"records", split.records}}));
    }
    findings.data.Set("splits", table.rows);
    findings.Add(std::move(table));
  }

  uint64_t WriteLikeSource(Output& output, WritePlan& options, Findings& /*findings*/) override {
    if (!records_.set().is_riegeli()) {
      options.compression = CompressionOf(context().options).value_or(records_.FileCompression());
      return WriteTfRecord({&dataset(), 1}, output, options);
    }
    if (const std::optional<riegeli::StoredChunk> chunk = FirstChunk()) {
      options.group_size = chunk->count;
      for (const ChunkCodec codec : {ChunkCodec::kNone, ChunkCodec::kSnappy}) {
        if (riegeli::CodecByte(codec) == chunk->data.view[0]) options.codec = codec;
      }
    }
    options.codec = ChunkCodecOf(context().options).value_or(options.codec);
    return (kind() == "riegeli" ? WriteRiegeli : WriteArrayRecord)({&dataset(), 1}, output,
                                                                   options);
  }

  const RecordSet& records_;
};

}  // namespace

ArtifactPtr NewRecordArtifact(const RowSourcePtr& records, Context& context) {
  return std::make_unique<RecordArtifact>(records, dynamic_cast<const RecordSet&>(*records),
                                          context);
}

}  // namespace tfdig::dataset
