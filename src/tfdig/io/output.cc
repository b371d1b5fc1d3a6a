#include "tfdig/io/output.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/file_system.h"
#include "tfdig/io/folder_output.h"
#include "tfdig/io/set_swap.h"
#include "tfdig/io/staging.h"

namespace tfdig {
namespace {

// Further files of an output are opened for each write.
constexpr size_t kMostFilesKeptOpen = 64;

int CreateStaged(const std::string& staged, const std::string& name) {
  const auto hold = HoldStages();
  const int descriptor = open(staged.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) throw SystemError(name, "cannot create", errno);
  return descriptor;
}

// With no link in it, and a final slash. Empty if that cannot be found.
std::string RealPrefix(const std::string& path) {
  std::error_code error;
  const std::string real = weakly_canonical(std::filesystem::absolute(path), error).string();
  return error ? "" : JoinPath(real, "");
}

void CheckRelative(std::string_view relative) {
  for (const std::string_view part : Split(relative, '/')) {
    if (part.empty() || part == "." || part == ".." || part.find('\0') != part.npos) {
      throw Usage(fmt::format("'{}' cannot be the name of a file in the output", relative));
    }
  }
}

Error InTheWay(const std::string& path, std::string cause, std::string way_out) {
  return {ErrorCode::kUsage, {path, "", std::move(cause), std::move(way_out)}};
}

Error AppearedMeanwhile(const std::string& path) {
  return InTheWay(path, "something else wrote it during the work, so it was left as it is",
                  "name another destination, or replace it with --force");
}

}  // namespace

class Output::State {
 public:
  struct Step {
    enum { kMove, kLink, kRemove } action;
    std::string staged;
    std::string final_path;
  };

  State(std::string given, OutputOptions chosen)
      : path(IsStandardOutput(given) ? "-" : std::move(given)), options(std::move(chosen)) {
    while (path.size() > 1 && path.back() == '/') path.pop_back();
    if (path.empty()) throw Usage("the destination is empty");
  }

  Sink& StandardOutput() const {
    if (options.standard_output == nullptr) throw Usage("there is no standard output to write to");
    return *options.standard_output;
  }

  void RefuseStandardOutput() const {
    if (path == "-")
      throw Usage("this output is several files, so it cannot go to standard output");
  }

  std::string SiblingPath(std::string_view name) const {
    RefuseStandardOutput();
    CheckRelative(name);
    return JoinPath(ParentPath(path), name);
  }

  const std::string* InputWithin(const std::string& entry) {
    if (real_inputs_.empty()) {
      for (const std::string& input : options.inputs) {
        if (input != "-") real_inputs_.emplace(RealPrefix(input), input);
      }
    }
    const std::string real = RealPrefix(entry);
    const auto found = real_inputs_.lower_bound(real);
    const bool has = !real.empty() && found != real_inputs_.end() && found->first.starts_with(real);
    return has ? &found->second : nullptr;
  }

  // Refuses a file that must not be replaced.
  void ClaimFile(const std::string& file, std::string_view cause = "it exists") {
    if (!EntryExists(file)) return;
    std::error_code ignored;
    if (std::filesystem::is_directory(file, ignored))
      throw InTheWay(file, "it is a folder", "name a file within it");
    if (std::filesystem::is_other(file, ignored))
      throw InTheWay(file, "it is no regular file", "use - for standard output");
    RefuseInput(file);
    RequireForce(file, cause, "replace it with --force");
  }

  std::vector<std::string> ClaimEarlierSiblings() {
    std::vector<std::string> found;
    if (!is_earlier) return found;
    for (const std::string& name : LocalFileSystem()->List(ParentPath(path))) {
      const std::string file = JoinPath(ParentPath(path), name);
      if (!is_earlier(name) || IsPlainFolder(file)) continue;
      if (name == BaseName(path) && !EntryExists(LinkTarget(file))) continue;
      ClaimFile(file, "it exists, from an earlier output of this name");
      found.push_back(file);
    }
    return found;
  }

  void ClaimFolder() {
    if (!EntryExists(folder)) return;
    if (!IsPlainFolder(folder))
      throw InTheWay(path, "it is a file, and this output is a folder", "choose another name");
    const FolderContent content = SortOutFolder(folder, is_earlier);
    for (const std::string& entry : content.earlier) RefuseInput(JoinPath(folder, entry));
    if (!HoldsAnything(content)) return;
    RequireForce(path, "it exists, and is not empty",
                 "name a new folder, or use --force, which replaces an earlier output there and "
                 "leaves other files");
  }

