// Steps, their input and the host's work, as findings.
#pragma once

#include <vector>

#include "tfdig/profile.h"
#include "tfdig/verbs/findings.h"

namespace tfdig::profile {

// By Activity.
struct ActivityName {
  std::string_view key;
  std::string_view heading;
};
constexpr ActivityName kActivityNames[kActivities] = {{"device_compute_us", "device"},
                                                      {"device_to_host_us", "to host"},
                                                      {"device_to_device_us", "between devices"},
                                                      {"input_wait_us", "input wait"},
                                                      {"collective_us", "collectives"},
                                                      {"launch_us", "launch"},
                                                      {"host_to_device_us", "to device"},
                                                      {"host_compute_us", "host"},
                                                      {"other_us", "other"}};

// People see only the activities that took time.
Table StepTable(const std::vector<StepTime>& steps);
// The first `top` by total time, of Key::kHost.
Table HostTable(std::vector<Group> groups, size_t top);

// These add to both the data and the view of `show`.
void AddInputVerdict(const Timeline& timeline, const std::vector<StepTime>& steps,
                     Findings& findings);
void AddSlowestSteps(std::vector<StepTime> steps, size_t top, Findings& findings);
void AddAccelerators(const Timeline& timeline, size_t top, Findings& findings);

}  // namespace tfdig::profile
