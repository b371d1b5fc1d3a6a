#include "tfdig/graph/freeze/inline.h"

#include <algorithm>

#include "tfdig/base/sizes.h"
#include "tfdig/base/strings.h"

namespace tfdig::graph {
namespace {

// What inlining would make. The numbers are doubles because they can grow exponentially.
struct Expansion {
  double nodes = 0;
  double names = 0;  // of nodes and inputs, each of which grows by the name of a call
  double bytes = 0;
  int depth = 0;
};

class CallMeter {
 public:
  explicit CallMeter(const OpCatalog& ops) : ops_(ops) {}

  // Adds what the node's functions come to. `level` counts the functions around the node.
  void Add(const NodeDef& node, int level, Expansion& total) {
    for (const FunctionDef* function : ops_.NamedFunctions(node)) {
      total.depth = std::max(total.depth, Measure(*function, level + 1).depth);
    }
    if (const FunctionDef* callee = ops_.Callee(node)) {
      const Expansion& body = Measure(*callee, level + 1);
      total.nodes += body.nodes;
      total.names += body.names;
      total.bytes += body.bytes + body.names * static_cast<double>(node.name().size() + 1);
    }
  }

 private:
  const Expansion& Measure(const FunctionDef& function, int level) {
    const auto [entry, is_new] = measured_.try_emplace(&function);
    std::optional<Expansion>& known = entry->second;
    if (!is_new && !known) {
      throw Unsupported({.place = FunctionPlace(function),
                         .cause = "it calls itself, and a recursive function cannot be frozen"});
    }
    if (level + (known ? known->depth - 1 : 0) > MaxNesting()) {
      RethrowAt(Unsupported(NestedTooDeeply("calls")), "", FunctionPlace(function));
    }
    if (known) return *known;
    Expansion total;
    total.nodes = function.signature().output_arg_size();
    total.names = 2 * total.nodes;
    total.bytes = static_cast<double>(function.ByteSizeLong());
    for (const NodeDef& node : function.node_def()) {
      total.nodes += 1;
      total.names += 1 + node.input_size();
      Add(node, level, total);
    }
    ++total.depth;
    return known.emplace(total);
  }

