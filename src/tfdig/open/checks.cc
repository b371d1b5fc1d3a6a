#include "tfdig/open/checks.h"

#include "tfdig/formats/checkpoint/checkpoint.h"
#include "tfdig/formats/snapshot/snapshot.h"
#include "tfdig/memory/open.h"
#include "tfdig/memory/replay/trace.h"
#include "tfdig/message/types.h"
#include "tfdig/messages/memory_dump.pb.h"
#include "tfdig/profile/events/event_log.h"
#include "tfdig/profile/read/open.h"
#include "tfdig/proto/encoding.h"

namespace tfdig {

void CheckTensors(const TensorStore& store, const OnDamage& on_damage) {
  store.CheckFiles(on_damage);
  FindDamagedTensors(store, on_damage);
}

void CheckCheckpoints(Input& input, const OpenOptions& /*options*/, const OnDamage& on_damage) {
  const FileSystemPtr& files = input.files();
  for (const std::string& path : checkpoint::CheckpointsToVerify(input)) {
    const auto check = [&] {
      const auto one = OpenCheckpoint(files, checkpoint::Locate(files, path), on_damage);
      one->CheckFiles(on_damage);
      if (std::ranges::count(FindDamagedTensors(*one, on_damage), kObjectGraphName) == 0)
        one->CheckObjectGraph(on_damage);
    };
    Intact(check, on_damage);
  }
}

void CheckSnapshot(Input& input, const OpenOptions& options, const OnDamage& on_damage) {
  const dataset::RowSourcePtr rows = OpenSnapshot(input, options.rows);
  CountIntact(*rows, on_damage);
  static_cast<const dataset::Snapshot&>(*rows).CheckSpec(on_damage);
}

void CheckProfile(Input& input, const OpenOptions& options, const OnDamage& on_damage) {
  VerifyRecording(OpenRecording(input, options.profile, options.on_note), on_damage);
}

void CheckEvents(Input& input, const OpenOptions& options, const OnDamage& on_damage) {
  if (options.profile.tag) return CheckProfile(input, options, on_damage);
  profile::EventLog(input, options.profile.run, options.on_note).Verify(on_damage);
}

void CheckHeap(Input& input, const OpenOptions& options, const OnDamage& on_damage) {
  if (memory::HoldsDump(input)) {
    tensorflow::MemoryDump dump;
    memory::ReadDump(input, dump, options.on_note);
    return memory::CheckDump(dump, input.name(), on_damage);
  }
  const memory::LogReading log = memory::ReadLogFile(input, options.failure);
  for (const Problem& problem : log.problems) on_damage(problem);
}

void CheckCsvTrace(Input& input, const OpenOptions& /*options*/, const OnDamage& /*on_damage*/) {
  memory::ReadCsvTrace(input.OpenStream(), input.name());
}

void CheckMessage(Input& input, const OpenOptions& options, const OnDamage& /*on_damage*/) {
  auto* factory = google::protobuf::MessageFactory::generated_factory();
  const std::unique_ptr<Message> message(
      factory->GetPrototype(&message::FindType(options.message_type))->New());
  ParseMessage(input.source()->ReadAll(), DetectEncoding(input.head()), *message, input.name());
}

}  // namespace tfdig
