// Events that hold only scalars, read in place. They are most of any log.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tfdig::profile {

struct PlainEvent {
  struct Scalar {
    std::string_view tag;
    double number = 0;
    uint32_t id = 0;  // for the caller
  };

  // False for any other event, or an unusual encoding, which is left to the generated class.
  bool Read(std::string_view record);

  double wall_time_s = 0;
  int64_t step = 0;
  std::vector<Scalar> scalars;
};

}  // namespace tfdig::profile
