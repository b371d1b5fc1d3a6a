#include "tfdig/base/strings.h"
#include "tfdig/formats/tfrecord/tfrecord.h"
#include "tfdig/rows/example/records.h"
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
  RecordArtifact(RowSourcePtr dataset, Context& context)
      : DatasetArtifact("tfrecord", std::move(dataset), context),
        records_(static_cast<const RecordSet&>(*this->dataset())) {}

  Findings Show() override {
    ProblemLog log;
    const uint64_t count = CountIntact(records_, log.Collector());
    const std::string_view compression = CompressionName(records_.FileCompression());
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
                       {{"kind", "TFRecord"},
                        {"records", count, Unit::kCount},
                        {"record type", type},
                        {"compression", compression},
                        {"shards", shards, Unit::kCount},
                        {"size", bytes, Unit::kBytes}}});
    AddSplits(findings);
    AddLeftOut(findings);
    log.AddTo(findings, "problems");
    findings.exit_status = log.count() > 0 ? 1 : 0;
    return findings;
  }

  Table List() override {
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
    Findings findings{Value::Object({{"records", count}, {"shards", shards}, {"checksums", true}})};
    findings.Say(fmt::format("The checksums of {} in {} hold.", Counted(count, "record"),
                             Counted(shards, "file")));
    if (!records_.found().splits.empty()) {
      findings.Say("The count of each file was checked against dataset_info.json.");
    } else if (!records_.found().is_counted) {
      findings.Say("The names do not say how many files there are, so a lost one would not show.");
    }
    AddLeftOut(findings);
    return findings;
  }

 private:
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
    if (!context().options.Has(kCompressionFlag)) options.compression = records_.FileCompression();
    return WriteTfRecord({&dataset(), 1}, output, options);
  }

  const RecordSet& records_;
};

}  // namespace

ArtifactPtr OpenRecordArtifact(Input& input, Context& context) {
  return std::make_unique<RecordArtifact>(OpenRecords(input, RowOptionsOf(context), context.note),
                                          context);
}

}  // namespace tfdig::dataset
