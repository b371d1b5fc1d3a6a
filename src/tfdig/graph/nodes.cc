#include "tfdig/graph/nodes.h"

#include <algorithm>
#include <climits>

#include "tfdig/base/strings.h"

namespace tfdig::graph {

TensorName ParseTensorName(std::string_view text) {
  if (text.starts_with('^')) return {text.substr(1), kControlPort};
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return {text, 0};
  const auto port = ParseInt(text.substr(colon + 1));
  if (!port || *port < 0 || *port > INT_MAX) return {text, 0};
  return {text.substr(0, colon), static_cast<int>(*port)};
}

std::string InputText(std::string_view node, int port) {
  if (port == kControlPort) return fmt::format("^{}", node);
  return port == 0 ? std::string(node) : TensorText({node, port});
}

std::string TensorText(TensorName name) { return fmt::format("{}:{}", name.node, name.port); }

std::string NodePlace(const NodeDef& node) {
  return fmt::format("node '{}' ({})", node.name(), node.op());
}

std::string FunctionPlace(const FunctionDef& function) {
  return fmt::format("function '{}'", function.signature().name());
}

Error Refused(const NodeDef& node, std::string cause, std::string way_out) {
  return Unsupported({"", NodePlace(node), std::move(cause), std::move(way_out)});
}

bool StartsWithAny(std::string_view op, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return op.starts_with(start); });
}

bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

bool IsVariable(const NodeDef& node) {
  return IsOneOf(node.op(), {"VarHandleOp", "VariableV2", "Variable"});
}

bool IsPlaceholder(const NodeDef& node) {
  return IsOneOf(node.op(), {"Placeholder", "PlaceholderV2", "PlaceholderWithDefault"});
}

bool IsRestore(const NodeDef& node) {
  return IsOneOf(node.op(), {"RestoreV2", "RestoreSlice", "Restore"});
}

const AttrValue& WrittenAttr(const NodeDef& node, const std::string& name) {
  const auto found = node.attr().find(name);
  return found == node.attr().end() ? AttrValue::default_instance() : found->second;
}

AttrValue& MutableAttr(NodeDef& node, const std::string& name) {
  return (*node.mutable_attr())[name];
}

void ForgetOrigin(NodeDef& node) {
  node.clear_device();
  node.clear_experimental_debug_info();
  auto& attributes = *node.mutable_attr();
  for (auto attribute = attributes.begin(); attribute != attributes.end();) {
    const bool stale =
        IsOneOf(attribute->first, {"_class", "_output_shapes", "_read_only_resource_inputs",
                                   "_handle_dtypes", "_handle_shapes", "_gradient_op_type"});
    attribute = stale ? attributes.erase(attribute) : std::next(attribute);
  }
}

}  // namespace tfdig::graph
