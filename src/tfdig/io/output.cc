#include "tfdig/io/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/file_system.h"

namespace tfdig {
namespace {

namespace fs = std::filesystem;

// The lock is held while anything is staged or committed, so an interrupt finds neither half done.
struct LiveStages {
  std::mutex mutex;
  std::set<std::string> folders;

  static LiveStages& Instance() {
    static auto* const stages = new LiveStages;
    return *stages;
  }
};

int CreateStaged(const std::string& staged, const std::string& name) {
  const std::lock_guard lock(LiveStages::Instance().mutex);
  const int descriptor = open(staged.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) throw SystemError(name, "cannot create", errno);
  return descriptor;
}

void RemoveTree(const std::string& path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

fs::file_type TypeOfEntry(const std::string& path) {
  std::error_code ignored;
  return fs::symlink_status(path, ignored).type();
}

bool EntryExists(const std::string& path) {
  const fs::file_type type = TypeOfEntry(path);
  return type != fs::file_type::not_found && type != fs::file_type::none;
}

// With no link in it, and a final slash. Empty if that cannot be found.
std::string RealPrefix(const std::string& path) {
  std::error_code error;
  const std::string real = fs::weakly_canonical(fs::absolute(path), error).string();
  return error ? "" : JoinPath(real, "");
}

std::string AsidePath(const std::string& path) { return fmt::format("{}.old-{}", path, getpid()); }

void SyncPath(const std::string& path, const std::string& name) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // Some file systems cannot sync a folder, and say EINVAL.
  const bool synced = descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL);
  const int error_number = errno;
  if (descriptor >= 0) close(descriptor);
  if (!synced) throw SystemError(name, "cannot sync", error_number);
}

void SyncTree(const std::string& folder, const std::string& name) {
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, error);
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error))
    SyncPath(entry->path(), name);
  if (error) throw SystemError(name, "cannot sync", error.value());
}

void Rename(const std::string& from, const std::string& to) {
  if (rename(from.c_str(), to.c_str()) != 0) throw SystemError(to, "cannot put in place", errno);
}

void LinkOrCopy(const std::string& from, const std::string& to, const std::string& name) {
  if (link(from.c_str(), to.c_str()) == 0) return;
  if (std::error_code error; !fs::copy_file(from, to, error)) {
    throw SystemError(name, "cannot write", error.value());
  }
}

// Puts a folder in the place of anything, or anything in the place of a folder.
void Exchange(const std::string& staged, const std::string& final_path) {
  if (renameat2(AT_FDCWD, staged.c_str(), AT_FDCWD, final_path.c_str(), RENAME_EXCHANGE) == 0)
    return;
  if (errno != EINVAL && errno != ENOSYS) throw SystemError(final_path, "cannot replace", errno);
  // Without an exchange the old one steps aside first, to where a kill leaves it in plain sight.
  const std::string aside = AsidePath(final_path);
  Rename(final_path, aside);
  if (rename(staged.c_str(), final_path.c_str()) != 0) {
    const int error_number = errno;
    Rename(aside, final_path);
    throw SystemError(final_path, "cannot replace", error_number);
  }
  RemoveTree(aside);
}

