#include "tfdig/verbs/memory/present.h"

#include <algorithm>
#include <array>
#include <utility>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/selection.h"
#include "tfdig/verbs/memory/flags.h"

namespace tfdig::memory {
namespace {

constexpr size_t kTextWidth = 94;
constexpr size_t kPictureWidth = 64;
constexpr size_t kPictureRows = 3;

constexpr std::string_view kHowToNameOps =
    "only a TensorFlow built with -DTENSORFLOW_MEM_DEBUG records it for each chunk";

void AppendWrapped(std::string_view sentence, std::string_view mark,
                   std::vector<std::string>& lines) {
  std::string line(mark);
  for (const std::string_view word : Split(sentence, ' ')) {
    if (line.size() > mark.size() && line.size() + word.size() >= kTextWidth) {
      lines.push_back(std::exchange(line, std::string(mark.size(), ' ')));
    }
    if (line.size() > mark.size()) line += ' ';
    line += word;
  }
  lines.push_back(std::move(line));
}

Value NumberOrNull(uint64_t number) { return number == 0 ? Value() : Value(number); }

Value TensorText(const Heap& heap) {
  if (!heap.shape) return {};
  std::vector<std::string> sizes;
  for (const int64_t size : *heap.shape) sizes.push_back(std::to_string(size));
  return fmt::format("{}[{}]", heap.dtype, Join(sizes));
}

Fact SizeFact(const std::string& label, const std::optional<Amount>& amount) {
  return {amount && !amount->exact() ? label + ", about" : label, BytesOf(amount), Unit::kBytes};
}

Facts Figures(const Heap& heap) {
  return {
      "Figures",
      {SizeFact("request", heap.request),
       {"by operation", TextOrNull(heap.op)},
       {"by node", TextOrNull(heap.node)},
       {"on device", TextOrNull(heap.device)},
       {"for tensor", TensorText(heap)},
       SizeFact("limit", heap.limit),
       SizeFact("pool", heap.pool),
       SizeFact("in use", heap.in_use),
       SizeFact("peak", heap.peak),
       SizeFact("device's memory", heap.device_total),
       SizeFact("free on device", heap.device_free),
       SizeFact("program", heap.program.total),
       {"free in pool", FreeBytes(heap), Unit::kBytes},
       {"largest free", LargestFree(heap), Unit::kBytes},
       {"fragmentation", Fragmentation(heap), Unit::kShare},
       {"regions", heap.regions, Unit::kCount},
       {heap.complete ? "chunks" : "chunks read", NumberOrNull(heap.chunks.size()), Unit::kCount}}};
}

std::string_view Shade(double share) {
  if (share <= 0) return "·";
  if (share >= 1) return "█";
  return share < 0.5 ? "░" : "▓";
}

Text PoolPicture(const Heap& heap) {
  if (!heap.complete) {
    if (heap.occupancy.empty()) return {};
    return {"Pool, as the log draws it", {heap.occupancy, "* in use   x padding   _ free"}};
  }
  const auto shares = Occupancy(heap, kPictureWidth * kPictureRows);
  if (shares.empty()) return {};
  Text picture{"Pool, by address", std::vector<std::string>(kPictureRows)};
  for (size_t i = 0; i < shares.size(); ++i) picture.lines[i / kPictureWidth] += Shade(shares[i]);
  picture.lines.push_back(fmt::format("█ in use   ▓ ░ partly   · free   each cell is {}",
                                      HumanBytes(BytesOf(heap.pool).value_or(0) / shares.size())));
  return picture;
}

Text Sparkline(const Heap& heap) {
  constexpr std::array kHeights = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const std::vector<Level> levels = History(heap);
  if (levels.empty()) return {};
  std::vector<uint64_t> peaks(std::min(levels.size(), kPictureWidth));
  for (size_t i = 0; i < levels.size(); ++i) {
    uint64_t& peak = peaks[i * peaks.size() / levels.size()];
    peak = std::max(peak, levels[i].bytes);
  }
  const uint64_t top = std::ranges::max(peaks);
  std::string line;
  for (const uint64_t peak : peaks) line += kHeights[peak / (top / kHeights.size() + 1)];
  return {fmt::format("In use over the last {}", Counted(levels.size(), "action")),
          {line, fmt::format("from {} to {}, and at most {}", HumanBytes(levels.front().bytes),
                             HumanBytes(levels.back().bytes), HumanBytes(top))}};
}

Table Ranking(const Heap& heap, std::string title, Column key,
              const std::vector<Holding>& holdings) {
  if (!heap.complete) title += ", among the chunks read";

  Table table{std::move(title),
              {std::move(key),
               {"chunks", Unit::kCount},
               {"size_bytes", Unit::kBytes, "total"},
               {"share", Unit::kBar, "of in use"}}};
  const auto in_use = static_cast<double>(BytesOf(heap.in_use).value_or(0));
  for (const Holding& holding : holdings) {
    table.rows.push_back(Value::Object(
        {{"op", holding.op},
         {"chunk_bytes", holding.chunk_size},
         {"chunks", holding.chunks},
         {"size_bytes", holding.bytes},
         {"share", in_use > 0 ? Value(static_cast<double>(holding.bytes) / in_use) : Value()}}));
  }
  table.SpareTerminal(kTopRows);
  return table;
}

Value HoldingRows(const std::vector<Holding>& holdings) {
  Value::Array rows;
  for (const Holding& holding : holdings) {
    Value row = holding.op.empty() ? Value::Object({{"chunk_bytes", holding.chunk_size}})
                                   : Value::Object({{"op", holding.op}});
    rows.push_back(row.Set("size_bytes", holding.bytes).Set("chunks", holding.chunks));
  }
  return rows;
}

Value::Array BufferRows(const Heap& heap) {
  Value::Array rows;
  for (const Buffer& buffer : heap.buffers) {
    rows.push_back(Value::Object({{"size_bytes", buffer.bytes},
                                  {"unpadded_bytes", buffer.unpadded_bytes},
                                  {"shape", TextOrNull(buffer.shape)},
                                  {"op", TextOrNull(buffer.op)},
                                  {"source", TextOrNull(buffer.source)}}));
  }
  return rows;
}

Table BufferTable(const Heap& heap) {
  Table table{"Largest buffers",
              {{"size_bytes", Unit::kBytes, "size"},
               {"unpadded_bytes", Unit::kBytes, "unpadded"},
               {"shape"},
               {"op"},
               {"source"}},
              BufferRows(heap)};
  table.SpareTerminal(kTopRows);
  return table;
}

Value ProgramData(const Program& program) {
  if (!program.total && !program.temporaries && !program.estimate) return {};
  return Value::Object({{"total_bytes", BytesOf(program.total)},
                        {"argument_bytes", BytesOf(program.arguments)},
                        {"output_bytes", BytesOf(program.outputs)},
                        {"temporary_bytes", BytesOf(program.temporaries)},
                        {"constant_bytes", BytesOf(program.constants)},
                        {"estimate_bytes", BytesOf(program.estimate)},
                        {"budget_bytes", BytesOf(program.budget)}});
}

Value HeapData(const Heap& heap, const Diagnosis& diagnosis) {
  constexpr std::array kMemoryNames = {"", "gpu", "tpu", "host"};
  const std::string memory = kMemoryNames[static_cast<size_t>(KindOfMemory(heap))];
  return Value::Object({{"format", heap.from_log ? "log" : "dump"},
                        {"allocator", TextOrNull(heap.allocator)},
                        {"verdict", VerdictName(diagnosis.verdict)},
                        {"advice", diagnosis.advice},
                        {"caveats", diagnosis.caveats},
                        {"request_bytes", BytesOf(heap.request)},
                        {"request_exact", heap.request ? Value(heap.request->exact()) : Value()},
                        {"op", TextOrNull(heap.op)},
                        {"node", TextOrNull(heap.node)},
                        {"shape", heap.shape},
                        {"dtype", TextOrNull(heap.dtype)},
                        {"limit_bytes", BytesOf(heap.limit)},
                        {"pool_bytes", BytesOf(heap.pool)},
                        {"in_use_bytes", BytesOf(heap.in_use)},
                        {"peak_bytes", BytesOf(heap.peak)},
                        {"figures_exact", FiguresExact(heap)},
                        {"free_bytes", FreeBytes(heap)},
                        {"largest_free_bytes", LargestFree(heap)},
                        {"fragmentation", Fragmentation(heap)},
                        {"occupancy", TextOrNull(heap.occupancy)},
                        {"chunks", heap.chunks.size()},
                        {"complete", heap.complete},
                        {"snapshots", heap.snapshots.size()},
                        {"memory", TextOrNull(memory)},
                        {"device", TextOrNull(heap.device)},
                        {"device_free_bytes", BytesOf(heap.device_free)},
                        {"device_total_bytes", BytesOf(heap.device_total)},
                        {"driver_refusals", heap.refusals.count},
                        {"program", ProgramData(heap.program)},
                        {"buffers", BufferRows(heap)},
                        {"unexplained", TextOrNull(heap.unexplained)},
                        {"failures", nullptr},
                        {"warnings", nullptr}});
}

std::vector<const Chunk*> SelectChunks(const Heap& heap, const Options& options,
                                       const std::string& file) {
  const Selection selection(options[kSelectFlag]);
  std::vector<const Chunk*> chunks;
  for (const Chunk& chunk : heap.chunks) {
    if (selection.keeps_all() || (!chunk.op.empty() && selection.Keeps(chunk.op))) {
      chunks.push_back(&chunk);
    }
  }
  if (selection.keeps_all() || !chunks.empty()) return chunks;
  if (!HoldingsByOp(heap).empty()) selection.ThrowFruitless(file, "operation");
  throw Unsupported({file, "", "--select needs the operation, which no chunk here names",
                     std::string(kHowToNameOps)});
}

void SortByAge(std::vector<const Chunk*>& chunks, const std::string& file) {
  if (std::ranges::none_of(chunks, &Chunk::action_count)) {
    throw Unsupported({file, "", "--sort age needs the action count, which no chunk here has",
                       std::string(kHowToNameOps)});
  }
  std::ranges::stable_sort(chunks, {}, [](const Chunk* chunk) {
    return std::pair(chunk->action_count == 0, chunk->action_count);
  });
}

}  // namespace

Value TextOrNull(const std::string& text) { return text.empty() ? Value() : Value(text); }

Text Bullets(std::string title, const std::vector<std::string>& sentences, Tone tone) {
  Text text{std::move(title), {}, tone};
  for (const std::string& sentence : sentences) AppendWrapped(sentence, "- ", text.lines);
  return text;
}

void AddDiagnosis(const Diagnosis& diagnosis, Findings& findings) {
  Text verdict{.tone = Tone::kBad};
  if (diagnosis.verdict == Verdict::kNoFailure) verdict.tone = Tone::kGood;
  if (diagnosis.verdict == Verdict::kUnknown) verdict.tone = Tone::kWarning;
  AppendWrapped(diagnosis.headline, "", verdict.lines);
  AppendWrapped(diagnosis.arithmetic, "", verdict.lines);
  findings.Add(AsSketch(std::move(verdict)));
  findings.Add(AsSketch(Bullets("Take care", diagnosis.caveats, Tone::kWarning)));
  findings.Add(AsSketch(Bullets("What to do", diagnosis.advice)));
}

Findings ShowHeap(const Heap& heap, const Diagnosis& diagnosis) {
  const auto by_size = HoldingsBySize(heap);
  const auto by_op = HoldingsByOp(heap);
  Findings findings{HeapData(heap, diagnosis)};
  findings.data.Set("by_op", HoldingRows(by_op)).Set("by_size", HoldingRows(by_size));
  AddDiagnosis(diagnosis, findings);
  findings.Add(AsSketch(PoolPicture(heap))).Add(Figures(heap)).Add(BufferTable(heap));
  findings.Add(
      Ranking(heap, "Sizes that hold most", {"chunk_bytes", Unit::kCount, "bytes each"}, by_size));
  findings.Add(Ranking(heap, "Operations that hold most", {"op"}, by_op));
  findings.Add(AsSketch(Sparkline(heap)));
  if (!by_size.empty() && by_op.empty()) {
    findings.Add(
        Text{"",
             {"No chunk names its operation. To see those, record a profile and run",
              "`tfdig replay` on it with --dump, and with --failure-log if that run fails."}});
  }
  return findings;
}

Table ListChunks(const Heap& heap, const Options& options, const std::string& file) {
  const auto order = options[kSortFlag];
  std::vector<const Chunk*> chunks = SelectChunks(heap, options, file);
  if (order == "size") std::ranges::stable_sort(chunks, std::greater(), &Chunk::size);
  if (order == "age") SortByAge(chunks, file);
  Table table{"",
              {{"address", Unit::kAddress},
               {"size_bytes", Unit::kBytes, "size"},
               {"in_use", Unit::kPlain, "in use"},
               {"requested_bytes", Unit::kBytes, "requested"},
               {"action_count", Unit::kCount, "action"},
               {"step_id", Unit::kPlain, "step"},
               {"op"}}};
  for (const Chunk* chunk : chunks) {
    table.rows.push_back(Value::Object({{"address", chunk->address},
                                        {"size_bytes", chunk->size},
                                        {"in_use", chunk->in_use},
                                        {"requested_bytes", NumberOrNull(chunk->requested)},
                                        {"op", TextOrNull(chunk->op)},
                                        {"action_count", NumberOrNull(chunk->action_count)},
                                        {"step_id", NumberOrNull(chunk->step_id)}}));
  }
  return table;
}

}  // namespace tfdig::memory