  std::string NewStagedPath(const std::string& within) {
    if (!stage_) stage_.emplace(within, path);
    return stage_->NewPath();
  }

  FileSink& Create(const std::string& staged, const std::string& name) {
    FileSink& file =
        *files_.emplace_back(std::make_unique<FileSink>(CreateStaged(staged, name), name));
    if (files_.size() > kMostFilesKeptOpen) file.ReopenForEachWrite(staged);
    staged_paths[&file] = staged;
    return file;
  }

  // Makes the folders on the way, and returns the staged path.
  std::string StageInside(std::string_view relative) const {
    if (staged_folder.empty()) throw std::logic_error("MakeFolder must come first");
    CheckRelative(relative);
    std::string staged = JoinPath(staged_folder, relative);
    if (relative.find('/') != relative.npos) MakeFolders(ParentPath(staged), path);
    return staged;
  }

  FileSink& StageFile(const std::string& final_path) {
    ClaimFile(final_path);
    steps.push_back({Step::kMove, NewStagedPath(ParentPath(final_path)), final_path});
    return Create(steps.back().staged, final_path);
  }

  void Commit() {
    if (path == "-") {
      if (spool) StandardOutput().WriteAll(*StreamOf(spool->AsSource(path)));
      return StandardOutput().Flush();
    }
    for (const auto& file : files_) file->Close();
    for (Step& step : steps) {
      if (step.action != Step::kLink) continue;
      const std::string original = std::exchange(step.staged, stage_->NewPath());
      LinkOrCopy(original, step.staged, step.final_path);
    }
    is_committing_ = true;
    SyncOnce();
    staged_folder.empty() ? CommitFiles() : CommitFolder();
  }

  std::string path;
  OutputOptions options;
  IsEarlier is_earlier;
  std::vector<Step> steps;
  std::map<const FileSink*, std::string> staged_paths;
  std::string folder;         // where the path leads, if the output is a folder
  std::string staged_folder;  // what goes there
  bool as_set = false;
  FileSink* main_file = nullptr;
  std::unique_ptr<ScratchFile> spool;

 private:
  bool syncs() const { return replaces_ || options.sync; }

  void SyncOnce() {
    if (stage_ && syncs() && !std::exchange(is_synced_, true)) SyncTree(stage_->path(), path);
  }

  void RefuseInput(const std::string& entry) {
    const std::string* input = InputWithin(entry);
    if (input == nullptr) return;
    throw InTheWay(
        entry,
        fmt::format("writing it would replace the input '{}', which not even --force allows",
                    *input),
        "choose another name");
  }

  void RequireForce(const std::string& entry, std::string_view cause, std::string way_out) {
    if (!options.force && is_committing_) throw AppearedMeanwhile(entry);
    if (!options.force) throw InTheWay(entry, std::string(cause), std::move(way_out));
    replaces_ = true;
  }

  void CommitFolder() {
    const CommitLock lock(ParentPath(folder));
    std::optional<CommitLock> inner_lock;
    if (!lock.is_held()) inner_lock.emplace(folder);
    ClaimFolder();
    SyncOnce();
    const auto hold = HoldStages();
    if (!EntryExists(folder) && RenameIfFree(staged_folder, folder)) {
      if (syncs()) SyncPath(ParentPath(folder), path);
      return;
    }
    ReplaceFolderContent(staged_folder, folder, is_earlier, path, syncs());
  }

  void CommitFiles() {
    std::optional<CommitLock> lock;
    if (is_earlier || steps.size() > 1) lock.emplace(ParentPath(path));
    const std::vector<std::string> earlier = ClaimEarlierSiblings();
    std::set<std::string> written;
    if (main_file != nullptr) written.insert(SiblingPath(BaseName(path)));
    for (const Step& step : steps) {
      ClaimFile(step.final_path);
      written.insert(step.final_path);
      if (step.action == Step::kRemove) continue;
      CopyMode(EntryExists(step.final_path) || earlier.empty() ? step.final_path : earlier[0],
               step.staged);
    }
    for (const std::string& old : earlier) {
      if (!written.contains(old)) steps.push_back({Step::kRemove, "", old});
    }
    SyncOnce();
    const auto hold = HoldStages();
    as_set ? SwapSets() : TakeSteps();
  }

  void SwapSets() {
    SetSwap swap(ParentPath(path), BaseName(path), path, syncs());
    for (auto step = steps.rbegin(); replaces_ && step != steps.rend(); ++step) {
      if (EntryExists(step->final_path)) swap.MoveAside(BaseName(step->final_path));
    }
    for (const Step& step : steps) {
      if (step.action != Step::kRemove && !swap.MoveIn(step.staged, BaseName(step.final_path)))
        throw AppearedMeanwhile(step.final_path);
    }
    swap.Finish();
  }

