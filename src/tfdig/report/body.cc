#include "tfdig/report/body.h"

#include <algorithm>

#include "tfdig/base/strings.h"

namespace tfdig::report {
namespace {

constexpr size_t kMostEdgesListed = 32;

// "input", or "input 2" if there are several.
std::string Numbered(std::string_view word, size_t number, size_t count) {
  return count > 1 ? fmt::format("{} {}", word, number) : std::string(word);
}

}  // namespace

void Vertex::AddKey(const std::string& key) {
  alias.label = "key";
  alias.value += alias.value.empty() ? key : ", " + key;
}

std::string TypeText(std::string_view dtype, const std::optional<Shape>& shape) {
  if (!shape) return std::string(dtype);
  return fmt::format("{}{}{}", dtype, dtype.empty() ? "" : " ", ShapeText(*shape));
}

WiredBody::WiredBody(const Body& body) : body_(body), readers_(size()), inlined_(size()) {
  for (size_t i = 0; i < size(); ++i) {
    for (const Vertex::Input& input : body.vertices[i].inputs) {
      readers_[input.source].push_back({i, input.is_control});
    }
  }
  for (size_t i = 0; i < size(); ++i) {
    const Vertex& vertex = body.vertices[i];
    inlined_[i] =
        vertex.role == NodeRole::kValue && vertex.inputs.empty() && CountDataReaders(i) == 1;
  }
  for (size_t i = 0; i < size(); ++i) {
    const Vertex& vertex = body.vertices[i];
    if (!HasWord("Identity ReadVariableOp", vertex.op) || vertex.role != NodeRole::kOp ||
        vertex.inputs.size() != 1 || vertex.inputs[0].is_control || CountDataReaders(i) != 1) {
      continue;
    }
    const size_t source = vertex.inputs[0].source;
    inlined_[i] = inlined_[source] && body.vertices[source].role == NodeRole::kValue;
  }
}

size_t WiredBody::CountDataReaders(size_t vertex) const {
  return std::ranges::count(readers_[vertex], false, &Reader::is_control);
}

std::vector<size_t> WiredBody::InlinedIn(size_t vertex) const {
  std::vector<size_t> inlined;
  for (const Vertex::Input& input : (*this)[vertex].inputs) {
    if (input.is_control || !inlined_[input.source]) continue;
    inlined.push_back(input.source);
    for (const Vertex::Input& read : (*this)[input.source].inputs) inlined.push_back(read.source);
  }
  return inlined;
}

const Vertex& WiredBody::Origin(const Vertex::Input& input) const {
  const Vertex& source = (*this)[input.source];
  const bool passes_on = inlined_[input.source] && !source.inputs.empty();
  return passes_on ? (*this)[source.inputs[0].source] : source;
}

std::vector<Detail> WiredBody::Names(size_t vertex) const {
  return {(*this)[vertex].alias, {"op", (*this)[vertex].op}};
}

void WiredBody::AddInputFacts(const Vertex& vertex, std::vector<Detail>& facts) const {
  const size_t count = std::ranges::count(vertex.inputs, false, &Vertex::Input::is_control);
  std::vector<std::string> awaited;
  size_t number = 0;
  for (const Vertex::Input& input : vertex.inputs) {
    if (input.is_control) awaited.push_back((*this)[input.source].known_name());
    if (input.is_control || number++ >= kMostEdgesListed) continue;
    const std::string type = (*this)[input.source].TypeAt(input.port);
    facts.push_back(
        {input.label.empty() ? Numbered("input", number - 1, count) : input.label,
         fmt::format("{}{}from {}{}", type, type.empty() ? "" : " ", Origin(input).known_name(),
                     input.port > 0 ? fmt::format(":{}", input.port) : "")});
  }
  if (count > kMostEdgesListed) {
    facts.push_back({"and", Counted(count - kMostEdgesListed, "more input")});
  }
  facts.push_back({"runs after", JoinSome(awaited, kMostEdgesListed)});
}

std::vector<Detail> WiredBody::Facts(size_t vertex) const {
  const Vertex& own = (*this)[vertex];
  std::vector<Detail> facts;
  AddInputFacts(own, facts);
  for (size_t port = 0; port < own.types.size(); ++port) {
    facts.push_back({Numbered("output", port, own.types.size()), own.types[port]});
  }
  facts.insert(facts.end(), own.settings.begin(), own.settings.end());
  std::vector<std::string> reading;
  std::vector<std::string> waiting;
  for (const auto& [reader, is_control] : readers_[vertex]) {
    std::vector<std::string>& names = is_control ? waiting : reading;
    const std::string& name = (*this)[reader].known_name();
    if (names.empty() || names.back() != name) names.push_back(name);
  }
  facts.push_back({"read by", reading.empty() ? "no node" : JoinSome(reading, kMostEdgesListed)});
  facts.push_back({"runs before", JoinSome(waiting, kMostEdgesListed)});
  return facts;
}

}  // namespace tfdig::report
