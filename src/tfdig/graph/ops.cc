#include "tfdig/graph/ops.h"

#include <google/protobuf/text_format.h>

#include <algorithm>
#include <climits>

#include "tfdig/base/strings.h"

namespace tfdig::graph {
namespace {

// scripts/make_op_table.py describes the lines. One literal needs no relocation and no setting up.
constexpr char kOpTableText[] =
#include "tfdig/graph/op_table.inc"
    ;

// Empty if the table lacks the op.
std::string_view StockLine(std::string_view op) {
  // What is left to search always starts and ends with a line break.
  std::string_view rest(kOpTableText, sizeof kOpTableText - 1);
  while (rest.size() > 1) {
    const size_t before = rest.rfind('\n', rest.size() / 2 - 1);
    const size_t after = rest.find('\n', before + 1);
    const std::string_view line = rest.substr(before + 1, after - before - 1);
    const std::string_view name = line.substr(0, line.find('\t'));
    if (name == op) return line;
    rest = op < name ? rest.substr(0, before + 1) : rest.substr(after);
  }
  return {};
}

void ParseStockArgument(std::string_view text, OpDef::ArgDef& argument) {
  argument.set_is_ref(text.starts_with('&'));
  const auto halves = Split(text.substr(argument.is_ref() ? 1 : 0), ':');
  argument.set_name(std::string(halves[0]));
  const auto factors = Split(halves[1], '*');
  if (factors.size() == 2 && factors[0].empty()) {
    argument.set_type_list_attr(std::string(factors[1]));
    return;
  }
  if (factors.size() == 2) argument.set_number_attr(std::string(factors[0]));
  if (const auto number = ParseInt(factors.back())) {
    argument.set_type(static_cast<DataType>(*number));
  } else {
    argument.set_type_attr(std::string(factors.back()));
  }
}

std::unique_ptr<OpDef> ParseStockLine(std::string_view line) {
  auto op = std::make_unique<OpDef>();
  const auto fields = Split(line, '\t');
  op->set_name(std::string(fields[0]));
  for (size_t i = 1; i < fields.size(); ++i) {
    if (fields[i].empty()) continue;
    if (i <= 2) {
      for (const std::string_view argument : Split(fields[i], ' ')) {
        ParseStockArgument(argument, i == 1 ? *op->add_input_arg() : *op->add_output_arg());
      }
      continue;
    }
    const size_t equals = fields[i].find('=');
    OpDef::AttrDef& attribute = *op->add_attr();
    attribute.set_name(std::string(fields[i].substr(0, equals)));
    if (!google::protobuf::TextFormat::ParseFromString(std::string(fields[i].substr(equals + 1)),
                                                       attribute.mutable_default_value()))
      throw std::logic_error("the table of ops has a malformed default");
  }
  return op;
}

// The parser of messages has bounded this recursion.
void CollectFunctionNames(const google::protobuf::Map<std::string, AttrValue>& attributes,
                          std::vector<std::string_view>& names) {
  const auto collect = [&](const tensorflow::NameAttrList& function) {
    if (!function.name().empty()) names.push_back(function.name());
    CollectFunctionNames(function.attr(), names);
  };
  for (const auto& attribute : attributes) {
    if (attribute.second.has_func()) collect(attribute.second.func());
    for (const auto& function : attribute.second.list().func()) collect(function);
  }
}

}  // namespace

bool IsStockOp(std::string_view op) { return !StockLine(op).empty(); }

OpCatalog::OpCatalog(const GraphDef& graph, const tensorflow::OpList& listed) {
  for (const FunctionDef& function : graph.library().function()) {
    functions_.emplace(function.signature().name(), &function);
    definitions_.emplace(function.signature().name(), &function.signature());
  }
  for (const OpDef& op : listed.op()) definitions_.emplace(op.name(), &op);
}

const OpDef* OpCatalog::Find(std::string_view op) const {
  if (const auto found = definitions_.find(op); found != definitions_.end()) return found->second;
  const std::string_view line = StockLine(op);
  if (line.empty()) return nullptr;
  const OpDef* parsed = stock_.emplace_back(ParseStockLine(line)).get();
  definitions_.emplace(parsed->name(), parsed);
  return parsed;
}

const FunctionDef* OpCatalog::Function(std::string_view name) const {
  const auto found = functions_.find(name);
  return found == functions_.end() ? nullptr : found->second;
}

const AttrValue* OpCatalog::Default(const NodeDef& node, std::string_view attribute) const {
  if (const OpDef* op = Find(node.op())) {
    for (const OpDef::AttrDef& defined : op->attr()) {
      if (defined.name() == attribute && defined.has_default_value()) {
        return &defined.default_value();
      }
    }
  }
  return nullptr;
}

const AttrValue& OpCatalog::Attr(const NodeDef& node, const std::string& name) const {
  const AttrValue& written = WrittenAttr(node, name);
  if (written.value_case() != AttrValue::VALUE_NOT_SET) return written;
  const AttrValue* fallback = Default(node, name);
  return fallback != nullptr ? *fallback : written;
}

std::optional<int64_t> OpCatalog::Length(const NodeDef& node, const OpDef::ArgDef& argument) const {
  if (!argument.number_attr().empty()) {
    const AttrValue& number = Attr(node, argument.number_attr());
    if (!number.has_i() || number.i() < 0 || number.i() > INT_MAX) return std::nullopt;
    return number.i();
  }
  if (argument.type_list_attr().empty()) return 1;
  const AttrValue& types = Attr(node, argument.type_list_attr());
  if (!types.has_list()) return std::nullopt;
  return types.list().type_size();
}

std::optional<int64_t> OpCatalog::OutputCount(const NodeDef& node) const {
  const OpDef* op = Find(node.op());
  if (op == nullptr) return std::nullopt;
  int64_t count = 0;
  for (const OpDef::ArgDef& argument : op->output_arg()) {
    const auto length = Length(node, argument);
    if (!length) return std::nullopt;
    count += *length;
  }
  return count;
}

DataType OpCatalog::OutputType(const NodeDef& node, int port) const {
  const OpDef* op = Find(node.op());
  if (op == nullptr || port < 0) return tensorflow::DT_INVALID;
  for (const OpDef::ArgDef& argument : op->output_arg()) {
    const auto length = Length(node, argument);
    if (!length) break;
    if (port >= *length) {
      port -= static_cast<int>(*length);
    } else if (!argument.type_list_attr().empty() && argument.number_attr().empty()) {
      return Attr(node, argument.type_list_attr()).list().type(port);
    } else {
      return argument.type_attr().empty() ? argument.type()
                                          : Attr(node, argument.type_attr()).type();
    }
  }
  return tensorflow::DT_INVALID;
}

const FunctionDef* OpCatalog::Callee(const NodeDef& node) const {
  const bool partitioned = IsOneOf(node.op(), {"PartitionedCall", "StatefulPartitionedCall"});
  return Function(partitioned ? WrittenAttr(node, "f").func().name() : node.op());
}

std::vector<const FunctionDef*> OpCatalog::NamedFunctions(const NodeDef& node) const {
  std::vector<const FunctionDef*> named;
  if (functions_.empty()) return named;
  if (const FunctionDef* function = Function(node.op())) named.push_back(function);
  for (const std::string_view name : FunctionAttributes(node)) {
    if (const FunctionDef* function = Function(name)) named.push_back(function);
  }
  return named;
}

std::vector<std::string_view> FunctionAttributes(const NodeDef& node) {
  std::vector<std::string_view> names;
  CollectFunctionNames(node.attr(), names);
  std::ranges::sort(names);
  return names;
}

}  // namespace tfdig::graph
