#include "tfdig/dispatch/invocation.h"

#include <algorithm>

#include "tfdig/base/parallel.h"
#include "tfdig/base/strings.h"
#include "tfdig/dispatch/flags.h"
#include "tfdig/dispatch/registry.h"
#include "tfdig/io/foreign.h"
#include "tfdig/open/detect.h"
#include "tfdig/open/unwrap.h"
#include "tfdig/report/family.h"
#include "tfdig/verbs/message/flags.h"
#include "tfdig/verbs/profile/flags.h"
#include "tfdig/verbs/rows/flags.h"

namespace tfdig {
namespace {

void CheckArgumentCount(const Verb& verb, size_t count) {
  size_t least = 0;
  size_t most = 0;
  for (const std::string_view word : Split(verb.arguments, ' ')) {
    if (word.starts_with('-')) break;  // a flag that the verb needs
    least += word.starts_with('[') ? 0 : 1;
    most += word.find("...") != word.npos ? INT32_MAX : 1;
  }
  if (count >= least && count <= most) return;
  throw Usage(fmt::format("`{}` takes {}, but was given {}", verb.name, verb.arguments,
                          Counted(count, "argument")),
              fmt::format("see `tfdig {} --help`", verb.name));
}

std::string GivenKind(const Options& options) {
  return Choose(kAsFlag, options[kAsFlag], KindNames()).value_or("");
}

Hints HintsOf(const Options& options) {
  const std::string target = Lower(options[kToFlag].value_or(""));
  return {.has_dtypes = options.Has(dataset::kDtypesFlag),
          .has_tag = options.Has(profile::kTagFlag),
          .wants_profile =
              !profile::GivenProfileFlag(options).empty() || target == "trace" || target == "pprof",
          // With --descriptors, the type is that of a TFRecord file's records.
          .is_message = options.Has(message::kTypeFlag) && !options.Has(dataset::kDescriptorsFlag)};
}

}  // namespace

std::vector<ArtifactPtr> Invocation::OpenUnchecked(size_t first, size_t count) {
  std::vector<ArtifactPtr> artifacts;
  kinds_.clear();
  inputs_.clear();
  for (size_t i = first; i < first + count; ++i) {
    const std::string& path = arguments_.at(i);
    if (path == "-" && std::count(context_.inputs.begin(), context_.inputs.end(), path) > 0) {
      throw Usage("standard input can be read only once");
    }
    context_.inputs.push_back(path);
    Input& input = *inputs_.emplace_back(std::make_unique<Input>(context_.files, path, i - first));
    context_.Protect(Unwrap(input, GivenKind(context_.options), context_.note));
    context_.files = input.files();
    At(input.name(), "", [&] {
      kinds_.push_back(FindKind(
          DetectFormat(input, GivenKind(context_.options), HintsOf(context_.options)).name));
      artifacts.push_back(kinds_.back()->open(input, context_));
    });
    // One kind may open as another, as an event file does with --tag.
    if (const Kind* opened = FindKind(artifacts.back()->kind())) kinds_.push_back(opened);
  }
  return artifacts;
}

void Invocation::CheckFlags(const std::vector<Flag>& more, std::string_view what) const {
  RefuseStrayFlags(context_, kinds_, more, what);
}

std::vector<ArtifactPtr> Invocation::Open(size_t first, size_t count) {
  std::vector<ArtifactPtr> artifacts = OpenUnchecked(first, count);
  CheckFlags({},
             artifacts.empty() ? "here" : fmt::format("to the kind {}", artifacts.front()->kind()));
  return artifacts;
}

Findings RunVerb(Context& context, std::vector<std::string> arguments) {
  const Verb* verb = FindVerb(context.verb);
  if (verb == nullptr) throw Usage(fmt::format("there is no verb '{}'", context.verb));
  CheckArgumentCount(*verb, arguments.size());
  if (const auto threads = context.options[kThreadsFlag]) SetThreadCount(*threads);
  if (const auto size = context.options[kMaxItemSizeFlag]) SetMaxItemSize(*size);
  if (const auto size = context.options[kMaxHeaderSizeFlag]) SetMaxHeaderSize(*size);
  if (const auto depth = context.options[kMaxNestingFlag]) {
    SetMaxNesting(static_cast<int>(*depth));
  }
  for (const FlagUse& use : FlagUses(*verb)) {
    if (!use.flag.names_input) continue;
    for (const std::string& path : context.options.All(use.flag)) context.inputs.push_back(path);
  }
  const bool writes =
      !arguments.empty() &&
      RoleOfArgument(*verb, arguments.size() - 1, arguments.size()) == ArgumentRole::kDestination;
  if (writes && IsStandardOutput(arguments.back())) arguments.back() = "-";
  // `convert` and `repair` know what they write only once the source is open.
  if (context.options[kForceFlag] && !HasWord("convert repair", verb->name)) {
    RefuseOtherKind(writes ? arguments.back() : context.options[report::kOutputFlag].value_or("-"),
                    verb->name);
  }
  Invocation call(context, std::move(arguments));
  Findings findings;
  Intact([&] { findings = verb->run(call); },
         [&](const Problem& problem) { ThrowDamage(BlameTextCopy(problem, *context.files)); });
  if (!writes || findings.is_listing) return findings;
  const std::string& destination = call.arguments().back();
  // Standard output holds the result itself.
  if (destination == "-") return {.exit_status = findings.exit_status};
  findings.data = Value::Object({{"path", destination}}).SetAll(findings.data);
  return findings;
}

}  // namespace tfdig
