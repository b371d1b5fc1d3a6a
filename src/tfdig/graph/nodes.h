// Small facts about nodes and their names, which the whole layer uses.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "tfdig/base/errors.h"
#include "tfdig/messages/graph.pb.h"

namespace tfdig::graph {

using tensorflow::AttrValue;
using tensorflow::DataType;
using tensorflow::FunctionDef;
using tensorflow::GraphDef;
using tensorflow::NodeDef;
using tensorflow::OpDef;
using tensorflow::TensorProto;
using Nodes = google::protobuf::RepeatedPtrField<NodeDef>;

constexpr int kControlPort = -1;

// "node", "node:1" or "^node", taken apart.
struct TensorName {
  std::string_view node;
  int port = 0;
};
TensorName ParseTensorName(std::string_view text);
// As an input is written: port 0 is left out.
std::string InputText(std::string_view node, int port);
// As a tensor is named: always with its port.
std::string TensorText(TensorName name);

// "node 'pool' (MaxPool)", the place in a message.
std::string NodePlace(const NodeDef& node);
std::string FunctionPlace(const FunctionDef& function);
// An error for a valid node that tfdig cannot deal with.
[[nodiscard]] Error Refused(const NodeDef& node, std::string cause, std::string way_out = {});

bool StartsWithAny(std::string_view op, std::initializer_list<std::string_view> starts);
bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> choices);
bool IsVariable(const NodeDef& node);
bool IsPlaceholder(const NodeDef& node);
bool IsRestore(const NodeDef& node);

// As the node has it, without defaults. One that is absent has no value.
const AttrValue& WrittenAttr(const NodeDef& node, const std::string& name);
AttrValue& MutableAttr(NodeDef& node, const std::string& name);

// Drops what describes the graph that the node came from: devices, colocation and cached shapes.
void ForgetOrigin(NodeDef& node);

}  // namespace tfdig::graph
