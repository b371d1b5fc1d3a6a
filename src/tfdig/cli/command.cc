#include "tfdig/cli/command.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <new>

#include "tfdig/base/strings.h"
#include "tfdig/cli/arguments.h"
#include "tfdig/cli/help.h"
#include "tfdig/cli/reference.h"
#include "tfdig/cli/status_line.h"
#include "tfdig/dispatch/invocation.h"
#include "tfdig/dispatch/registry.h"
#include "tfdig/io/termination.h"
#include "tfdig/verbs/terminal.h"

namespace tfdig::cli {
namespace {

using Words = std::vector<std::string>;

bool HasSetting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0';
}

bool WantsColour() {
  const bool dumb = HasSetting("TERM") && std::string_view(std::getenv("TERM")) == "dumb";
  return isatty(STDOUT_FILENO) != 0 && !HasSetting("NO_COLOR") && !dumb;
}

// Thousands of shards may be open at once, and the usual soft limit is 1,024.
void RaiseOpenFileLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// Removes the verb from `words`. Null if there is none, which means `show`.
const Verb* TakeVerb(Words& words, const FileSystem& files) {
  if (const Verb* verb = FindVerb(words.front())) {
    words.erase(words.begin());
    return verb;
  }
  const bool then_a_path = words.size() > 1 && !words[1].starts_with('-');
  if (then_a_path && !words[0].starts_with('-') && files.TypeOf(words[0]) == PathType::kMissing) {
    Words names;
    for (const Verb& verb : Registry().verbs) names.emplace_back(verb.name);
    const std::string near = DidYouMean(words[0], names);
    throw Usage(fmt::format("there is no verb '{}'", words[0]),
                near.empty() ? "the verbs are " + Join(names) : near);
  }
  return nullptr;
}

bool HasWord(const Words& words, std::string_view word) {
  const auto end = std::find(words.begin(), words.end(), "--");
  return std::find(words.begin(), end, word) != end;
}

int Run(Words words, const Prepare& prepare, Sink& out, StatusLine& status) {
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  if (words.empty()) {
    out.Write(GeneralHelp());
    return 2;
  }
  if (HasWord(words, "--version")) {
    out.Write("tfdig " TFDIG_VERSION "\n");
    return 0;
  }
  if (words.size() == 1 && words[0] == "--man") {
    out.Write(ManPage());
    return 0;
  }
  if (words[0] == "--completion") {
    out.Write(CompletionScript(words.size() == 2 ? words[1] : ""));
    return 0;
  }
  Context context{.files = LocalFileSystem(ReadMethod::kMap),
                  .out = &out,
                  .note = [&status](const std::string& text) { status.Say(text); }};
  const Verb* verb = TakeVerb(words, *context.files);
  if (HasWord(words, "--help") || HasWord(words, "-h")) {
    out.Write(verb != nullptr ? VerbHelp(*verb) : GeneralHelp());
    return 0;
  }
  if (verb == nullptr) verb = FindVerb("show");
  context.verb = verb->name;
  Words arguments = ParseArguments(*verb, std::move(words), context.options);
  prepare(*verb, arguments, context);
  const Findings findings = RunVerb(context, std::move(arguments));
  PrintFindings(findings, {.json = context.json(), .colour = WantsColour()}, out);
  return findings.exit_status;
}

// The one place where errors become messages and exit statuses.
int RunAndReport(Words words, const Prepare& prepare) {
  FileSink out(STDOUT_FILENO, "standard output");
  StatusLine status;
  SetProgressListener(&status);
  const auto fail = [&](std::string_view message, int exit_status) {
    // What came before the error is still worth having, if it can be written.
    try {
      out.Flush();
    } catch (const std::exception&) {
    }
    status.Say(message);
    return exit_status;
  };
  try {
    const int exit_status = Run(std::move(words), prepare, out, status);
    out.Flush();
    return exit_status;
  } catch (const PipeClosed&) {
    DieBy(SIGPIPE);
  } catch (const Error& error) {
    return fail(error.problem().ToString(), error.code() == ErrorCode::kDamaged ? 1 : 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", 2);
  } catch (const std::exception& error) {
    return fail(fmt::format("internal error: {}; please report it", error.what()), 2);
  }
}

// glibc gives freed memory back to the system at once, until it has seen a large block freed. Each
// chunk of rows would then start with page faults. mallopt would stop it from adapting further.
void LetTheHeapKeepFreedMemory() {
  void* volatile block = std::malloc(2 * kMiB);
  std::free(block);
}

}  // namespace

int Main(std::vector<std::string> words, const Prepare& prepare) {
  RaiseOpenFileLimit();
  LetTheHeapKeepFreedMemory();
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const CleanTermination termination({SIGINT, SIGTERM, SIGHUP, SIGBUS});
  return RunAndReport(std::move(words), prepare);
}

}  // namespace tfdig::cli
