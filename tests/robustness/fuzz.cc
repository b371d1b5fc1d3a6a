// A libFuzzer target for the scenario that TFDIG_SCENARIO names. Without that, it writes the seeds
// of every scenario to the folder that is its argument. scripts/fuzz does both.

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "runner.h"
#include "tfdig/base/parallel.h"
#include "tfdig/io/file_system.h"

namespace tfdig::robustness {
namespace {

std::unique_ptr<Runner> runner;

void WriteSeeds(const std::string& folder) {
  for (const Scenario& scenario : AllScenarios()) {
    const std::string seed = Runner(scenario).original();
    for (const std::string_view owner : {scenario.name, std::string_view("unknown")}) {
      std::filesystem::create_directories(JoinPath(folder, owner));
      testing::WriteFile(JoinPath(JoinPath(folder, owner), scenario.name), seed);
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const char* name = std::getenv("TFDIG_SCENARIO");
  if (name == nullptr && *argc == 2) WriteSeeds(std::filesystem::absolute((*argv)[1]));
  if (name == nullptr) std::exit(*argc == 2 ? 0 : 2);
  const auto scenario = std::find_if(AllScenarios().begin(), AllScenarios().end(),
                                     [name](const Scenario& s) { return s.name == name; });
  if (scenario == AllScenarios().end()) std::exit(2);
  SetThreadCount(1);
  runner = std::make_unique<Runner>(*scenario);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  runner->Run({reinterpret_cast<const char*>(data), size});
  return 0;
}

}  // namespace tfdig::robustness
