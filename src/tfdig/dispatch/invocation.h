// Running a verb, for the command and for Python alike.
#pragma once

#include <string>
#include <vector>

#include "tfdig/verbs/family.h"

namespace tfdig {

class Invocation final : public Call {
 public:
  Invocation(Context& context, std::vector<std::string> arguments)
      : context_(context), arguments_(std::move(arguments)) {}

  Context& context() override { return context_; }
  const std::vector<std::string>& arguments() const override { return arguments_; }
  std::vector<ArtifactPtr> Open(size_t first, size_t count) override;

  // Open in two steps, for verbs whose flags depend on what was opened.
  std::vector<ArtifactPtr> OpenUnchecked(size_t first, size_t count);
  void CheckFlags(const std::vector<Flag>& more, std::string_view what) const;

 private:
  Context& context_;
  std::vector<std::string> arguments_;
  std::vector<const Kind*> kinds_;
  // Kept for the artifacts, which may refer to them.
  std::vector<std::unique_ptr<Input>> inputs_;
};

// Runs the verb that `context` names.
Findings RunVerb(Context& context, std::vector<std::string> arguments);

}  // namespace tfdig
