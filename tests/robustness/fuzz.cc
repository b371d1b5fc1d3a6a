// A libFuzzer target for the parser that TFDIG_PARSER names. Without that, it writes the seeds of
// every parser to the folder that is its argument. scripts/fuzz does both.
//
// An input's first byte chooses one of the parser's calls, and the rest is the file.

#include <cstdlib>
#include <filesystem>
#include <memory>

#include "runner.h"
#include "tfdig/base/parallel.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/file_system.h"

namespace tfdig::robustness {
namespace {

struct Choice {
  std::shared_ptr<Runner> runner;
  std::string_view call;
};

std::vector<Choice> ChoicesOf(std::string_view parser) {
  std::vector<Choice> choices;
  for (const Scenario& scenario : AllScenarios()) {
    if (scenario.parser != parser) continue;
    const auto runner = std::make_shared<Runner>(scenario);
    for (const std::string_view call : scenario.calls) choices.push_back({runner, call});
  }
  return choices;
}

void WriteSeed(const std::string& folder, size_t choice, const Runner& runner) {
  std::filesystem::create_directories(folder);
  testing::WriteFile(JoinPath(folder, fmt::format("{}-{}", runner.scenario().name, choice)),
                     static_cast<char>(choice) + runner.original());
}

void WriteSeeds(const std::string& folder) {
  for (const Scenario& scenario : AllScenarios()) {
    const std::string own = JoinPath(folder, scenario.parser);
    WriteSeed(JoinPath(folder, "unknown"), 0, Runner(scenario));
    const std::vector<Choice> choices = ChoicesOf(scenario.parser);
    for (size_t i = 0; i < choices.size(); ++i) WriteSeed(own, i, *choices[i].runner);
  }
}

std::vector<Choice> chosen;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  SetThreadCount(1);
  const char* parser = std::getenv("TFDIG_PARSER");
  if (parser == nullptr && *argc == 2) WriteSeeds((*argv)[1]);
  if (parser == nullptr) std::exit(*argc == 2 ? 0 : 2);
  chosen = ChoicesOf(parser);
  if (chosen.empty()) std::exit(2);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  const Choice& choice = chosen[data[0] % chosen.size()];
  choice.runner->Run({reinterpret_cast<const char*>(data) + 1, size - 1}, {&choice.call, 1});
  return 0;
}

}  // namespace tfdig::robustness
