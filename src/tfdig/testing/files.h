// Files for unit tests.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "tfdig/error.h"

namespace tfdig::testing {

// A path within tests/fixtures.
std::string Fixture(std::string_view relative);

std::string ReadFile(const std::string& path);
void WriteFile(const std::string& path, std::string_view content);

// Removed with all that it holds.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const;

 private:
  std::string path_;
};

// What `work` throws, if anything.
std::optional<Error> ErrorOf(const std::function<void()>& work);
// Its message, or "no error".
std::string MessageOf(const std::function<void()>& work);

}  // namespace tfdig::testing
