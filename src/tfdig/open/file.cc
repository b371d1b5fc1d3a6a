// The class of open.h.
#include <mutex>

#include "tfdig/graph/open.h"
#include "tfdig/io/foreign.h"
#include "tfdig/memory/open.h"
#include "tfdig/memory/replay/trace.h"
#include "tfdig/messages/memory_dump.pb.h"
#include "tfdig/open/checks.h"
#include "tfdig/open/detect.h"
#include "tfdig/open/unwrap.h"
#include "tfdig/profile/read/open.h"
#include "tfdig/profile/view.h"
#include "tfdig/rows/dataset_state.h"

namespace tfdig {

struct File::State {
  State(const std::string& path, OpenOptions given)
      : options(std::move(given)), input(options.files ? options.files : LocalFileSystem(), path) {
    if (!options.on_note) options.on_note = IgnoreNote;
    const Hints hints{.has_dtypes = !options.rows.dtypes.empty(),
                      .has_tag = options.profile.tag.has_value(),
                      .wants_profile = options.profile.host || options.profile.step,
                      .is_message = !options.message_type.empty()};
    // A pipe is kept, so that more than one form can read it.
    if (input.type() == PathType::kPipe && !options.rows.reads_once) input.source();
    archives = Unwrap(input, options.kind, options.on_note);
    format = Using([&] { return &DetectFormat(input, options.kind, hints); });
  }

  // An Input keeps what it has read, and so serves one thread at a time.
  template <typename Work>
  std::invoke_result_t<Work> Using(const Work& work) {
    const std::lock_guard lock(mutex);
    return At(input.name(), "", work);
  }

  bool has_profile() const {
    return format->name == "profile" || (format->name == "events" && options.profile.tag);
  }

  std::recursive_mutex mutex;
  OpenOptions options;
  Input input;
  std::vector<std::string> archives;  // from the outermost in
  const Format* format = nullptr;
};

File File::Open(const std::string& path, OpenOptions options) {
  return File(std::make_shared<State>(path, std::move(options)));
}

File File::FromMemory(Bytes content, const std::string& name, OpenOptions options) {
  options.files = MemoryFileSystem({{name, std::move(content)}});
  return Open(name, std::move(options));
}

std::string_view File::kind() const { return state_->format->name; }

std::vector<std::string> File::paths() const {
  State& file = *state_;
  if (!file.archives.empty()) return {file.archives.front()};
  const std::string_view family = file.format->family;
  return file.Using([&]() -> std::vector<std::string> {
    if (family == "tensors") return tensors()->Files();
    if (family == "rows") return file.format->open_rows(file.input, file.options)->Files();
    if (family == "profile") return profile::LogFilesOf(file.input);
    if (family != "graph" || kind() == "transfer" || kind() == "tflite") return {file.input.path()};
    return graph::LazyModel(file.input, graph::Format::kGraphDef, {}, IgnoreNote, nullptr).Files();
  });
}

TensorsPtr File::tensors() const {
  State& file = *state_;
  if (file.format->open_tensors == nullptr) return nullptr;
  return file.Using(
      [&] { return file.format->open_tensors(file.input, file.options, ThrowDamage); });
}

std::optional<dataset::Dataset> File::dataset() const {
  State& file = *state_;
  if (file.format->holds_columns)
    return dataset::DatasetFrom(dataset::UnstackColumns(tensors(), {}));
  if (file.format->open_rows == nullptr) return std::nullopt;
  return file.Using([&] { return DatasetFrom(file.format->open_rows(file.input, file.options)); });
}

std::optional<profile::Timeline> File::timeline() const {
  State& file = *state_;
  if (!file.has_profile()) return std::nullopt;
  return file.Using([&] {
    return profile::View::Read(
        OpenRecording(file.input, file.options.profile, file.options.on_note));
  });
}

std::optional<memory::Heap> File::heap() const {
  State& file = *state_;
  if (kind() != "memory") return std::nullopt;
  return file.Using([&] {
    if (!memory::HoldsDump(file.input))
      return memory::ReadLogFile(file.input, file.options.failure).heap;
    tensorflow::MemoryDump dump;
    memory::ReadDump(file.input, dump, file.options.on_note);
    return memory::HeapOfDump(dump, file.input.name());
  });
}

std::optional<memory::Trace> File::allocations(const std::optional<std::string>& allocator) const {
  State& file = *state_;
  const std::string& name = file.input.name();
  return file.Using([&]() -> std::optional<memory::Trace> {
    if (kind() == "allocations") return memory::ReadCsvTrace(file.input.OpenStream(), name);
    if (!file.has_profile()) return std::nullopt;
    const profile::Recording recording =
        OpenRecording(file.input, file.options.profile, file.options.on_note);
    if (recording.parts.size() != 1) {
      throw Usage("it holds several steps or hosts", "pick one in OpenOptions::profile");
    }
    return memory::TraceOfProfile(*ParsePart(recording.parts[0], recording.format), allocator,
                                  name);
  });
}

bool File::Verify(const OnDamage& on_damage) const {
  State& file = *state_;
  const Format& format = *file.format;
  std::mutex mutex;
  bool is_intact = true;
  const OnDamage tell = [&](const Problem& problem) {
    const std::lock_guard lock(mutex);
    const bool is_first = std::exchange(is_intact, false);
    if (on_damage) on_damage(is_first ? BlameTextCopy(problem, *file.input.files()) : problem);
  };
  const auto check = [&] {
    if (format.verify != nullptr) return format.verify(file.input, file.options, tell);
    if (format.open_rows == nullptr) {
      return CheckTensors(*format.open_tensors(file.input, file.options, tell), tell);
    }
    CountIntact(*format.open_rows(file.input, file.options), tell);
  };
  Intact([&] { file.Using(check); }, tell);
  return is_intact;
}

}  // namespace tfdig
