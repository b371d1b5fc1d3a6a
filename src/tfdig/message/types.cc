#include "tfdig/message/types.h"

#include <algorithm>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/messages/checkpoint.pb.h"
#include "tfdig/messages/debug_info.pb.h"
#include "tfdig/messages/event.pb.h"
#include "tfdig/messages/example.pb.h"
#include "tfdig/messages/graph.pb.h"
#include "tfdig/messages/graph_transfer.pb.h"
#include "tfdig/messages/memory_dump.pb.h"
#include "tfdig/messages/run_metadata.pb.h"
#include "tfdig/messages/saved_model.pb.h"
#include "tfdig/messages/snapshot.pb.h"
#include "tfdig/messages/step_stats.pb.h"
#include "tfdig/messages/structure.pb.h"
#include "tfdig/messages/tensor.pb.h"
#include "tfdig/messages/variable.pb.h"
#include "tfdig/messages/xplane.pb.h"

namespace tfdig::message {
namespace {

using Types = std::vector<const Descriptor*>;

// One type of each schema. A static link drops the schemas that nothing names.
Types OneTypeOfEachFile() {
  return {tensorflow::CheckpointState::descriptor(),
          tensorflow::GraphDebugInfo::descriptor(),
          tensorflow::Event::descriptor(),
          tensorflow::Example::descriptor(),
          tensorflow::GraphDef::descriptor(),
          tensorflow::GraphTransferInfo::descriptor(),
          tensorflow::MemoryDump::descriptor(),
          tensorflow::RunMetadata::descriptor(),
          tensorflow::SavedModel::descriptor(),
          tensorflow::data::experimental::SnapshotRecord::descriptor(),
          tensorflow::StepStats::descriptor(),
          tensorflow::StructuredValue::descriptor(),
          tensorflow::TensorProto::descriptor(),
          tensorflow::VariableDef::descriptor(),
          tensorflow::profiler::XSpace::descriptor()};
}

Types AllTypes() {
  Types types;
  for (const Descriptor* sample : OneTypeOfEachFile()) {
    const auto& file = *sample->file();
    for (int i = 0; i < file.message_type_count(); ++i) types.push_back(file.message_type(i));
  }
  for (size_t outer = 0; outer < types.size(); ++outer) {
    for (int i = 0; i < types[outer]->nested_type_count(); ++i) {
      const Descriptor* nested = types[outer]->nested_type(i);
      if (nested->map_key() == nullptr) types.push_back(nested);
    }
  }
  return types;
}

// By the last part of the name, since a package is easily got wrong and all packages look alike.
std::string NearestTypes(std::string_view wanted, const Types& types) {
  std::vector<std::string> short_names;
  short_names.reserve(types.size());
  for (const Descriptor* type : types) short_names.emplace_back(type->name());
  std::vector<std::string> near;
  for (const std::string& name : NearNames(wanted.substr(wanted.rfind('.') + 1), short_names)) {
    for (const Descriptor* type : types) {
      if (type->name() == name && std::ranges::count(near, type->full_name()) == 0) {
        near.emplace_back(type->full_name());
      }
    }
  }
  if (near.empty()) return "types are named like tensorflow.StepStats or tensorflow.GraphDef";
  return fmt::format("did you mean {}?", Join(near, " or "));
}

}  // namespace

const Descriptor& FindType(std::string_view name) {
  const Types types = AllTypes();
  const std::string ending = fmt::format(".{}", name);
  const Descriptor* found = nullptr;
  std::vector<std::string> candidates;
  for (const Descriptor* type : types) {
    if (type->full_name() == name) return *type;
    if (!type->full_name().ends_with(ending)) continue;
    found = type;
    candidates.emplace_back(type->full_name());
  }
  if (candidates.size() == 1) return *found;
  if (candidates.empty()) {
    throw Usage(fmt::format("there is no message type '{}'", name), NearestTypes(name, types));
  }
  throw Usage(fmt::format("several message types are called '{}'", name),
              "give " + Join(candidates, " or "));
}

}  // namespace tfdig::message
