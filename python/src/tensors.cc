// Named tensors: reading any store into arrays, and arrays as a store for the writers.
#include <algorithm>

#include "arrays.h"
#include "calls.h"
#include "tfdig/base/parallel.h"
#include "tfdig/base/progress.h"
#include "tfdig/dispatch/flags.h"
#include "tfdig/tensor/pieced_store.h"
#include "tfdig/tensor/views/owning_view.h"
#include "tfdig/verbs/tensors/common.h"
#include "tfdig/verbs/tensors/convert.h"

namespace tfdig::python {
namespace {

class Tensors {
 public:
  explicit Tensors(OpenedPtr opened) : opened_(std::move(opened)) {
    AtLength([&] {
      store_ = opened_->artifact->tensors();
      if (store_ == nullptr) {
        throw Unsupported({.file = opened_->artifact->path(), .cause = "it holds no tensors"});
      }
      selected_ = SelectedTensors(*store_, opened_->scope.context.selection());
    });
  }

  // A view of `source` through the flags of `convert`.
  Tensors(const Tensors& source, const Flags& flags) : opened_(source.opened_) {
    CallScope scope("convert", flags, opened_->scope.context.files);
    AtLength([&] {
      RefuseStrayFlags(scope.context, {}, ViewFlags(), "to a view");
      // The opened file outlives the view, and a view keeps the one before it.
      TensorsPtr before(source.view_, source.store_);
      if (!source.view_) before = Select(before, opened_->scope.context.selection());
      view_ = EditedView({&before, 1}, ReadEdits(scope.context));
      store_ = view_.get();
      selected_ = SelectedTensors(*store_, {});
    });
    scope.Warn();
  }

  std::vector<std::string> Names() const {
    std::vector<std::string> names;
    names.reserve(selected_.size());
    for (const TensorInfo* tensor : selected_) names.push_back(tensor->name);
    return names;
  }

  nb::tuple Describe(const std::string& name) const {
    const TensorInfo& tensor = *Briefly([&] { return &store_->Resolve(name); });
    const Value row = Briefly([&] { return DescribeTensor(*store_, tensor); });
    nb::list parts;
    for (const Region& part : tensor.slices) parts.append(nb::make_tuple(part.offset, part.shape));
    return nb::make_tuple(tensor.name, NumPyDType(*tensor.dtype), tensor.shape, parts,
                          ToPython(row));
  }

  // A model may have many thousands of small tensors. Each is read before Ctrl-C could matter, and
  // watching for that would take longer than the reading.
  nb::object ReadOne(const std::string& name) const {
    constexpr uint64_t kLargestBrief = 64 * kKiB;
    const TensorInfo* tensor = nullptr;
    const Bytes values = Briefly([&] {
      tensor = &store_->Resolve(name);
      const uint64_t size = tensor->fixed_bytes();
      if (size == 0 || size > kLargestBrief) return Bytes();
      return ReadToEnd(*store_->ReadWhole(*tensor), "a tensor");
    });
    if (values.empty()) return ReadWhole({name})[0];
    return ToArray(*tensor->dtype, tensor->shape, values.view);
  }

  nb::list ReadWhole(const std::vector<std::string>& names) const {
    std::vector<Part> parts;
    parts.reserve(names.size());
    for (const std::string& name : names) {
      const TensorInfo* tensor = Briefly([&] { return &store_->Resolve(name); });
      parts.push_back({tensor, Region::Whole(tensor->shape)});
    }
    return Read(parts, true);
  }

  nb::object ReadPart(const std::string& name, const Shape& offset, const Shape& shape,
                      bool checks) const {
    std::vector<Part> parts = {{Briefly([&] { return &store_->Resolve(name); }), {offset, shape}}};
    if (!parts[0].region.FitsIn(parts[0].tensor->shape)) throw Usage("that part lies outside it");
    return Read(parts, checks)[0];
  }

