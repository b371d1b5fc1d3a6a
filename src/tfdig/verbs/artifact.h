// An opened input of any kind, as the verbs see it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "tfdig/base/errors.h"
#include "tfdig/open/formats.h"
#include "tfdig/proto/encoding.h"
#include "tfdig/tensor/store.h"
#include "tfdig/verbs/context.h"
#include "tfdig/verbs/findings.h"

namespace tfdig {

// Flags are in context().options. A verb that a kind does not override works through tensors() or
// message() where that makes sense, and is otherwise refused.
class Artifact {
 public:
  // `kind` must be a literal.
  Artifact(std::string_view kind, std::string path, Context& context)
      : kind_(kind), path_(std::move(path)), context_(context) {}
  virtual ~Artifact() = default;

  std::string_view kind() const { return kind_; }
  // Null for what a program has made in memory.
  const Format* format() const { return FindFormat(kind_); }
  const std::string& path() const { return path_; }
  Context& context() const { return context_; }

  // The verb adds the key "kind".
  virtual Findings Show() = 0;
  virtual Table List();
  // Streams to `out`, and builds no Findings. Heeds --json and --raw.
  virtual void Cat(const std::optional<std::string>& name, Sink& out);
  // Goes on to the end. The verb adds "ok" and "problems", and says whether all is well; the result
  // says what was checked.
  virtual Findings Verify(const OnDamage& on_damage);
  virtual Findings Stats();
  virtual Findings Repair(const std::string& destination);

  // The shared forms that the content can take, or null. A form that one family alone has (batches,
  // a timeline, a heap) is an interface of that family, reached with dynamic_cast.
  virtual const TensorStore* tensors() { return nullptr; }
  virtual const Message* message() { return nullptr; }

  // The error for a verb that this kind lacks.
  [[nodiscard]] Error Lacks(std::string_view verb) const;

  // For writers of the whole message: throws if fields were skipped, unless --drop-unknown is
  // given.
  void RefuseSkippedFields() const;

  std::vector<std::string> skipped_fields;  // of a text, as tfdig does not know them

 protected:
  // For a kind or a path that shows only once the input is open.
  void Become(std::string_view kind, std::string path) {
    kind_ = kind;
    path_ = std::move(path);
  }

 private:
  std::string_view kind_;
  std::string path_;
  Context& context_;
};
using ArtifactPtr = std::unique_ptr<Artifact>;

}  // namespace tfdig
