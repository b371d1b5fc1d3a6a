#include "tfdig/verbs/artifact.h"

#include "tfdig/base/strings.h"
#include "tfdig/proto/fields.h"
#include "tfdig/verbs/tensors/common.h"

namespace tfdig {

Table Artifact::List() {
  const TensorStore* store = tensors();
  if (store == nullptr) throw Lacks("ls");
  WarnOfFiles(*store, context_);
  return ListTensors(*store, context_);
}

void Artifact::Cat(const std::optional<std::string>& name, Sink& out) {
  if (const TensorStore* store = tensors()) return CatTensors(*store, name, context_, out);
  const Message* whole = message();
  if (whole == nullptr) throw Lacks("cat");
  if (name) throw Usage(fmt::format("{} is one message, which has no part '{}'", path_, *name));
  const bool raw = context_.options[kRawFlag];
  if (!raw) {
    if (const auto unknown = UnknownFields(*whole); !unknown.empty()) {
      context_.note(fmt::format("{}: fields that tfdig does not know are not shown: {}", path_,
                                JoinSome(unknown)));
    }
  }
  WriteMessage(*whole,
               raw               ? Encoding::kBinary
               : context_.json() ? Encoding::kJson
                                 : Encoding::kText,
               out);
}

Findings Artifact::Verify(const OnDamage& on_damage) {
  if (const TensorStore* store = tensors()) return VerifyTensors(*store, on_damage);
  if (message() == nullptr) throw Lacks("verify");
  return std::move(
      Findings().Say("The message parses. It has no checksum, so only its structure was checked."));
}

Findings Artifact::Stats() {
  if (const TensorStore* store = tensors()) return TensorStats(*store, context_);
  throw Lacks("stats");
}

Findings Artifact::Repair(const std::string& /*destination*/) { throw Lacks("repair"); }

Error Artifact::Lacks(std::string_view verb) const {
  return Unsupported({.file = path_,
                      .cause = fmt::format("`{}` does not apply to the kind {}", verb, kind_),
                      .way_out = "`tfdig show` says what it holds"});
}

void Artifact::RefuseSkippedFields() const {
  if (skipped_fields.empty() || context_.options[kDropUnknownFlag]) return;
  throw Unsupported({.file = path_,
                     .cause = "the output would lack the fields that tfdig does not know: " +
                              JoinSome(skipped_fields, 5),
                     .way_out = "pass --drop-unknown to go on without them"});
}

}  // namespace tfdig
