#include "tfdig/testing/files.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "tfdig/base/errors.h"
#include "tfdig/io/file_system.h"

namespace tfdig::testing {

std::string Fixture(std::string_view relative) { return JoinPath(TFDIG_FIXTURES, relative); }

std::string ReadFile(const std::string& path) {
  return std::string(LocalFileSystem()->Open(path)->ReadAll().view);
}

void WriteFile(const std::string& path, std::string_view content) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << content << std::flush)) throw SystemError(path, "cannot write", errno);
}

TempFolder::TempFolder() : path_(std::filesystem::temp_directory_path() / "tfdig-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw SystemError(path_, "cannot create", errno);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempFolder::operator/(std::string_view name) const { return JoinPath(path_, name); }

std::optional<Error> ErrorOf(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error;
  }
  return std::nullopt;
}

std::string MessageOf(const std::function<void()>& work) {
  const std::optional<Error> error = ErrorOf(work);
  return error ? error->what() : "no error";
}

}  // namespace tfdig::testing
