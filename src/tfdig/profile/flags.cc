#include "tfdig/profile/flags.h"

#include <algorithm>
#include <cmath>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/profile/step.h"

namespace tfdig::profile {
namespace {

constexpr std::string_view kKeyNames[] = {"op", "node", "scope", "device"};

std::optional<int64_t> ParsePicos(std::string_view text) {
  constexpr std::pair<std::string_view, double> kUnits[] = {{"ps", 1},   {"ns", 1e3}, {"us", 1e6},
                                                            {"µs", 1e6}, {"μs", 1e6}, {"ms", 1e9},
                                                            {"s", 1e12}, {"", 1e6}};
  const std::string lower = Lower(Trim(text));
  const auto& [unit, scale] = *std::ranges::find_if(
      kUnits, [&](const auto& entry) { return lower.ends_with(entry.first); });
  const auto number =
      ParseDouble(Trim(std::string_view(lower).substr(0, lower.size() - unit.size())));
  if (!number || !std::isfinite(*number)) return {};
  return std::llround(
      std::clamp<double>(*number * scale, -2.0 * kLongestPicos, 2.0 * kLongestPicos));
}

void ReadWindow(const std::string& text, Filter& filter) {
  const std::vector<std::string_view> ends = Split(text, ':');
  const auto end_at = [&](size_t i, int64_t open) -> std::optional<int64_t> {
    if (ends.size() != 2) return {};
    return Trim(ends[i]).empty() ? open : ParsePicos(ends[i]);
  };
  const auto start = end_at(0, INT64_MIN);
  const auto end = end_at(1, INT64_MAX);
  if (!start || !end || *start >= *end) {
    throw Usage(fmt::format("--window needs START:END with START before END, and not '{}'", text),
                "write it as in 1.5ms:4ms, 200:900 (microseconds) or 2s:");
  }
  filter.start_ps = *start;
  filter.end_ps = *end;
}

// Given twice to `diff` or `report`, the second value is B's.
std::optional<std::string> ValueForSide(const Context& context, std::string_view name, int side) {
  const std::vector<std::string>& values = context.options.All(name);
  if (values.empty()) return {};
  if (values.size() > (context.verb == "diff" || context.verb == "report" ? 2U : 1U)) {
    throw Usage(fmt::format("--{} is given {} times", name, values.size()),
                "give it once, or to diff and report once for each side");
  }
  return side == 0 ? values.front() : values.back();
}

}  // namespace

std::vector<Flag> ProfileFlags() {
  constexpr std::string_view kFiltered = "show ls cat stats verify convert diff report";
  return {
      {"step", "N", kFiltered, "one step of a series, from 0", true},
      {"tag", "TAG", "", "the profile that an event file stores under this tag", true},
      {"run", "NAME", "", "one run of a log folder", true},
      {"host", "NAME", "", "one host of a profiler's run", true},
      {"window", "START:END", kFiltered, "keep the events that overlap this time, as in 1ms:2.5ms"},
      {"min-duration", "TIME", kFiltered, "keep the events that last at least this long"},
      {"select", "REGEX", kFiltered, "keep the events whose node or op matches, or such tags",
       true},
      {"exclude", "REGEX", kFiltered, "drop the events whose node or op matches, or such tags",
       true},
      {"device", "REGEX", kFiltered, "keep the events whose device matches", true},
      {"by", "op|node|scope|device", "ls stats diff", "how to group events (op)"},
      {"depth", "N", "ls stats diff", "how many parts of a node's name make its scope (1)"},
      {"top", "N", "show ls stats", "only the first N rows"},
      {"critical-path", "", "ls", "list the longest chain of dependent events"},
  };
}

std::string_view GivenProfileFlag(const Options& options) {
  for (const std::string_view name :
       {"step", "host", "window", "min-duration", "device", "by", "depth", "critical-path"}) {
    if (options.Has(name)) return name;
  }
  return {};
}

std::string_view StepFlag(const Context& context) {
  return context.verb == "replay" ? "profile-step" : "step";
}

Choice ChoiceOf(const Context& context, int position) {
  Choice choice{.tag = ValueForSide(context, "tag", position),
                .run = ValueForSide(context, "run", position),
                .host = ValueForSide(context, "host", position)};
  if (const auto text = ValueForSide(context, StepFlag(context), position)) {
    Options one;
    one.Add(StepFlag(context), *text);
    choice.step = one.Integer(StepFlag(context));
  }
  return choice;
}

std::optional<Filter> FilterOf(const Options& options) {
  const auto given = [&](std::string_view name) { return options.Has(name); };
  constexpr std::string_view kNames[] = {"window", "min-duration", "select", "exclude", "device"};
  if (std::ranges::none_of(kNames, given)) return {};
  Filter filter{.min_duration_ps = DurationFlag(options, "min-duration").value_or(0),
                .select = options.All("select"),
                .exclude = options.All("exclude"),
                .devices = options.All("device")};
  if (const auto window = options.Text("window")) ReadWindow(*window, filter);
  return filter;
}

Grouping GroupingOf(const Options& options) {
  Grouping grouping;
  if (const auto by = options.Choice("by", {std::begin(kKeyNames), std::end(kKeyNames)})) {
    grouping.key = static_cast<Key>(std::ranges::find(kKeyNames, *by) - std::begin(kKeyNames));
  }
  if (const auto depth = options.Integer("depth", 1)) {
    if (grouping.key != Key::kScope) throw Usage("--depth needs --by scope");
    grouping.scope_depth = *depth;
  }
  return grouping;
}

std::string_view KeyName(Key key) { return kKeyNames[static_cast<int>(key)]; }

std::optional<int64_t> DurationFlag(const Options& options, std::string_view name) {
  const auto text = options.Text(name);
  if (!text) return {};
  const auto picos = ParsePicos(*text);
  if (!picos || *picos < 0) {
    throw Usage(fmt::format("--{} needs a time, and not '{}'", name, *text),
                "write it as in 500ns, 20us, 1.5ms or 2s");
  }
  return picos;
}

}  // namespace tfdig::profile
