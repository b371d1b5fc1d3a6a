#include "tfdig/cli/help.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/dispatch/flags.h"
#include "tfdig/dispatch/registry.h"

namespace tfdig::cli {
namespace {

std::string FlagLine(const Flag& flag) {
  const std::string form = fmt::format("{} {}", Dashed(flag.name), flag.value);
  return fmt::format("  {:<28} {}{}\n", form, flag.help, flag.repeats ? " (may repeat)" : "");
}

std::string GeneralFlagLines() {
  std::string text = "\nFlags of every verb:\n";
  for (const Flag& flag : GeneralFlags()) text += FlagLine(flag);
  return text;
}

}  // namespace

std::string GeneralHelp() {
  std::string text =
      "tfdig reads, checks, converts and writes TensorFlow's files, without TensorFlow.\n\n"
      "Usage: tfdig VERB ARGUMENT... [FLAG...]\n"
      "       tfdig PATH                    the same as `tfdig show PATH`\n"
      "       tfdig VERB --help             its flags, with examples\n"
      "       tfdig --completion bash|zsh|fish, tfdig --man, tfdig --version\n\nVerbs:\n";
  for (const Verb& verb : Registry().verbs) {
    text +=
        fmt::format("  {:<28} {}\n", fmt::format("{} {}", verb.name, verb.arguments), verb.summary);
  }
  return text + GeneralFlagLines() +
         fmt::format("\nKinds, found from the content:\n  {}\n", Join(KindNames())) +
         "\nExit status: 0 done, 1 damaged or different, 2 a wrong call or something that cannot "
         "be done.\n";
}

std::string VerbHelp(const Verb& verb) {
  std::string text =
      fmt::format("tfdig {} {}: {}\n\nExamples:\n", verb.name, verb.arguments, verb.summary);
  for (const std::string_view example : verb.examples) text += fmt::format("  {}\n", example);
  std::vector<FlagUse> uses = FlagUses(verb);
  std::stable_sort(uses.begin(), uses.end(),
                   [](const FlagUse& a, const FlagUse& b) { return a.scope < b.scope; });
  for (size_t i = 0; i < uses.size(); ++i) {
    if (i == 0 || uses[i].scope != uses[i - 1].scope) {
      text += uses[i].scope.empty() ? "\nFlags:\n" : fmt::format("\nFlags {}:\n", uses[i].scope);
    }
    text += FlagLine(uses[i].flag);
  }
  return text + GeneralFlagLines();
}

}  // namespace tfdig::cli
