// The sections of one heap, and of the growth between two.
#include <algorithm>
#include <array>

#include "tfdig/base/strings.h"
#include "tfdig/memory/advice.h"
#include "tfdig/memory/growth.h"
#include "tfdig/report/chart.h"
#include "tfdig/report/heap_map.h"
#include "tfdig/report/kinds.h"
#include "tfdig/verbs/memory/artifact.h"
#include "tfdig/verbs/memory/present.h"

namespace tfdig::report {
namespace {

using memory::Heap;

constexpr size_t kMostHistoryPoints = 100'000;

Html SentenceList(const std::vector<std::string>& sentences) {
  if (sentences.empty()) return {};
  Html html("<ul>");
  for (const std::string& sentence : sentences) html.Add("<li>{}</li>", Prose(sentence));
  return html.Add("</ul>");
}

Html VerdictHtml(const memory::Diagnosis& diagnosis) {
  const std::string_view tone = diagnosis.verdict == memory::Verdict::kNoFailure ? "good"
                                : diagnosis.verdict == memory::Verdict::kUnknown ? "warning"
                                                                                 : "bad";
  return Html("<div class='remark verdict {}' data-verdict='{}'><h3>{}</h3><p>{}</p></div>", tone,
              VerdictName(diagnosis.verdict), Prose(diagnosis.headline),
              Prose(diagnosis.arithmetic));
}

Html RequestBesideHole(const Heap& heap) {
  if (!heap.request) return {};
  std::optional<uint64_t> unclaimed;
  if (heap.limit && heap.pool) unclaimed = memory::Excess(heap.limit->bytes, heap.pool->bytes);
  const struct {
    std::string_view label;
    std::optional<uint64_t> bytes;
    std::string_view look;
  } bars[] = {{"request", heap.request->bytes, "request"},
              {"largest hole", memory::LargestFree(heap), "free hole"},
              {"all holes together", memory::FreeBytes(heap), "free"},
              {"not yet in the pool", unclaimed, "free"}};
  if (!bars[2].bytes && !unclaimed) return {};
  uint64_t longest = 0;
  for (const auto& bar : bars) longest = std::max(longest, bar.bytes.value_or(0));
  Html html("<div class='scales'>");
  for (const auto& [label, bytes, look] : bars) {
    if (!bytes) continue;
    html.Add("<span>{}</span>{}<b>{}</b>", label, Meter(Share(*bytes, longest), look),
             memory::SpelledBeside(*bytes, heap.request));
  }
  return html.Add("</div>");
}

void AddBins(const Heap& heap, Section& section) {
  struct Bin {
    std::array<uint64_t, 2> chunks{};  // free, and in use
    std::array<double, 2> bytes{};
  };
  std::array<Bin, memory::kBinCount> bins;
  double fullest = 0;
  for (const memory::Chunk& chunk : heap.chunks) {
    Bin& bin = bins[memory::BinOf(chunk.size)];
    ++bin.chunks[chunk.in_use ? 1 : 0];
    bin.bytes[chunk.in_use ? 1 : 0] += static_cast<double>(chunk.size);
    fullest = std::max(fullest, bin.bytes[0] + bin.bytes[1]);
  }
  Table table{"Bins",
              {{"from", Unit::kBytes, "sizes from"},
               {"used_chunks", Unit::kCount, "chunks"},
               {"used", Unit::kBytes, "used"},
               {"free_chunks", Unit::kCount, "holes"},
               {"free", Unit::kBytes, "free"},
               {"all", Unit::kPlain, "used and free"}}};
  for (int i = 0; i < memory::kBinCount && fullest > 0; ++i) {
    const auto& [chunks, bytes] = bins[i];
    const bool has_request = heap.request && memory::BinOf(heap.request->bytes) == i;
    if (chunks[0] + chunks[1] == 0 && !has_request) continue;
    table.rows.push_back(Value::Object({{"from", memory::kGranule << i},
                                        {"used_chunks", chunks[1]},
                                        {"used", bytes[1]},
                                        {"free_chunks", chunks[0]},
                                        {"free", bytes[0]},
                                        {"all", bytes[0] + bytes[1]},
                                        {"alarm", has_request ? Value(true) : Value()}}));
  }
  const auto draw = [fullest](const Value& row) {
    return Html(
        "<span class='meter'><i class='c0' style='width:{}%'></i>"
        "<i class='free' style='width:{}%'></i></span>{}",
        Percent(row["used"].number().value_or(0), fullest),
        Percent(row["free"].number().value_or(0), fullest),
        row["alarm"].is_null() ? Html() : Html(" <span class='flag'>request</span>"));
  };
  section.AddTable(std::move(table), {{"all", draw}});
}

void AddHistory(const Heap& heap, Section& section) {
  Curve curve;
  for (const memory::Level& level : memory::History(heap)) {
    curve.points.push_back(
        {static_cast<double>(level.action_count), static_cast<double>(level.bytes)});
  }
  if (curve.points.empty()) return;
  const std::string title = "In use over the last " + Counted(curve.points.size(), "action");
  if (Thin(curve.points, kMostHistoryPoints)) {
    section.Note(fmt::format("The history is thinned to {} points, keeping the extremes.",
                             WithCommas(kMostHistoryPoints)));
  }
  section.AddPanel(title,
                   ChartsHtml({{"bytes in use", {curve}}}, {"action", Unit::kBytes}, Form::kFull),
                   Width::kHalf);
}

}  // namespace

void DrawHeap(Artifact& artifact, Section& section) {
  auto& source = dynamic_cast<memory::HeapArtifact&>(artifact);
  const Heap& heap = source.heap();
  const memory::Diagnosis diagnosis = source.diagnosis();
  const Findings shown = source.Show();
  section.AddBare(VerdictHtml(diagnosis));
  section.Add(Text{"Take care", diagnosis.caveats, Tone::kWarning});
  for (const Block& block : shown.view) {
    if (std::holds_alternative<Facts>(block)) section.Add(block);
  }
  section.AddPanel("The request and the room for it, to scale", RequestBesideHole(heap),
                   Width::kHalf);
  section.AddPanel("What to do", SentenceList(diagnosis.advice), Width::kHalf);
  DrawHeapMap(heap, section);
  if (!section.is_full()) return;
  AddBins(heap, section);
  section.AddTables(shown);
  for (const Block& block : shown.view) {
    const auto* text = std::get_if<Text>(&block);
    if (text != nullptr && !text->is_sketch) section.Note(Join(text->lines, " "));
  }
  AddHistory(heap, section);
}

void DrawHeapChanges(Artifact& a, Artifact& b, Section& section) {
  section.AddAll(memory::ShowGrowth(dynamic_cast<memory::HeapArtifact&>(a).heap(),
                                    dynamic_cast<memory::HeapArtifact&>(b).heap()));
}

}  // namespace tfdig::report
