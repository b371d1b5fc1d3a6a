// Why steps are slow: their input, and their accelerators.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "tfdig/profile.h"

namespace tfdig::profile {

struct InputPipeline {
  int64_t wait_ps = 0;  // in the whole profile, whether or not a device computed meanwhile
  // The tf.data iterator that was longest the innermost one at work during those waits.
  std::string_view slowest_stage;
  int64_t slowest_stage_ps = 0;
};
InputPipeline AnalyzeInput(const Timeline& timeline);

constexpr double kInputBoundShare = 0.2;
constexpr double kPartlyInputBoundShare = 0.05;

struct AcceleratorTime {
  std::string_view device;
  int64_t compute_ps = 0;
  int64_t collective_ps = 0;
  int64_t exposed_ps = 0;  // of the collectives, while the device computed nothing
};
// Of an XSpace. The one that computes longest, and that the others wait for, comes first.
std::vector<AcceleratorTime> AcceleratorTimes(const Timeline& timeline);

}  // namespace tfdig::profile
