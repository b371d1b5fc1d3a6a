// The views of tensors.h.
#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/views/edits.h"
#include "tfdig/tensor/views/mean_store.h"

namespace tfdig {
namespace {

using Stores = std::vector<const TensorStore*>;

// What `make` gives for the sources, which it then keeps alive.
template <typename Make>
TensorsPtr OwningView(std::span<const TensorsPtr> sources, const Make& make) {
  Stores stores;
  for (const TensorsPtr& source : sources) stores.push_back(source.get());
  if (stores.empty() || std::ranges::count(stores, nullptr) > 0)
    throw Usage("a view needs tensors to look at");
  struct Owner {
    std::vector<TensorsPtr> sources;
    TensorsPtr view;
  };
  auto owner = std::make_shared<Owner>(Owner{{sources.begin(), sources.end()}, make(stores)});
  return {owner, owner->view.get()};
}

TensorsPtr EditedView(std::span<const TensorsPtr> sources, const EditRequest& request) {
  return OwningView(sources, [&](const Stores& stores) {
    return std::make_shared<EditedStore>(stores, PlanEdits(stores, request, nullptr));
  });
}

}  // namespace

TensorsPtr Select(TensorsPtr tensors, const Selection& selection) {
  return EditedView({&tensors, 1}, {.selection = selection});
}

TensorsPtr Rename(TensorsPtr tensors, const Renames& renames) {
  return EditedView({&tensors, 1}, {.renames = renames});
}

TensorsPtr Cast(TensorsPtr tensors, const DType& dtype) {
  if (!IsCastable(dtype)) {
    throw Usage(
        fmt::format("a cast gives float16, bfloat16, float32 or float64, not {}", dtype.name));
  }
  return EditedView({&tensors, 1}, {.cast = &dtype});
}

TensorsPtr DropOptimizer(TensorsPtr tensors) {
  return EditedView({&tensors, 1}, {.drop_optimizer = true});
}

TensorsPtr Merge(std::span<const TensorsPtr> sources) { return EditedView(sources, {}); }

TensorsPtr Mean(std::span<const TensorsPtr> sources, OnNote on_note) {
  return OwningView(sources, [&](const Stores& stores) {
    return std::make_shared<MeanStore>(stores, std::move(on_note));
  });
}

}  // namespace tfdig
