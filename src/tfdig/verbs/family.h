// What a family of formats adds to the program. dispatch/registry.cc lists the families.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/io/input.h"
#include "tfdig/open/formats.h"
#include "tfdig/verbs/artifact.h"

namespace tfdig {

// How the verbs present a row of the table of formats.
struct Kind {
  std::string_view name;
  // It should do little: `verify` can only name the first problem that it throws.
  std::function<ArtifactPtr(Input& input, Context& context)> open;
  std::vector<Flag> flags;
};

using Sources = std::span<const ArtifactPtr>;

// Something that `convert` writes. Several may share a name: the first that accepts every source
// runs.
struct Target {
  std::string_view name;                     // for --to
  std::vector<std::string_view> extensions;  // with the dot
  std::function<bool(Artifact& source)> accepts;
  std::function<Findings(Sources sources, const std::string& destination, Context& context)> write;
  std::vector<Flag> flags;
  bool merges = false;  // takes several sources
};

// A way for `diff` to compare. The first that accepts the pair runs.
struct Comparer {
  bool (*accepts)(Artifact& a, Artifact& b);
  // Sets the key "equal", which gives the exit status.
  Findings (*compare)(Artifact& a, Artifact& b, Context& context);
  std::vector<Flag> flags;
};

// One call of a verb.
class Call {
 public:
  virtual ~Call() = default;
  virtual Context& context() = 0;
  virtual const std::vector<std::string>& arguments() const = 0;
  // Opens arguments [first, first + count) as what they are. Then it refuses any given flag that
  // neither their kinds nor the verb declares.
  virtual std::vector<ArtifactPtr> Open(size_t first, size_t count) = 0;

  ArtifactPtr OpenFirst() { return std::move(Open(0, 1).front()); }
};

struct Verb {
  std::string_view name;
  std::string_view arguments;  // such as "SRC... DST" or "PATH [NAME]", which also sets how many
  std::string_view summary;
  std::vector<std::string_view> examples;
  Findings (*run)(Call& call);
  std::vector<Flag> flags;
  std::string_view kinds;  // or families, whose flags it takes; empty for all

  bool Takes(std::string_view kind) const;
};

struct Family {
  std::vector<Kind> kinds;
  std::vector<Target> targets;
  std::vector<Comparer> comparers;
  std::vector<Verb> verbs;
};

// --force and --sync, for every verb that writes.
std::vector<Flag> OutputFlags();
// The flags of the verbs that work through tensors(), for a kind that leaves `cat` and `stats` to
// them.
std::vector<Flag> TensorFlags();
std::vector<Flag> operator+(std::vector<Flag> first, const std::vector<Flag>& second);

}  // namespace tfdig
