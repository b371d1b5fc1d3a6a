// Tensors of any dtype and shape that Examples hold as flat lists, as TensorFlow Datasets or the
// user describes them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tfdig/rows/source.h"

namespace tfdig::dataset {

class RecordDataset;

// One column, and the features of an Example that hold it.
struct StoredFeature {
  enum class Encoding {
    kValues,  // integers and bools as int64, floats as float32
    kBytes,   // a string of raw values for each item
    kZlib,    // the same in a zlib stream
  };

  // `item` is the tensor within the sequences, whose lengths come outermost first. An unknown size
  // is -1.
  StoredFeature(const std::string& name, const DType& dtype, Shape item,
                const Shape& sequences = {}, Encoding encoding = Encoding::kValues);

  // Whether its lists tell all the unknown sizes.
  bool is_decodable() const;
  bool HasKey(std::string_view key) const;

  Field field;
  Shape item;
  size_t depth;  // how many sequences are around an item
  Encoding encoding;
  std::string values_key;
  std::string shapes_key;                // empty unless the shape of each item is stored
  std::vector<std::string> length_keys;  // for each sequence within the outermost
};

struct FeatureSpec {
  std::vector<StoredFeature> features;
  std::optional<Structure> structure;
  // By the user. A feature of a fixed size must then be there, and may be a feature list.
  bool is_declared = false;

  Schema ToSchema() const;
};

// From RowOptions::features. One entry may have several, with commas between them. Throws a usage
// error.
FeatureSpec ParseFeatures(const std::vector<std::string>& entries);

// Both must outlive the result.
std::unique_ptr<Decoder> NewSpecDecoder(const RecordDataset& dataset, const FeatureSpec& spec);

}  // namespace tfdig::dataset
