#include "tfdig/cli/reference.h"

#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/dispatch/flags.h"
#include "tfdig/dispatch/registry.h"

namespace tfdig::cli {
namespace {

std::string Roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text)
    escaped += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '\'' ? "\\(aq" : std::string(1, c);
  return escaped;
}

std::string RoffFlag(const Flag& flag, const std::string& scope) {
  return fmt::format(".TP\n\\fB{}\\fR {}\n{}\n", Roff(Dashed(flag.name)), Roff(flag.value),
                     Roff(std::string(flag.help) + (scope.empty() ? "" : " (" + scope + ")")));
}

std::vector<std::string> FlagNames(const Verb& verb) {
  std::set<std::string> names = {"--help"};
  for (const Flag& flag : GeneralFlags()) names.insert(Dashed(flag.name));
  for (const FlagUse& use : FlagUses(verb)) names.insert(Dashed(use.flag.name));
  return {names.begin(), names.end()};
}

std::string TargetWords() {
  std::set<std::string> names;
  for (const Target& target : Registry().targets) names.emplace(target.name);
  return Join({names.begin(), names.end()}, " ");
}

std::string BashCompletion() {
  std::string verbs;
  std::string cases;
  for (const Verb& verb : Registry().verbs) {
    verbs += fmt::format("{} ", verb.name);
    cases += fmt::format("    {}:*:-*) words='{}' ;;\n", verb.name, Join(FlagNames(verb), " "));
  }
  return fmt::format(R"bash(_tfdig() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD-1]}}:$word in
    *:--as:*) words='{}' ;;
    *:--to:*) words='{}' ;;
{}  esac
  ((COMP_CWORD > 1)) || words='{}--help --version'
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _tfdig tfdig
)bash",
                     Join(KindNames(), " "), TargetWords(), cases, verbs);
}

std::string FishCompletion() {
  std::string script =
      fmt::format("complete -c tfdig -l as -x -a '{}'\ncomplete -c tfdig -l to -x -a '{}'\n",
                  Join(KindNames(), " "), TargetWords());
  for (const Verb& verb : Registry().verbs) {
    script += fmt::format("complete -c tfdig -n __fish_use_subcommand -a {} -d \"{}\"\n", verb.name,
                          verb.summary);
    script += fmt::format("complete -c tfdig -n '__fish_seen_subcommand_from {}'", verb.name);
    for (const std::string& name : FlagNames(verb))
      script += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    script += "\n";
  }
  return script;
}

}  // namespace

std::string ManPage() {
  std::string page =
      ".TH TFDIG 1 \"\" \"tfdig " TFDIG_VERSION
      "\"\n"
      ".SH NAME\ntfdig \\- read, check, convert and write TensorFlow's files, without TensorFlow\n"
      ".SH SYNOPSIS\n.B tfdig\n[\\fIVERB\\fR] \\fIARGUMENT\\fR... [\\fIFLAG\\fR...]\n"
      ".SH DESCRIPTION\nWithout a verb, tfdig shows the file. The kind of a file is found from its "
      "content: " +
      Roff(Join(KindNames())) +
      ".\nNo input is changed, and an output appears whole or not at all.\n.SH FLAGS OF EVERY "
      "VERB\n";
  for (const Flag& flag : GeneralFlags()) page += RoffFlag(flag, "");
  page += ".SH VERBS\n";
  for (const Verb& verb : Registry().verbs) {
    page += fmt::format(".SS \"{} {}\"\n{}\n.PP\n.EX\n", verb.name, Roff(verb.arguments),
                        Roff(verb.summary));
    for (const std::string_view example : verb.examples) page += Roff(example) + "\n";
    page += ".EE\n";
    for (const FlagUse& use : FlagUses(verb)) page += RoffFlag(use.flag, use.scope);
  }
  return page +
         ".SH EXIT STATUS\n.TP\n0\nDone, intact or equal.\n.TP\n1\nThe input is damaged, or there "
         "is a difference.\n"
         ".TP\n2\nA wrong call, a missing or unrecognised file, or something that tfdig cannot "
         "do.\n"
         ".SH ENVIRONMENT\n.TP\nNO_COLOR\nTurns colour off.\n.TP\nTMPDIR\nWhere scratch files go, "
         "in place of /var/tmp.\n"
         ".TP\nTFDIG_PYTHON\nThe Python that serves Parquet and URLs.\n";
}

std::string CompletionScript(std::string_view shell) {
  if (shell == "bash") return BashCompletion();
  if (shell == "zsh") return "autoload -U +X bashcompinit && bashcompinit\n" + BashCompletion();
  if (shell == "fish") return FishCompletion();
  throw Usage("--completion takes bash, zsh or fish");
}

}  // namespace tfdig::cli
