// For each parser: a fixture, the file of it to damage, and the calls to make on the result.
// The sweep and the fuzzer both work from this list.
#pragma once

#include <string_view>
#include <vector>

namespace tfdig::robustness {

// A checksum stops random bytes at the door. A wrapping damages what lies behind it instead, and
// makes the checksum right again.
enum class Wrapping { kNone, kRecords, kTableBlock, kObjectGraph, kRiegeliChunks };

// What the format lets tfdig promise for the first call, if that succeeds on a damaged file.
enum class Promise {
  kNothing,
  kSameOutput,
  kStartOfOutput,  // a cut between records cannot be seen
};

struct Scenario {
  std::string_view parser;  // scenarios that share one are fuzzed together
  std::string_view name;
  // Calls run in a copy of this folder of fixtures. Words are divided by spaces.
  std::string_view folder;
  std::vector<std::string_view> setup;
  std::string_view victim;
  std::vector<std::string_view> calls;
  Promise promise = Promise::kNothing;
  Wrapping wrapping = Wrapping::kNone;
};

const std::vector<Scenario>& AllScenarios();

}  // namespace tfdig::robustness
