// Finding the values that a restart made void, which takes a look ahead.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "tfdig/profile/events/event_log.h"
#include "tfdig/profile/names.h"

namespace tfdig::profile {

// Rows are numbered through all the files of a run, damaged ones too.
class VoidValues {
 public:
  explicit VoidValues(Restarts restarts) : restarts_(restarts) {}

  // Call it for each row in order, with its framing. It passes over damage, which the reading that
  // follows reports.
  void Look(uint64_t row, std::string_view framed);

  bool IsVoid(uint64_t row, std::string_view tag, int64_t step) const;

 private:
  struct Mark {
    uint64_t row;
    int64_t step;
  };
  // Those that no later mark undercuts, so that both rows and steps rise.
  using Marks = std::vector<Mark>;

  static void Add(Marks& marks, Mark mark);
  static bool Undercuts(const Marks& marks, uint64_t row, int64_t step);
  void LookAtEvent(uint64_t row, std::string_view framed);

  Restarts restarts_;
  Marks markers_;
  Names tags_;
  std::vector<Marks> values_;  // by tag; only for Restarts::kLatest
};

}  // namespace tfdig::profile