  void TakeSteps() {
    // Until something old has gone, a failure can be undone by removing what is new.
    std::vector<std::string> added;
    bool can_undo = true;
    try {
      for (const Step& step : steps) {
        const bool existed = EntryExists(step.final_path);
        // The steps before one that destroys something must reach the disk first.
        if (existed && syncs()) SyncPath(ParentPath(step.final_path), path);
        TakeStep(step, existed);
        can_undo = can_undo && !existed;
        added.push_back(step.final_path);
      }
      if (syncs() && !steps.empty()) SyncPath(ParentPath(steps[0].final_path), path);
    } catch (const Error&) {
      for (; can_undo && !added.empty(); added.pop_back()) RemoveTree(added.back());
      throw;
    }
  }

  void TakeStep(const Step& step, bool existed) const {
    if (step.action == Step::kRemove) {
      if (existed && unlink(step.final_path.c_str()) != 0)
        throw SystemError(step.final_path, "cannot remove", errno);
    } else if (options.force) {
      Rename(step.staged, step.final_path);
    } else if (!RenameIfFree(step.staged, step.final_path)) {
      throw AppearedMeanwhile(step.final_path);
    }
  }

  std::optional<Stage> stage_;
  std::map<std::string, std::string> real_inputs_;
  std::vector<std::unique_ptr<FileSink>> files_;
  bool replaces_ = false;
  bool is_committing_ = false;
  bool is_synced_ = false;
};

bool IsStandardOutput(std::string_view path) {
  return path == "-" || path == "/dev/stdout" || path == "/dev/fd/1" || path == "/proc/self/fd/1";
}

Output::Output(std::string path, OutputOptions options)
    : state_(std::make_unique<State>(std::move(path), std::move(options))) {}

Output::~Output() = default;

const std::string& Output::path() const { return state_->path; }

bool Output::IsInput(const std::string& path) const { return state_->InputWithin(path) != nullptr; }

Sink& Output::Stream() { return path() == "-" ? state_->StandardOutput() : File(); }

FileSink& Output::File() {
  if (state_->main_file != nullptr) return *state_->main_file;
  if (path() == "-") state_->spool = std::make_unique<ScratchFile>();
  state_->main_file = path() == "-" ? state_->spool.get() : &state_->StageFile(LinkTarget(path()));
  return *state_->main_file;
}

FileSink& Output::Sibling(std::string_view name) {
  return state_->StageFile(state_->SiblingPath(name));
}

void Output::Supersede(IsEarlier is_earlier) {
  if (path() == "-") return;
  state_->is_earlier = std::move(is_earlier);
  state_->ClaimEarlierSiblings();
}

void Output::ReplaceAsSet() { state_->as_set = true; }

void Output::LinkSibling(FileSink& file, std::string_view name) {
  const std::string final_path = state_->SiblingPath(name);
  state_->ClaimFile(final_path);
  state_->steps.push_back({State::Step::kLink, state_->staged_paths.at(&file), final_path});
}

void Output::RemoveSibling(std::string_view name) {
  state_->steps.push_back({State::Step::kRemove, "", state_->SiblingPath(name)});
}

FileSink& Output::Unnamed() {
  return state_->Create(state_->NewStagedPath(ParentPath(path())), path());
}

void Output::MakeFolder(IsEarlier is_earlier) {
  state_->RefuseStandardOutput();
  state_->is_earlier = std::move(is_earlier);
  const std::string& folder = state_->folder = LocalFileSystem()->Resolve(LinkTarget(path()));
  state_->ClaimFolder();
  // Only the inside of a folder is sure to be on its file system.
  state_->staged_folder = state_->NewStagedPath(EntryExists(folder) ? folder : ParentPath(folder));
  MakeFolders(state_->staged_folder, path());
}

FileSink& Output::Inside(std::string_view relative) {
  return state_->Create(state_->StageInside(relative), JoinPath(path(), relative));
}

void Output::WriteInside(std::string_view relative, std::string_view content) {
  const std::string name = JoinPath(path(), relative);
  FileSink file(CreateStaged(state_->StageInside(relative), name), name);
  file.Write(content);
  file.Close();
}

void Output::LinkInside(std::string_view relative, const std::string& file) {
  LinkOrCopy(file, state_->StageInside(relative), JoinPath(path(), relative));
}

void Output::Commit() { state_->Commit(); }

}  // namespace tfdig