void CheckRelative(std::string_view relative) {
  for (const std::string_view part : Split(relative, '/')) {
    if (part.empty() || part == "." || part == ".." || part.find('\0') != part.npos) {
      throw Usage(fmt::format("'{}' cannot be the name of a file in the output", relative));
    }
  }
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
      : path(std::move(given)), options(std::move(chosen)) {
    while (path.size() > 1 && path.back() == '/') path.pop_back();
    if (path.empty()) throw Usage("the destination is empty");
  }

  ~State() {
    files_.clear();
    if (stage_.empty()) return;
    const std::lock_guard lock(LiveStages::Instance().mutex);
    RemoveTree(stage_);
    LiveStages::Instance().folders.erase(stage_);
  }

  Sink& StandardOutput() const {
    if (options.standard_output == nullptr) throw Usage("there is no standard output to write to");
    return *options.standard_output;
  }

  // Refuses what must not be replaced.
  void Claim(const std::string& final_path, bool as_folder) {
    if (path == "-")
      throw Usage("this output is several files, so it cannot go to standard output");
    if (!EntryExists(final_path)) return;
    const auto refuse = [&](std::string cause, std::string way_out) {
      throw Error(ErrorCode::kUsage, {final_path, "", std::move(cause), std::move(way_out)});
    };
    std::error_code ignored;
    const bool is_folder = fs::is_directory(final_path, ignored);
    if (is_folder && !as_folder) refuse("it is a folder", "name a file within it");
    if (fs::is_other(final_path, ignored))
      refuse("it is no regular file", "use - for standard output");
    const std::string real = RealPrefix(final_path);
    if (is_folder && !real.empty() && RealPrefix(".").starts_with(real)) {
      refuse("it holds the current folder", "name a new folder");
    }
    if (is_folder && fs::is_empty(final_path, ignored)) return;
    if (const std::string* input = real.empty() ? nullptr : InputWithin(real)) {
      refuse(fmt::format("writing it would replace the input '{}', which not even --force allows",
                         *input),
             "choose another name");
    }
    if (!options.force) refuse("it exists", "replace it with --force");
    replaces_ = true;
  }

  std::string NewStagedPath() {
    if (stage_.empty()) {
      const std::lock_guard lock(LiveStages::Instance().mutex);
      std::string folder = JoinPath(ParentPath(path), ".tfdig-partial-XXXXXX");
      if (mkdtemp(folder.data()) == nullptr) {
        throw SystemError(path, fmt::format("cannot write in the folder '{}'", ParentPath(path)),
                          errno);
      }
      LiveStages::Instance().folders.insert(stage_ = folder);
    }
    // Numbers, so that nothing left by a kill looks like a finished file.
    return JoinPath(stage_, std::to_string(staged_count_++));
  }

  void MakeFolders(const std::string& staged) {
    const std::lock_guard lock(LiveStages::Instance().mutex);
    std::error_code error;
    fs::create_directories(staged, error);
    if (error) throw SystemError(path, "cannot make a folder", error.value());
  }

  FileSink& Create(const std::string& staged, const std::string& name) {
    files_.push_back(std::make_unique<FileSink>(CreateStaged(staged, name), name));
    staged_paths[files_.back().get()] = staged;
    return *files_.back();
  }

  // Makes the folders on the way, and returns the staged path.
  std::string StageInside(std::string_view relative) {
    CheckRelative(relative);
    std::string staged = JoinPath(staged_folder, relative);
    if (relative.find('/') != relative.npos) MakeFolders(ParentPath(staged));
    return staged;
  }

  FileSink& Stage(const std::string& final_path) {
    Claim(final_path, false);
    steps.push_back({Step::kMove, NewStagedPath(), final_path});
    return Create(steps.back().staged, final_path);
  }

  void Commit() {
    if (path == "-") {
      if (spool) StandardOutput().WriteAll(*StreamOf(spool->AsSource(path)));
      return StandardOutput().Flush();
    }
    for (const auto& file : files_) file->Close();
    const bool sync = replaces_ || options.sync;
    for (Step& step : steps) {
      if (step.action != Step::kLink) continue;
      const std::string original = std::exchange(step.staged, NewStagedPath());
      LinkOrCopy(original, step.staged, step.final_path);
    }
    if (sync && !stage_.empty()) SyncTree(stage_, path);
    const std::lock_guard lock(LiveStages::Instance().mutex);
    if (as_set && replaces_) return SwapSets();
    TakeSteps(sync);
  }

  std::string path;
  OutputOptions options;
  std::vector<Step> steps;
  std::map<const FileSink*, std::string> staged_paths;
  std::string staged_folder;  // what becomes the path, if that is a folder
  bool as_set = false;
  FileSink* main_file = nullptr;
  std::unique_ptr<ScratchFile> spool;

 private:
  const std::string* InputWithin(const std::string& real) {
    if (real_inputs_.empty()) {
      for (const std::string& input : options.inputs) {
        if (input != "-") real_inputs_.emplace(RealPrefix(input), input);
      }
    }
    const auto found = real_inputs_.lower_bound(real);
    return found != real_inputs_.end() && found->first.starts_with(real) ? &found->second : nullptr;
  }

  void SwapSets() {
    const std::string aside = AsidePath(path);
    if (mkdir(aside.c_str(), 0777) != 0) throw SystemError(aside, "cannot make a folder", errno);
    std::vector<std::pair<std::string, std::string>> moved;
    const auto move = [&moved](const std::string& from, const std::string& to) {
      Rename(from, to);
      moved.emplace_back(from, to);
    };
    try {
      for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
        const std::string& old = step->final_path;
        if (EntryExists(old)) move(old, JoinPath(aside, BaseName(old)));
      }
      SyncPath(aside, path);
      SyncPath(ParentPath(path), path);
      for (const Step& step : steps) {
        if (step.action != Step::kRemove) move(step.staged, step.final_path);
      }
      SyncPath(ParentPath(path), path);
    } catch (const Error&) {
      // If a step back fails too, the next would mix the sets.
      while (!moved.empty() && rename(moved.back().second.c_str(), moved.back().first.c_str()) == 0)
        moved.pop_back();
      rmdir(aside.c_str());
      throw;
    }
    RemoveTree(aside);
  }

  void TakeSteps(bool sync) {
    // Until something old has gone, a failure can be undone by removing what is new.
    std::vector<std::string> added;
    bool can_undo = true;
    try {
      for (const Step& step : steps) {
        const bool existed = EntryExists(step.final_path);
        // The steps before one that destroys something must reach the disk first.
        if (existed && sync) SyncPath(ParentPath(path), path);
        TakeStep(step, existed);
        can_undo = can_undo && !existed;
        added.push_back(step.final_path);
      }
      if (sync) SyncPath(ParentPath(path), path);
    } catch (const Error&) {
      while (can_undo && !added.empty()) {
        RemoveTree(added.back());
        added.pop_back();
      }
      throw;
    }
  }

  void TakeStep(const Step& step, bool existed) const {
    if (step.action == Step::kRemove) {
      if (existed && unlink(step.final_path.c_str()) != 0) {
        throw SystemError(step.final_path, "cannot remove", errno);
      }
    } else if (existed && step.staged == staged_folder && options.force) {
      Exchange(step.staged, step.final_path);
    } else {
      Rename(step.staged, step.final_path);
    }
  }

  std::string stage_;
  std::map<std::string, std::string> real_inputs_;
  size_t staged_count_ = 0;
  std::vector<std::unique_ptr<FileSink>> files_;
  bool replaces_ = false;
};

