#include "tfdig/verbs/python_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "tfdig/base/strings.h"
#include "tfdig/io/local_files.h"
#include "tfdig/tensor/store.h"

namespace tfdig {
namespace {

constexpr std::string_view kErrorMark = "\n\x1ftfdig error\x1f";
constexpr int kPipeBytes = 1 << 20;

// The current folder leaves the path, as it is full of data and not of code to run.
constexpr const char* kPythonProgram =
    "import sys; sys.path[:] = filter(None, [sys.argv[1], *sys.path]); "
    "import tfdig._parquet as p; p.serve(sys.argv[2:])";

std::string FolderOfProgram() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

std::vector<std::string> Interpreters(const std::string& folder) {
  if (const char* chosen = std::getenv("TFDIG_PYTHON"); chosen && *chosen) return {chosen};
  std::vector<std::string> found;
  for (std::string path :
       {JoinPath(folder, "python3"), JoinPath(ParentPath(folder), "venv/bin/python")}) {
    if (access(path.c_str(), X_OK) == 0) found.push_back(std::move(path));
  }
  found.emplace_back("python3");
  return found;
}

std::array<int, 2> NewPipe(const std::string& file) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw SystemError(file, "cannot make a pipe", errno);
  fcntl(ends[0], F_SETPIPE_SZ, kPipeBytes);
  return ends;
}

// Returns an error number.
int Spawn(const std::vector<std::string>& words, const std::array<int, 3>& standard, pid_t& id) {
  std::vector<char*> arguments(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) arguments[i] = const_cast<char*>(words[i].c_str());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, standard[i], i);
  const int status = posix_spawnp(&id, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return status;
}

size_t ReadSome(int descriptor, char* out, size_t n, const std::string& file) {
  for (;;) {
    if (const ssize_t got = read(descriptor, out, n); got >= 0) return got;
    if (errno != EINTR) throw SystemError(file, "cannot read from Python", errno);
  }
}

Error UnpackError(std::string_view text, const std::string& file) {
  const size_t mark = text.find(kErrorMark);
  if (mark == text.npos) {
    text = Trim(text);
    return {ErrorCode::kIo,
            {.file = file,
             .cause = text.empty() ? "Python ended early"
                                   : std::string(text.substr(text.rfind('\n') + 1))}};
  }
  text.remove_prefix(mark + kErrorMark.size());
  const auto code = static_cast<ErrorCode>(ParseInt(TakeCanonicalString(text)).value_or(0));
  Problem problem;
  for (std::string* part : {&problem.file, &problem.place, &problem.cause, &problem.way_out}) {
    *part = TakeCanonicalString(text);
  }
  return {code, std::move(problem)};
}

}  // namespace

std::string PackError(const Error& error) {
  std::string out(kErrorMark);
  AppendCanonicalString(out, std::to_string(static_cast<int>(error.code())));
  const Problem& problem = error.problem();
  for (const std::string* part :
       {&problem.file, &problem.place, &problem.cause, &problem.way_out}) {
    AppendCanonicalString(out, *part);
  }
  return out;
}

std::unique_ptr<PythonProcess> PythonProcess::Start(const std::vector<std::string>& arguments,
                                                    const std::string& file) {
  const std::string folder = FolderOfProgram();
  // A build folder holds the package beside the command.
  const std::string packages = JoinPath(folder, "python");
  const bool is_built = LocalFileSystem()->IsFolder(JoinPath(packages, "tfdig"));
  std::vector<std::string> failures;
  for (const std::string& interpreter : Interpreters(folder)) {
    std::vector<std::string> words = {interpreter, "-c", kPythonProgram, is_built ? packages : ""};
    words.insert(words.end(), arguments.begin(), arguments.end());
    try {
      auto process = std::make_unique<PythonProcess>(words, file);
      if (process->Greets()) return process;
      failures.push_back(interpreter + ": its tfdig is of another version");
    } catch (const Error& error) {
      failures.push_back(fmt::format("{}: {}", interpreter, error.problem().cause));
    }
  }
  throw Unsupported(
      {.file = file,
       .cause = fmt::format("Parquet needs a Python with tfdig and pyarrow ({})", Join(failures)),
       .way_out = "run `pip install '.[parquet]'` in tfdig's source, or name such a Python in "
                  "TFDIG_PYTHON"});
}

PythonProcess::PythonProcess(const std::vector<std::string>& words, std::string file)
    : file_(std::move(file)) {
  const std::array<int, 2> in = NewPipe(file_);
  input_ = std::make_unique<FileSink>(in[1], file_);
  const std::array<int, 2> out = NewPipe(file_);
  output_ = out[0];
  errors_ = memfd_create("errors", MFD_CLOEXEC);
  const int status = errors_ < 0 ? errno : Spawn(words, {in[0], out[1], errors_}, id_);
  close(in[0]);
  close(out[1]);
  if (status == 0) return;
  close(output_);
  close(errors_);
  throw SystemError(file_, "cannot run it", status);
}

PythonProcess::~PythonProcess() {
  Kill();
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
  close(output_);
  close(errors_);
}

void PythonProcess::Kill() const { kill(id_, SIGKILL); }

bool PythonProcess::Greets() {
  std::string said(kPythonGreeting.size(), '\0');
  for (size_t size = 0; size < said.size();) {
    const size_t got = ReadSome(output_, said.data() + size, said.size() - size, file_);
    if (got == 0) {
      Wait();
      return false;
    }
    size += got;
  }
  return said == kPythonGreeting;
}

Bytes PythonProcess::Next() {
  const Buffer buffer(kPipeBytes);
  size_t size = 0;
  while (!has_ended_ && size < buffer.size()) {
    const size_t got = ReadSome(output_, buffer.data() + size, buffer.size() - size, file_);
    has_ended_ = got == 0;
    size += got;
  }
  if (size == 0) Wait();
  return buffer.First(size);
}

// It leaves the process unreaped, so that its id stays its own until the destructor.
void PythonProcess::Wait() {
  siginfo_t end{};
  while (waitid(P_PID, id_, &end, WEXITED | WNOWAIT) != 0) {
    if (errno != EINTR) throw SystemError(file_, "cannot wait for Python", errno);
  }
  if (end.si_code == CLD_EXITED && end.si_status == 0) return;
  const SourcePtr said = SourceOfDescriptor(dup(errors_), file_, ReadMethod::kCopy);
  throw UnpackError(said->ReadAll().view, file_);
}

}  // namespace tfdig
