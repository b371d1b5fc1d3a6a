#include "tfdig/profile/trace_text.h"

#include <charconv>

#include "tfdig/base/strings.h"
#include "tfdig/profile/step_stats.h"
#include "tfdig/profile/xspace.h"
#include "tfdig/render/json.h"
#include "tfdig/tensor/dtype.h"

namespace tfdig::profile {
namespace {

void AppendDecimal(std::string& out, int64_t number) {
  char digits[24];
  out.append(digits, std::to_chars(digits, std::end(digits), number).ptr - digits);
}

// Viewers keep whole nanoseconds. If they were left to round a start and a duration apart, a slice
// could come to overhang its parent, and they would drop it.
int64_t WholeNanos(int64_t picos) { return picos / kPicosPerNano; }

void AppendAsMicros(std::string& out, int64_t nanos) {
  AppendDecimal(out, nanos / 1000);
  if (const int64_t rest = nanos % 1000; rest != 0) {
    AppendDecimal(out, 1000 + rest);
    out[out.size() - 4] = '.';
  }
}

// `head` is the members before the name.
void OpenTraceEvent(std::string& out, std::string_view head, std::string_view name, TraceRow row,
                    int64_t time) {
  out += head;
  out += R"(,"name":)";
  AppendJsonString(out, name);
  out += R"(,"pid":)";
  AppendDecimal(out, row.pid);
  out += R"(,"tid":)";
  AppendDecimal(out, row.tid);
  out += R"(,"ts":)";
  AppendAsMicros(out, WholeNanos(time));
}

void AppendNumberedKey(std::string& out, std::string_view head, int64_t number) {
  out += head;
  AppendDecimal(out, number);
  out += R"(":)";
}

void AppendNodeArguments(std::string& out, const Run& run) {
  std::string_view inputs = run.from_executor ? run.label : "";
  int count = 0;
  for (auto input = TakeInput(inputs); !input.empty(); input = TakeInput(inputs)) {
    AppendNumberedKey(out, R"(,"input)", count++);
    AppendJsonString(out, input);
  }
  for (const NodeOutput& output : OutputsOf(run.record)) {
    AppendNumberedKey(out, R"(,"output)", output.slot);
    out += '"';
    out += DTypeName(output.dtype);
    out += '[';
    for (const int64_t& size : output.shape) {
      if (&size != output.shape.data()) out += ',';
      AppendDecimal(out, size);
    }
    out += "] ";
    AppendDecimal(out, output.requested_bytes);
    out += " B\"";
  }
}

struct StatWriter {
  std::string& out;

  void operator()(std::monostate) const { out += "null"; }
  void operator()(std::string_view text) const { AppendJsonString(out, text); }
  void operator()(OpaqueStat stat) const { out += fmt::format("\"({} bytes)\"", stat.size); }
  void operator()(auto number) const { AppendJsonNumber(out, number); }
};

void AppendStatArguments(std::string& out, const Run& run, const PlaneNames& plane) {
  for (const auto& [name, value] : StatsOf(run.record, plane)) {
    const bool is_taken = name == "name" || name == "op" || name == "label";
    out += ',';
    AppendJsonString(out, is_taken ? "stat " + std::string(name) : name);
    out += ':';
    std::visit(StatWriter{out}, value);
  }
}

}  // namespace

void AppendRowName(std::string& out, TraceRow row, std::string_view name) {
  OpenTraceEvent(out, ",\n{\"ph\":\"M\"", row.tid == 0 ? "process_name" : "thread_name", row, 0);
  out += R"(,"args":{"name":)";
  AppendJsonString(out, name);
  out += "}}";
}

void AppendSlice(std::string& out, const Step& step, const Run& run, TraceRow row, int64_t shift,
                 bool with_step) {
  const std::string_view node = step.names[run.node];
  const std::string_view op = step.names[run.op];
  OpenTraceEvent(
      out, run.counted ? ",\n{\"ph\":\"X\",\"cat\":\"Op\"" : ",\n{\"ph\":\"X\",\"cat\":\"Other\"",
      op, row, run.start + shift);
  out += R"(,"dur":)";
  AppendAsMicros(out, WholeNanos(run.end() + shift) - WholeNanos(run.start + shift));
  out += R"(,"args":{"name":)";
  AppendJsonString(out, node);
  if (run.counted) {
    out += R"(,"op":)";
    AppendJsonString(out, op);
  }
  if (with_step) {
    out += R"(,"step":)";
    AppendDecimal(out, static_cast<int64_t>(step.number));
  }
  if (!run.from_executor && !run.label.empty() && run.label != node) {
    out += R"(,"label":)";
    AppendJsonString(out, run.label);
  }
  if (const auto& plane = step.tracks[run.track].plane) {
    AppendStatArguments(out, run, *plane);
  } else {
    AppendNodeArguments(out, run);
  }
  out += "}}";
}

void AppendArrow(std::string& out, uint64_t id, std::string_view name, bool is_control,
                 ArrowEnd from, ArrowEnd to) {
  const auto append = [&](std::string_view head, ArrowEnd end) {
    OpenTraceEvent(out, head, name, end.row, end.time);
    out += is_control ? R"(,"cat":"ControlFlow","id":)" : R"(,"cat":"DataFlow","id":)";
    AppendDecimal(out, static_cast<int64_t>(id));
    out += '}';
  };
  append(",\n{\"ph\":\"s\"", from);
  append(",\n{\"ph\":\"f\",\"bp\":\"e\"", to);
}

void AppendCounter(std::string& out, uint32_t pid, std::string_view name, int64_t time,
                   int64_t level) {
  OpenTraceEvent(out, ",\n{\"ph\":\"C\",\"cat\":\"Memory\"", name, {pid, 0}, time);
  out += R"(,"args":{)";
  AppendJsonString(out, name);
  out += ':';
  AppendDecimal(out, level);
  out += "}}";
}

}  // namespace tfdig::profile
