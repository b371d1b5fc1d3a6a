#include "tfdig/graph/dot.h"

#include <unordered_map>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/graph/index.h"
#include "tfdig/graph/model.h"
#include "tfdig/graph/transfer.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::graph {
namespace {

constexpr char kDotOpening[] =
    "digraph {\n"
    "node [shape=box, style=\"rounded,filled\", fillcolor=white, fontname=Helvetica];\n";
constexpr char kInputColour[] = "lightblue";
constexpr char kValueColour[] = "gray92";
constexpr char kOpColour[] = "white";

// For use between quotes. Graphviz reads backslashes and HTML entities there, and refuses very
// long strings.
std::string DotText(std::string_view text) {
  constexpr size_t kLongest = 300;
  std::string escaped;
  for (const char c : Printable(text.substr(0, kLongest))) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c;
    if (c == '&') escaped += "amp;";
  }
  return text.size() > kLongest ? escaped + "..." : escaped;
}

// Boxes have numbers for ids, so that no name from a file is ever one.
void WriteBox(size_t id, std::string_view name, std::string_view detail, const char* colour,
              Sink& out) {
  out.Write(fmt::format("n{} [label=\"{}\\n{}\", fillcolor={}];\n", id, DotText(name),
                        DotText(detail), colour));
}

void WriteArrow(size_t from, int port, size_t to, Sink& out) {
  const std::string style = port == kControlPort ? " [style=dashed]"
                            : port > 0           ? fmt::format(" [label=\"{}\"]", port)
                                                 : "";
  out.Write(fmt::format("n{} -> n{}{};\n", from, to, style));
}

std::string NodeDetail(const NodeDef& node) {
  if (node.op() == "Const") {
    const TensorProto& tensor = WrittenAttr(node, "value").tensor();
    return DTypeName(tensor.dtype()) + " " +
           ShapeText(ShapeOf(tensor.tensor_shape()).value_or(Shape{}));
  }
  std::string detail = node.op();
  for (const std::string_view function : FunctionAttributes(node))
    detail.append(" ").append(function);
  return detail;
}

void DrawNodes(const GraphIndex& index, size_t first_id, Sink& out) {
  for (int number = 0; number < index.size(); ++number) {
    const NodeDef& node = index.node(number);
    const char* colour = IsPlaceholder(node)                        ? kInputColour
                         : node.op() == "Const" || IsVariable(node) ? kValueColour
                                                                    : kOpColour;
    WriteBox(first_id + number, node.name(), NodeDetail(node), colour, out);
    for (const Edge edge : index.inputs(number)) {
      WriteArrow(first_id + edge.node, edge.port, first_id + number, out);
    }
  }
}

}  // namespace

void WriteDot(const Model& model, Sink& out) {
  out.Write(kDotOpening);
  DrawNodes(GraphIndex(model.graph(), model.ops()), 0, out);
  size_t next_id = model.graph().node_size();
  int cluster = 0;
  for (const FunctionDef& function : model.graph().library().function()) {
    out.Write(fmt::format("subgraph cluster_{} {{\nlabel=\"{}\";\n", cluster++,
                          DotText(function.signature().name())));
    DrawNodes(GraphIndex(function, model.ops()), next_id, out);
    next_id += function.node_def_size();
    for (const OpDef::ArgDef& argument : function.signature().input_arg()) {
      WriteBox(next_id++, argument.name(), "argument", kInputColour, out);
    }
    out.Write("}\n");
  }
  out.Write("}\n");
}

void WriteDot(const tensorflow::GraphTransferInfo& transfer, Sink& out) {
  const std::vector<TransferItem> items = ItemsOf(transfer);
  std::unordered_map<int, size_t> boxes;
  for (size_t box = 0; box < items.size(); ++box) boxes.emplace(items[box].id(), box);
  out.Write(kDotOpening);
  for (size_t box = 0; box < items.size(); ++box) {
    const TransferItem& item = items[box];
    if (item.constant != nullptr) {
      const Shape shape(item.constant->shape().begin(), item.constant->shape().end());
      WriteBox(box, item.name(), ShapeText(shape), kValueColour, out);
    } else {
      WriteBox(box, item.name(), item.node->type_name(), item.id() == 0 ? kInputColour : kOpColour,
               out);
    }
    for (const auto& input : item.inputs->node_input()) {
      const auto source = boxes.find(input.node_id());
      if (source == boxes.end()) {
        throw Damaged(
            {.place = item.place(),
             .cause = fmt::format("it reads id {}, which does not exist", input.node_id())});
      }
      WriteArrow(source->second, std::max(input.output_port(), 0), box, out);
    }
  }
  out.Write("}\n");
}

void WriteDot(const std::vector<Drawing>& drawings, Sink& out) {
  out.Write(kDotOpening);
  size_t first_id = 0;
  for (size_t i = 0; i < drawings.size(); ++i) {
    if (i > 0)
      out.Write(
          fmt::format("subgraph cluster_{} {{\nlabel=\"{}\";\n", i, DotText(drawings[i].name)));
    size_t id = first_id;
    for (const Drawing::Box& box : drawings[i].boxes) {
      const char* colour = box.role == Drawing::kInput   ? kInputColour
                           : box.role == Drawing::kValue ? kValueColour
                                                         : kOpColour;
      WriteBox(id, box.name, box.op + " " + box.type, colour, out);
      for (const size_t input : box.inputs) WriteArrow(first_id + input, 0, id, out);
      ++id;
    }
    first_id = id;
    if (i > 0) out.Write("}\n");
  }
  out.Write("}\n");
}

}  // namespace tfdig::graph
