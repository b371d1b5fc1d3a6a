#include "tfdig/graph/sniff.h"

#include <algorithm>
#include <string>

#include "tfdig/base/bytes.h"
#include "tfdig/proto/encoding.h"
#include "tfdig/proto/wire.h"

namespace tfdig::graph {
namespace {

// As much of the field as is there, or nothing if another comes next.
std::string_view TakeStart(std::string_view& message, uint32_t number) {
  Prefix rest{message};
  const std::optional<Prefix> field = rest.TakeField(number);
  if (field) message = rest.bytes;
  return field.value_or(Prefix()).bytes;
}

void SkipNumberField(std::string_view& message, int number) {
  uint64_t ignored = 0;
  TakeNumberField(message, VarintTag(number), ignored);
}

std::string_view FirstField(std::string_view message) { return TakeStart(message, 1); }

bool LooksLikeOp(std::string_view text) {
  const auto is_letter = [](char c) {
    return c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
  };
  return !text.empty() && is_letter(text[0]) && std::ranges::all_of(text, [&](char c) {
    return is_letter(c) || (c >= '0' && c <= '9') || c == '>' || c == '-' || c == '.';
  });
}

bool LooksLikeGraph(std::string_view message) {
  std::string_view node = TakeStart(message, 1);
  if (node.empty()) {
    const std::string_view signature = FirstField(FirstField(TakeStart(message, 2)));
    return LooksLikeOp(FirstField(signature));
  }
  return !TakeStart(node, 1).empty() && LooksLikeOp(TakeStart(node, 2));
}

bool LooksLikeTransfer(std::string_view message) {
  std::string_view node = TakeStart(message, 1);
  if (TakeStart(node, 1).empty()) return false;
  SkipNumberField(node, 2);
  return LooksLikeOp(TakeStart(node, 3));
}

bool LooksLikeMetaGraph(std::string_view message) {
  std::string_view info = TakeStart(message, 1);
  TakeStart(info, 1);
  const std::string_view first_op = FirstField(TakeStart(info, 2));
  return LooksLikeOp(FirstField(first_op)) || LooksLikeGraph(TakeStart(message, 2));
}

bool LooksLikeSavedModel(std::string_view message) {
  SkipNumberField(message, 1);
  return LooksLikeMetaGraph(TakeStart(message, 2));
}

std::optional<Format> FormatWithField(std::string_view field) {
  if (field == "saved_model_schema_version" || field == "meta_graphs") return Format::kSavedModel;
  if (field == "node" || field == "library" || field == "versions") return Format::kGraphDef;
  if (field == "node_info" || field == "const_node_info") return Format::kTransfer;
  if (field == "meta_info_def" || field == "graph_def") return Format::kMetaGraph;
  return std::nullopt;
}

}  // namespace

std::optional<Format> SniffFormat(std::string_view head) {
  if (const auto format = FormatWithField(FirstFieldName(head))) return format;
  if (head.starts_with('\x08') && LooksLikeSavedModel(head)) return Format::kSavedModel;
  if (LooksLikeGraph(head)) return Format::kGraphDef;
  if (LooksLikeTransfer(head)) return Format::kTransfer;
  if (LooksLikeMetaGraph(head)) return Format::kMetaGraph;
  if (LooksLikeSavedModel(head)) return Format::kSavedModel;
  return std::nullopt;
}

}  // namespace tfdig::graph
