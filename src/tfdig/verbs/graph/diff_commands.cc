#include <algorithm>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/graph/diff.h"
#include "tfdig/graph/restore.h"
#include "tfdig/verbs/graph/artifacts.h"
#include "tfdig/verbs/graph/commands.h"
#include "tfdig/verbs/tensors/flags.h"
#include "tfdig/verbs/tflite/artifact.h"

namespace tfdig::graph {
namespace {

constexpr size_t kMostDifferencesShown = 100;
// Looking for near names takes time in proportion to the keys of the checkpoint.
constexpr size_t kMostKeysWithNearNames = 1000;

// The first lines of a long list.
Text SomeLines(std::vector<std::string> lines, Tone tone) {
  if (const size_t count = lines.size(); count > kMostDifferencesShown) {
    lines.resize(kMostDifferencesShown);
    lines.push_back(
        fmt::format("... and {} more, which --json lists", WithCommas(count - lines.size())));
  }
  return {"", std::move(lines), tone};
}

Findings PresentDifferences(const Differences& differences, std::string_view noun) {
  Value::Array rows;
  std::vector<std::string> lines;
  for (const auto& [place, change] : differences) {
    rows.push_back(Value::Object({{"place", place}, {"change", change}}));
    lines.push_back(fmt::format("{}: {}", place, change));
  }
  Findings findings{Value::Object({{"equal", differences.empty()}, {"changes", rows}})};
  findings.Add(SomeLines(std::move(lines), Tone::kPlain));
  if (differences.empty()) {
    findings.Say(fmt::format("The {} are equal.", noun), Tone::kGood);
  } else {
    findings.Say(fmt::format("The {} differ in {}.", noun, Counted(differences.size(), "place")),
                 Tone::kBad);
  }
  return findings;
}

// With --variable-names, a model stands for its tensors, which another comparer takes.
bool ComparesStructure(Artifact& model) { return !model.context().options[kVariableNamesFlag]; }

bool RestoresFrom(Artifact& model, Artifact& checkpoint) {
  auto* opened = dynamic_cast<ModelArtifact*>(&model);
  return opened != nullptr && checkpoint.kind() == "checkpoint" &&
         (opened->is_saved_model() ||
          std::ranges::any_of(opened->model().graph().node(), IsVariable));
}

Value FaultRow(const RestoredTensor& wanted, const TensorInfo* found) {
  Value row = Value::Object({{"key", wanted.key},
                             {"variable", wanted.variable.empty() ? Value() : wanted.variable},
                             {"dtype", DTypeName(wanted.dtype)},
                             {"shape", wanted.shape}});
  if (found != nullptr) row.Set("found_dtype", found->dtype->name).Set("found_shape", found->shape);
  return row;
}

}  // namespace

bool AreBothModels(Artifact& a, Artifact& b) {
  return dynamic_cast<ModelArtifact*>(&a) != nullptr &&
         dynamic_cast<ModelArtifact*>(&b) != nullptr && ComparesStructure(a);
}

Findings DiffModels(Artifact& a, Artifact& b, Context&) {
  auto& first = dynamic_cast<ModelArtifact&>(a);
  auto& second = dynamic_cast<ModelArtifact&>(b);
  Differences differences = CompareModels(first.model(), second.model());
  if (!first.is_saved_model() || !second.is_saved_model()) {
    return PresentDifferences(differences, "graphs");
  }
  const Differences variables = CompareVariables(*a.tensors(), *b.tensors());
  differences.insert(differences.end(), variables.begin(), variables.end());
  return PresentDifferences(differences, "models");
}

bool AreBothTransfers(Artifact& a, Artifact& b) {
  return dynamic_cast<TransferArtifact*>(&a) != nullptr &&
         dynamic_cast<TransferArtifact*>(&b) != nullptr;
}

Findings DiffTransfers(Artifact& a, Artifact& b, Context&) {
  return PresentDifferences(CompareTransfers(dynamic_cast<TransferArtifact&>(a).transfer(),
                                             dynamic_cast<TransferArtifact&>(b).transfer()),
                            "transfers");
}

bool AreBothLite(Artifact& a, Artifact& b) { return a.kind() == "tflite" && b.kind() == "tflite"; }

Findings DiffLite(Artifact& a, Artifact& b, Context&) {
  return PresentDifferences(tflite::CompareModels(dynamic_cast<tflite::LiteArtifact&>(a).model(),
                                                  dynamic_cast<tflite::LiteArtifact&>(b).model()),
                            "models");
}

bool AreModelAndCheckpoint(Artifact& a, Artifact& b) {
  return ComparesStructure(a) && (RestoresFrom(a, b) || RestoresFrom(b, a));
}

Findings DiffRestore(Artifact& a, Artifact& b, Context&) {
  const bool model_is_first = RestoresFrom(a, b);
  const Model& model = dynamic_cast<ModelArtifact&>(model_is_first ? a : b).model();
  const TensorStore& store = *(model_is_first ? b : a).tensors();
  const std::vector<RestoredTensor> restored = At(model.file().name, "", [&] {
    return TraceRestore(GraphIndex(model.graph(), model.ops()), model.meta());
  });
  const std::vector<std::string> unused = UnusedKeys(restored, store);
  const KeyHints hints(store, unused);

  std::set<std::string_view> keys;  // the parts of a partitioned variable share one
  std::set<std::string_view> reported;
  Value::Array missing;
  Value::Array mismatched;
  std::vector<std::string> lines;
  for (const RestoredTensor& wanted : restored) {
    keys.insert(wanted.key);
    auto fault = FindRestoreFault(wanted, store);
    if (!fault || !reported.insert(wanted.key).second) continue;
    const TensorInfo* found = store.Find(wanted.key);
    Value row = FaultRow(wanted, found);
    if (found == nullptr) {
      const std::vector<std::string> near =
          hints.For(wanted, missing.size() < kMostKeysWithNearNames);
      fault->problem.way_out = KeyHints::Question(near);
      row.Set("near", near);
    }
    (found == nullptr ? missing : mismatched).push_back(std::move(row));
    fault->problem.file.clear();
    lines.push_back(fault->problem.ToString());
  }

  const bool restores = reported.empty();
  Findings findings{Value::Object({{"equal", restores},
                                   {"keys", keys.size()},
                                   {"missing", missing},
                                   {"mismatched", mismatched},
                                   {"unused", unused}})};
  findings.Add(SomeLines(std::move(lines), Tone::kPlain));
  if (!unused.empty()) findings.Say("Not asked for: " + JoinSome(unused));
  findings.Say(restores
                   ? fmt::format("A restore would find its {}. Values are not compared.",
                                 Counted(keys.size(), "key"))
                   : fmt::format("A restore would fail: of its {}, {} missing and {} in another "
                                 "shape or dtype.",
                                 Counted(keys.size(), "key"), missing.size(), mismatched.size()),
               restores ? Tone::kGood : Tone::kBad);
  if (!missing.empty() && model.file().format == Format::kSavedModel)
    findings.Say("To compare the values whatever their keys, add --variable-names.");
  return findings;
}

}  // namespace tfdig::graph
