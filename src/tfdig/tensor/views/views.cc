// The views of tensors.h and porting.h.
#include "tfdig/porting.h"
#include "tfdig/tensor/views/mean_store.h"
#include "tfdig/tensor/views/owning_view.h"
#include "tfdig/tensor/views/recipe.h"
#include "tfdig/tensor/views/steps.h"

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

TensorsPtr AfterStep(TensorsPtr tensors, EditStep step) {
  return EditedView({&tensors, 1}, {.last_steps = {std::move(step)}});
}

}  // namespace

TensorsPtr EditedView(std::span<const TensorsPtr> sources, const EditRequest& request) {
  return OwningView(sources, [&](const Stores& stores) {
    const std::vector<Edit> edits = PlanEdits(stores, request, nullptr);
    if (request.layout) NoteDropped(edits, request.note);
    return std::make_shared<EditedStore>(stores, edits);
  });
}

TensorsPtr Transpose(TensorsPtr tensors, const Selection& which, std::vector<int64_t> axes) {
  return AfterStep(std::move(tensors), TransposeStep(which, std::move(axes)));
}

TensorsPtr Reshape(TensorsPtr tensors, const Selection& which, Shape shape) {
  return AfterStep(std::move(tensors), ReshapeStep(which, std::move(shape)));
}

TensorsPtr SplitTensors(TensorsPtr tensors, const std::string& expression,
                        std::vector<std::string> names, int64_t axis, Shape sizes) {
  return AfterStep(std::move(tensors), SplitStep(Pattern(expression, "the expression"),
                                                 std::move(names), std::move(sizes), axis));
}

TensorsPtr JoinTensors(TensorsPtr tensors, const std::vector<std::string>& expressions,
                       std::string name, int64_t axis) {
  std::vector<Pattern> parts;
  parts.reserve(expressions.size());
  for (const std::string& text : expressions) parts.emplace_back(text, "the expression");
  return AfterStep(std::move(tensors), JoinStep(std::move(parts), std::move(name), axis));
}

TensorsPtr RenameAll(TensorsPtr tensors, const std::string& from, std::string to) {
  return AfterStep(std::move(tensors),
                   RenameStep(Pattern(from, "the expression"), std::move(to), true));
}

TensorsPtr Cast(TensorsPtr tensors, const Selection& which, const DType& dtype) {
  return AfterStep(std::move(tensors), CastStep(which, dtype));
}

TensorsPtr ApplyRecipe(TensorsPtr tensors, std::string_view recipe, OnNote on_note) {
  return EditedView({&tensors, 1}, {.last_steps = ReadRecipe(StreamOf(Bytes{recipe}), "the recipe"),
                                    .note = on_note ? std::move(on_note) : IgnoreNote});
}

TensorsPtr Select(TensorsPtr tensors, const Selection& selection) {
  return EditedView({&tensors, 1}, {.selection = selection});
}

TensorsPtr Rename(TensorsPtr tensors, const Renames& renames) {
  return EditedView({&tensors, 1}, {.renames = renames});
}

TensorsPtr Cast(TensorsPtr tensors, const DType& dtype) {
  return Cast(std::move(tensors), Selection(), dtype);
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
