#include "tfdig/verbs/tensors/summary.h"

#include <algorithm>
#include <map>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/formats/checkpoint/checkpoint.h"
#include "tfdig/tensor/object_graph.h"

namespace tfdig {
namespace {

constexpr size_t kRowsShown = 8;

// Sums saturate, since shapes may be lies.
void Grow(uint64_t& sum, uint64_t more) {
  sum = std::min<uint64_t>(sum + std::min<uint64_t>(more, INT64_MAX), INT64_MAX);
}

struct Tally {
  uint64_t tensors = 0;
  uint64_t parameters = 0;
  uint64_t bytes = 0;

  void Add(const Tally& other) {
    tensors += other.tensors;
    Grow(parameters, other.parameters);
    Grow(bytes, other.bytes);
  }
};

struct Weighed {
  const TensorInfo* tensor;
  Tally tally;
};

double ShareOf(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::string TopScope(const TensorStore& store, const TensorInfo& tensor) {
  const std::string_view name = ScopedName(store, tensor);
  // Names from PyTorch are divided by dots.
  return std::string(name.substr(0, name.find(name.find('/') != name.npos ? '/' : '.', 1)));
}

Table GroupTable(std::string title, const std::string& key,
                 const std::map<std::string, Tally>& groups, uint64_t all_bytes) {
  std::vector<std::pair<std::string, Tally>> sorted(groups.begin(), groups.end());
  std::stable_sort(sorted.begin(), sorted.end(),
                   [](const auto& a, const auto& b) { return a.second.bytes > b.second.bytes; });
  Table table{std::move(title),
              {{key},
               {"tensors", Unit::kCount},
               {"parameters", Unit::kCount},
               {"size_bytes", Unit::kBytes, "size"},
               {"share", Unit::kBar}}};
  for (const auto& [name, tally] : sorted) {
    table.rows.push_back(Value::Object({{key, name},
                                        {"tensors", tally.tensors},
                                        {"parameters", tally.parameters},
                                        {"size_bytes", tally.bytes},
                                        {"share", ShareOf(tally.bytes, all_bytes)}}));
  }
  return table;
}

void AddFirstRows(Table table, size_t most, Findings& findings) {
  table.SpareTerminal(most);
  findings.Add(std::move(table));
}

std::string HowCut(const TensorInfo& tensor) {
  std::vector<std::string> axes;
  for (const size_t axis : CutAxes(tensor)) axes.push_back(std::to_string(axis));
  return (axes.size() == 1 ? "axis " : "axes ") + Join(axes);
}

Table PartitionTable(const std::vector<Weighed>& all) {
  Table table{"Partitioned", {{"name"}, {"shape"}, {"parts", Unit::kCount}, {"along"}}};
  for (const Weighed& item : all) {
    const TensorInfo& tensor = *item.tensor;
    if (tensor.slices.empty()) continue;
    table.rows.push_back(Value::Object({{"name", WithoutAttribute(tensor.name)},
                                        {"shape", tensor.shape},
                                        {"parts", tensor.slices.size()},
                                        {"along", HowCut(tensor)}}));
  }
  return table;
}

}  // namespace

uint64_t BytesOf(const TensorStore& store, const TensorInfo& tensor) {
  const auto* checkpoint = dynamic_cast<const checkpoint::Checkpoint*>(&store);
  if (tensor.dtype->is_fixed_width() || checkpoint == nullptr) return tensor.fixed_bytes();
  return checkpoint->StoredBytes(tensor).value_or(0);
}

// Keras 3 keys a model's weights under its optimizer, so a variable's own name tells more.
std::string_view ScopedName(const TensorStore& store, const TensorInfo& tensor) {
  const std::string_view name = store.VariableName(tensor);
  return name.find('/') != name.npos ? name : WithoutAttribute(tensor.name);
}

std::vector<size_t> CutAxes(const TensorInfo& tensor) {
  std::vector<size_t> axes;
  for (size_t axis = 0; axis < tensor.shape.size(); ++axis) {
    const auto is_cut = [&](const Region& slice) {
      return slice.shape[axis] != tensor.shape[axis];
    };
    if (std::any_of(tensor.slices.begin(), tensor.slices.end(), is_cut)) axes.push_back(axis);
  }
  return axes;
}

void Summarize(const TensorStore& store, Facts facts, Findings& findings) {
  const auto* checkpoint = dynamic_cast<const checkpoint::Checkpoint*>(&store);
  const ObjectGraph* graph = checkpoint != nullptr ? checkpoint->object_graph() : nullptr;
  const std::set<std::string> optimizer_keys =
      graph != nullptr ? graph->OptimizerKeys() : std::set<std::string>();
  std::vector<Weighed> all;
  Tally total;
  Tally optimizer;
  std::map<std::string, Tally> by_dtype;
  std::map<std::string, Tally> by_scope;
  for (const TensorInfo& tensor : store.List()) {
    if (tensor.name == kObjectGraphName) continue;
    const uint64_t parameters = tensor.dtype->is_fixed_width() ? ElementCount(tensor.shape) : 0;
    const Tally tally{1, parameters, BytesOf(store, tensor)};
    all.push_back({&tensor, tally});
    total.Add(tally);
    by_dtype[std::string(tensor.dtype->name)].Add(tally);
    by_scope[TopScope(store, tensor)].Add(tally);
    if (graph != nullptr ? optimizer_keys.contains(tensor.name) : HasSlotName(tensor.name, store))
      optimizer.Add(tally);
  }
  std::stable_sort(all.begin(), all.end(), [](const Weighed& a, const Weighed& b) {
    return a.tally.bytes > b.tally.bytes;
  });

  Table largest{"Largest tensors",
                {{"shown", Unit::kPlain, "name"},
                 {"variable"},
                 {"dtype"},
                 {"shape"},
                 {"size_bytes", Unit::kBytes, "size"}}};
  Value largest_rows = Value::Array();
  for (size_t i = 0; i < std::min(all.size(), kRowsShown); ++i) {
    const TensorInfo& tensor = *all[i].tensor;
    Value row = Value::Object({{"name", tensor.name},
                               {"dtype", tensor.dtype->name},
                               {"shape", tensor.shape},
                               {"size_bytes", all[i].tally.bytes}});
    if (const auto name = store.VariableName(tensor); !name.empty()) row.Set("variable", name);
    largest_rows.Push(row);
    largest.rows.push_back(std::move(row.Set("shown", WithoutAttribute(tensor.name))));
  }
  Table dtypes = GroupTable("By dtype", "dtype", by_dtype, total.bytes);
  Table scopes = GroupTable("By scope", "scope", by_scope, total.bytes);
  Table partitions = PartitionTable(all);

  findings.data.Set("tensors", store.List().size()).Set("partitioned", partitions.rows.size());
  findings.data.Set("parameters", total.parameters)
      .Set("size_bytes", total.bytes)
      .Set("optimizer_bytes", optimizer.bytes);
  findings.data.Set("by_dtype", dtypes.rows)
      .Set("by_scope", scopes.rows)
      .Set("largest", std::move(largest_rows));
  facts.items.push_back({"tensors", store.List().size(), Unit::kCount});
  facts.items.push_back({"parameters", total.parameters, Unit::kCount});
  facts.items.push_back({"size", total.bytes, Unit::kBytes});
  if (optimizer.tensors > 0) {
    facts.items.push_back(
        {"optimizer",
         fmt::format(
             "{} of those parameters, and {} ({:.0f}%); `convert --drop-optimizer` leaves them out",
             WithCommas(optimizer.parameters), HumanBytes(optimizer.bytes),
             100 * ShareOf(optimizer.bytes, total.bytes))});
  }
  findings.Add(std::move(facts)).Add(std::move(dtypes));
  AddFirstRows(std::move(scopes), kRowsShown, findings);
  findings.Add(AsSketch(std::move(largest)));
  AddFirstRows(AsSketch(std::move(partitions)), kRowsShown, findings);
}

}  // namespace tfdig
