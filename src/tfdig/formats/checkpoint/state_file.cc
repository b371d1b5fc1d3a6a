#include "tfdig/formats/checkpoint/state_file.h"

#include <chrono>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/file_system.h"
#include "tfdig/messages/checkpoint.pb.h"
#include "tfdig/proto/encoding.h"

namespace tfdig::checkpoint {
namespace {

tensorflow::CheckpointState EarlierState(const FileSystem& files, const std::string& path) {
  tensorflow::CheckpointState state;
  if (!files.IsFile(path)) return state;
  Intact([&] { ParseMessage(files.Open(path)->ReadAll(), Encoding::kText, state, path); },
         [&](const Problem& /*problem*/) {
           throw Error(ErrorCode::kUsage, {path, "", "it is no state file, so it is not replaced",
                                           "move it away, or write to another folder"});
         });
  return state;
}

}  // namespace

StateUpdate::StateUpdate(const std::string& prefix)
    : output_(JoinPath(ParentPath(prefix), "checkpoint"), {.force = true}) {
  const FileSystemPtr files = LocalFileSystem();
  const std::string name = BaseName(WithoutSuffix(prefix, ".index"));
  const std::string folder = files->Resolve(ParentPath(prefix));
  const tensorflow::CheckpointState earlier = EarlierState(*files, path());
  // A CheckpointManager pairs the paths with the times.
  const bool has_times =
      earlier.all_model_checkpoint_timestamps_size() == earlier.all_model_checkpoint_paths_size();

  tensorflow::CheckpointState state;
  state.set_model_checkpoint_path(name);
  state.set_last_preserved_timestamp(earlier.last_preserved_timestamp());
  for (int i = 0; i < earlier.all_model_checkpoint_paths_size(); ++i) {
    const std::string& listed = earlier.all_model_checkpoint_paths(i);
    if (listed == name || listed == JoinPath(folder, name)) continue;
    state.add_all_model_checkpoint_paths(listed);
    if (has_times)
      state.add_all_model_checkpoint_timestamps(earlier.all_model_checkpoint_timestamps(i));
  }
  state.add_all_model_checkpoint_paths(name);
  if (has_times && !earlier.all_model_checkpoint_timestamps().empty()) {
    const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
    state.add_all_model_checkpoint_timestamps(now.count());
  }
  WriteMessage(state, Encoding::kText, output_.File());
}

}  // namespace tfdig::checkpoint
