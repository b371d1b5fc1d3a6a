// The flags of profiles and event files, and what they ask for.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "tfdig/profile.h"
#include "tfdig/verbs/common_flags.h"
#include "tfdig/verbs/context.h"

namespace tfdig::profile {

constexpr Switch kNoArrowsFlag{
    {"no-arrows", "", "convert", "leave the dataflow arrows out of a trace"}};
constexpr Switch kNoMemoryFlag{
    {"no-memory", "", "convert", "leave the memory counters out of a trace"}};
constexpr Switch kAllListsFlag{
    {"all-lists", "", "convert", "also draw the lists of a StepStats that repeat work"}};
constexpr NumberFlag kThresholdFlag{
    {"threshold", "PERCENT", "diff", "ignore a change of time up to this share of A's (0)"}};
constexpr TextFlag kMinChangeFlag{
    {"min-change", "TIME", "diff", "ignore any row whose time moves by less than this"}};
constexpr Switch kSlowerFlag{{"slower", "", "diff", "report only what takes longer in B"}};
constexpr IntegerFlag kStepFlag{
    {"step", "N", "show ls cat stats verify convert diff report", "one step, by its number", true}};
constexpr ListFlag kTagFlag{
    {"tag", "TAG", "", "the profile that an event file stores under this tag", true}};
constexpr ListFlag kRunFlag{{"run", "NAME", "", "one run of a log folder", true}};
constexpr ListFlag kHostFlag{{"host", "NAME", "", "one host of a profiler's run", true}};
constexpr TextFlag kWindowFlag{{"window", "START:END",
                                "show ls cat stats verify convert diff report",
                                "keep the events that overlap this time, as in 1ms:2.5ms"}};
constexpr TextFlag kMinDurationFlag{{"min-duration", "TIME",
                                     "show ls cat stats verify convert diff report",
                                     "keep the events that last at least this long"}};
constexpr ListFlag kDeviceFlag{{"device", "REGEX", "show ls cat stats verify convert diff report",
                                "keep the events whose device matches", true}};
constexpr ChoiceFlag kByFlag{
    {"by", "KEY", "ls stats diff",
     "group by op (default), node, scope, category, device, host or step; event files by run"},
    "op|node|scope|device|category|host|step|run"};
constexpr ChoiceFlag kRestartsFlag{{"restarts", "marked|latest|all", "",
                                    "drop the values that a restart marked as void (default), "
                                    "also those that it wrote again, or none"}};
constexpr IntegerFlag kDepthFlag{
    {"depth", "N", "ls stats diff", "how many parts of a node's name make its scope (1)"}, 1};
constexpr Switch kCriticalPathFlag{
    {"critical-path", "", "ls", "list the longest chain of dependent events"}};

// Both kinds declare them all, since --tag turns an event file into a profile.
std::vector<Flag> ProfileFlags();
// The first given flag that means something only for a profile; empty if there is none.
std::string_view GivenProfileFlag(const Options& options);

// The flag that picks a step of a series. To `replay`, --step is a size.
const IntegerFlag& StepFlag(const Context& context);
// `position` tells the two sides of `diff` apart.
Choice ChoiceOf(const Context& context, int position);
// Nothing if no flag filters.
std::optional<Filter> FilterOf(const Options& options);
// Refuses --by step and --by run, which only `ls` takes.
Grouping GroupingOf(const Options& options);
std::string_view KeyName(Key key);
// In picoseconds, from such as "1.5ms". A bare number is microseconds.
std::optional<int64_t> DurationFlag(const Options& options, const TextFlag& flag);

}  // namespace tfdig::profile
