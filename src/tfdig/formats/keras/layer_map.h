// For each weight of a model in any format: its layer, that layer's class, and its role there.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>

#include "tfdig/io/json.h"
#include "tfdig/tensor/store.h"

namespace tfdig::keras {

struct LayerFacts {
  std::string class_key;  // in snake case; empty if the file does not tell
  Json settings;          // may be null
};

struct WeightPlace {
  std::string layer;  // its path from the model, such as "encoder/attention/query"
  std::string role;   // such as "kernel"; a number, where a file has only the position
};

// It refers to the store that it came from.
struct LayerMap {
  std::map<std::string, WeightPlace, std::less<>> weights;  // by the name in the store
  std::map<std::string, LayerFacts, std::less<>> layers;
  std::deque<JsonDocument> documents;
};

// The class key that the user gives for a layer's path, or empty.
using GivenClass = std::function<std::string(const std::string& layer)>;

// Of a store that describes no layers, it has just the places that the names give.
void MapLayers(const TensorStore& store, const GivenClass& given, LayerMap& map);

}  // namespace tfdig::keras
