#include "tfdig/verbs/profile/flags.h"

#include <algorithm>
#include <cmath>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/profile/step.h"

namespace tfdig::profile {
namespace {

constexpr std::string_view kKeyNames[] = {"op", "node", "scope", "device", "category", "host"};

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
std::optional<std::string> ValueForSide(const Context& context, const Flag& flag, int side) {
  const std::vector<std::string>& values = context.options.All(flag);
  if (values.empty()) return {};
  if (values.size() > (context.verb == "diff" || context.verb == "report" ? 2U : 1U)) {
    throw Usage(fmt::format("--{} is given {} times", flag.name, values.size()),
                "give it once, or to diff and report once for each side");
  }
  return side == 0 ? values.front() : values.back();
}

}  // namespace

std::vector<Flag> ProfileFlags() {
  return {
      kStepFlag,
      kTagFlag,
      kRunFlag,
      kHostFlag,
      kWindowFlag,
      kMinDurationFlag,
      kSelectFlag.For("show ls cat stats verify convert diff report",
                      "keep the events whose node or op matches, or such tags"),
      kExcludeFlag.For("show ls cat stats verify convert diff report",
                       "drop the events whose node or op matches, or such tags"),
      kDeviceFlag,
      kByFlag,
      kDepthFlag,
      kTopFlag.For("show ls stats", "only the first N rows"),
      kCriticalPathFlag,
  };
}

std::string_view GivenProfileFlag(const Options& options) {
  for (const Flag& flag :
       std::initializer_list<Flag>{kStepFlag, kHostFlag, kWindowFlag, kMinDurationFlag, kDeviceFlag,
                                   kByFlag, kDepthFlag, kCriticalPathFlag}) {
    if (flag.name == kByFlag.name && options[kByFlag] == "run") continue;
    if (options.Has(flag)) return flag.name;
  }
  return {};
}

const IntegerFlag& StepFlag(const Context& context) {
  return context.verb == "replay" ? kProfileStepFlag : kStepFlag;
}

Choice ChoiceOf(const Context& context, int position) {
  Choice choice{.tag = ValueForSide(context, kTagFlag, position),
                .run = ValueForSide(context, kRunFlag, position),
                .host = ValueForSide(context, kHostFlag, position)};
  if (const auto text = ValueForSide(context, StepFlag(context), position)) {
    choice.step = StepFlag(context).Read({*text});
  }
  return choice;
}

std::optional<Filter> FilterOf(const Options& options) {
  const auto given = [&](const Flag& flag) { return options.Has(flag); };
  constexpr Flag kFilters[] = {kWindowFlag, kMinDurationFlag, kSelectFlag, kExcludeFlag,
                               kDeviceFlag};
  if (std::ranges::none_of(kFilters, given)) return {};
  Filter filter{.min_duration_ps = DurationFlag(options, kMinDurationFlag).value_or(0),
                .select = options[kSelectFlag],
                .exclude = options[kExcludeFlag],
                .devices = options[kDeviceFlag]};
  if (const auto window = options[kWindowFlag]) ReadWindow(*window, filter);
  return filter;
}

Grouping GroupingOf(const Options& options) {
  Grouping grouping;
  if (const auto by = options[kByFlag]) {
    if (*by == "step") throw Usage("--by step is only for `ls`, and takes no --depth");
    if (*by == "run") throw Usage("--by run is only for `ls` of event files");
    grouping.key = static_cast<Key>(std::ranges::find(kKeyNames, *by) - std::begin(kKeyNames));
  }
  if (const auto depth = options[kDepthFlag]) {
    if (grouping.key != Key::kScope) throw Usage("--depth needs --by scope");
    grouping.scope_depth = *depth;
  }
  return grouping;
}

std::string_view KeyName(Key key) { return kKeyNames[static_cast<int>(key)]; }

std::optional<int64_t> DurationFlag(const Options& options, const TextFlag& flag) {
  const auto text = options[flag];
  if (!text) return {};
  const auto picos = ParsePicos(*text);
  if (!picos || *picos < 0) {
    throw Usage(fmt::format("--{} needs a time, and not '{}'", flag.name, *text),
                "write it as in 500ns, 20us, 1.5ms or 2s");
  }
  return picos;
}

}  // namespace tfdig::profile
