#include "tfdig/verbs/tensors/artifacts.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/formats/checkpoint/bundle_piece.h"
#include "tfdig/formats/checkpoint/checkpoint.h"
#include "tfdig/verbs/tensors/common.h"
#include "tfdig/verbs/tensors/convert.h"
#include "tfdig/verbs/tensors/flags.h"
#include "tfdig/verbs/tensors/summary.h"
#include "tfdig/verbs/tensors/variables.h"

namespace tfdig {
namespace {

using checkpoint::Checkpoint;
using checkpoint::Locate;
using checkpoint::Location;

// What the kinds of tensors share. Only verify and repair go on after damage to the list of
// tensors.
class StoreArtifact : public Artifact {
 public:
  const TensorStore* tensors() override { return &store(); }

  Findings Verify(const OnDamage& on_damage) override {
    for (const Problem& problem : opening_problems_) on_damage(problem);
    return VerifyTensors(store(), on_damage);
  }

  Findings Repair(const std::string& destination) override {
    if (format()->tensor_writer == nullptr) throw Lacks("repair");
    return RepairTensors(store(), opening_problems_,
                         opening_problems_.empty() ? std::vector<std::string>() : Unlisted(),
                         *format()->tensor_writer, destination, context());
  }

 protected:
  using Artifact::Artifact;

  virtual const TensorStore& store() const = 0;
  // The tensors that are known of, but whose entries are lost.
  virtual std::vector<std::string> Unlisted() const { return {}; }

  OnDamage OnOpeningDamage() {
    if (context().verb != "verify" && context().verb != "repair") return ThrowDamage;
    return [this](const Problem& problem) { opening_problems_.push_back(problem); };
  }

 private:
  std::vector<Problem> opening_problems_;
};

class CheckpointArtifact final : public StoreArtifact {
 public:
  // `verify` checks `others` too.
  CheckpointArtifact(const Location& location, Context& context,
                     std::vector<std::string> others = {})
      : StoreArtifact("checkpoint", location.prefix, context),
        checkpoint_(OpenCheckpoint(context.files, location, OnOpeningDamage())),
        others_(std::move(others)) {
    context.Protect(checkpoint_->Files());
  }

  Findings Show() override {
    WarnOfFiles(*checkpoint_, context());
    WarnOfObjectGraph();
    const std::string folder = ParentPath(path());
    const std::vector<std::string> leftovers =
        checkpoint::LeftoversBeside(*context().files, path(), checkpoint_->shards());
    std::vector<std::string> others = checkpoint::CheckpointsIn(*context().files, folder);
    std::erase(others, BaseName(path()));
    const bool by_object = checkpoint_->Find(kObjectGraphName) != nullptr;
    Findings findings{
        .data = Value::Object({{"format", fmt::format("v{}", checkpoint_->version())},
                               {"name", BaseName(path())},
                               {"prefix", path()},
                               {"shards", checkpoint_->shards()},
                               {"endianness", checkpoint_->big_endian() ? "big" : "little"},
                               {"object_graph", by_object},
                               {"leftovers", leftovers},
                               {"others", others}})};
    const std::string what = fmt::format("V{} checkpoint, {}, in {}{}", checkpoint_->version(),
                                         by_object ? "object-based" : "name-based",
                                         Counted(checkpoint_->shards(), "shard"),
                                         checkpoint_->big_endian() ? ", big-endian" : "");
    Summarize(*checkpoint_, {path(), {{"kind", what}}}, findings);
    if (!others.empty()) findings.Say("Other checkpoints in this folder: " + JoinSome(others));
    findings.Add(Text{"Left by an interrupted or a running save, and not part of this checkpoint",
                      leftovers, Tone::kWarning});
    return findings;
  }

  Table List() override {
    const Options& options = context().options;
    WarnOfObjectGraph();
    if (!options[kVariablesFlag]) return StoreArtifact::List();
    return ListVariables(*context().files, path(), context().selection());
  }

