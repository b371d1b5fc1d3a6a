#include "tfdig/checkpoint/artifacts.h"

#include <algorithm>

#include "tfdig/artifact/tensor_verbs.h"
#include "tfdig/base/strings.h"
#include "tfdig/checkpoint/bundle_piece.h"
#include "tfdig/checkpoint/checkpoint.h"
#include "tfdig/checkpoint/convert.h"
#include "tfdig/checkpoint/npz.h"
#include "tfdig/checkpoint/safetensors.h"
#include "tfdig/checkpoint/summary.h"
#include "tfdig/checkpoint/variables.h"

namespace tfdig::checkpoint {
namespace {

// What the three kinds share. Only verify and repair go on after damage to the list of tensors.
class StoreArtifact : public Artifact {
 public:
  const TensorStore* tensors() override { return &store(); }

  Findings Verify(const OnDamage& on_damage) override {
    for (const Problem& problem : opening_problems_) on_damage(problem);
    return VerifyTensors(store(), on_damage);
  }

  Findings Repair(const std::string& destination) override {
    return RepairTensors(store(), opening_problems_,
                         opening_problems_.empty() ? std::vector<std::string>() : Unlisted(),
                         format_, destination, context());
  }

 protected:
  StoreArtifact(TensorFormat format, std::string path, Context& context)
      : Artifact(FormatName(format), std::move(path), context), format_(format) {}

  virtual const TensorStore& store() const = 0;
  // The tensors that are known of, but whose entries are lost.
  virtual std::vector<std::string> Unlisted() const { return {}; }

  OnDamage OnOpeningDamage() {
    if (context().verb != "verify" && context().verb != "repair") return ThrowDamage;
    return [this](const Problem& problem) { opening_problems_.push_back(problem); };
  }

  void ProtectFiles(const std::vector<std::string>& paths) {
    context().inputs.insert(context().inputs.end(), paths.begin(), paths.end());
  }

 private:
  TensorFormat format_;
  std::vector<Problem> opening_problems_;
};

class CheckpointArtifact final : public StoreArtifact {
 public:
  // `verify` checks `others` too.
  CheckpointArtifact(const Location& location, Context& context,
                     std::vector<std::string> others = {})
      : StoreArtifact(TensorFormat::kCheckpoint, location.prefix, context),
        checkpoint_(OpenCheckpoint(context.files, location, OnOpeningDamage())),
        others_(std::move(others)) {
    ProtectFiles(checkpoint_->CheckpointFiles());
    std::erase(others_, path());
  }

  Findings Show() override {
    WarnOfFiles(*checkpoint_, context());
    WarnOfObjectGraph();
    const std::string folder = ParentPath(path());
    const std::vector<std::string> leftovers =
        LeftoversBeside(*context().files, path(), checkpoint_->shards());
    std::vector<std::string> others = CheckpointsIn(*context().files, folder);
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
    if (!options.Has("variables")) return StoreArtifact::List();
    return ListVariables(*context().files, path(),
                         Selection(options.All("select"), options.All("exclude")));
  }

  Findings Verify(const OnDamage& on_damage) override {
    size_t bad_sums = 0;
    bool graph_reported = false;
    Findings findings = StoreArtifact::Verify([&](const Problem& problem) {
      bad_sums += problem.cause.ends_with(kBadDataChecksum) ? 1 : 0;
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

class SafetensorsArtifact final : public StoreArtifact {
 public:
  SafetensorsArtifact(Input& input, Context& context)
      : StoreArtifact(TensorFormat::kSafetensors, input.name(), context),
        safetensors_(input, OnOpeningDamage()) {
    ProtectFiles(safetensors_.files());
  }

  Findings Show() override {
    const TensorStore::Metadata metadata = safetensors_.metadata();
    const size_t shards = std::max<size_t>(1, safetensors_.files().size() - 1);
    Findings findings{
        .data = Value::Object(
            {{"shards", shards}, {"metadata", Value::Members(metadata.begin(), metadata.end())}})};
    Summarize(safetensors_, {path(), {{"kind", "safetensors, in " + Counted(shards, "file")}}},
              findings);
    Facts facts{"Metadata"};
    for (const auto& [key, text] : metadata)
      facts.items.push_back({key, text.size() > 100 ? text.substr(0, 100) + "..." : text});
    return std::move(findings.Add(std::move(facts)));
  }

  Findings Verify(const OnDamage& on_damage) override {
    return std::move(StoreArtifact::Verify(on_damage).Say(
        "safetensors has no checksums, so only the structure was checked."));
  }

 private:
  const TensorStore& store() const override { return safetensors_; }

  Safetensors safetensors_;
};

class NpzArtifact final : public StoreArtifact {
 public:
  NpzArtifact(Input& input, Context& context)
      : StoreArtifact(TensorFormat::kNpz, input.name(), context),
        npz_(input.source(), OnOpeningDamage()) {}

  Findings Show() override {
    Findings findings;
    Summarize(npz_, {path(), {{"kind", "npz"}}}, findings);
    return findings;
  }

 private:
  const TensorStore& store() const override { return npz_; }

  Npz npz_;
};

}  // namespace

ArtifactPtr OpenCheckpointArtifact(Input& input, Context& context) {
  const FileSystemPtr& files = input.files();
  std::vector<std::string> all;
  if (context.verb == "verify" && input.is_folder()) all = AllCheckpointsOf(*files, input.path());
  // With no state file none is the latest, but all of them can still be checked.
  const bool has_latest = all.size() < 2 || files->IsFile(JoinPath(input.path(), "checkpoint"));
  return std::make_unique<CheckpointArtifact>(Locate(files, has_latest ? input.path() : all.back()),
                                              context, all);
}

ArtifactPtr OpenSafetensorsArtifact(Input& input, Context& context) {
  return std::make_unique<SafetensorsArtifact>(input, context);
}

ArtifactPtr OpenNpzArtifact(Input& input, Context& context) {
  return std::make_unique<NpzArtifact>(input, context);
}

}  // namespace tfdig::checkpoint
