// Drawing and comparing the graphs of TFLite models.
#include <fmt/ranges.h>

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/verbs/tflite/artifact.h"

namespace tfdig::tflite {
namespace {

using graph::Drawing;

Drawing DrawingOf(const Subgraph& graph) {
  Drawing drawing{graph.name};
  std::map<int, size_t> box_of;  // each tensor
  for (const Operator& op : graph.operators) {
    const size_t number = drawing.boxes.size();
    Drawing::Box& box = drawing.boxes.emplace_back(Drawing::Box{NameOf(graph, op), op.op});
    for (const int output : op.outputs) {
      if (output != kNoTensor && box_of.emplace(output, number).second && box.type.empty())
        box.type = TypeText(graph.tensors[output]);
    }
  }
  const auto source_of = [&](int number, Drawing::Role role) {
    const auto [known, is_new] = box_of.emplace(number, drawing.boxes.size());
    const Tensor& tensor = graph.tensors[number];
    const char* op = role == Drawing::kInput ? "input"
                     : tensor.is_variable    ? "variable"
                                             : "constant";
    if (is_new) drawing.boxes.push_back({tensor.name, op, TypeText(tensor), role});
    return known->second;
  };
  for (const int input : graph.inputs) source_of(input, Drawing::kInput);
  for (size_t i = 0; i < graph.operators.size(); ++i) {
    for (const int input : graph.operators[i].inputs) {
      if (input == kNoTensor) continue;
      const size_t source = source_of(input, Drawing::kValue);
      drawing.boxes[i].inputs.push_back(source);
    }
  }
  for (const int output : graph.outputs) {
    const size_t source = source_of(output, Drawing::kValue);
    drawing.boxes[source].role = Drawing::kOutput;
  }
  return drawing;
}

// What can differ in one tensor, operator, signature or the like.
struct Aspects {
  std::map<std::string, std::string> shown;
  std::map<std::string, std::string> hidden;  // not for people to read
  Extent data;
};
using Parts = std::map<std::string, Aspects>;  // by place

std::string NamesOf(const Subgraph& graph, const std::vector<int>& numbers) {
  std::vector<std::string> names;
  names.reserve(numbers.size());
  for (const int number : numbers)
    names.push_back(number == kNoTensor ? "none" : graph.tensors[number].name);
  return "(" + Join(names) + ")";
}

Aspects AspectsOf(const Tensor& tensor) {
  const Quantization& how = tensor.quantization;
  return {
      {{"type", TypeText(tensor)}, {"shape", ShapeText(tensor.shape)}},
      {{"quantization", fmt::format("{} {} {} {}", fmt::join(how.scales, ","),
                                    fmt::join(how.zero_points, ","), how.axis, how.other_scheme)},
       {"storage",
        fmt::format("{} {} {}", tensor.is_variable, tensor.is_external, tensor.sparsity)}},
      tensor.data};
}

Parts PartsOf(const Model& model) {
  Parts parts;
  const auto add = [&](const std::string& place, Aspects aspects) {
    const bool repeats = parts.contains(place);
    parts[repeats ? fmt::format("{} (part {})", place, parts.size()) : place] = std::move(aspects);
  };
  for (size_t i = 0; i < model.subgraphs.size(); ++i) {
    const Subgraph& graph = model.subgraphs[i];
    std::string order;
    for (const Tensor& tensor : graph.tensors) {
      if (tensor.is_external) {
        throw Unsupported({model.file->name(), TensorPlace(tensor.name),
                           "its values are in another file, and so cannot be compared"});
      }
      add(TensorPlace(tensor.name), AspectsOf(tensor));
    }
    for (const Operator& op : graph.operators) {
      order += NameOf(graph, op) + '\n';
      add(fmt::format("operator '{}'", NameOf(graph, op)),
          {{{"op", op.op},
            {"version", std::to_string(op.version)},
            {"inputs", NamesOf(graph, op.inputs)},
            {"outputs", NamesOf(graph, op.outputs)}},
           {{"set of options", op.options}}});
    }
    add(fmt::format("subgraph {}", i),
        {{{"inputs", NamesOf(graph, graph.inputs)}, {"outputs", NamesOf(graph, graph.outputs)}},
         {{"list of operators", order}}});
  }
  for (const Signature& signature : model.signatures) {
    const auto text = [&](const Signature::Ends& ends) {
      std::string all;
      for (const auto& [key, number] : ends)
        all += key + NamesOf(model.subgraphs[signature.subgraph], {number});
      return all;
    };
    add(fmt::format("signature '{}'", signature.key),
        {{{"inputs", text(signature.inputs)}, {"outputs", text(signature.outputs)}}});
  }
  for (const auto& [name, data] : model.metadata)
    add(fmt::format("metadata '{}'", name), {.data = data});
  return parts;
}

bool HoldSameBytes(const Source& a, Extent in_a, const Source& b, Extent in_b) {
  if (in_a.size != in_b.size) return false;
  for (uint64_t done = 0; done < in_a.size; done += kChunkSize) {
    const uint64_t n = std::min<uint64_t>(kChunkSize, in_a.size - done);
    if (a.ReadExactly(in_a.offset + done, n).view != b.ReadExactly(in_b.offset + done, n).view)
      return false;
  }
  return true;
}

}  // namespace

std::string TypeText(const Tensor& tensor) {
  return fmt::format("{} {}", tensor.dtype->name, ShapeText(tensor.signature));
}

std::string NameOf(const Subgraph& graph, const Operator& op) {
  const bool has_output = !op.outputs.empty() && op.outputs[0] != kNoTensor;
  return has_output ? graph.tensors[op.outputs[0]].name
                    : fmt::format("{}/{}_{}", graph.name, op.op, &op - graph.operators.data());
}

std::vector<Drawing> DrawingsOf(const Model& model) {
  std::vector<Drawing> drawings;
  drawings.reserve(model.subgraphs.size());
  for (const Subgraph& graph : model.subgraphs) drawings.push_back(DrawingOf(graph));
  return drawings;
}

graph::Differences CompareModels(const Model& a, const Model& b) {
  const Parts first = PartsOf(a);
  const Parts second = PartsOf(b);
  graph::Differences found;
  for (const auto& [place, one] : first) {
    if (!second.contains(place)) {
      found.push_back({place, "only in the first"});
      continue;
    }
    const Aspects& other = second.at(place);
    std::vector<std::string> changes;
    for (const auto& [what, text] : one.shown) {
      if (text != other.shown.at(what))
        changes.push_back(fmt::format("{} {} becomes {}", what, text, other.shown.at(what)));
    }
    for (const auto& [what, bytes] : one.hidden) {
      if (bytes != other.hidden.at(what)) changes.push_back(fmt::format("its {} differs", what));
    }
    if (!HoldSameBytes(*a.file, one.data, *b.file, other.data))
      changes.emplace_back("its values differ");
    if (!changes.empty()) found.push_back({place, Join(changes, "; ")});
  }
  for (const auto& entry : second) {
    if (!first.contains(entry.first)) found.push_back({entry.first, "only in the second"});
  }
  return found;
}

}  // namespace tfdig::tflite
