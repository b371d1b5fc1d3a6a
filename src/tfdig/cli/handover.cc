#include "tfdig/cli/handover.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

#include "tfdig/base/strings.h"
#include "tfdig/dispatch/flags.h"
#include "tfdig/formats/parquet/parquet.h"
#include "tfdig/io/platform.h"
#include "tfdig/open/detect.h"

namespace tfdig::cli {
namespace {

using Words = std::vector<std::string>;

// The current folder leaves the path, as it is full of data and not of code to run. The first
// argument is a folder to look in first.
constexpr std::string_view kSetPath =
    "import sys; sys.path[:] = filter(None, [sys.argv.pop(1), *sys.path]); ";
constexpr std::string_view kFind =
    "import importlib.util as u; sys.exit(not getattr(u.find_spec('tfdig'), 'origin', 0))";
constexpr std::string_view kRun = "import runpy; runpy.run_module('tfdig', run_name='__main__')";

bool IsUrl(std::string_view path) {
  const size_t mark = path.find("://");
  return mark != path.npos && path.find('/') > mark;
}

bool IsParquetFile(const std::string& path, const Context& context) {
  try {
    Input input(context.files, path);
    if (input.type() == PathType::kPipe || dataset::SniffParquet(input) == Match::kNo) return false;
    // A folder may have a Parquet file beside what it is for.
    return input.has_content() || DetectFormat(input, "", {}).name == "parquet";
  } catch (const Error&) {
    return false;  // the verb will say why it cannot be read
  }
}

// "a URL" or "Parquet"; empty if Python is not needed.
std::string_view WhatNeedsPython(const Verb& verb, const Words& arguments, const Context& context) {
  const std::string kind = Lower(context.options[kAsFlag].value_or(""));
  bool has_parquet = kind == "parquet";
  for (size_t i = 0; i < arguments.size(); ++i) {
    const ArgumentRole role = RoleOfArgument(verb, i, arguments.size());
    if (role != ArgumentRole::kName && IsUrl(arguments[i])) return "a URL";
    has_parquet |=
        role == ArgumentRole::kSource && kind.empty() && IsParquetFile(arguments[i], context);
  }
  if (verb.name == "convert" && !arguments.empty()) {
    const std::optional<std::string> target = context.options[kToFlag];
    has_parquet |= target ? Lower(*target) == "parquet"
                          : HasExtension(arguments.back(), FindFormat("parquet")->row_extensions);
  }
  return has_parquet ? "Parquet" : "";
}

Words Interpreters(const std::string& folder) {
  if (const char* chosen = std::getenv("TFDIG_PYTHON"); chosen && *chosen) return {chosen};
  return {JoinPath(folder, "python3"), JoinPath(ParentPath(folder), "venv/bin/python"), "python3"};
}

std::vector<char*> Pointers(Words& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

bool Succeeds(Words words) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_addopen(&actions, i, "/dev/null", O_RDWR, 0);
  pid_t id = 0;
  int status =
      posix_spawnp(&id, words[0].c_str(), &actions, nullptr, Pointers(words).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return status == 0 && waitpid(id, &status, 0) == id && status == 0;
}

}  // namespace

void HandOverIfNeeded(const Verb& verb, const Words& arguments, const Context& context,
                      const Words& words) {
  const std::string_view need = WhatNeedsPython(verb, arguments, context);
  if (need.empty()) return;
  const std::string folder = ParentPath(platform::OwnProgram());
  // A build folder holds the package beside the command.
  std::string packages = JoinPath(folder, "python");
  if (!context.files->IsFolder(JoinPath(packages, "tfdig"))) packages.clear();

  const Words interpreters = Interpreters(folder);
  for (const std::string& interpreter : interpreters) {
    if (!Succeeds({interpreter, "-c", fmt::format("{}{}", kSetPath, kFind), packages})) continue;
    Words call = {interpreter, "-c", fmt::format("{}{}", kSetPath, kRun), packages};
    call.insert(call.end(), words.begin(), words.end());
    execvp(interpreter.c_str(), Pointers(call).data());
  }
  const bool is_parquet = need == "Parquet";
  throw Unsupported(
      {.cause = fmt::format("{} needs a Python with tfdig and {}, and none of these has tfdig: {}",
                            need, is_parquet ? "pyarrow" : "fsspec", Join(interpreters)),
       .way_out = fmt::format(
           "run `pip install '.[{}]'` in tfdig's source, or name such a Python in TFDIG_PYTHON",
           is_parquet ? "parquet" : "fsspec")});
}

}  // namespace tfdig::cli