 private:
  struct Part {
    const TensorInfo* tensor;
    Region region;
    char* numbers = nullptr;
    std::string strings;
  };

  void Fill(Part& part, bool checks, Progress& progress) const {
    const auto* pieced = checks ? nullptr : dynamic_cast<const PiecedStore*>(store_);
    const StreamPtr values = pieced ? pieced->ReadUnchecked(*part.tensor, part.region)
                                    : store_->Read(*part.tensor, part.region);
    for (Bytes piece; !(piece = values->Next()).empty(); progress.Advance(piece.size())) {
      if (part.tensor->dtype->is_fixed_width()) {
        part.numbers = std::ranges::copy(piece.view, part.numbers).out;
      } else {
        part.strings += piece.view;
      }
    }
  }

  nb::list Read(std::vector<Part>& parts, bool checks) const {
    // A shape may be a lie, and must not decide what is allocated.
    Briefly([&] {
      for (const Part& part : parts) {
        if (part.region.shape == part.tensor->shape) {
          store_->CheckStructure(*part.tensor);
        } else {
          store_->Read(*part.tensor, part.region);
        }
      }
    });
    std::vector<nb::object> numbers(parts.size());
    for (size_t i = 0; i < parts.size(); ++i) {
      if (!parts[i].tensor->dtype->is_fixed_width()) continue;
      numbers[i] = NewArray(*parts[i].tensor->dtype, parts[i].region.shape);
      parts[i].numbers = ArrayData(numbers[i]);
    }
    AtLength([&] {
      Progress progress(store_->path(), 0);
      ParallelFor(parts.size(), [&](size_t i) { Fill(parts[i], checks, progress); });
    });
    nb::list arrays;
    for (size_t i = 0; i < parts.size(); ++i) {
      const Part& part = parts[i];
      arrays.append(numbers[i].is_valid()
                        ? numbers[i]
                        : ToArray(*part.tensor->dtype, part.region.shape, part.strings));
    }
    return arrays;
  }

  OpenedPtr opened_;
  TensorsPtr view_;  // null unless it is one
  const TensorStore* store_ = nullptr;
  std::vector<const TensorInfo*> selected_;
};

class ArrayArtifact final : public Artifact {
 public:
  ArrayArtifact(std::vector<NamedTensor> named, Context& context)
      : Artifact("arrays", "the arrays", context), store_(FromMemory(std::move(named), path())) {}

  Findings Show() override { throw Lacks("show"); }
  const TensorStore* tensors() override { return store_.get(); }

 private:
  TensorsPtr store_;
};

nb::object WriteTensors(const Destination& destination, const nb::dict& arrays) {
  std::map<std::string, dataset::Tensor> named;
  nb::list owners;
  for (const auto& item : arrays) {
    const std::string name = FromText(item.first);
    owners.append(At(destination.path, TensorPlace(name),
                     [&] { return ToTensor(item.second, named[name]); }));
  }
  return WriteArtifact(destination, [&](Context& context) {
    std::vector<NamedTensor> tensors;
    tensors.reserve(named.size());
    for (const auto& [name, tensor] : named)
      tensors.push_back({name, tensor.dtype, tensor.shape, {tensor.data()}});
    return std::make_unique<ArrayArtifact>(std::move(tensors), context);
  });
}

}  // namespace

void BindTensors(nb::module_& module) {
  nb::class_<Tensors>(module, "Tensors")
      .def(nb::init<OpenedPtr>())
      .def("view", [](const Tensors& source, const Flags& flags) { return Tensors(source, flags); })
      .def("names", &Tensors::Names)
      .def("describe", &Tensors::Describe)
      .def("read_one", &Tensors::ReadOne)
      .def("read_whole", &Tensors::ReadWhole)
      .def("read_part", &Tensors::ReadPart);
  module.def("write_tensors", WriteTensors);
}

}  // namespace tfdig::python