  const OpCatalog& ops_;
  std::map<const FunctionDef*, std::optional<Expansion>> measured_;  // nothing while under way
};

using Attributes = google::protobuf::Map<std::string, AttrValue>;

constexpr size_t kLargestTemplateValue = 256;

// What fills in the "$T" of a function that is a template.
const AttrValue& TemplateValue(const NodeDef& call, const FunctionDef& function,
                               const std::string& name) {
  const bool is_direct = call.op() == function.signature().name();
  const Attributes& given = is_direct ? call.attr() : WrittenAttr(call, "f").func().attr();
  if (const auto found = given.find(name); found != given.end()) return found->second;
  for (const OpDef::AttrDef& defined : function.signature().attr()) {
    if (defined.name() == name && defined.has_default_value()) return defined.default_value();
  }
  throw Damaged(
      {.place = NodePlace(call), .cause = fmt::format("it lacks the attribute '{}'", name)});
}

std::vector<DataType> ArgumentTypes(
    const NodeDef& call, const FunctionDef& function,
    const google::protobuf::RepeatedPtrField<OpDef::ArgDef>& arguments) {
  std::vector<DataType> types;
  for (const OpDef::ArgDef& argument : arguments) {
    if (!argument.number_attr().empty() || !argument.type_list_attr().empty()) {
      throw Refused(call, fmt::format("the argument '{}' of its function is a list, which cannot "
                                      "be inlined",
                                      argument.name()));
    }
    types.push_back(argument.type_attr().empty()
                        ? argument.type()
                        : TemplateValue(call, function, argument.type_attr()).type());
  }
  return types;
}

// Gives a copy of a body's node the attributes that it has within this call.
void Instantiate(const NodeDef& call, const FunctionDef& function, NodeDef& node) {
  for (auto& attribute : *node.mutable_attr()) {
    AttrValue& value = attribute.second;
    if (!value.has_placeholder()) continue;
    value = TemplateValue(call, function, value.placeholder());
    // CheckCalls has measured neither the calls nor the bytes that these would add.
    if (value.has_func() || !value.list().func().empty() ||
        value.ByteSizeLong() > kLargestTemplateValue) {
      throw Refused(
          call, fmt::format("its function is a template whose '{}' is a function or a large value",
                            attribute.first));
    }
  }
  if (IsOneOf(node.op(), {"Enter", "RefEnter"})) {  // two calls must not share a loop's frame
    MutableAttr(node, "frame_name").mutable_s()->insert(0, call.name() + "/");
  }
}

}  // namespace

void CheckCalls(const GraphIndex& index, const std::vector<bool>& marked) {
  CallMeter meter(index.ops());
  Expansion total;
  for (int number = 0; number < index.size(); ++number) {
    if (!marked[number]) continue;
    meter.Add(index.node(number), 0, total);
    if (total.nodes > kMaxCopiedNodes || total.bytes > kMaxMessageSize) {
      throw Refused(index.node(number),
                    fmt::format("inlining it would pass the limit of {} nodes or 2 GiB",
                                WithCommas(kMaxCopiedNodes)));
    }
  }
}

std::string NameMaker::Unique(const std::string& wanted) {
  std::string name = wanted;
  while (!taken_.insert(name).second) name = fmt::format("{}_{}", wanted, ++clashes_);
  return name;
}

void Inliner::Add(NodeDef node) {
  if (const FunctionDef* function = ops_.Callee(node)) {
    Expand(node, *function);
  } else {
    ForgetOrigin(node);
    *out_.add_node() = std::move(node);
  }
}

const std::string& Inliner::Direct(const std::string& input) const {
  if (single_outputs_.empty()) return input;
  const TensorName name = ParseTensorName(input);
  const auto found = single_outputs_.find(std::string(name.node));
  const bool has_node = found != single_outputs_.end() && name.port != kControlPort &&
                        static_cast<size_t>(name.port) < found->second.size();
  return has_node ? found->second[name.port] : input;
}

void Inliner::Expand(const NodeDef& call, const FunctionDef& function) {
  const GraphIndex& body = bodies_.try_emplace(&function, function, ops_).first->second;
  std::vector<std::string> arguments;
  const std::string gate =
      AddGate(call, ArgumentTypes(call, function, function.signature().input_arg()), arguments);

  std::vector<std::string> names;
  names.reserve(body.size());
  for (const NodeDef& node : function.node_def()) {
    names.push_back(names_.Unique(call.name() + "/" + node.name()));
  }
  const auto flatten = [&](Edge edge) {
    if (edge.port == kUnknownPort) {
      throw Refused(body.is_argument(edge.node) ? call : body.node(edge.node),
                    "its outputs cannot be numbered, as neither the file nor stock TensorFlow "
                    "defines them");
    }
    if (!body.is_argument(edge.node)) return InputText(names[edge.node], edge.port);
    const std::string& argument = arguments[edge.node - body.size()];
    return edge.is_control() ? InputText(ParseTensorName(argument).node, kControlPort) : argument;
  };

  for (int number = 0; number < body.size(); ++number) {
    NodeDef node = body.node(number);
    node.set_name(names[number]);
    const auto edges = body.inputs(number);
    for (int i = 0; i < node.input_size(); ++i) node.set_input(i, flatten(edges[i]));
    const bool is_first =
        std::ranges::all_of(edges, [&](Edge edge) { return body.is_argument(edge.node); });
    if (is_first && !gate.empty()) node.add_input(gate);
    Instantiate(call, function, node);
    Add(std::move(node));
  }

  std::vector<std::string> values;
  std::vector<std::string> controls;
  for (const Edge edge : body.results()) values.push_back(flatten(edge));
  for (const Edge edge : body.control_results()) controls.push_back(flatten(edge));
  if (!gate.empty()) controls.push_back(gate);
  AddResults(call, ArgumentTypes(call, function, function.signature().output_arg()), values,
             std::move(controls));
}

// Fills `arguments`, and returns the control input that the body must wait for, if any.
std::string Inliner::AddGate(const NodeDef& call, const std::vector<DataType>& types,
                             std::vector<std::string>& arguments) {
  std::vector<std::string> controls;
  for (const std::string& input : call.input()) {
    (input.starts_with('^') ? controls : arguments).push_back(input);
  }
  if (arguments.size() != types.size()) {
    throw Damaged({.place = NodePlace(call),
                   .cause = fmt::format("it has {}, but its function takes {}",
                                        Counted(arguments.size(), "input"), types.size())});
  }
  for (size_t i = 0; has_frames_ && i < arguments.size(); ++i) {
    NodeDef& copy = AddPlain(names_.Unique(fmt::format("{}/input_{}", call.name(), i)), "Identity",
                             {arguments[i]});
    MutableAttr(copy, "T").set_type(types[i]);
    arguments[i] = copy.name();
    controls.push_back("^" + copy.name());
  }
  if (controls.empty()) return "";
  return "^" + AddPlain(names_.Unique(call.name() + "/start"), "NoOp", controls).name();
}

void Inliner::AddResults(const NodeDef& call, const std::vector<DataType>& types,
                         const std::vector<std::string>& values,
                         std::vector<std::string> controls) {
  if (values.empty()) {
    AddPlain(call.name(), "NoOp", controls);
    return;
  }
  if (controls.size() > 1) {
    controls = {"^" + AddPlain(names_.Unique(call.name() + "/done"), "NoOp", controls).name()};
  }
  std::vector<std::string> singles;
  for (size_t i = 0; i < values.size(); ++i) {
    singles.push_back(values.size() == 1
                          ? call.name()
                          : names_.Unique(fmt::format("{}/output_{}", call.name(), i)));
    NodeDef& output = AddPlain(singles.back(), "Identity", {values[i]});
    if (!controls.empty()) output.add_input(controls.front());
    MutableAttr(output, "T").set_type(types[i]);
  }
  if (values.size() == 1) return;
  auto& listed = *MutableAttr(AddPlain(call.name(), "IdentityN", singles), "T").mutable_list();
  for (const DataType type : types) listed.add_type(type);
  single_outputs_[call.name()] = std::move(singles);
}

NodeDef& Inliner::AddPlain(std::string name, const char* op,
                           const std::vector<std::string>& inputs) {
  NodeDef& node = *out_.add_node();
  node.set_name(std::move(name));
  node.set_op(op);
  for (const std::string& input : inputs) node.add_input(input);
  return node;
}

}  // namespace tfdig::graph
