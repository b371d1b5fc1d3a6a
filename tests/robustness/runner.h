// Plays a scenario, in this process.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scenarios.h"
#include "tfdig/testing/files.h"

namespace tfdig::robustness {

class Runner {
 public:
  explicit Runner(const Scenario& scenario);

  const Scenario& scenario() const { return scenario_; }
  const std::string& original() const { return original_; }

  // Makes every call with `content` in the victim, and returns what each printed, or else its
  // error. Any other exception than tfdig::Error is a fault, and passes through.
  struct Outcome {
    std::string printed;
    std::optional<Error> error;
  };
  std::vector<Outcome> Run(std::string_view content) { return Run(content, scenario_.calls); }
  std::vector<Outcome> Run(std::string_view content, std::span<const std::string_view> calls);

 private:
  Outcome Call(std::string_view call) const;

  const Scenario& scenario_;
  testing::TempFolder folder_;
  std::string victim_;
  std::string original_;
};

}  // namespace tfdig::robustness
