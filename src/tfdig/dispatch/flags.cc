#include "tfdig/dispatch/flags.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/dispatch/registry.h"

namespace tfdig {
namespace {

void AddUses(std::vector<FlagUse>& uses, const std::vector<Flag>& flags, std::string_view verb,
             std::string_view preposition, std::string_view owner) {
  for (const Flag& flag : flags) {
    if (!flag.AppliesTo(verb)) continue;
    const auto same = std::find_if(uses.begin(), uses.end(), [&](const FlagUse& use) {
      return use.flag.name == flag.name && use.flag.help == flag.help &&
             use.scope.starts_with(preposition);
    });
    if (same == uses.end()) {
      uses.push_back({flag, owner.empty() ? "" : fmt::format("{} {}", preposition, owner)});
    } else if (!owner.empty() &&
               (same->scope + ",").find(fmt::format(" {},", owner)) == std::string::npos) {
      same->scope += fmt::format(", {}", owner);
    }
  }
}

bool Declares(const std::vector<Flag>& flags, std::string_view name, std::string_view verb) {
  return std::any_of(flags.begin(), flags.end(),
                     [&](const Flag& flag) { return flag.name == name && flag.AppliesTo(verb); });
}

}  // namespace

const std::vector<Flag>& GeneralFlags() {
  static const std::vector<Flag> flags = {
      kJsonFlag, kAsFlag, kThreadsFlag, kMaxItemSizeFlag, kMaxHeaderSizeFlag, kMaxNestingFlag,
  };
  return flags;
}

std::vector<FlagUse> FlagUses(const Verb& verb) {
  std::vector<FlagUse> uses;
  AddUses(uses, verb.flags, verb.name, "", "");
  for (const Kind& kind : Registry().kinds) {
    if (verb.Takes(kind.name)) AddUses(uses, kind.flags, verb.name, "with", kind.name);
  }
  if (verb.name == "convert") {
    for (const Target& target : Registry().targets)
      AddUses(uses, target.flags, verb.name, "to", target.name);
  }
  if (verb.name == "diff") {
    for (const Comparer& comparer : Registry().comparers)
      AddUses(uses, comparer.flags, verb.name, "", "");
  }
  return uses;
}

std::string Dashed(std::string_view name) {
  return (name.size() == 1 ? "-" : "--") + std::string(name);
}

void RefuseStrayFlags(const Context& context, const std::vector<const Kind*>& kinds,
                      const std::vector<Flag>& more, std::string_view what) {
  std::vector<Flag> declared = GeneralFlags() + more;
  if (const Verb* verb = FindVerb(context.verb)) declared = std::move(declared) + verb->flags;
  for (const Kind* kind : kinds) declared = std::move(declared) + kind->flags;
  for (const auto& given : context.options.given()) {
    if (Declares(declared, given.first, context.verb)) continue;
    throw Usage(fmt::format("{} does not apply {}", Dashed(given.first), what),
                fmt::format("see `tfdig {} --help`", context.verb));
  }
}

ArgumentRole RoleOfArgument(const Verb& verb, size_t position, size_t count) {
  const auto words = Split(verb.arguments.substr(0, verb.arguments.find(" -")), ' ');
  // Only the first word can stand for several arguments.
  const size_t extra = count - std::min(count, words.size());
  const std::string_view word = words[position - std::min(position, extra)];
  if (word == "DST" || word == "[DST]" || word == "FOLDER") return ArgumentRole::kDestination;
  return word.find("NAME") != word.npos ? ArgumentRole::kName : ArgumentRole::kSource;
}

}  // namespace tfdig
