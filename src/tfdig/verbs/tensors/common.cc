#include "tfdig/verbs/tensors/common.h"

#include <algorithm>
#include <utility>

#include "tfdig/base/parallel.h"
#include "tfdig/base/progress.h"
#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/formats/checkpoint/checkpoint.h"
#include "tfdig/io/json_writer.h"
#include "tfdig/messages/tensor.pb.h"
#include "tfdig/messages/variable.pb.h"
#include "tfdig/selection.h"
#include "tfdig/tensor/number_stats.h"
#include "tfdig/tensor/piece_pipeline.h"
#include "tfdig/tensor/value_text.h"
#include "tfdig/verbs/tensors/flags.h"
#include "tfdig/verbs/terminal.h"

namespace tfdig {
namespace {

uint64_t CountElements(const DType& dtype, std::string_view canonical) {
  if (dtype.is_fixed_width()) return canonical.size() / dtype.width;
  uint64_t count = 0;
  for (; !canonical.empty(); ++count) TakeCanonicalString(canonical);
  return count;
}

// Formats the values from element `first` on, so that threads can take a stretch each.
struct ValueLayout {
  const DType& dtype;
  const Region& region;
  bool json;

  std::string Format(std::string_view canonical, uint64_t first) const {
    const uint64_t row = region.shape.empty() ? 1 : region.shape.back();
    const uint64_t per_line = dtype.is_fixed_width() ? 8 : 1;
    std::string text;
    for (uint64_t i = first; !canonical.empty(); ++i) {
      if (json) {
        text += i == 0 ? "" : ", ";
      } else {
        text += i % row % per_line == 0 ? LineStart(i) : "  ";
      }
      AppendElement(text, dtype, canonical);
    }
    return text;
  }

