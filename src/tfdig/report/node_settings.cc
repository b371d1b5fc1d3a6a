#include "tfdig/report/node_settings.h"

#include <algorithm>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/store.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::report {
namespace {

constexpr size_t kMostItemsSpelled = 16;
constexpr size_t kLongestTextSpelled = 200;

std::string Clipped(std::string_view text) {
  return text.size() <= kLongestTextSpelled ? std::string(text)
                                            : Counted(text.size(), "byte") + " of text";
}

std::string DimensionsText(const tensorflow::TensorShapeProto& proto) {
  const std::optional<Shape> shape = ShapeOf(proto);
  return shape ? ShapeText(*shape) : "unknown";
}

// Empty for a large one, or one that is damaged.
std::string SmallTensorText(const graph::TensorProto& tensor) {
  const DType* dtype = FindDType(tensor.dtype());
  if (dtype == nullptr || (!dtype->is_real() && dtype->type_class != TypeClass::kString)) return {};
  std::vector<std::string> items;
  const Shape shape = ShapeOf(tensor.tensor_shape()).value_or(Shape{});
  try {
    if (ElementCount(shape) > kMostItemsSpelled) return {};
    const Bytes bytes = DecodeTensor(tensor);
    for (std::string_view rest = bytes.view; !rest.empty(); rest.remove_prefix(dtype->width)) {
      if (dtype->type_class == TypeClass::kString) {
        items.push_back('"' + Clipped(TakeCanonicalString(rest)) + '"');
      } else if (dtype->type_class == TypeClass::kFloat) {
        double number = 0;
        ToDoubles(*dtype, rest.data(), 1, &number);
        items.push_back(fmt::format("{:.6g}", number));
      } else {
        const int64_t number = LoadInteger(*dtype, rest.data());
        items.push_back(dtype->type_class == TypeClass::kSigned
                            ? std::to_string(number)
                            : std::to_string(static_cast<uint64_t>(number)));
      }
    }
  } catch (const Error&) {
    return {};
  }
  return shape.empty() ? Join(items) : "[" + Join(items) + "]";
}

std::string ListText(const graph::AttrValue::ListValue& list) {
  std::vector<std::string> items;
  for (const int64_t number : list.i()) items.push_back(std::to_string(number));
  for (const float number : list.f()) items.push_back(fmt::format("{}", number));
  for (const bool truth : list.b()) items.emplace_back(truth ? "true" : "false");
  for (const std::string& text : list.s()) items.push_back(Clipped(text));
  for (const auto& shape : list.shape()) items.push_back(DimensionsText(shape));
  return items.empty() ? "" : "[" + JoinSome(items, kMostItemsSpelled) + "]";
}

// Types show in the inputs and outputs, and functions as calls.
std::string AttributeText(const graph::AttrValue& value) {
  using graph::AttrValue;
  switch (value.value_case()) {
    case AttrValue::kS:
      return Clipped(value.s());
    case AttrValue::kI:
      return std::to_string(value.i());
    case AttrValue::kF:
      return fmt::format("{}", value.f());
    case AttrValue::kB:
      return value.b() ? "true" : "false";
    case AttrValue::kShape:
      return DimensionsText(value.shape());
    case AttrValue::kTensor:
      return SmallTensorText(value.tensor());
    case AttrValue::kList:
      return ListText(value.list());
    default:
      return {};
  }
}

}  // namespace

std::vector<Detail> SettingsOf(const graph::OpCatalog& ops, const graph::NodeDef& node) {
  // The order of the op's definition puts what matters first.
  std::vector<std::string> names;
  std::set<std::string> others;
  for (const auto& entry : node.attr()) others.insert(entry.first);
  if (const graph::OpDef* op = ops.Find(node.op())) {
    for (const auto& attribute : op->attr()) others.erase(names.emplace_back(attribute.name()));
  }
  names.insert(names.end(), others.begin(), others.end());
  std::vector<Detail> settings;
  for (const std::string& name : names) {
    if (name.starts_with('_') || name == "config_proto") continue;
    std::string text = AttributeText(ops.Attr(node, name));
    if (!text.empty()) settings.push_back({name, std::move(text)});
  }
  if (!node.device().empty()) settings.push_back({"device", node.device()});
  return settings;
}

std::vector<std::string> InputLabels(const graph::OpCatalog& ops, const graph::NodeDef& node) {
  std::vector<std::string> labels;
  const graph::OpDef* op = ops.Find(node.op());
  if (op == nullptr) return labels;
  for (const auto& argument : op->input_arg()) {
    const std::optional<int64_t> length = ops.Length(node, argument);
    if (!length) break;
    for (int64_t i = 0; i < *length && std::ssize(labels) < node.input_size(); ++i) {
      labels.push_back(*length == 1 ? argument.name() : fmt::format("{} {}", argument.name(), i));
    }
  }
  return labels;
}

}  // namespace tfdig::report
