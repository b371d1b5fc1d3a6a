#include "tfdig/tensor/store.h"

#include <algorithm>

#include "tfdig/base/strings.h"

namespace tfdig {

void TensorStore::Check(const TensorInfo& tensor) const {
  const StreamPtr values = ReadWhole(tensor);
  while (!values->Next().empty()) continue;
}

Value TensorStore::Describe(const TensorInfo& tensor) const {
  Value row = Value::Object(
      {{"name", tensor.name}, {"dtype", tensor.dtype->name}, {"shape", tensor.shape}});
  if (tensor.dtype->is_fixed_width()) {
    row.Set("size_bytes",
            At(path(), TensorPlace(tensor.name), [&] { return tensor.fixed_bytes(); }));
  }
  return row;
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

}  // namespace tfdig
