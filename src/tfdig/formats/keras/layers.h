// Which layer a dataset belongs to, and what Keras calls it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tfdig/formats/hdf5/hdf5.h"
#include "tfdig/io/json.h"

namespace tfdig::keras {

struct Layer {
  std::string name;        // empty if the file does not tell
  std::string class_name;  // likewise; in snake case if there is no config
  std::string group;       // that holds its weights
};

struct Naming {
  std::vector<Layer> layers;
  std::map<std::string, std::string, std::less<>> variables;  // by dataset; only those known
};

// `config` may be null.
Naming NameByPosition(const hdf5::Objects& objects, Json config, bool is_from_keras2);
// For the older layout. It reports the layers and weights that are listed and absent.
Naming NameByAttributes(const hdf5::Objects& objects, Json config, const OnDamage& on_damage);

// A list of the older layout, which may be cut into several attributes.
std::vector<std::string> ListedNames(const hdf5::Object& group, const std::string& list);
// As Keras names a class's group: "Conv2DTranspose" is "conv2d_transpose", and "PReLU" "p_re_lu".
std::string ClassKey(std::string name);
// A class of the user's may have the name of one of Keras's, and other weights.
bool IsUsersClass(Json layer);
// "dense_12" is "dense".
std::string WithoutNumber(const std::string& key);
// Whether WeightNames knows the class.
bool HasKnownWeights(std::string_view class_key);

// The array of a model's config that describes its layers.
Json LayersOf(Json model);
// Empty if it is no string.
inline std::string TextOf(Json value) { return std::string(value.text().value_or("")); }

// The name of each position of a layer that stores `count` weights, or "" where it cannot be known.
// `class_key` is in snake case, and `settings` may be null.
std::vector<std::string_view> WeightNames(std::string_view class_key, Json settings, size_t count,
                                          bool is_from_keras2);

}  // namespace tfdig::keras
