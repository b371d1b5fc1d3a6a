#include "tfdig/profile/read/layout.h"

#include <algorithm>

#include "tfdig/base/bytes.h"
#include "tfdig/proto/wire.h"

namespace tfdig::profile {
namespace {

bool IsName(const std::optional<Prefix>& field) {
  return field && !field->bytes.empty() &&
         std::ranges::none_of(field->bytes, [](unsigned char c) { return c < ' '; });
}

// A GraphDef's node has the same first field, and so has an Example's feature.
bool StartsStepStats(Prefix message) {
  auto device = message.TakeField(1);
  if (!device) return false;
  const auto name = device->TakeField(1);
  if (!IsName(name)) return false;
  const bool rooted = name->bytes.starts_with('/');
  auto record = device->TakeField(2);
  if (!record || record->bytes.size() < 3 || record->NextIs(NumberField(2))) return rooted;
  const auto node = record->TakeField(1);
  if (!node || node->bytes.starts_with('\n')) return false;
  return rooted || (IsName(node) && record->NextIs(NumberField(2)));
}

bool StartsXSpace(Prefix message) {
  auto plane = message.TakeField(1);
  if (!plane) return false;
  if (plane->NextIs(NumberField(1)) && !(plane->TakeNumber() && plane->TakeNumber())) return false;
  const auto name = plane->TakeField(2);
  if (!IsName(name)) return false;
  return name->bytes.starts_with('/') || name->bytes == "Task Environment" ||
         name->bytes.starts_with("Host ") || name->bytes == "TFStreamz";
}

std::optional<Format> DetectStep(Prefix message) {
  if (StartsStepStats(message)) return Format::kStepStats;
  const auto inner = message.TakeField(1);
  if (inner && StartsStepStats(*inner)) return Format::kRunMetadata;
  return {};
}

std::optional<Layout> DetectBinary(Prefix file) {
  if (const auto format = DetectStep(file)) return Layout{*format};
  if (StartsXSpace(file)) return Layout{Format::kXSpace};
  // A step that was not traced is an empty message.
  auto first = file.TakeDelimited();
  while (first && first->size == 0) first = file.TakeDelimited();
  if (const auto format = first ? DetectStep(*first) : std::nullopt) {
    return Layout{.format = *format, .is_series = true};
  }
  return {};
}

}  // namespace

std::optional<Layout> DetectLayout(std::string_view head) {
  if (const auto layout = DetectBinary({head})) return layout;
  const std::string word = FirstFieldName(head);
  if (word == "dev_stats") return Layout{Format::kStepStats, DetectEncoding(head)};
  // JSON with sorted keys puts these before the step.
  const bool has_graphs =
      word == "cost_graph" || word == "function_graphs" || word == "partition_graphs";
  if (word == "step_stats" || (has_graphs && DetectEncoding(head) == Encoding::kJson))
    return Layout{Format::kRunMetadata, DetectEncoding(head)};
  if (word == "planes") return Layout{Format::kXSpace, DetectEncoding(head)};
  return {};
}

bool IsMangledProfile(std::string_view head) {
  // The lengths before the first device's name are what get replaced first.
  const std::string_view start = head.substr(0, 48);
  const size_t name = std::min({start.find("/job:"), start.find("/host:"), start.find("/device:")});
  return name <= 24 && start.substr(0, name).find("\xEF\xBF\xBD") <= 1;
}

std::string_view FormatName(Format format) {
  if (format == Format::kXSpace) return "xspace";
  return format == Format::kRunMetadata ? "run_metadata" : "step_stats";
}

}  // namespace tfdig::profile
