// Opening any file that tfdig knows. Failures throw tfdig::Error.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/dataset.h"
#include "tfdig/files.h"
#include "tfdig/heap.h"
#include "tfdig/profile.h"
#include "tfdig/replay.h"
#include "tfdig/tensors.h"

namespace tfdig {

struct OpenOptions {
  FileSystemPtr files;  // the disk, if null
  std::string kind;     // as for --as; found from the content, if empty
  // Hears of what the command would note, such as files of a folder that are not read. It must
  // stay callable for as long as the File is used.
  OnNote on_note = IgnoreNote;

  dataset::RowOptions rows;
  profile::Choice profile;
  std::vector<std::string> tags;    // of a SavedModel's meta graph
  std::optional<uint64_t> failure;  // of a log, from 1
  std::string message_type;         // reads the file as one such message, for Verify
};

// Opening finds only the kind. Each form is read when it is asked for, at every such call, and
// outlives the File. So keep the form that you use. A File is cheap to copy, and thread-safe.
class File {
 public:
  // `path` is whatever the command takes: a file, a folder, a prefix, a glob or name@N.
  static File Open(const std::string& path, OpenOptions options = {});
  // Without an owner, `content` must outlive the File and its forms. `name` is for messages.
  static File FromMemory(Bytes content, const std::string& name, OpenOptions options = {});

  // Such as "checkpoint" or "tfrecord".
  std::string_view kind() const;
  // Every file that it stands on.
  std::vector<std::string> paths() const;

  // Each gives null or nothing if the kind has no such form, and throws if it is damaged.

  // The weights of a checkpoint, a Keras model or a SavedModel, the arrays of safetensors or npz,
  // or the constants of a graph or a TFLite model.
  TensorsPtr tensors() const;
  std::optional<dataset::Dataset> dataset() const;
  std::optional<profile::Timeline> timeline() const;
  // Of a MemoryDump, or of one failure of a log.
  std::optional<memory::Heap> heap() const;
  // Of a CSV trace or of one step's profile; by default, of the allocator that allocated most.
  std::optional<memory::Trace> allocations(const std::optional<std::string>& allocator = {}) const;

  // Checks all that `tfdig verify` does, and goes on to the end. Returns whether it found no
  // damage. `on_damage` is called one at a time, from any thread.
  bool Verify(const OnDamage& on_damage = nullptr) const;

 private:
  struct State;
  explicit File(std::shared_ptr<State> state) : state_(std::move(state)) {}

  std::shared_ptr<State> state_;
};

}  // namespace tfdig
