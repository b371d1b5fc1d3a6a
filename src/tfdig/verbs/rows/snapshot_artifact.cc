#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/formats/snapshot/snapshot.h"
#include "tfdig/rows/source.h"
#include "tfdig/verbs/rows/artifact.h"
#include "tfdig/verbs/rows/flags.h"

namespace tfdig::dataset {
namespace {

// Without a stored count, a run is whole as far as can be told if it reads without damage.
struct OtherRun {
  std::string run;
  uint64_t elements = 0;
  bool is_whole = false;
};

class SnapshotArtifact final : public DatasetArtifact {
 public:
  SnapshotArtifact(RowSourcePtr dataset, Context& context)
      : DatasetArtifact("snapshot", std::move(dataset), context),
        snapshot_(static_cast<const Snapshot&>(*this->dataset())),
        info_(snapshot_.info()) {}

  Findings Show() override {
    ProblemLog log;
    const std::vector<Observed> observed = snapshot_.Observe(log.Collector());
    const uint64_t count = observed.empty() ? 0 : observed[0].count;
    const auto text = [](const std::string& known) { return known.empty() ? Value() : known; };
    const std::vector<Fact> facts = {{"layout", text(info_.layout)},
                                     {"version", info_.version},
                                     {"compression", CompressionName(snapshot_.compression())},
                                     {"shards", snapshot_.set().shards.size(), Unit::kCount},
                                     {"elements", count, Unit::kCount},
                                     {"finalized", info_.finalized},
                                     {"run", text(info_.run)}};
    Findings findings;
    Facts shown{path(), {{"kind", "tf.data snapshot"}}};
    for (const Fact& fact : facts) {
      findings.data.Set(fact.label, fact.value);
      shown.items.push_back(fact);
    }
    const uint64_t size = snapshot_.StoredBytes();
    shown.items.push_back({"size", size, Unit::kBytes});
    findings.data.Set("size_bytes", size)
        .Set("components", observed.size())
        .Set("created_us", info_.created_us);
    findings.Add(std::move(shown)).Add(ComponentTable(snapshot_.SchemaFrom(observed), observed));
    log.AddTo(findings, "problems");
    AddOtherRuns(findings);
    findings.exit_status = log.count() > 0 && !is_unfinished() ? 1 : 0;
    return findings;
  }

  Table List() override {
    const OnDamage note = [this](const Problem& problem) { context().note(problem.ToString()); };
    const std::vector<Observed> observed = snapshot_.Observe(is_unfinished() ? note : nullptr);
    return ComponentTable(snapshot_.SchemaFrom(observed), observed);
  }

  Findings Verify(const OnDamage& on_damage) override {
    const uint64_t count = CountIntact(snapshot_, on_damage);
    const FileSet& set = snapshot_.set();
    const bool lacks_spec = snapshot_.CheckSpec(on_damage);
    const bool has_checksums = snapshot_.HasChecksums();
    const bool is_counted = set.count || info_.layout == "distributed";
    Findings findings{Value::Object({{"elements", count},
                                     {"shards", set.shards.size()},
                                     {"checksums", has_checksums},
                                     {"count_checked", is_counted}})};
    findings.Say(fmt::format("Read {} in {}.", Counted(count, "intact element"),
                             Counted(set.shards.size(), "shard")));
    if (lacks_spec) {
      findings.Say(
          "There is no dataset_spec.pb, as in saves of TensorFlow 2.4 and before, so "
          "Dataset.load must be given the element_spec.",
          Tone::kWarning);
    }
    if (!has_checksums) {
      findings.Say(
          "This form has no checksum, so tfdig checked structure only: a flipped bit in a "
          "value would not show.",
          Tone::kWarning);
    }
    if (!is_counted && count > 0) {
      findings.Say(
          "No count is recorded, so a lost shard, or a cut between elements, may not show.",
          Tone::kWarning);
    }
    return findings;
  }

 private:
  bool is_unfinished() const { return info_.finalized == false; }

  OtherRun ReadOtherRun(const std::string& run) const {
    Input input(context().files, info_.folder);
    ProblemLog log;
    OtherRun other{run};
    Intact(
        [&] { other.elements = CountIntact(*OpenSnapshot(input, {.run = run}), log.Collector()); },
        log.Collector());
    other.is_whole = log.count() == 0;
    return other;
  }

  // Only a save that did not end makes the other runs worth reading.
  void AddOtherRuns(Findings& findings) const {
    Value::Array rows;
    for (const std::string& run : info_.other_runs) {
      Value& row = rows.emplace_back(Value::Object({{"run", run}}));
      if (!is_unfinished()) {
        findings.Say(fmt::format("The folder also holds the run {}, which nothing reads.", run));
        continue;
      }
      const OtherRun other = ReadOtherRun(run);
      row.Set("elements", other.elements).Set("whole", other.is_whole);
      findings.Say(
          other.is_whole
              ? fmt::format("This save hides an older run that reads whole, with {}. To bring it "
                            "back: tfdig repair {} DST --run {}",
                            Counted(other.elements, "element"), path(), run)
              : fmt::format("The older run {} is damaged or of other dtypes; it gives {}.", run,
                            Counted(other.elements, "element")),
          Tone::kWarning);
    }
    findings.data.Set("other_runs", std::move(rows));
  }

  uint64_t WriteLikeSource(Output& output, WritePlan& options, Findings& findings) override {
    options.compression = CompressionOf(context().options).value_or(snapshot_.compression());
    options.snapshot_version = info_.version == 2 ? 2 : 1;
    if (const std::string name = BaseName(info_.folder); name.starts_with(kNamedSnapshotPrefix)) {
      options.snapshot_name = name.substr(kNamedSnapshotPrefix.size());
    }
    const uint64_t kept = WriteSnapshot({&dataset(), 1}, output, options);
    findings.Say("Load it with " + LoadingCall(output.path(), options));
    if (is_unfinished()) AddOtherRuns(findings);
    return kept;
  }

  const Snapshot& snapshot_;
  const SnapshotInfo& info_;
};

}  // namespace

ArtifactPtr OpenSnapshotArtifact(Input& input, Context& context) {
  return std::make_unique<SnapshotArtifact>(OpenSnapshot(input, RowOptionsOf(context)), context);
}

}  // namespace tfdig::dataset
