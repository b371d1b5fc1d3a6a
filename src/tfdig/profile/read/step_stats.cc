#include "tfdig/profile/read/step_stats.h"

#include <algorithm>
#include <span>

#include "tfdig/base/parallel.h"
#include "tfdig/base/strings.h"
#include "tfdig/proto/wire.h"

namespace tfdig::profile {
namespace {

// One DeviceStepStats.
struct RecordList {
  std::string_view device;
  std::vector<std::string_view> records;
  bool counted = true;
};

void CollectLists(std::string_view step_stats, std::vector<RecordList>& lists) {
  for (Fields device(step_stats); device.Next(BytesField(1));) {
    RecordList list;
    for (Fields field(device.Text()); field.Next();) {
      if (field.key() == BytesField(1)) {
        list.device = field.Text();
      } else if (field.key() == BytesField(2)) {
        list.records.push_back(field.Text());
      }
    }
    if (!list.records.empty()) lists.push_back(std::move(list));
  }
}

bool HoldsAllStreams(std::string_view device) {
  return device.ends_with("/stream:all") || device.ends_with("/memcpy");
}

bool IsAcceleratorList(std::string_view device) {
  return HoldsAllStreams(device) || device.find("/stream") != std::string_view::npos;
}

// Tracers list the same work up to three times.
void ChooseCountedLists(std::vector<RecordList>& lists) {
  bool has_merged_streams = false;
  bool has_executors = false;
  for (const RecordList& list : lists) {
    has_merged_streams |= HoldsAllStreams(list.device);
    has_executors |= list.device.starts_with("/job:");
  }
  for (RecordList& list : lists) {
    const bool one_stream = IsAcceleratorList(list.device) && !HoldsAllStreams(list.device);
    list.counted = !(one_stream && has_merged_streams) && !list.device.ends_with("/sync") &&
                   !(list.device == "/host:CPU" && has_executors);
  }
}

// A record as far as any thread can read it.
struct Draft {
  Run run;
  WidePicos start = 0;
  WidePicos duration = 0;
  std::string_view node;
  std::string_view op;  // empty if the record does not say
  uint32_t node_hash = 0;
  uint32_t op_hash = 0;
  bool allocates = false;
};

bool IsWordCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

void FindNodeAndOp(Draft& draft) {
  if (const auto label = ParseExecutorLabel(draft.run.label)) {
    draft.op = label->op;
    draft.run.label = label->inputs;
    draft.run.from_executor = true;
  } else if (const size_t colon = draft.node.find(':'); colon != std::string_view::npos) {
    const std::string_view rest = draft.node.substr(colon + 1);
    draft.op = {rest.begin(), std::ranges::find_if_not(rest, IsWordCharacter)};
    if (!draft.op.empty()) draft.node = draft.node.substr(0, colon);
  }
  draft.node_hash = Names::Hash(draft.node);
  draft.op_hash = Names::Hash(draft.op);
}

[[gnu::flatten]] Draft DecodeRecord(std::string_view record) {
  Draft draft;
  draft.run.record = record;
  WidePicos start_nanos = 0;
  WidePicos duration_nanos = 0;
  for (Fields field(record); field.Next();) {
    switch (field.key()) {
      case BytesField(1):
        draft.node = field.Text();
        break;
      case NumberField(2):
        draft.start = WidePicos{field.Number()} * kPicosPerMicro;
        break;
      case NumberField(5):
        draft.duration = WidePicos{field.Number()} * kPicosPerMicro;
        break;
      case BytesField(6):  // memory.allocation_records
        draft.allocates |= Fields(field.Text()).Next(BytesField(6));
        break;
      case BytesField(7):  // output.tensor_description.allocation_description.requested_bytes
        draft.run.output_bytes =
            SaturatingAdd(draft.run.output_bytes, NumberOf(TextOf(TextOf(field.Text(), 3), 4), 1));
        break;
      case BytesField(8):
        draft.run.label = field.Text();
        break;
      case NumberField(13):
        start_nanos = field.Number();
        break;
      case NumberField(16):
        duration_nanos = field.Number();
        break;
    }
  }
  if (start_nanos != 0) {
    draft.start = start_nanos * kPicosPerNano;
    draft.duration = duration_nanos * kPicosPerNano;
  }
  FindNodeAndOp(draft);
  return draft;
}

void AddAllocationRecords(const Run& run, StepBuilder& builder) {
  for (Fields memory(run.record); memory.Next(BytesField(6));) {
    const std::string_view used = memory.Text();
    const std::string allocator(TextOf(used, 1));
    for (Fields field(used); field.Next(BytesField(6));) {
      const std::string_view change = field.Text();
      builder.AddAllocation(allocator,
                            {.bytes = NumberOf(change, 2),
                             .record = run.record,
                             .node = run.node,
                             .track = run.track},
                            WidePicos{NumberOf(change, 1)} * kPicosPerMicro);
    }
  }
}

void AddDrafts(std::span<const Draft> drafts, uint32_t track, bool counted, StepBuilder& builder) {
  Names& names = builder.step().names;
  for (const Draft& draft : drafts) names.Prefetch(draft.node_hash);
  for (const Draft& draft : drafts) {
    Run run = draft.run;
    run.track = track;
    run.node = names.Add(draft.node, draft.node_hash);
    if (!draft.op.empty()) run.op = names.Add(draft.op, draft.op_hash);
    if (counted && draft.allocates) AddAllocationRecords(run, builder);
    builder.Add(run, draft.start, draft.duration, counted);
  }
}

void AddList(const RecordList& list, StepBuilder& builder, Progress& progress) {
  constexpr size_t kBatch = 512;
  const uint32_t track = builder.step().names.Find(list.device);
  std::span<const std::string_view> left = list.records;
  OrderedPipeline([&]() -> Work {
    if (left.empty()) return nullptr;
    const auto batch = left.first(std::min(kBatch, left.size()));
    left = left.subspan(batch.size());
    return [&, batch]() -> Finish {
      std::vector<Draft> drafts;
      drafts.reserve(batch.size());
      for (const std::string_view record : batch) drafts.push_back(DecodeRecord(record));
      progress.Advance(batch.back().end() - batch.front().begin());
      return [&, drafts = std::move(drafts)] { AddDrafts(drafts, track, list.counted, builder); };
    };
  });
}

// A record that names no op takes that of an executor's record of its node, or else its own name.
void FillMissingOps(Step& step) {
  std::vector<NameId> op_of(step.names.size(), kNone);
  for (const Run& run : step.runs) {
    if (run.from_executor) op_of[run.node] = run.op;
  }
  for (std::vector<Run>* runs : {&step.runs, &step.others}) {
    for (Run& run : *runs) {
      if (run.op == kNone) run.op = op_of[run.node] == kNone ? run.node : op_of[run.node];
    }
  }
}

void DecodeAllocation(std::string_view description, NodeOutput& output) {
  for (Fields field(description); field.Next();) {
    if (field.key() == NumberField(1)) output.requested_bytes = field.Number();
    if (field.key() == NumberField(2)) output.allocated_bytes = field.Number();
    if (field.key() == BytesField(3)) output.allocator = field.Text();
  }
}

void DecodeTensorDescription(std::string_view description, NodeOutput& output) {
  for (Fields field(description); field.Next();) {
    if (field.key() == NumberField(1)) output.dtype = static_cast<int>(field.Number());
    if (field.key() == BytesField(4)) DecodeAllocation(field.Text(), output);
    if (field.key() != BytesField(2)) continue;
    for (Fields dim(field.Text()); dim.Next(BytesField(2));) {
      output.shape.push_back(NumberOf(dim.Text(), 1));
    }
  }
}

}  // namespace

Step ReadStepStats(std::string_view message, Format format, Progress& progress) {
  StepBuilder builder(format);
  std::vector<RecordList> lists;
  if (format == Format::kStepStats) {
    CollectLists(message, lists);
  } else {
    for (Fields field(message); field.Next();) {
      if (field.key() == BytesField(1)) {
        CollectLists(field.Text(), lists);
      } else if (field.key() == BytesField(3)) {
        builder.step().graphs.push_back(field.Text());
      }
    }
  }
  ChooseCountedLists(lists);
  Step& step = builder.step();
  size_t events = 0;
  for (const RecordList& list : lists) {
    events += list.counted ? list.records.size() : 0;
    // Devices are the first names, so each one's id is also the index of its track.
    const NameId device = step.names.Add(list.device);
    step.tracks.resize(step.names.size());
    step.tracks[device] = {.device = device, .accelerator = IsAcceleratorList(list.device)};
  }
  builder.Reserve(events);
  step.names.Reserve(events + lists.size());
  for (const RecordList& list : lists) {
    At("", fmt::format("device '{}'", list.device), [&] { AddList(list, builder, progress); });
  }
  FillMissingOps(step);
  return std::move(builder).Finish();
}

[[gnu::flatten]] bool OutputReader::Next(NodeOutput& output) {
  if (!fields_.Next(BytesField(7))) return false;
  Shape shape = std::move(output.shape);
  shape.clear();
  output = {.shape = std::move(shape)};
  for (Fields field(fields_.Text()); field.Next();) {
    if (field.key() == NumberField(1)) output.slot = static_cast<int>(field.Number());
    if (field.key() == BytesField(3)) DecodeTensorDescription(field.Text(), output);
  }
  return true;
}

std::vector<NodeOutput> OutputsOf(std::string_view record) {
  std::vector<NodeOutput> outputs;
  NodeOutput output;
  for (OutputReader reader(record); reader.Next(output);) outputs.push_back(output);
  return outputs;
}

std::optional<ExecutorLabel> ParseExecutorLabel(std::string_view label) {
  while (label.starts_with('[')) {
    const size_t close = label.find(']');
    if (close == std::string_view::npos || label.substr(close + 1, 1) != " ") break;
    label.remove_prefix(close + 2);
  }
  const size_t space = label.find(' ');
  if (space == 0 || space == std::string_view::npos || label.substr(space, 3) != " = ") return {};
  label.remove_prefix(space + 3);
  const size_t open = label.find('(');
  if (open == 0 || open == std::string_view::npos) return {};
  ExecutorLabel parts{label.substr(0, open), label.substr(open + 1)};
  if (parts.op.find(' ') != std::string_view::npos) return {};
  if (parts.inputs.ends_with(')')) parts.inputs.remove_suffix(1);
  return parts;
}

std::string_view TakeInput(std::string_view& inputs) {
  while (inputs.starts_with(", ")) inputs.remove_prefix(2);
  const std::string_view input = inputs.substr(0, inputs.find(", "));
  inputs.remove_prefix(input.size());
  return input;
}

}  // namespace tfdig::profile