  std::string LineStart(uint64_t element) const {
    if (region.shape.empty()) return "\n  ";
    Shape position = Unflatten(element, region.shape);
    for (size_t axis = 0; axis < position.size(); ++axis) position[axis] += region.offset[axis];
    return "\n  " + ShapeText(position) + "  ";
  }
};

void PrintValues(Stream& values, Bytes piece, const ValueLayout& layout, Sink& out) {
  uint64_t done = 0;
  OrderedPipeline([&]() -> Work {
    if (piece.empty()) piece = values.Next();
    if (piece.empty()) return nullptr;
    const Bytes part = layout.dtype.is_fixed_width() ? piece.Sub(0, 128 * kKiB) : piece;
    piece.view.remove_prefix(part.size());
    const uint64_t first = std::exchange(done, done + CountElements(layout.dtype, part.view));
    return [&, part, first]() -> Finish {
      return [&out, text = layout.Format(part.view, first)] { out.Write(text); };
    };
  });
}

void CatTensor(const TensorStore& store, const TensorInfo& tensor, const Options& options,
               Sink& out) {
  const std::optional<std::string> slice = options[kSliceFlag];
  const Region region = At(store.path(), TensorPlace(tensor.name), [&] {
    return slice ? ParseRegion(*slice, tensor.shape) : Region::Whole(tensor.shape);
  });
  const StreamPtr values = store.Read(tensor, region);
  if (options[kRawFlag]) return out.WriteAll(*values);
  // Read before anything is printed, so that damage to a small tensor leaves no broken line.
  Bytes first = values->Next();
  const bool json = options[kJsonFlag];
  if (json) {
    Value row = DescribeTensor(store, tensor);
    if (slice)
      row.Set("slice", Value::Object({{"offset", region.offset}, {"shape", region.shape}}));
    std::string opening = ToJson(row);
    opening.pop_back();
    out.Write(opening + ", \"values\": [");
  } else {
    out.Write(fmt::format("{}  {} {}", Printable(tensor.name), tensor.dtype->name,
                          ShapeText(tensor.shape)));
  }
  PrintValues(*values, std::move(first), {*tensor.dtype, region, json}, out);
  out.Write(json ? "]}\n" : "\n");
}

std::vector<NumberStats> Measure(const TensorStore& store,
                                 const std::vector<const TensorInfo*>& tensors) {
  std::vector<NumberStats> totals(tensors.size());
  ForEachPiece(store, tensors, "measuring", [&](const TensorPiece& piece) -> Finish {
    NumberStats part;
    part.Add(*tensors[piece.tensor]->dtype, piece.bytes.view);
    return [&total = totals[piece.tensor], part] { total.Merge(part); };
  });
  return totals;
}

}  // namespace

void WarnOfFiles(const TensorStore& store, const Context& context) {
  constexpr int kMostTold = 5;
  int count = 0;
  store.CheckFiles([&](const Problem& problem) {
    if (++count <= kMostTold) context.note("warning: " + problem.ToString());
  });
  if (count > kMostTold)
    context.note(fmt::format("warning: {} more; `tfdig verify` names them", count - kMostTold));
}

Table ListTensors(const TensorStore& store, const Context& context) {
  Table table{.columns = {{"name"},
                          {"dtype"},
                          {"shape"},
                          {"size_bytes", Unit::kBytes, "size"},
                          {"parts", Unit::kCount},
                          {"variable"}}};
  for (const TensorInfo* tensor : SelectedTensors(store, context.selection()))
    table.rows.push_back(DescribeTensor(store, *tensor));
  return table;
}

void CatTensors(const TensorStore& store, const std::optional<std::string>& name,
                const Context& context, Sink& out) {
  const Options& options = context.options;
  if (name) {
    if (options.Has(kSelectFlag) || options.Has(kExcludeFlag))
      throw Usage("give either a name or --select and --exclude");
    return CatTensor(store, store.Resolve(*name), options, out);
  }
  for (const TensorInfo* tensor : SelectedTensors(store, context.selection()))
    CatTensor(store, *tensor, options, out);
}

Findings TensorStats(const TensorStore& store, const Context& context) {
  std::vector<const TensorInfo*> tensors = SelectedTensors(store, context.selection());
  std::erase_if(tensors, [](const TensorInfo* tensor) { return tensor->name == kObjectGraphName; });
  const std::vector<NumberStats> totals = Measure(store, tensors);
  Table table{.columns = StatsColumns()};
  Text not_finite{.tone = Tone::kBad};
  for (size_t i = 0; i < tensors.size(); ++i) {
    const TensorInfo& tensor = *tensors[i];
    Value row = Value::Object({{"name", tensor.name}, {"dtype", tensor.dtype->name}});
    totals[i].AddTo(row);
    row.Set("count", ElementCount(tensor.shape));
    if (const std::optional<uint64_t> first = totals[i].first_not_finite()) {
      const Shape index = Unflatten(*first, tensor.shape);
      row.Set("first_not_finite", index);
      not_finite.lines.push_back(fmt::format("{}: {} NaN and {} infinite, the first at {}",
                                             TensorPlace(tensor.name), WithCommas(totals[i].nan()),
                                             WithCommas(totals[i].inf()), ShapeText(index)));
    }
    table.rows.push_back(std::move(row));
  }
  Findings findings = Findings::Listing(std::move(table));
  if (!context.options[kCheckFiniteFlag]) return findings;
  findings.exit_status = not_finite.lines.empty() ? 0 : 1;
  if (not_finite.lines.empty()) findings.Say("Every value is finite.", Tone::kGood);
  return std::move(findings.Add(std::move(not_finite)));
}

Findings VerifyTensors(const TensorStore& store, const OnDamage& on_damage) {
  store.CheckFiles(on_damage);
  const std::vector<std::string> damaged = FindDamagedTensors(store, on_damage);
  Findings findings{.data =
                        Value::Object({{"tensors", store.List().size()}, {"damaged", damaged}})};
  findings.Say(fmt::format("Checked {}{}.", Counted(store.List().size(), "tensor"),
                           damaged.empty() ? ""
                                           : fmt::format(", of which {} cannot be read whole",
                                                         WithCommas(damaged.size()))));
  return findings;
}

Value DescribeSlice(const tensorflow::SaveSliceInfoDef& slice) {
  const auto list = [](const auto& field) { return Shape(field.begin(), field.end()); };
  std::string spec;
  for (const int64_t size : slice.full_shape()) spec += fmt::format("{} ", size);
  for (int axis = 0; axis < std::min(slice.var_offset_size(), slice.var_shape_size()); ++axis) {
    spec +=
        fmt::format("{}{},{}", axis == 0 ? "" : ":", slice.var_offset(axis), slice.var_shape(axis));
  }
  return Value::Object({{"full_name", slice.full_name()},
                        {"full_shape", list(slice.full_shape())},
                        {"var_offset", list(slice.var_offset())},
                        {"var_shape", list(slice.var_shape())},
                        {"spec", spec}});
}

Value DescribeTensor(const TensorStore& store, const TensorInfo& tensor) {
  Value row = Value::Object(
      {{"name", tensor.name}, {"dtype", tensor.dtype->name}, {"shape", tensor.shape}});
  if (tensor.dtype->is_fixed_width()) {
    row.Set("size_bytes",
            At(store.path(), TensorPlace(tensor.name), [&] { return tensor.fixed_bytes(); }));
  } else if (const auto* stored = dynamic_cast<const checkpoint::Checkpoint*>(&store)) {
    row.Set("size_bytes", stored->StoredBytes(tensor));
  }
  if (const auto name = store.VariableName(tensor); !name.empty()) row.Set("variable", name);
  if (tensor.slices.empty()) return row;
  Value slices;
  for (const Region& region : tensor.slices)
    slices.Push(DescribeSlice(SliceInfoOf(tensor, region)));
  row.Set("parts", tensor.slices.size()).Set("slices", std::move(slices));
  return row;
}

}  // namespace tfdig
