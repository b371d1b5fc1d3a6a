#include "tfdig/profile/export/trace_text.h"

#include <fmt/compile.h>

#include <cstring>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/io/json_writer.h"
#include "tfdig/profile/read/step_stats.h"
#include "tfdig/profile/read/xspace.h"
#include "tfdig/tensor/dtype.h"

namespace tfdig::profile {
namespace {

// Viewers keep whole nanoseconds. If they were left to round a start and a duration apart, a slice
// could come to overhang its parent, and they would drop it.
int64_t WholeNanos(int64_t picos) { return picos / kPicosPerNano; }

// An event is some thirty small pieces, and appending each to a string would take most of the time
// of a conversion. So they are gathered here, and reach the string at Flush.
class EventText {
 public:
  explicit EventText(std::string& out) : out_(out) {}

  // Of fewer than kRoom bytes. Inlined, the copy of a literal is a few moves.
  [[gnu::always_inline]] EventText& Raw(std::string_view text) {
    std::memcpy(Room(), text.data(), text.size());
    size_ += text.size();
    return *this;
  }

  EventText& Number(int64_t number) {
    char* const at = Room();
    size_ += fmt::format_to(at, FMT_COMPILE("{}"), number) - at;
    return *this;
  }

  EventText& NanosAsMicros(int64_t nanos) {
    Number(nanos / 1000);
    if (nanos % 1000 == 0) return *this;
    Number(1000 + nanos % 1000);
    buffer_[size_ - 4] = '.';
    return *this;
  }

  EventText& Quoted(std::string_view text) {
    unsigned special = text.empty() || text.size() >= kRoom;
    for (const unsigned char c : text) special |= (c < ' ') | (c > '~') | (c == '"') | (c == '\\');
    if (special == 0) return Raw("\"").Raw(text).Raw("\"");
    AppendJsonString(Flush(), text);
    return *this;
  }

  EventText& Place(TraceRow row, int64_t time) {
    Raw(R"(,"pid":)").Number(row.pid).Raw(R"(,"tid":)").Number(row.tid);
    return Raw(R"(,"ts":)").NanosAsMicros(WholeNanos(time));
  }

  [[gnu::noinline]] std::string& Flush() { return out_.append(buffer_, std::exchange(size_, 0)); }

 private:
  static constexpr size_t kRoom = 256;

  [[gnu::always_inline]] char* Room() {
    if (size_ > sizeof buffer_ - kRoom) [[unlikely]]
      Flush();
    return buffer_ + size_;
  }

  std::string& out_;
  size_t size_ = 0;
  char buffer_[4 * kRoom];
};

void AddNodeArguments(EventText& text, const Run& run) {
  std::string_view inputs = run.from_executor ? run.label : "";
  int64_t count = 0;
  for (auto input = TakeInput(inputs); !input.empty(); input = TakeInput(inputs)) {
    text.Raw(R"(,"input)").Number(count++).Raw(R"(":)").Quoted(input);
  }
  NodeOutput output;
  for (OutputReader outputs(run.record); outputs.Next(output);) {
    text.Raw(R"(,"output)").Number(output.slot).Raw(R"(":")").Raw(DTypeName(output.dtype)).Raw("[");
    for (const int64_t& size : output.shape) {
      text.Raw(&size == output.shape.data() ? "" : ",").Number(size);
    }
    text.Raw("] ").Number(output.requested_bytes).Raw(" B\"");
  }
}

struct StatWriter {
  std::string& out;

  void operator()(std::monostate) const { out += "null"; }
  void operator()(std::string_view text) const { AppendJsonString(out, text); }
  void operator()(OpaqueStat stat) const { out += fmt::format("\"({} bytes)\"", stat.size); }
  void operator()(auto number) const { AppendJsonNumber(out, number); }
};

void AddStatArguments(EventText& text, const Run& run, const PlaneNames& plane) {
  for (const auto& [name, value] : StatsOf(run.record, plane)) {
    const bool is_taken = name == "name" || name == "op" || name == "label";
    text.Raw(",").Quoted(is_taken ? "stat " + std::string(name) : name).Raw(":");
    std::visit(StatWriter{text.Flush()}, value);
  }
}

}  // namespace

void AppendRowName(std::string& out, TraceRow row, std::string_view name) {
  EventText text(out);
  text.Raw(",\n{\"ph\":\"M\",\"name\":").Quoted(row.tid == 0 ? "process_name" : "thread_name");
  text.Place(row, 0).Raw(R"(,"args":{"name":)").Quoted(name).Raw("}}").Flush();
}

void AppendSlice(std::string& out, const Step& step, const Run& run, TraceRow row, int64_t shift,
                 bool with_step) {
  const std::string_view node = step.names[run.node];
  const std::string_view op = step.names[run.op];
  const int64_t start = run.start + shift;
  EventText text(out);
  text.Raw(",\n{\"ph\":\"X\",\"cat\":").Raw(run.counted ? R"("Op")" : R"("Other")");
  text.Raw(R"(,"name":)").Quoted(op).Place(row, start);
  text.Raw(R"(,"dur":)").NanosAsMicros(WholeNanos(start + run.duration) - WholeNanos(start));
  text.Raw(R"(,"args":{"name":)").Quoted(node);
  if (run.counted) text.Raw(R"(,"op":)").Quoted(op);
  if (with_step) text.Raw(R"(,"step":)").Number(static_cast<int64_t>(step.number));
  if (!run.from_executor && !run.label.empty() && run.label != node) {
    text.Raw(R"(,"label":)").Quoted(run.label);
  }
  if (const auto& plane = step.tracks[run.track].plane) {
    AddStatArguments(text, run, *plane);
  } else {
    AddNodeArguments(text, run);
  }
  text.Raw("}}").Flush();
}

void AppendArrow(std::string& out, uint64_t id, bool is_control, ArrowEnd from, ArrowEnd to) {
  EventText text(out);
  for (const ArrowEnd* end : {&from, &to}) {
    text.Raw(end == &from ? ",\n{\"ph\":\"s\"" : ",\n{\"ph\":\"f\",\"bp\":\"e\"");
    text.Raw(is_control ? R"(,"cat":"Op","name":"control")" : R"(,"cat":"Op","name":"data")");
    text.Place(end->row, end->time);
    text.Raw(R"(,"id":)").Number(static_cast<int64_t>(id)).Raw("}");
  }
  text.Flush();
}

void AppendCounter(std::string& out, uint32_t pid, std::string_view name, int64_t time,
                   int64_t level) {
  EventText text(out);
  text.Raw(",\n{\"ph\":\"C\",\"cat\":\"Memory\",\"name\":").Quoted(name).Place({pid, 0}, time);
  text.Raw(R"(,"args":{"bytes":)").Number(level).Raw("}}").Flush();
}

}  // namespace tfdig::profile
