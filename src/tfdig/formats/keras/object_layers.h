// The layers of a Keras 2 model, as the object graph of its checkpoint shows them.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "tfdig/formats/checkpoint/checkpoint.h"
#include "tfdig/io/json.h"

namespace tfdig::keras {

// An object, and the attribute by which its parent holds it.
struct ObjectStep {
  int node;
  std::string attribute;
};

struct ObjectWeight {
  std::string key;
  std::vector<ObjectStep> path;  // from the model to the variable itself
  bool is_trainable;
};

struct ObjectLayers {
  // The model's own layers that have weights, each with those of its sublayers, as Keras lists
  // them.
  std::vector<std::vector<ObjectWeight>> layers;
  std::vector<ObjectWeight> own_weights;
  bool knows_trainable = false;  // else it is guessed from the names of the attributes
};

// The JSON that describes each layer of a SavedModel, by the number of its object. None for any
// other checkpoint. It lasts as long as `documents`.
using Descriptions = std::map<int, Json>;
Descriptions DescribeObjects(const checkpoint::Checkpoint& saved,
                             std::deque<JsonDocument>& documents);

// Throws kUnsupported for what Keras 3 saved. The optimizer and the metrics are no layers.
ObjectLayers FindObjectLayers(const ObjectGraph& graph, const Descriptions& described);

// Whether a variable of this name is one of the sums that Keras's metrics keep.
bool IsMetricSum(std::string_view name);

}  // namespace tfdig::keras
