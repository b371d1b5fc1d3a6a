#include "tfdig/cli/arguments.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/dispatch/flags.h"

namespace tfdig::cli {
namespace {

using FlagsByName = std::map<std::string_view, Flag>;

FlagsByName FlagsOf(const Verb& verb) {
  FlagsByName flags;
  for (const Flag& flag : GeneralFlags()) flags.emplace(flag.name, flag);
  for (const FlagUse& use : FlagUses(verb))
    flags.emplace(use.flag.name, use.flag).first->second.repeats |= use.flag.repeats;
  return flags;
}

Error UnknownFlag(const Verb& verb, const std::string& word, const FlagsByName& flags) {
  std::vector<std::string> names;
  for (const auto& known : flags) names.push_back(Dashed(known.first));
  const std::string name = word.substr(0, word.find('='));
  const std::string near = DidYouMean(name, names);
  return Usage(fmt::format("`{}` has no flag {}", verb.name, name),
               near.empty() ? fmt::format("see `tfdig {} --help`", verb.name) : near);
}

void TakeValues(const CLI::Option& option, const Flag& flag, Options& options) {
  if (flag.value.empty()) {
    for (const std::string& given : option.results()) {
      if (given != "true" && !given.empty())
        throw Usage(fmt::format("{} takes no value", Dashed(flag.name)));
    }
    if (option.count() > 0) options.Add(flag.name);
    return;
  }
  if (option.count() > 1 && !flag.repeats)
    throw Usage(fmt::format("{} may be given only once", Dashed(flag.name)));
  for (const std::string& value : option.results()) options.Add(flag.name, value);
}

}  // namespace

std::vector<std::string> ParseArguments(const Verb& verb, std::vector<std::string> words,
                                        Options& options) {
  const auto mark = std::find(words.begin(), words.end(), "--");
  const std::vector<std::string> literal(mark + (mark == words.end() ? 0 : 1), words.end());
  words.erase(mark, words.end());

  // Paths are left over rather than declared, since CLI11 would split one that looks like "[a,b]".
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  const FlagsByName flags = FlagsOf(verb);
  for (const auto& [name, flag] : flags) {
    (flag.value.empty() ? app.add_flag(Dashed(name)) : app.add_option(Dashed(name)))->take_all();
  }
  try {
    std::reverse(words.begin(), words.end());
    app.parse(std::move(words));
  } catch (const CLI::ParseError& error) {
    throw Usage(error.what(), fmt::format("see `tfdig {} --help`", verb.name));
  }
  for (const auto& [name, flag] : flags) TakeValues(*app.get_option(Dashed(name)), flag, options);

  std::vector<std::string> arguments = app.remaining();
  for (const std::string& word : arguments) {
    if (word.size() > 1 && word.starts_with('-')) throw UnknownFlag(verb, word, flags);
  }
  arguments.insert(arguments.end(), literal.begin(), literal.end());
  return arguments;
}

}  // namespace tfdig::cli
