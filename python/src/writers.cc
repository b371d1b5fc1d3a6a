// Python's values as a dataset for the writers.
//
// Elements are first packed into a scratch file. So the caller's iterator runs only on the caller's
// thread, and the schema, which a writer needs first, fits all of them.
#include <algorithm>

#include "arrays.h"
#include "arrow.h"
#include "calls.h"
#include "tfdig/base/strings.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/rows/frames.h"
#include "tfdig/selection.h"
#include "tfdig/verbs/rows/artifact.h"

namespace tfdig::python {
namespace {

constexpr const char* kElementsName = "the elements";

class Spooler {
 public:
  explicit Spooler(bool as_examples) : as_examples_(as_examples) {}

  void Add(nb::handle element) {
    for (Slot& slot : slots_) slot.cell.present = false;
    owners_.clear();
    try {
      as_examples_ ? AddRecord(element) : AddNested(element);
    } catch (const Error& error) {
      RethrowAt(error, kElementsName, fmt::format("element {}", count_));
    }
    ++count_;
    packed_.clear();
    for (const Slot& slot : slots_) PackCell(packed_, slot.cell);
    dataset::WriteFrame(scratch_, packed_);
  }

  dataset::RowSourcePtr Finish() {
    if (!as_examples_ && count_ == 0) throw Usage("there are no elements to take a spec from");
    dataset::Schema schema{.structure = structure_};
    for (const Slot& slot : slots_) {
      dataset::Field& field = schema.fields.emplace_back(slot.field);
      field.name = slot.key.name;
      if (!field.dtype) field.source_type = dataset::SourceType::kUnknown;
      if (!field.dtype) field.dtype = &DTypeOf("float32");
      if (!slot.key.is_list) continue;
      field.role = dataset::Role::kFeatureList;
      if (positions_.contains({false, field.name})) field.name.insert(0, dataset::kListPrefix);
    }
    return FromFrames(scratch_.AsSource(kElementsName), schema);
  }

 private:
  using Kind = dataset::Structure::Kind;

  struct Slot {
    dataset::ExampleKey key;
    dataset::Field field;  // of all its values so far; with no dtype while all are empty lists
    dataset::Cell cell;
    bool is_new = true;
  };

  bool Is(nb::handle value, const nb::object& type) const { return value.type().is(type); }
  bool IsMapping(nb::handle value) const {
    return PyDict_Check(value.ptr()) ||
           (!IsPlainSequence(value) && nb::isinstance(value, mapping_));
  }
  bool IsTuple(nb::handle value) const {
    return PyTuple_Check(value.ptr()) && !Is(value, sparse_) && !Is(value, ragged_);
  }

  static std::string KeyText(nb::handle key) {
    if (PyUnicode_Check(key.ptr())) return FromText(key);
    throw Usage(fmt::format("the key {} is not a str", FromText(nb::repr(key))));
  }
  static std::string Below(const std::string& path, const std::string& name) {
    return path.empty() ? name : path + "/" + name;
  }
  static void CheckDepth(int depth) {
    if (depth > MaxNesting()) throw Usage("it is nested too deeply");
  }

  void ToCell(nb::handle value, dataset::Cell& cell) {
    std::vector<nb::object> parts;
    dataset::Layout layout = dataset::Layout::kDense;
    if (Is(value, sparse_)) {
      layout = dataset::Layout::kSparse;
      for (const nb::handle part : value) parts.push_back(nb::borrow(part));
    } else if (Is(value, ragged_)) {
      layout = dataset::Layout::kRagged;
      for (const nb::handle part : value.attr("row_splits")) parts.push_back(nb::borrow(part));
      parts.push_back(value.attr("values"));
    } else {
      parts.push_back(nb::borrow(value));
    }
    cell.Reset(layout, parts.size());
    for (size_t i = 0; i < parts.size(); ++i)
      owners_.push_back(ToTensor(parts[i], cell.tensors[i]));
    Intact([&] { CheckParts(cell); }, [](const Problem& problem) { throw Usage(problem.cause); });
    is_untyped_ = IsPlainSequence(parts.back()) && layout != dataset::Layout::kSparse &&
                  cell.values().data().empty();
  }

