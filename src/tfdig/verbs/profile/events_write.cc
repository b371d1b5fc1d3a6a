// The files that are written from event files.
#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/formats/parquet/parquet.h"
#include "tfdig/messages/event.pb.h"
#include "tfdig/profile/events/rewrite.h"
#include "tfdig/profile/events/scalar_rows.h"
#include "tfdig/rows/values.h"
#include "tfdig/tensor/tensor_proto.h"
#include "tfdig/verbs/profile/events_commands.h"
#include "tfdig/verbs/rows/flags.h"
#include "tfdig/verbs/tensors/flags.h"

namespace tfdig::profile {
namespace {

// --select, --exclude and --rename.
class TagEdits {
 public:
  explicit TagEdits(const EventsArtifact& events) : events_(events) {
    for (const std::string& rule : events.context().options[kRenameFlag]) {
      const size_t equals = rule.rfind('=');
      if (equals == std::string::npos)
        throw Usage(fmt::format("--rename takes FROM=TO, not '{}'", rule));
      renames_.push_back({Pattern(rule.substr(0, equals), "--rename"), rule.substr(equals + 1)});
    }
  }

  std::optional<std::string> NameOf(std::string_view tag) {
    if (!events_.selection().Keeps(tag)) return {};
    keeps_any_ = true;
    std::string name(tag);
    for (Rename& rename : renames_) {
      rename.is_used |= rename.from.Matches(name);
      name = rename.from.Replace(std::move(name), rename.to);
    }
    return name;
  }

  void RefuseFruitless() const {
    const std::string& log = events_.log().name();
    if (!keeps_any_ && !events_.selection().keeps_all())
      events_.selection().ThrowFruitless(log, "tag");
    for (const Rename& rename : renames_) {
      if (rename.is_used) continue;
      throw Error(ErrorCode::kUsage,
                  {.file = log,
                   .cause = fmt::format("--rename '{}' matches no tag", rename.from.text()),
                   .way_out = "`tfdig ls` lists them"});
    }
  }

 private:
  struct Rename {
    Pattern from;
    std::string to;
    bool is_used = false;
  };

  const EventsArtifact& events_;
  std::vector<Rename> renames_;
  bool keeps_any_ = false;
};

std::string InRunFolder(const LogRun& run, const std::string& name) {
  return run.name == "." ? name : JoinPath(run.name, name);
}

// TensorFlow 2 puts an image's width and height before the images, and a label after each sound.
std::vector<std::string> MediaOf(const Point& point) {
  if (point.value == nullptr) return {};
  if (point.value->has_image()) return {std::string(point.value->image().encoded_image_string())};
  if (point.value->has_audio()) return {std::string(point.value->audio().encoded_audio_string())};
  if (point.value->tensor().dtype() != tensorflow::DT_STRING) return {};
  const Bytes strings = DecodeTensor(point.value->tensor());
  std::vector<std::string> files;
  std::string_view rest = strings.view;
  for (size_t i = 0; !rest.empty(); ++i) {
    const std::string_view content = TakeCanonicalString(rest);
    if (point.type == TagType::kImage ? i >= 2 : i % 2 == 0) files.emplace_back(content);
  }
  return files;
}

bool IsExtractedMedia(const std::string& path) {
  static const Pattern numbered(R"((^|/)-?\d{7,}(-\d+)?\.\w+$)", "");
  return path.ends_with('/') ||
         (numbered.Matches(path) && dataset::IsKnownExtension(path.substr(path.rfind('.') + 1)));
}

}  // namespace

Findings ToEvents(Sources sources, const std::string& destination, Context& context) {
  const auto& events = dynamic_cast<EventsArtifact&>(*sources.front());
  const EventLog& log = events.log();
  TagEdits edits(events);
  const TagRule rule = [&](std::string_view tag) { return edits.NameOf(tag); };
  const bool is_named_so = IsEventFileName(BaseName(destination));
  const bool is_file = !log.is_folder() || is_named_so || IsStandardOutput(destination);
  if (is_file && log.runs().size() > 1) {
    throw Usage(fmt::format("one event file cannot hold {}", Counted(log.runs().size(), "run")),
                "name a folder, or pick one with --run");
  }
  Output output(destination, context.output_options());
  uint64_t records = 0;
  if (is_file) {
    records = RewriteRun(log, log.runs().front(), rule, output.Stream());
  } else {
    // A name of its own, so that --force never takes a training job's files for an earlier output.
    const std::string name = "events.out.tfevents.0.tfdig";
    output.MakeFolder(
        [name](const std::string& path) { return path.ends_with('/') || BaseName(path) == name; });
    for (const LogRun& run : log.runs()) {
      FileSink& file = output.Inside(InRunFolder(run, name));
      records += RewriteRun(log, run, rule, file);
      file.Close();
    }
  }
  edits.RefuseFruitless();
  output.Commit();
  if (is_file && !is_named_so && !IsStandardOutput(destination)) {
    context.note(destination + ": TensorBoard reads only files with 'tfevents' in their names");
  }
  Findings findings{Value::Object({{"records", records}, {"files", log.runs().size()}})};
  return findings.Say(fmt::format("Wrote {} to {}.", Counted(records, "record"), destination));
}

Findings ScalarsToParquet(Sources sources, const std::string& destination, Context& context) {
  const auto& events = dynamic_cast<EventsArtifact&>(*sources.front());
  const dataset::RowSourcePtr rows[] = {ScalarRows(events.log(), events.selection())};
  Output output(destination, context.output_options());
  const uint64_t count = dataset::WriteParquet(
      rows, output, {}, context.options[dataset::kPageCompressionFlag].value_or("zstd"));
  output.Commit();
  Findings findings{Value::Object({{"rows", count}})};
  return findings.Say(fmt::format("Wrote {} to {}.", Counted(count, "scalar"), destination));
}

Findings ExtractMedia(const EventsArtifact& events, const std::string& tag,
                      const std::string& folder) {
  Output output(folder, events.context().output_options());
  output.MakeFolder(IsExtractedMedia);
  const bool by_run = events.log().runs().size() > 1;
  std::map<std::pair<const LogRun*, int64_t>, uint64_t> written;  // by run and step
  uint64_t files = 0;
  uint64_t bytes = 0;
  const auto write = [&](const LogRun& run, const Point& point) {
    if (point.tag != tag) return;
    if (point.type != TagType::kImage && point.type != TagType::kAudio) {
      throw Unsupported({.cause = fmt::format("'{}' is of the type {}, not image or audio", tag,
                                              TagTypeName(point.type)),
                         .way_out = "`tfdig cat` prints it"});
    }
    const std::vector<std::string> media = MediaOf(point);
    for (const std::string& content : media) {
      const uint64_t n = written[{&run, point.step}]++;
      const std::string part = n == 0 && media.size() == 1 ? "" : fmt::format("-{}", n);
      const std::string name =
          fmt::format("{:08}{}.{}", point.step, part, dataset::ExtensionOf(content));
      output.WriteInside(by_run ? InRunFolder(run, name) : name, content);
      ++files;
      bytes += content.size();
    }
  };
  events.RequireTag(tag, events.ForEachPoint(write));
  output.Commit();
  Findings findings{Value::Object({{"files", files}, {"size_bytes", bytes}})};
  return findings.Say(
      fmt::format("Wrote {} ({}) in {}.", Counted(files, "file"), HumanBytes(bytes), folder));
}

}  // namespace tfdig::profile
