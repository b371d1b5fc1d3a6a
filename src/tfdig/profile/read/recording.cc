#include "tfdig/profile/read/recording.h"

#include <span>

#include "tfdig/base/parallel.h"
#include "tfdig/base/strings.h"
#include "tfdig/io/codec.h"
#include "tfdig/io/file_system.h"
#include "tfdig/io/foreign.h"
#include "tfdig/messages/run_metadata.pb.h"
#include "tfdig/messages/xplane.pb.h"
#include "tfdig/profile/read/layout.h"
#include "tfdig/profile/read/space_chunks.h"
#include "tfdig/profile/read/step_stats.h"
#include "tfdig/profile/read/xspace.h"
#include "tfdig/profile/steps/markers.h"
#include "tfdig/proto/wire.h"
#include "tfdig/rows/riegeli/reader.h"

namespace tfdig::profile {
namespace {

std::unique_ptr<Message> NewProfileMessage(Format format) {
  if (format == Format::kXSpace) return std::make_unique<tensorflow::profiler::XSpace>();
  if (format == Format::kRunMetadata) return std::make_unique<tensorflow::RunMetadata>();
  return std::make_unique<tensorflow::StepStats>();
}

Layout RequireLayout(std::string_view content, const std::string& file) {
  const std::string_view head = content.substr(0, 64 * kKiB);
  if (head.empty()) throw Damaged({.file = file, .cause = "the file is empty"});
  RefuseStandIn(head, file);
  if (IsMangledProfile(head)) {
    throw Damaged({.file = file,
                   .cause = "a binary profile that went through a text tool, which replaced its "
                            "bytes with U+FFFD",
                   .way_out = "copy it again, as binary"});
  }
  if (const auto layout = DetectLayout(head)) return *layout;
  throw NotFound(
      {.file = file,
       .cause = "it does not start like a StepStats, a traced RunMetadata or an XSpace"});
}

// Removes a varint length, and that many bytes, from the front of `rest`.
std::string_view TakeDelimited(std::string_view& rest, size_t offset, std::string_view what) {
  uint64_t size = 0;
  const bool has_size = TakeVarint(rest, size);
  if (!has_size || size > rest.size()) {
    throw Damaged({.place = fmt::format("offset {}", offset),
                   .cause = has_size ? fmt::format("truncated: {} of {} bytes has only {}", what,
                                                   WithCommas(size), WithCommas(rest.size()))
                                     : fmt::format("truncated in the length of {}", what),
                   .way_out = "copy or record it again"});
  }
  const std::string_view taken = rest.substr(0, size);
  rest.remove_prefix(size);
  return taken;
}

// A cut shows only at the top level, where every field has a length.
void CheckNotCut(std::string_view message) {
  for (std::string_view rest = message; !rest.empty();) {
    const size_t offset = message.size() - rest.size();
    uint64_t key = 0;
    if (!TakeVarint(rest, key) || key % 8 != 2) return;
    TakeDelimited(rest, offset, "a field");
  }
}

std::vector<Part> SplitSeries(const Bytes& content, const std::string& file) {
  std::vector<Part> parts;
  for (std::string_view rest = content.view; !rest.empty();) {
    const std::string place = fmt::format("step {}", parts.size());
    const std::string_view message = At(
        file, place, [&] { return TakeDelimited(rest, content.size() - rest.size(), "a step"); });
    CheckItemSize(parts.size() * sizeof(Step), "the list of steps");
    parts.push_back({{message, content.owner}, file, place, parts.size()});
  }
  return parts;
}

Bytes TextToBinary(const Bytes& text, Layout layout, const std::string& file, const OnNote& note,
                   std::vector<std::string>& skipped) {
  const auto message = NewProfileMessage(layout.format);
  ParseMessage(text, layout.encoding, *message, file, &skipped);
  if (!skipped.empty())
    note(fmt::format("{}: skipped unknown fields: {}", file, JoinSome(skipped)));
  return Bytes::Own(SerializeBinary(*message));
}

// `path` holds the field numbers that lead down to the records.
std::string CopyKept(std::string_view message, std::span<const uint32_t> path,
                     const std::function<bool()>& keeps) {
  std::string out;
  size_t begin = 0;
  for (Fields field(message); field.Next(); begin = message.size() - field.Remaining()) {
    const bool on_path = field.key() == BytesField(path[0]);
    if (on_path && path.size() > 1) {
      const std::string inner = CopyKept(field.Text(), path.subspan(1), keeps);
      AppendVarint(out, BytesField(path[0]));
      AppendVarint(out, inner.size());
      out += inner;
    } else if (!on_path || keeps()) {
      out += message.substr(begin, message.size() - field.Remaining() - begin);
    }
  }
  return out;
}

Step ReadHosts(const Recording& recording, Progress& progress) {
  StepBuilder builder(Format::kXSpace);
  for (const Part& part : recording.parts) {
    const std::string host = recording.parts.size() > 1 ? part.host : "";
    At(part.file, part.place, [&] { ReadXSpace(part.message.view, host, builder, progress); });
  }
  return At(recording.name, "", [&] {
    Step step = std::move(builder).Finish();
    MarkSteps(step);
    return step;
  });
}

void CheckTotalTime(const std::vector<Step>& steps) {
  WidePicos spans = 0;
  WidePicos durations = 0;
  for (const Step& step : steps) {
    spans += step.last - step.first;
    for (const Run& run : step.runs) durations += run.duration;
  }
  CheckSpan(std::max(spans, durations));
}

}  // namespace

Recording Unpack(Bytes content, const std::string& file, const OnNote& note) {
  if (StartsLikeGzip(content.view)) {
    content = At(file, "", [&] {
      return ReadToEnd(*Inflate(StreamOf(content), DeflateWrapper::kGzip), "the profile");
    });
  }
  if (riegeli::HasSignature(content.view)) {
    return {
        file, Format::kXSpace, {{.message = JoinSpaceChunks(content.view, file), .file = file}}};
  }
  const Layout layout = RequireLayout(content.view, file);
  if (layout.is_series) return {file, layout.format, SplitSeries(content, file)};
  std::vector<std::string> skipped;
  if (layout.encoding != Encoding::kBinary)
    content = TextToBinary(content, layout, file, note, skipped);
  At(file, "", [&] { CheckNotCut(content.view); });
  return {file, layout.format, {{.message = content, .file = file}}, skipped};
}

void KeepStep(Recording& recording, size_t step) {
  // Its steps show only once it is read.
  if (recording.format == Format::kXSpace) {
    recording.marked_step = step;
    return;
  }
  const size_t last = recording.parts.back().step;
  if (step > last) {
    throw NotFound(
        {.file = recording.name,
         .cause = fmt::format("there is no step '{}'", step),
         .way_out = fmt::format("it has {}, counted from 0", Counted(last + 1, "step"))});
  }
  std::erase_if(recording.parts, [&](const Part& part) { return part.step != step; });
}

std::vector<Step> ReadSteps(const Recording& recording) {
  uint64_t size = 0;
  for (const Part& part : recording.parts) size += part.message.size();
  Progress progress("reading the profile", size);
  std::vector<Step> steps;
  if (recording.format == Format::kXSpace) {
    steps.push_back(ReadHosts(recording, progress));
  } else {
    steps.resize(recording.parts.size());
    ParallelFor(steps.size(), [&](size_t i) {
      const Part& part = recording.parts[i];
      steps[i] = At(part.file, part.place,
                    [&] { return ReadStepStats(part.message.view, recording.format, progress); });
      steps[i].number = part.step;
    });
  }
  At(recording.name, "", [&] { CheckTotalTime(steps); });
  return steps;
}

std::unique_ptr<Message> ParsePart(const Part& part, Format format) {
  auto message = NewProfileMessage(format);
  At(part.file, part.place, [&] { ParseBinary(part.message.view, *message, part.file); });
  return message;
}

std::string DropRecords(std::string_view message, Format format,
                        const std::function<bool()>& keeps) {
  static constexpr uint32_t kToEvents[] = {1, 3, 4};
  static constexpr uint32_t kToNodeStats[] = {1, 1, 2};
  if (format == Format::kXSpace) return CopyKept(message, kToEvents, keeps);
  const size_t skipped = format == Format::kStepStats ? 1 : 0;
  return CopyKept(message, std::span(kToNodeStats).subspan(skipped), keeps);
}

size_t VerifyRecording(const Recording& recording, const OnDamage& on_damage) {
  bool parses = true;
  for (const Part& part : recording.parts) {
    parses &= Intact([&] { ParsePart(part, recording.format); }, on_damage);
  }
  size_t records = 0;
  const auto check_steps = [&] {
    for (const Step& step : ReadSteps(recording)) {
      records += step.records;
      const std::string place =
          recording.parts.back().step > 0 ? fmt::format("step {}", step.number) : "";
      for (const std::string& flaw : step.flaws) on_damage({recording.name, place, flaw});
    }
  };
  if (parses) Intact(check_steps, on_damage);
  return records;
}

}  // namespace tfdig::profile
