// The text of single trace events. Each starts with the comma that parts it from the one before.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tfdig/profile/step.h"

namespace tfdig::profile {

struct TraceRow {
  uint32_t pid = 0;
  uint32_t tid = 0;
};

// With a tid of 0 it names the process.
void AppendRowName(std::string& out, TraceRow row, std::string_view name);
// Times are picoseconds from the start of the trace. `shift` moves the step's there.
void AppendSlice(std::string& out, const Step& step, const Run& run, TraceRow row, int64_t shift,
                 bool with_step);

struct ArrowEnd {
  TraceRow row;
  int64_t time;
};
// DevTools ties an end to a slice only if that has the same start and category.
void AppendArrow(std::string& out, uint64_t id, bool is_control, ArrowEnd from, ArrowEnd to);
void AppendCounter(std::string& out, uint32_t pid, std::string_view name, int64_t time,
                   int64_t level);

}  // namespace tfdig::profile
