#include "tfdig/open/detect.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/io/foreign.h"
#include "tfdig/io/output.h"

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

struct Surest {
  Match match = Match::kNo;
  std::vector<const Format*> kinds;
};

Surest SniffAll(Input& input, const Hints& hints) {
  Surest surest;
  for (const Format& kind : Formats()) {
    const Match match = kind.sniff(input, hints);
    if (match == Match::kNo || match < surest.match) continue;
    if (match > surest.match) surest = {match};
    surest.kinds.push_back(&kind);
  }
  return surest;
}

void RefuseForeign(Input& input, Match match) {
  if (match > Match::kLikely) return;
  // A codec that stores its input as it is leaves the structure of that in sight.
  std::optional<Problem> foreign = match == Match::kLikely
                                       ? FindForeignCodec(input.head())
                                       : FindForeignFormat(input.head(), input.path());
  if (foreign) {
    foreign->file = input.name();
    throw Unsupported(std::move(*foreign));
  }
  const std::string_view how = HowCopiedAsText(input.head());
  if (match > Match::kLastResort || how.empty()) return;
  throw Damaged({input.name(), "",
                 fmt::format("it is binary data that was copied as text ({})", how),
                 "copy it again as binary"});
}

}  // namespace

const Format& DetectFormat(Input& input, std::string_view named, const Hints& hints) {
  if (IsLfsPointer(input.head())) RefuseStandIn(input.head(), input.name());
  if (!named.empty()) {
    if (const Format* format = FindFormat(named)) return *format;
    throw Usage(fmt::format("there is no kind '{}'", named), "the kinds are " + Join(KindNames()));
  }

  const auto [best, surest] = SniffAll(input, hints);
  if (input.has_content()) RefuseForeign(input, best);
  const bool empty = input.has_content() && input.head().empty();
  if (surest.empty() || (empty && best == Match::kLastResort)) throw Unrecognised(input);
  if (surest.size() == 1) return *surest.front();
  std::vector<std::string> names;
  names.reserve(surest.size());
  for (const Format* kind : surest) names.emplace_back(kind->name);
  throw Error(ErrorCode::kUsage, {.file = input.name(),
                                  .cause = "it could be of the kind " + Join(names, " or "),
                                  .way_out = "choose one with --as"});
}

void RefuseOtherKind(const std::string& destination, std::string_view written) {
  // Besides those of tensors, the kinds that are worth protecting, and all that writes each.
  using Writers = std::pair<std::string_view, std::string_view>;
  static constexpr Writers kWriters[] = {{"tfrecord", "events"},
                                         {"events", "tfrecord"},
                                         {"snapshot", "tfrecord"},
                                         {"jsonl", "json"},
                                         {"parquet", ""},
                                         {"array_record", ""},
                                         {"riegeli", ""},
                                         {"cache", ""},
                                         {"tflite", ""},
                                         {"graph", "freeze pb pbtxt json"},
                                         {"saved_model", "pb pbtxt json"}};
  if (IsStandardOutput(destination)) return;
  Input there(LocalFileSystem(), destination);
  if (there.type() != PathType::kFile) return;
  const Surest surest = SniffAll(there, {});
  if (surest.match < Match::kLikely || surest.kinds.size() != 1) return;
  const Format& found = *surest.kinds[0];
  const auto* guarded = std::ranges::find(kWriters, found.name, &Writers::first);
  if (found.family != "tensors" && guarded == std::end(kWriters)) return;
  const std::string_view writers = found.family == "tensors" ? "average" : guarded->second;
  if (found.name == written || HasWord(writers, written)) return;
  throw Error(ErrorCode::kUsage,
              {destination, "",
               fmt::format("it is of the kind {}, and --force replaces only an earlier output of "
                           "the same kind",
                           found.name),
               "choose another name, or delete it first"});
}

}  // namespace tfdig
