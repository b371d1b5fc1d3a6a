#include "tfdig/profile/read/event_names.h"

#include <algorithm>

#include "tfdig/base/strings.h"

namespace tfdig::profile {
namespace {

// `starts` are in lower case.
bool StartsWithAny(std::string_view name, std::initializer_list<std::string_view> starts) {
  const std::string lower = Lower(name.substr(0, 32));
  return std::ranges::any_of(starts, [&](std::string_view x) { return lower.starts_with(x); });
}

}  // namespace

std::optional<NodeAndOp> SplitTfName(std::string_view name) {
  constexpr std::string_view kNodeCharacters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789./>-";
  constexpr std::string_view kWordCharacters = kNodeCharacters.substr(0, 63);
  constexpr std::string_view kOpInitials = kNodeCharacters.substr(26, 27);
  constexpr std::string_view kNodeInitials = kNodeCharacters.substr(0, 64);
  const auto is_made_of = [](std::string_view text, std::string_view first, std::string_view rest) {
    return text.find_first_of(first) == 0 && text.find_first_not_of(rest) == std::string_view::npos;
  };
  const size_t colon = name.find(':');
  if (colon == std::string_view::npos) return {};
  const NodeAndOp parts{name.substr(0, colon), name.substr(colon + 1)};
  if (!is_made_of(parts.op, kOpInitials, kWordCharacters)) return {};
  if (!is_made_of(parts.node, kNodeInitials, kNodeCharacters)) return {};
  return parts;
}

std::string_view XlaOpType(std::string_view hlo_op) {
  const size_t last = hlo_op.find_last_not_of("0123456789");
  const bool numbered = last != std::string_view::npos && last + 1 < hlo_op.size();
  return numbered && hlo_op[last] == '.' ? hlo_op.substr(0, last) : hlo_op;
}

Activity ActivityOfHostEvent(std::string_view name) {
  if (StartsWithAny(name, {"iteratorgetnext"})) return Activity::kInputWait;
  if (StartsWithAny(name, {"memcpyhtod", "infeedenqueue"})) return Activity::kHostToDevice;
  if (name.starts_with("ExecutorState::Process")) return Activity::kLaunch;
  const bool only_wraps = StartsWithAny(
      name, {"eagerexecute", "eagerlocalexecute", "eagerkernelexecute", "functionrun"});
  return only_wraps ? Activity::kOther : Activity::kHostCompute;
}

Activity ActivityOfKernel(std::string_view name) {
  if (StartsWithAny(name, {"memcpyhtod", "memcpyh2d"})) return Activity::kHostToDevice;
  if (StartsWithAny(name, {"memcpydtoh", "memcpyd2h"})) return Activity::kDeviceToHost;
  if (StartsWithAny(name, {"memcpydtod", "memcpyd2d", "memcpyp2p"}))
    return Activity::kDeviceToDevice;
  return StartsWithAny(name, {"nccl", "rccl"}) ? Activity::kCollective : Activity::kDeviceCompute;
}

Activity ActivityOfXlaOp(std::string_view op, std::string_view category) {
  const std::string_view kind = category.empty() ? op : category;
  if (StartsWithAny(kind, {"all-reduce", "all-gather", "all-to-all", "ragged-all-to-all",
                           "reduce-scatter", "collective-"})) {
    return Activity::kCollective;
  }
  if (kind.starts_with("infeed")) return Activity::kInputWait;
  if (kind.starts_with("outfeed")) return Activity::kDeviceToHost;
  // The operations inside these say what the time is spent on.
  return HasWord("while conditional call", kind) ? Activity::kOther : Activity::kDeviceCompute;
}

bool IsRuntimeRoot(std::string_view name) {
  return name.find("::") != std::string_view::npos ||
         HasWord("FunctionRun SessionRun RunGraph", name);
}

}  // namespace tfdig::profile