Output::Output(std::string path, OutputOptions options)
    : state_(std::make_unique<State>(std::move(path), std::move(options))) {}

Output::~Output() = default;

const std::string& Output::path() const { return state_->path; }

Sink& Output::Stream() { return path() == "-" ? state_->StandardOutput() : File(); }

FileSink& Output::File() {
  if (state_->main_file != nullptr) return *state_->main_file;
  if (path() == "-") state_->spool = std::make_unique<ScratchFile>();
  state_->main_file = path() == "-" ? state_->spool.get() : &state_->Stage(path());
  return *state_->main_file;
}

FileSink& Output::Sibling(std::string_view name) {
  CheckRelative(name);
  return state_->Stage(JoinPath(ParentPath(path()), name));
}

void Output::MakeFolder() {
  if (!state_->staged_folder.empty()) return;
  state_->Claim(path(), true);
  state_->staged_folder = state_->NewStagedPath();
  state_->MakeFolders(state_->staged_folder);
  state_->steps.push_back({State::Step::kMove, state_->staged_folder, path()});
}

FileSink& Output::Inside(std::string_view relative) {
  MakeFolder();
  return state_->Create(state_->StageInside(relative), JoinPath(path(), relative));
}

void Output::WriteInside(std::string_view relative, std::string_view content) {
  MakeFolder();
  const std::string name = JoinPath(path(), relative);
  FileSink file(CreateStaged(state_->StageInside(relative), name), name);
  file.Write(content);
  file.Close();
}

void Output::LinkSibling(FileSink& file, std::string_view name) {
  CheckRelative(name);
  const std::string final_path = JoinPath(ParentPath(path()), name);
  state_->Claim(final_path, false);
  state_->steps.push_back({State::Step::kLink, state_->staged_paths.at(&file), final_path});
}

void Output::RemoveSibling(std::string_view name) {
  CheckRelative(name);
  const std::string final_path = JoinPath(ParentPath(path()), name);
  state_->Claim(final_path, false);
  state_->steps.push_back({State::Step::kRemove, "", final_path});
}

FileSink& Output::Unnamed() { return state_->Create(state_->NewStagedPath(), path()); }

void Output::ReplaceAsSet() { state_->as_set = true; }

void Output::Commit() { state_->Commit(); }

void AbandonOutputs() {
  LiveStages& stages = LiveStages::Instance();
  stages.mutex.lock();
  for (const std::string& folder : stages.folders) RemoveTree(folder);
}

}  // namespace tfdig
