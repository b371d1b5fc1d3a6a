// A graph of any kind, as a page tells of it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/dtype.h"
#include "tfdig/report/details.h"

namespace tfdig::report {

// In rising order of what a reader must not miss.
enum class NodeRole { kValue, kOp, kInput, kOutput, kEffect };

struct Vertex {
  struct Input {
    size_t source;
    size_t port = 0;
    std::string label;  // such as "filter"; empty if the op does not name its inputs
    bool is_control = false;
  };

  std::string name;
  std::string op;
  NodeRole role = NodeRole::kOp;
  std::vector<std::string> types;  // by port; empty, or too few, where they are not known
  Detail alias;                    // the name that users know, such as its key in a signature
  std::vector<Detail> settings;
  std::vector<Input> inputs;
  std::vector<size_t> callees;  // among the bodies

  std::string TypeAt(size_t port) const { return port < types.size() ? types[port] : ""; }
  // A call stands for more than the outputs that have keys.
  bool goes_by_alias() const { return !alias.value.empty() && callees.empty(); }
  const std::string& known_name() const { return goes_by_alias() ? alias.value : name; }
  // Adds a key, if a signature names several of its outputs.
  void AddKey(const std::string& key);
};

// The graph itself, or one of its functions.
struct Body {
  std::string name;
  std::vector<Vertex> vertices;
};

// "float32 [-1, 8]", or as much of that as is known.
std::string TypeText(std::string_view dtype, const std::optional<Shape>& shape);

// A body with its edges turned round too, and with the values that have one reader put inside it.
class WiredBody {
 public:
  explicit WiredBody(const Body& body);

  const Vertex& operator[](size_t vertex) const { return body_.vertices[vertex]; }
  const std::string& name() const { return body_.name; }
  size_t size() const { return body_.vertices.size(); }
  // A value, or the mere reading of one, that is drawn within its reader.
  bool is_inlined(size_t vertex) const { return inlined_[vertex]; }
  // Those that are drawn within this one.
  std::vector<size_t> InlinedIn(size_t vertex) const;
  // The value itself, if the input only reads an inlined one.
  const Vertex& Origin(const Vertex::Input& input) const;

  struct Reader {
    size_t vertex;
    bool is_control;
  };
  const std::vector<Reader>& readers(size_t vertex) const { return readers_[vertex]; }

  // Its op and alias, which a search also looks at.
  std::vector<Detail> Names(size_t vertex) const;
  // Its inputs, outputs, settings and readers.
  std::vector<Detail> Facts(size_t vertex) const;

 private:
  size_t CountDataReaders(size_t vertex) const;
  void AddInputFacts(const Vertex& vertex, std::vector<Detail>& facts) const;

  const Body& body_;
  std::vector<std::vector<Reader>> readers_;
  std::vector<bool> inlined_;
};

}  // namespace tfdig::report