  void Widen(Slot& slot) const {
    dataset::Field seen = slot.cell.Describe();
    dataset::Field& field = slot.field;
    if (is_untyped_) seen.dtype = field.dtype;
    if (std::exchange(slot.is_new, false)) field = seen;
    if (!field.dtype) field.dtype = seen.dtype;
    if (seen.dtype != field.dtype || seen.layout != field.layout ||
        seen.ragged_rank != field.ragged_rank || seen.splits_dtype != field.splits_dtype) {
      throw Usage(fmt::format("it is {}, but was {} before", seen.TypeText(), field.TypeText()));
    }
    field.shape = dataset::CommonShape(field.shape, seen.shape);
  }

  void AddValue(dataset::ExampleKey key, nb::handle value, bool flattens) {
    const auto [place, is_new] = positions_.try_emplace(key, slots_.size());
    if (is_new) slots_.push_back({std::move(key), {}, {.present = false}});
    Slot& slot = slots_[place->second];
    try {
      if (slot.cell.present) throw Usage("two values have that name");
      ToCell(value, slot.cell);
      if (flattens && slot.cell.layout == dataset::Layout::kDense) {
        Shape& shape = slot.cell.tensors[0].shape;
        shape = {static_cast<int64_t>(ElementCount(shape))};
      }
      if (slot.key.is_list && slot.cell.FullShape().size() != 2) {
        throw Usage("a feature list is a list of steps, each a list of values");
      }
      Widen(slot);
    } catch (const Error& error) {
      RethrowAt(error, "", fmt::format("'{}'", slot.key.name));
    }
  }

  void AddFeatures(nb::handle features, const std::string& path, bool are_lists, int depth) {
    CheckDepth(depth);
    for (const nb::handle key : features) {
      const nb::object value = features[key];
      AddFeature(value, Below(path, KeyText(key)), are_lists, depth);
    }
  }

  void AddFeature(nb::handle value, const std::string& name, bool is_list, int depth) {
    if (value.is_none()) return;
    if (Is(value, ragged_)) return AddValue({true, name}, value, false);
    if (IsMapping(value)) return AddFeatures(value, name, is_list, depth + 1);
    if (is_list) return AddValue({true, name}, ragged_.attr("from_rows")(value), false);
    AddValue({false, name}, value, true);
  }

  void AddRecord(nb::handle element) {
    const bool is_bytes = PyBytes_Check(element.ptr());
    if (count_ > 0 && is_bytes != has_bytes_) throw Usage("records are all bytes, or none are");
    has_bytes_ = is_bytes;
    if (is_bytes) return AddValue({false, std::string(dataset::kRecordColumn)}, element, false);
    if (IsTuple(element)) {
      size_t i = 0;
      for (const nb::handle item : element) AddFeature(item, std::to_string(i++), false, 0);
    } else if (!IsMapping(element)) {
      AddFeature(element, "0", false, 0);
    } else if (IsSequenceExample(element)) {
      AddFeatures(element["context"], "", false, 0);
      AddFeatures(element["feature_lists"], "", true, 0);
    } else {
      AddFeatures(element, "", false, 0);
    }
  }

  bool IsSequenceExample(nb::handle element) const {
    const auto has = [&](const char* key) {
      return PyMapping_HasKeyString(element.ptr(), key) != 0 && IsMapping(element[key]);
    };
    return nb::len(element) == 2 && has("context") && has("feature_lists");
  }

