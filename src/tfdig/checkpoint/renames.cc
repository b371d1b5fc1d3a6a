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

std::string ShortKey(std::string_view key) {
  return std::string(key.ends_with(kValueSuffix) ? key.substr(0, key.size() - kValueSuffix.size())
                                                 : key);
}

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

class RenameFile {
 public:
  RenameFile(const std::string& path, const Context& context) : path_(path) {
    CsvReader csv(context.files->OpenStream(path), path);
    for (std::vector<std::string> cells; csv.Next(cells);) {
      std::erase(cells, "");
      rows_.push_back({std::move(cells), csv.place()});
    }
  }

  // `known` has the names of dropped tensors too, so that one file serves with any --select.
  std::map<std::string, std::string> Read(const std::set<std::string>& known,
                                          const Context& context) const {
    std::map<std::string, std::string> renames;
    for (const Row& row : rows_) {
      const bool is_known = known.contains(row.cells.front());
      if (renames.empty() && !is_known && (row.cells.size() == 1 || IsHeader(row))) {
        if (row.cells.size() == 1)
          context.note(
              fmt::format("{}: {}: taken for a title: '{}'", path_, row.place, row.cells.front()));
        continue;
      }
      if (row.cells.size() != 2)
        Refuse(row, fmt::format("it has {}, not an old and a new name",
                                Counted(row.cells.size(), "cell")));
      if (!is_known)
        Refuse(row, fmt::format("no tensor is named '{}'", row.cells[0]),
               DidYouMean(row.cells[0], {known.begin(), known.end()}));
      if (renames.try_emplace(row.cells[0], row.cells[1]).first->second != row.cells[1]) {
        Refuse(row, fmt::format("'{}' already has another new name", row.cells[0]));
      }
    }
    if (renames.empty())
      throw Error(ErrorCode::kUsage,
                  {.file = path_, .cause = "it has no row with an old and a new name"});
    return renames;
  }

 private:
  struct Row {
    std::vector<std::string> cells;
    std::string place;
  };

  static bool IsHeader(const Row& row) {
    static const Pattern old_column(
        "(?i)^(from|old|source|src|name|key|before|original|current|tensor)([ "
        "_-]?(name|key|tensor))?$",
        "");
    return old_column.Matches(row.cells.front());
  }

  [[noreturn]] void Refuse(const Row& row, std::string cause, std::string way_out = "") const {
    throw Error(ErrorCode::kUsage, {path_, row.place, std::move(cause), std::move(way_out)});
  }

  std::string path_;
  std::vector<Row> rows_;
};

void UseRenameFile(const std::string& path, const std::vector<Edit>& all, const Renamed& edits,
                   const Context& context) {
  std::set<std::string> known;
  for (const Edit& edit : all) known.insert({edit.result.name, ShortKey(edit.result.name)});
  const std::map<std::string, std::string> renames = RenameFile(path, context).Read(known, context);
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
