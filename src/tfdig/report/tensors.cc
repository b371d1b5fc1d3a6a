// The section of a checkpoint, or of any store of tensors.
#include <algorithm>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/report/distribution.h"
#include "tfdig/report/kinds.h"
#include "tfdig/report/treemap.h"
#include "tfdig/tensor/object_graph.h"
#include "tfdig/tensor/piece_pipeline.h"
#include "tfdig/verbs/tensors/common.h"
#include "tfdig/verbs/tensors/summary.h"
#include "tfdig/verbs/terminal.h"

namespace tfdig::report {
namespace {

using Tensors = std::vector<const TensorInfo*>;

constexpr size_t kMostPartitioned = 60;
constexpr size_t kMostPartsDrawn = 256;

std::string TypeOf(const TensorInfo& tensor) {
  return fmt::format("{} {}", tensor.dtype->name, ShapeText(tensor.shape));
}

struct Measured {
  const TensorInfo* tensor;
  uint64_t bytes;
  Distribution values;
  bool is_damaged = false;

  bool is_alarming() const { return is_damaged || values.stats.first_not_finite(); }
};

void MeasureIntact(const TensorStore& store, std::vector<Measured>& all) {
  Tensors tensors;
  std::vector<Distribution*> totals;
  for (Measured& one : all) {
    one.values = {};
    if (one.is_damaged) continue;
    tensors.push_back(one.tensor);
    totals.push_back(&one.values);
  }
  ForEachPiece(store, tensors, "measuring", [&](const TensorPiece& piece) -> Finish {
    Distribution part;
    part.Add(*tensors[piece.tensor]->dtype, piece.bytes.view);
    return [total = totals[piece.tensor], part] { total->Merge(part); };
  });
}

void MeasureAll(const TensorStore& store, std::vector<Measured>& all, Section& section) {
  if (Intact([&] { MeasureIntact(store, all); }, [](const Problem&) {})) return;
  const std::vector<std::string> names = FindDamagedTensors(store, section.DamageReporter());
  const std::set<std::string> damaged(names.begin(), names.end());
  for (Measured& one : all) one.is_damaged = damaged.contains(one.tensor->name);
  MeasureIntact(store, all);
}

void SayWhetherFinite(const std::vector<Measured>& all, Section& section) {
  std::vector<std::string> names;
  for (const Measured& one : all) {
    if (one.values.stats.first_not_finite()) {
      names.emplace_back(WithoutAttribute(one.tensor->name));
    }
  }
  if (names.empty()) return;
  section.Add(
      Text{"NaN or Inf in " + Counted(names.size(), "tensor"), {JoinSome(names)}, Tone::kBad});
}

void AddTensorTable(std::string title, const TensorStore& store, std::vector<Measured>& all,
                    Section& section) {
  std::ranges::stable_sort(all, std::greater(), [](const Measured& one) {
    return std::pair(one.is_alarming(), one.bytes);
  });
  Table table{std::move(title),
              {{"name"},
               {"variable"},
               {"dtype"},
               {"shape"},
               {"size_bytes", Unit::kBytes, "size"},
               {"spread", Unit::kPlain, "values"},
               {"min"},
               {"max"},
               {"mean"},
               {"std"},
               {"zeros", Unit::kShare}}};
  for (const Measured& one : all) {
    Value& row = table.rows.emplace_back(DescribeTensor(store, *one.tensor));
    row.Set("name", WithoutAttribute(one.tensor->name)).Set("size_bytes", one.bytes);
    const NumberStats& stats = one.values.stats;
    if (stats.count() == 0 && !one.is_damaged) continue;
    stats.AddTo(row);
    row.Set("zeros", one.is_damaged ? Value() : Share(*row["zeros"].number(), stats.count()));
    row.Set("spread", stats.nan() + stats.inf()).Set("index", table.rows.size() - 1);
    if (one.is_alarming()) row.Set("alarm", true);
  }
  const auto draw = [&](const Value& row) {
    const Measured& one = all[*row["index"].get_if<uint64_t>()];
    if (one.is_damaged) return Html("<span class='flag'>damaged</span>");
    return Html("{}{}", SmallHistogram(WithoutAttribute(one.tensor->name), one.values),
                NotFiniteFlags(one.values.stats));
  };
  section.AddTable(std::move(table), {{"spread", draw}});
}

// The first axis that is cut runs across, and the second, if there is one, down.
Html PartitionFigure(const TensorInfo& tensor) {
  const std::vector<size_t> axes = CutAxes(tensor);
  const auto extent = [&](const Region& part, size_t nth) {
    if (nth >= axes.size()) return std::pair(0.0, 100.0);
    const size_t axis = axes[nth];
    return std::pair(Percent(part.offset[axis], tensor.shape[axis]),
                     Percent(part.shape[axis], tensor.shape[axis]));
  };
  const std::string_view name = WithoutAttribute(tensor.name);
  Html html("<figure><figcaption>{}</figcaption><div class='parts'{}>", name, HoldsMarks(name));
  for (size_t i = 0; i < std::min(tensor.slices.size(), kMostPartsDrawn); ++i) {
    const Region& part = tensor.slices[i];
    const auto [left, width] = extent(part, 0);
    const auto [top, height] = extent(part, 1);
    html.Add("<i style='left:{}%;top:{}%;width:{}%;height:{}%'{}>{}</i>", left, top, width, height,
             Details(part.ToString(), {{"shape", ShapeText(part.shape)}}),
             width >= 12 ? part.ToString() : "");
  }
  std::string how = fmt::format("{} in {}", TypeOf(tensor), Counted(tensor.slices.size(), "part"));
  if (!axes.empty()) how += fmt::format("; axis {} runs across", axes[0]);
  if (axes.size() > 1) how += fmt::format(", and axis {} down", axes[1]);
  if (axes.size() > 2) how += "; parts that differ only in a later axis hide each other";
  if (tensor.slices.size() > kMostPartsDrawn) how += fmt::format("; {} are drawn", kMostPartsDrawn);
  return html.Add("</div><p class='hint'>{}</p></figure>", how);
}

void AddPartitions(Tensors tensors, Section& section) {
  std::erase_if(tensors, [](const TensorInfo* tensor) { return tensor->slices.empty(); });
  if (tensors.empty()) return;
  if (tensors.size() > kMostPartitioned) {
    section.Note(fmt::format("{} of {} partitioned variables are drawn; `--select` picks others.",
                             kMostPartitioned, WithCommas(tensors.size())));
    tensors.resize(kMostPartitioned);
  }
  Html html("<div class='gallery'>");
  for (const TensorInfo* tensor : tensors) html += PartitionFigure(*tensor);
  section.AddPanel("Partitioned variables", html.Add("</div>"), Width::kWhole);
}

// Under the name that the table of scopes goes by.
Weight WeightOf(const TensorStore& store, const Measured& one) {
  const std::string name(ScopedName(store, *one.tensor));
  const std::string key(WithoutAttribute(one.tensor->name));
  const std::string variable(store.VariableName(*one.tensor));
  return {name, TypeOf(*one.tensor), one.bytes,
          name != key ? Detail{"key", key} : Detail{"variable", variable == key ? "" : variable}};
}

}  // namespace

void DrawTensors(Artifact& artifact, Section& section) {
  const TensorStore& store = *artifact.tensors();
  Tensors tensors = SelectedTensors(store, artifact.context().selection());
  if (tensors.size() < store.List().size()) {
    section.Note(fmt::format("The selection keeps {} of {}. The totals are of them all.",
                             WithCommas(tensors.size()), Counted(store.List().size(), "tensor")));
  }
  std::erase_if(tensors, [](const TensorInfo* tensor) { return tensor->name == kObjectGraphName; });
  std::vector<Measured> all;
  std::vector<Weight> weights;
  for (const TensorInfo* tensor : tensors) {
    all.push_back({tensor, BytesOf(store, *tensor)});
    weights.push_back(WeightOf(store, all.back()));
  }
  if (section.is_full()) MeasureAll(store, all, section);
  SayWhetherFinite(all, section);
  const bool are_constants = HasWord("graph tflite transfer", artifact.kind());
  DrawTreemap(are_constants ? "Bytes of constants, by scope" : "Bytes by scope", weights, section);
  AddTensorTable(are_constants ? "Constants" : "Tensors", store, all, section);
  if (section.is_full()) AddPartitions(std::move(tensors), section);
}

void DrawCheckpoint(Artifact& artifact, Section& section) {
  const Findings shown = artifact.Show();
  section.AddFactsAndTexts(shown);
  DrawTensors(artifact, section);
  if (section.is_full()) section.AddTables(shown);
}

}  // namespace tfdig::report
