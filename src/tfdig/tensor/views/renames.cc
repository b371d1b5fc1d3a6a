#include "tfdig/tensor/views/renames.h"

#include <algorithm>
#include <map>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/selection.h"
#include "tfdig/tensor/object_graph.h"

namespace tfdig {
namespace {

using Renamed = std::vector<Edit*>;

std::string ShortKey(std::string_view key) { return WithoutSuffix(key, kValueSuffix); }

// A name that is empty or repeated cannot say which tensor it is, so those keep their object path.
void UseVariableNames(const Renamed& edits, const OnNote& note) {
  std::map<const TensorStore*, std::optional<ObjectGraph>> graphs;
  std::map<std::string, int> uses;
  std::vector<std::string> own_names;
  for (const Edit* edit : edits) {
    if (!graphs.contains(edit->store)) graphs[edit->store] = ObjectGraph::Of(*edit->store);
    const std::optional<ObjectGraph>& graph = graphs[edit->store];
    std::string_view name =
        graph ? graph->VariableName(edit->source->name) : edit->store->VariableName(*edit->source);
    if (!graph && name.empty()) name = edit->source->name;
    ++uses[own_names.emplace_back(name)];
  }
  std::vector<std::string> unnamed;
  for (size_t i = 0; i < edits.size(); ++i) {
    const bool usable = !own_names[i].empty() && uses[own_names[i]] == 1;
    edits[i]->result.name = usable ? own_names[i] : ShortKey(edits[i]->source->name);
    if (!usable) unnamed.push_back(edits[i]->result.name);
  }
  if (!unnamed.empty())
    note("named by their object path, since their own name is empty or repeated: " +
         JoinSome(unnamed));
}

void UseNames(const std::vector<Edit>& all, const Renamed& edits, const EditRequest& request) {
  // With the names of dropped tensors too, so that one table serves with any selection.
  std::set<std::string> known;
  for (const Edit& edit : all) known.insert({edit.result.name, ShortKey(edit.result.name)});
  const auto names = request.read_names ? request.read_names(known) : request.renames.names;
  for (const auto& [old_name, new_name] : names) {
    if (known.contains(old_name)) continue;
    throw NotFound({.cause = fmt::format("no tensor is named '{}'", old_name),
                    .way_out = DidYouMean(old_name, {known.begin(), known.end()})});
  }
  for (Edit* edit : edits) {
    std::string& name = edit->result.name;
    if (const auto exact = names.find(name); exact != names.end()) {
      name = exact->second;
    } else if (const auto brief = names.find(ShortKey(name)); brief != names.end()) {
      name = brief->second + std::string(kValueSuffix);
    }
  }
}

void UsePattern(const Pattern& from, const std::string& to, const Renamed& edits,
                const OnNote& note) {
  bool matched = false;
  for (Edit* edit : edits) {
    if (!from.Matches(edit->result.name)) continue;
    edit->result.name = from.Replace(std::move(edit->result.name), to);
    matched = true;
  }
  if (!matched) note(fmt::format("--rename '{}={}' matches no tensor", from.text(), to));
}

}  // namespace

void ApplyRenames(std::vector<Edit>& edits, const EditRequest& request) {
  Renamed kept;
  for (Edit& edit : edits) {
    if (edit.kept() && edit.source->name != kObjectGraphName) kept.push_back(&edit);
  }
  if (request.renames.to_variable_names) UseVariableNames(kept, request.note);
  if (request.read_names || !request.renames.names.empty()) UseNames(edits, kept, request);
  for (const auto& [from, to] : request.renames.patterns)
    UsePattern(Pattern(from, "--rename"), to, kept, request.note);
}

}  // namespace tfdig