  // Adds the leaves, and returns how they are nested.
  dataset::Structure Flatten(nb::handle value, const std::string& path, int depth) {
    CheckDepth(depth);
    if (value.is_none()) return {Kind::kNone};
    dataset::Structure node;
    std::vector<nb::object> items;
    if (IsTuple(value)) {
      const bool is_named = nb::hasattr(value, "_fields");
      node.kind = is_named ? Kind::kNamedTuple : Kind::kTuple;
      if (is_named) {
        node.name = FromText(value.type().attr("__name__"));
        node.keys = nb::cast<std::vector<std::string>>(value.attr("_fields"));
      }
      for (const nb::handle item : value) items.push_back(nb::borrow(item));
    } else if (IsMapping(value)) {
      node.kind = Kind::kDict;
      for (const nb::handle key : value) node.keys.push_back(KeyText(key));
      std::ranges::sort(node.keys);
      for (const std::string& key : node.keys) items.push_back(value[ToText(key)]);
    } else {
      AddValue({false, path.empty() ? "0" : path}, value, false);
    }
    for (size_t i = 0; i < items.size(); ++i) {
      const std::string name = node.keys.empty() ? std::to_string(i) : node.keys[i];
      node.items.push_back(Flatten(items[i], Below(path, name), depth + 1));
    }
    return node;
  }

  static bool AreAlike(const dataset::Structure& a, const dataset::Structure& b) {
    return a.kind == b.kind && a.keys == b.keys && std::ranges::equal(a.items, b.items, AreAlike);
  }

  void AddNested(nb::handle element) {
    dataset::Structure structure = Flatten(element, "", 0);
    if (!structure_) structure_ = structure;
    if (!AreAlike(*structure_, structure)) throw Usage("it is not nested as the first element is");
  }

  bool as_examples_;
  nb::object sparse_ = PackageItem("_values", "Sparse");
  nb::object ragged_ = PackageItem("_values", "Ragged");
  nb::object mapping_ = nb::module_::import_("collections.abc").attr("Mapping");
  std::optional<dataset::Structure> structure_;
  std::map<dataset::ExampleKey, size_t> positions_;
  std::vector<Slot> slots_;
  std::vector<nb::object> owners_;  // of what the cells borrow
  bool is_untyped_ = false;         // of the last cell made
  bool has_bytes_ = false;
  uint64_t count_ = 0;
  std::string packed_;
  ScratchFile scratch_;
};

nb::object WriteElements(const Destination& destination, nb::handle elements) {
  Spooler spooler(destination.target != "snapshot");
  // Outside, so that a thread which an exiting interpreter ends does not release it.
  nb::iterator element = nb::iter(elements);
  OutlastingPython([&] {
    for (; element != nb::iterator::sentinel(); ++element) {
      spooler.Add(*element);
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    }
  });
  const dataset::RowSourcePtr rows = spooler.Finish();
  return WriteArtifact(destination, [&](Context& context) {
    return std::make_unique<dataset::DatasetArtifact>("elements", rows, context);
  });
}

nb::object WriteArrow(const Destination& destination, nb::handle capsule) {
  return WriteArtifact(destination, [&](Context& context) {
    const Selection columns = context.selection();
    return std::make_unique<dataset::DatasetArtifact>(
        "arrow", ImportCapsule(capsule, "the Arrow stream", columns), context);
  });
}

// Gives `folder` these finished files, by their new names, in place of those that `earlier`
// matches.
void ReplaceParts(const std::string& folder, const Flags& files, const std::string& earlier) {
  AtLength([&] {
    Output output(folder, {.force = true});
    output.MakeFolder(
        [names = Pattern(earlier, "")](const auto& name) { return names.Matches(name); });
    for (const auto& [name, file] : files) output.LinkInside(name, file);
    output.Commit();
  });
}

}  // namespace

void BindWriters(nb::module_& module) {
  module.def("replace_parts", ReplaceParts);
  module.def("write_elements", WriteElements);
  module.def("write_arrow", WriteArrow);
}

}  // namespace tfdig::python
