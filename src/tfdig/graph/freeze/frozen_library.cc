#include "tfdig/graph/freeze/frozen_library.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/graph/freeze/inline.h"

namespace tfdig::graph {
namespace {

void RetypeArguments(const NodeDef& user, const Handles& handles,
                     google::protobuf::RepeatedPtrField<OpDef::ArgDef>& arguments) {
  for (int i = 0; i < static_cast<int>(handles.size()); ++i) {
    if (handles[i] == nullptr) continue;
    if (i >= arguments.size() || arguments[i].type() != tensorflow::DT_RESOURCE) {
      throw CannotTake(user, *handles[i]);
    }
    arguments[i].set_type(handles[i]->dtype);
    arguments[i].clear_handle_data();
    arguments[i].clear_experimental_full_type();
  }
}

}  // namespace

bool AnyHandle(const Handles& handles) {
  return std::ranges::any_of(handles, [](const Variable* variable) { return variable != nullptr; });
}

std::string TypesKey(const Handles& handles, bool with_shapes) {
  std::string key;
  for (size_t i = 0; i < handles.size(); ++i) {
    if (const Variable* variable = handles[i]) {
      key += fmt::format(" {}:{}", i, static_cast<int>(variable->dtype));
      if (with_shapes && variable->shape) key += ShapeText(*variable->shape);
    }
  }
  return key;
}

Error CannotTake(const NodeDef& node, const Variable& variable) {
  const bool writes = std::ranges::any_of(
      std::initializer_list<const char*>{"Assign", "Scatter", "Apply", "CountUpTo", "Destroy"},
      [&](const char* word) { return node.op().find(word) != std::string::npos; });
  return Refused(node,
                 fmt::format("it {} variable '{}', so that cannot become a constant",
                             writes ? "changes" : "needs the handle of", variable.name),
                 kOtherOutputs);
}

// CheckCalls has bounded the depth of this recursion.
const FrozenLibrary::Copy& FrozenLibrary::Specialize(const NodeDef& user, const std::string& name,
                                                     const Handles& arguments) {
  const std::pair key(name, TypesKey(arguments, true));
  if (const auto found = copies_.find(key); found != copies_.end()) return found->second;
  const FunctionDef* original = ops_.Function(name);
  if (original == nullptr) {
    throw Damaged(
        {.place = NodePlace(user), .cause = fmt::format("there is no function '{}'", name)});
  }
  copied_nodes_ += original->node_def_size() + 1;
  copied_bytes_ += original->ByteSizeLong();
  if (copied_nodes_ > kMaxCopiedNodes || copied_bytes_ > kMaxMessageSize) {
    throw Refused(user,
                  fmt::format("retyping its functions would pass the limit of {} nodes or 2 GiB",
                              WithCommas(kMaxCopiedNodes)));
  }

  FunctionDef function = *original;
  Copy copy{name};
  while (AnyHandle(arguments) && ops_.Function(copy.name) != nullptr) {
    copy.name = fmt::format("{}_frozen_{}", name, names_made_++);
  }
  OpDef& signature = *function.mutable_signature();
  RetypeArguments(user, arguments, *signature.mutable_input_arg());
  function.clear_arg_attr();
  function.clear_resource_arg_unique_id();
  // With the last two, TensorFlow would swap in another function that still takes handles.
  for (const char* stale : {"_input_shapes", "api_implements", "api_preferred_device"}) {
    function.mutable_attr()->erase(stale);
  }
  for (NodeDef& node : *function.mutable_node_def()) ForgetOrigin(node);

  copy.outputs = RetypeBody(GraphIndex(*original, ops_), arguments, *this, function);
  signature.set_name(copy.name);
  RetypeArguments(user, copy.outputs, *signature.mutable_output_arg());
  *out_.add_function() = std::move(function);
  return copies_[key] = std::move(copy);
}

}  // namespace tfdig::graph
