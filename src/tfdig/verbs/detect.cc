#include "tfdig/verbs/detect.h"

#include "tfdig/base/strings.h"
#include "tfdig/verbs/registry.h"

namespace tfdig {
namespace {

Error Unrecognised(Input& input) {
  const std::string name_it = "if it is one, name its kind with --as: " + Join(KindNames());
  if (input.type() == PathType::kMissing) {
    return NotFound({.file = input.name(),
                     .cause = "no such file or folder",
                     .way_out = DidYouMean(BaseName(input.path()),
                                           input.files()->List(ParentPath(input.path())))});
  }
  if (input.is_folder()) {
    const std::vector<std::string> names = input.files()->List(input.path());
    if (names.empty()) return NotFound({.file = input.name(), .cause = "the folder is empty"});
    return NotFound({.file = input.name(),
                     .cause = "the folder is of no kind that tfdig knows",
                     .way_out = "name something within it: " + JoinSome(names)});
  }
  if (input.head().empty()) {
    return NotFound({.file = input.name(),
                     .cause = "it is empty",
                     .way_out = "if it is a TFRecord file without records, say --as tfrecord"});
  }
  return NotFound(
      {.file = input.name(), .cause = "it is no file that tfdig recognises", .way_out = name_it});
}

}  // namespace

const Kind& DetectKind(Input& input, const Options& options) {
  if (input.has_content()) RefuseLfsPointer(input.head(), input.name());
  if (const std::optional<std::string> named = options.Choice("as", KindNames()))
    return *FindKind(*named);
  Match best = Match::kNo;
  std::vector<const Kind*> surest;
  for (const Kind& kind : Registry().kinds) {
    const Match match = kind.sniff != nullptr ? kind.sniff(input, options) : Match::kNo;
    if (match == Match::kNo || match < best) continue;
    if (match > best) surest.clear();
    best = match;
    surest.push_back(&kind);
  }
  const bool empty = input.has_content() && input.head().empty();
  if (surest.empty() || (empty && best == Match::kLastResort)) throw Unrecognised(input);
  if (surest.size() == 1) return *surest.front();
  std::vector<std::string> names;
  names.reserve(surest.size());
  for (const Kind* kind : surest) names.emplace_back(kind->name);
  throw Error(ErrorCode::kUsage, {.file = input.name(),
                                  .cause = "it could be of the kind " + Join(names, " or "),
                                  .way_out = "choose one with --as"});
}

}  // namespace tfdig
