#include "tfdig/checkpoint/renames.h"

#include <algorithm>
#include <map>
#include <set>

#include "tfdig/base/pattern.h"
#include "tfdig/base/strings.h"
#include "tfdig/checkpoint/object_graph.h"
#include "tfdig/io/csv.h"

namespace tfdig::checkpoint {
namespace {

using Renamed = std::vector<Edit*>;

std::string ShortKey(std::string_view key) { return WithoutSuffix(key, kValueSuffix); }

// A name that is empty or repeated cannot say which tensor it is, so those keep their object path.
void UseVariableNames(const Renamed& edits, const Context& context) {
  std::map<const TensorStore*, std::optional<ObjectGraph>> graphs;
  std::map<std::string, int> uses;
  std::vector<std::string> own_names;
  for (const Edit* edit : edits) {
    if (!graphs.contains(edit->store)) graphs[edit->store] = ObjectGraph::Of(*edit->store);
    const std::optional<ObjectGraph>& graph = graphs[edit->store];
    ++uses[own_names.emplace_back(graph ? graph->VariableName(edit->source->name)
                                        : edit->source->name)];
  }
  std::vector<std::string> unnamed;
  for (size_t i = 0; i < edits.size(); ++i) {
    const bool usable = !own_names[i].empty() && uses[own_names[i]] == 1;
    edits[i]->result.name = usable ? own_names[i] : ShortKey(edits[i]->source->name);
    if (!usable) unnamed.push_back(edits[i]->result.name);
  }
  if (!unnamed.empty())
    context.note("named by their object path, since their own name is empty or repeated: " +
                 JoinSome(unnamed));
}

// Rows of an old and a new name. Under a header, those may be any two of its columns.
class RenameFile {
 public:
  // `known` has the names of dropped tensors too, so that one file serves with any --select.
  RenameFile(const std::string& path, const std::set<std::string>& known, const Context& context)
      : path_(path), known_(known), csv_(context.files->OpenStream(path), path) {
    for (std::vector<std::string> cells; csv_.Next(cells);) {
      const bool may_be_heading = renames_.empty() && !columns_ && !known.contains(cells.front());
      if (may_be_heading && ReadHeader(cells)) continue;
      if (columns_) {
        cells.resize(std::max({cells.size(), columns_->first + 1, columns_->second + 1}));
        cells = {cells[columns_->first], cells[columns_->second]};
      }
      std::erase(cells, "");
      if (may_be_heading && cells.size() == 1) {
        context.note(fmt::format("{}: {}: taken for a title: '{}'", path, csv_.place(), cells[0]));
      } else {
        Add(cells);
      }
    }
    if (renames_.empty())
      throw Error(ErrorCode::kUsage,
                  {.file = path, .cause = "it has no row with an old and a new name"});
  }

  const std::map<std::string, std::string>& renames() const { return renames_; }

 private:
  bool ReadHeader(const std::vector<std::string>& cells) {
    static const Pattern old_name(
        "(?i)^(from|old|source|src|name|key|before|original|current)([ _-]?(name|key|tensor))?$",
        "");
    static const Pattern new_name(
        "(?i)^(to|new|target|dst|destination|after|renamed|becomes)([ _-]?(name|key|tensor))?$",
        "");
    const auto position = [&](const Pattern& pattern) -> size_t {
      return std::find_if(cells.begin(), cells.end(),
                          [&](const std::string& cell) { return pattern.Matches(cell); }) -
             cells.begin();
    };
    if (position(old_name) < cells.size() && position(new_name) < cells.size())
      columns_ = {position(old_name), position(new_name)};
    return columns_.has_value();
  }

  void Add(const std::vector<std::string>& cells) {
    const std::string header_hint =
        columns_ || !renames_.empty() ? "" : "a header must name its columns old and new";
    if (cells.size() != 2)
      Refuse(fmt::format("it has {}, not an old and a new name", Counted(cells.size(), "cell")),
             header_hint);
    if (!known_.contains(cells[0])) {
      const std::string near = DidYouMean(cells[0], {known_.begin(), known_.end()});
      Refuse(fmt::format("no tensor is named '{}'", cells[0]), near.empty() ? header_hint : near);
    }
    if (renames_.try_emplace(cells[0], cells[1]).first->second != cells[1])
      Refuse(fmt::format("'{}' already has another new name", cells[0]), "");
  }

  [[noreturn]] void Refuse(std::string cause, std::string way_out) const {
    throw Error(ErrorCode::kUsage, {path_, csv_.place(), std::move(cause), std::move(way_out)});
  }

  const std::string& path_;
  const std::set<std::string>& known_;
  CsvReader csv_;
  std::optional<std::pair<size_t, size_t>> columns_;
  std::map<std::string, std::string> renames_;
};

void UseRenameFile(const std::string& path, const std::vector<Edit>& all, const Renamed& edits,
                   const Context& context) {
  std::set<std::string> known;
  for (const Edit& edit : all) known.insert({edit.result.name, ShortKey(edit.result.name)});
  const std::map<std::string, std::string> renames = RenameFile(path, known, context).renames();
  for (Edit* edit : edits) {
    std::string& name = edit->result.name;
    if (const auto exact = renames.find(name); exact != renames.end()) {
      name = exact->second;
    } else if (const auto brief = renames.find(ShortKey(name)); brief != renames.end()) {
      name = brief->second + std::string(kValueSuffix);
    }
  }
}

void UseRenameRule(const std::string& rule, const Renamed& edits, const Context& context) {
  const size_t equals = rule.rfind('=');
  if (equals == rule.npos) throw Usage(fmt::format("--rename takes FROM=TO, not '{}'", rule));
  const Pattern from(rule.substr(0, equals), "--rename");
  bool matched = false;
  for (Edit* edit : edits) {
    if (!from.Matches(edit->result.name)) continue;
    edit->result.name =
        from.Replace(std::move(edit->result.name), std::string_view(rule).substr(equals + 1));
    matched = true;
  }
  if (!matched) context.note(fmt::format("--rename '{}' matches no tensor", rule));
}

}  // namespace

void ApplyRenames(std::vector<Edit>& edits, const Context& context) {
  Renamed kept;
  for (Edit& edit : edits) {
    if (edit.kept() && edit.source->name != kObjectGraphName) kept.push_back(&edit);
  }
  if (context.options.Has("variable-names")) UseVariableNames(kept, context);
  if (const std::optional<std::string> path = context.options.Text("rename-file"))
    UseRenameFile(*path, edits, kept, context);
  for (const std::string& rule : context.options.All("rename")) UseRenameRule(rule, kept, context);
}

}  // namespace tfdig::checkpoint
