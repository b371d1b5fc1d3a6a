#include "tfdig/verbs/tensors/rename_file.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/io/csv.h"
#include "tfdig/selection.h"

namespace tfdig {
namespace {

// Rows of an old and a new name. Under a header, those may be any two of its columns.
class RenameFile {
 public:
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

}  // namespace

std::map<std::string, std::string> ReadRenameFile(const std::string& path,
                                                  const std::set<std::string>& known,
                                                  const Context& context) {
  return RenameFile(path, known, context).renames();
}

}  // namespace tfdig
