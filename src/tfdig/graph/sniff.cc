#include "tfdig/graph/sniff.h"

#include <algorithm>
#include <string>

#include "tfdig/base/bytes.h"
#include "tfdig/proto/encoding.h"

namespace tfdig::graph {
namespace {

// If field `number` is next and has a length, removes it and gives as much of it as is there.
// Otherwise the result is empty.
std::string_view TakeField(std::string_view& message, uint64_t number) {
  std::string_view rest = message;
  uint64_t tag = 0;
  uint64_t length = 0;
  if (!TakeVarint(rest, tag) || tag != (number << 3 | 2) || !TakeVarint(rest, length)) return {};
  const std::string_view field = rest.substr(0, length);
  message = rest.substr(field.size());
  return field;
}

void SkipNumberField(std::string_view& message, uint64_t number) {
  std::string_view rest = message;
  uint64_t word = 0;
  if (TakeVarint(rest, word) && word == number << 3 && TakeVarint(rest, word)) message = rest;
}

std::string_view FirstField(std::string_view message) { return TakeField(message, 1); }

bool LooksLikeOp(std::string_view text) {
  const auto is_letter = [](char c) {
    return c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
  };
  return !text.empty() && is_letter(text[0]) && std::ranges::all_of(text, [&](char c) {
    return is_letter(c) || (c >= '0' && c <= '9') || c == '>' || c == '-' || c == '.';
  });
}

bool LooksLikeGraph(std::string_view message) {
  std::string_view node = TakeField(message, 1);
  if (node.empty()) {
    const std::string_view signature = FirstField(FirstField(TakeField(message, 2)));
    return LooksLikeOp(FirstField(signature));
  }
  return !TakeField(node, 1).empty() && LooksLikeOp(TakeField(node, 2));
}

bool LooksLikeTransfer(std::string_view message) {
  std::string_view node = TakeField(message, 1);
  if (TakeField(node, 1).empty()) return false;
  SkipNumberField(node, 2);
  return LooksLikeOp(TakeField(node, 3));
}

bool LooksLikeMetaGraph(std::string_view message) {
  std::string_view info = TakeField(message, 1);
  TakeField(info, 1);
  const std::string_view first_op = FirstField(TakeField(info, 2));
  return LooksLikeOp(FirstField(first_op)) || LooksLikeGraph(TakeField(message, 2));
}

bool LooksLikeSavedModel(std::string_view message) {
  SkipNumberField(message, 1);
  return LooksLikeMetaGraph(TakeField(message, 2));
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