  Findings Verify(const OnDamage& on_damage) override {
    size_t bad_sums = 0;
    bool graph_reported = false;
    Findings findings = StoreArtifact::Verify([&](const Problem& problem) {
      bad_sums += problem.cause.ends_with(checkpoint::kBadDataChecksum) ? 1 : 0;
      graph_reported = graph_reported || problem.place == TensorPlace(kObjectGraphName);
      on_damage(problem);
    });
    if (!graph_reported) checkpoint_->CheckObjectGraph(on_damage);
    const std::vector<TensorInfo>& all = checkpoint_->List();
    const size_t with_data = std::count_if(all.begin(), all.end(), [](const TensorInfo& tensor) {
      return ElementCount(tensor.shape) > 0;
    });
    // Counters and slots that are still zero match by chance, so not every sum fails.
    const bool mismatched = bad_sums >= 2 && 3 * bad_sums >= 2 * with_data;
    findings.data.Set("probably_mismatched", mismatched);
    if (mismatched)
      findings.Say(
          "Nearly every checksum fails, so the index and the data are probably not a pair: look "
          "for files from two different saves.",
          Tone::kWarning);
    VerifyOthers(on_damage, findings);
    return findings;
  }

 private:
  const TensorStore& store() const override { return *checkpoint_; }

  void WarnOfObjectGraph() const {
    checkpoint_->CheckObjectGraph(
        [&](const Problem& problem) { context().note("warning: " + problem.ToString()); });
  }

  void VerifyOthers(const OnDamage& on_damage, Findings& findings) const {
    for (const std::string& other : others_) {
      Intact(
          [&] { CheckpointArtifact(Locate(context().files, other), context()).Verify(on_damage); },
          on_damage);
    }
    findings.data.Set("others", others_);
    if (others_.empty()) return;
    findings.Say(fmt::format("That was {}. Also checked {} of this folder: {}", BaseName(path()),
                             Counted(others_.size(), "other checkpoint"), JoinSome(others_)));
  }

  std::vector<std::string> Unlisted() const override {
    const ObjectGraph* graph = checkpoint_->object_graph();
    return graph != nullptr ? graph->AbsentKeys() : std::vector<std::string>();
  }

  std::unique_ptr<Checkpoint> checkpoint_;
  std::vector<std::string> others_;
};

// Any other format of tensors, as its row of the table describes it.
class PlainArtifact final : public StoreArtifact {
 public:
  PlainArtifact(const Format& format, Input& input, Context& context)
      : StoreArtifact(format.name, input.name(), context),
        store_(format.open_tensors(input, {.on_note = context.note}, OnOpeningDamage())) {
    context.Protect(store_->Files());
  }

  Findings Show() override {
    const TensorWriter* writer = format()->tensor_writer;
    const TensorStore::Metadata metadata = store_->metadata();
    Findings findings;
    std::string what(kind());
    if (writer != nullptr && writer->has_shards) {
      // One file of several is their index.
      const size_t shards = std::max<size_t>(1, store_->Files().size() - 1);
      findings.data.Set("shards", shards);
      what += ", in " + Counted(shards, "file");
    }
    if (!metadata.empty() || (writer != nullptr && writer->has_metadata)) {
      findings.data.Set("metadata", Value::Members(metadata.begin(), metadata.end()));
    }
    Summarize(*store_, {path(), {{"kind", what}}}, findings);
    Facts facts{"Metadata"};
    for (const auto& [key, text] : metadata)
      facts.items.push_back({key, text.size() > 100 ? text.substr(0, 100) + "..." : text});
    return std::move(findings.Add(std::move(facts)));
  }

  Findings Verify(const OnDamage& on_damage) override {
    Findings findings = StoreArtifact::Verify(on_damage);
    if (format()->lacks_checksums) {
      findings.Say(fmt::format("{} has no checksums, so only the structure was checked.", kind()));
    }
    return findings;
  }

 private:
  const TensorStore& store() const override { return *store_; }

  TensorsPtr store_;
};

}  // namespace

ArtifactPtr OpenCheckpointArtifact(Input& input, Context& context) {
  const std::vector<std::string> all =
      context.verb == "verify" ? checkpoint::CheckpointsToVerify(input) : std::vector{input.path()};
  return std::make_unique<CheckpointArtifact>(Locate(input.files(), all.front()), context,
                                              std::vector(all.begin() + 1, all.end()));
}

ArtifactPtr OpenTensorArtifact(const Format& format, Input& input, Context& context) {
  return std::make_unique<PlainArtifact>(format, input, context);
}

}  // namespace tfdig
