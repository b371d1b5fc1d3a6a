#include "tfdig/tensor/store.h"

#include <algorithm>

#include "tfdig/base/parallel.h"
#include "tfdig/base/progress.h"
#include "tfdig/base/strings.h"
#include "tfdig/tensor/piece_pipeline.h"

namespace tfdig {

void TensorStore::Check(const TensorInfo& tensor) const {
  const StreamPtr values = ReadWhole(tensor);
  while (!values->Next().empty()) continue;
}

const TensorInfo& TensorStore::Resolve(std::string_view name) const {
  if (const TensorInfo* tensor = Find(name)) return *tensor;
  std::vector<std::string> names;
  for (const TensorInfo& tensor : List()) names.push_back(tensor.name);
  const std::string near = DidYouMean(name, names);
  throw NotFound({.file = path(),
                  .cause = fmt::format("it has no tensor '{}'", name),
                  .way_out = near.empty() ? "`tfdig ls` lists the names" : near});
}

const TensorInfo* TensorStore::Find(std::string_view name) const {
  const std::vector<TensorInfo>& tensors = List();
  const auto found = std::partition_point(tensors.begin(), tensors.end(),
                                          [name](const TensorInfo& t) { return t.name < name; });
  return found != tensors.end() && found->name == name ? &*found : nullptr;
}

std::string TensorPlace(std::string_view name) { return fmt::format("tensor '{}'", name); }

std::string_view TakeCanonicalString(std::string_view& bytes) {
  if (bytes.size() < 8 || Load<uint64_t>(bytes.data()) > bytes.size() - 8) {
    throw Damaged({.cause = "a string goes past the end of its tensor"});
  }
  const std::string_view text = bytes.substr(8, Load<uint64_t>(bytes.data()));
  bytes.remove_prefix(8 + text.size());
  return text;
}

void AppendCanonicalString(std::string& out, std::string_view text) {
  AppendFixed<uint64_t>(out, text.size());
  out.append(text);
}

uint64_t TensorInfo::fixed_bytes() const {
  return CheckedMultiply(ElementCount(shape), dtype->width);
}

std::string TensorStore::ReadBytes(const TensorInfo& tensor) const {
  CheckStructure(tensor);
  std::string bytes;
  const StreamPtr values = ReadWhole(tensor);
  for (Bytes piece; !(piece = values->Next()).empty();) bytes += piece.view;
  return bytes;
}

std::vector<const TensorInfo*> SelectedTensors(const TensorStore& store,
                                               const Selection& selection) {
  std::vector<const TensorInfo*> kept;
  for (const TensorInfo& tensor : store.List()) {
    if (store.IsSelected(tensor, selection)) kept.push_back(&tensor);
  }
  if (kept.empty() && !selection.keeps_all()) selection.ThrowFruitless(store.path(), "tensor");
  return kept;
}

std::vector<const TensorInfo*> CheckedTensors(const TensorStore& store) {
  std::vector<const TensorInfo*> tensors;
  for (const TensorInfo& tensor : store.List()) {
    store.CheckStructure(tensor);
    tensors.push_back(&tensor);
  }
  return tensors;
}

std::vector<std::string> FindDamagedTensors(const TensorStore& store, const OnDamage& on_damage) {
  const std::vector<const TensorInfo*> tensors = SelectedTensors(store, {});
  std::vector<std::unique_ptr<Problem>> problems(tensors.size());
  Progress progress("checking", TotalBytes(tensors));
  ParallelFor(tensors.size(), [&](size_t i) {
    Intact(
        [&] {
          store.Check(*tensors[i]);
          progress.Advance(tensors[i]->fixed_bytes());
        },
        [&](const Problem& problem) { problems[i] = std::make_unique<Problem>(problem); });
  });
  std::vector<std::string> damaged;
  for (size_t i = 0; i < tensors.size(); ++i) {
    if (!problems[i]) continue;
    on_damage(*problems[i]);
    damaged.push_back(tensors[i]->name);
  }
  return damaged;
}

}  // namespace tfdig
