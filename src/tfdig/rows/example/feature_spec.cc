#include "tfdig/rows/example/feature_spec.h"

#include <algorithm>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/tensor/numbers.h"

namespace tfdig::dataset {
namespace {

Error BadFeature(std::string_view entry, std::string_view cause) {
  return Usage(fmt::format("the feature '{}' {}", entry, cause),
               "write them as label=int64[], tokens=int64[?] or x=float32[28,28]");
}

Shape ParseSizes(std::string_view entry, std::string_view text) {
  Shape shape;
  if (Trim(text).empty()) return shape;
  for (const std::string_view part : Split(text, ',')) {
    const std::string_view word = Trim(part);
    const std::optional<int64_t> size = word == "?" || word == "None" ? -1 : ParseInt(word);
    if (!size || *size < -1) throw BadFeature(entry, "has a size that is neither a count nor ?");
    shape.push_back(*size);
  }
  if (shape.size() > kMostDimensions) throw BadFeature(entry, "has too many dimensions");
  return shape;
}

StoredFeature ParseDeclared(std::string_view entry) {
  const size_t equals = entry.rfind('=');
  const size_t bracket = entry.rfind('[');
  if (equals == entry.npos || bracket == entry.npos || bracket < equals || !entry.ends_with(']'))
    throw BadFeature(entry, "is not of the form NAME=DTYPE[SIZES]");
  const std::string type = Lower(Trim(entry.substr(equals + 1, bracket - equals - 1)));
  const DType* dtype = FindDType(HasWord("bytes text image", type) ? "string" : type);
  const bool is_integer = dtype && dtype->is_real() && dtype->type_class != TypeClass::kFloat &&
                          (dtype->bits >= 8 || dtype->type_class == TypeClass::kBool);
  if (!dtype || !(is_integer || IsCastable(*dtype) || dtype->type_class == TypeClass::kString))
    throw BadFeature(entry, "has no dtype that an Example can hold");
  const Shape shape = ParseSizes(entry, entry.substr(bracket + 1, entry.size() - bracket - 2));
  StoredFeature feature(std::string(Trim(entry.substr(0, equals))), *dtype, shape);
  if (type == "text") feature.field.source_type = SourceType::kText;
  if (type == "image") feature.field.image = ImageType{&DTypeOf("uint8")};
  if (shape == Shape{-1, -1}) {
    feature.field.layout = Layout::kRagged;
    feature.field.ragged_rank = 1;
  } else if (!feature.is_decodable()) {
    throw BadFeature(entry, "has several unknown sizes, which only a feature list of [?,?] may");
  }
  return feature;
}

}  // namespace

StoredFeature::StoredFeature(const std::string& name, const DType& dtype, Shape item_shape,
                             const Shape& sequences, Encoding item_encoding)
    : field{name, &dtype},
      item(std::move(item_shape)),
      depth(sequences.size()),
      encoding(item_encoding) {
  Shape shape = sequences;
  shape.insert(shape.end(), item.begin(), item.end());
  // Each encoded item has a shape of its own, so what is unknown in it may vary within a sequence.
  for (size_t i = 1; i < shape.size() && depth > 0; ++i) {
    if (i < depth || (shape[i] < 0 && encoding != Encoding::kValues)) field.ragged_rank = i;
  }
  if (field.ragged_rank > 0) {
    field.layout = Layout::kRagged;
    std::fill_n(shape.begin() + 1, field.ragged_rank, -1);
  }
  field.shape = std::move(shape);

  const bool has_shapes = encoding != Encoding::kValues && std::ranges::count(item, -1) > 1;
  const std::string key = has_shapes ? name + "/value" : name;
  const std::string_view flat = depth > 1 ? "/ragged_flat_values" : "";
  values_key = fmt::format("{}{}", key, flat);
  if (has_shapes) shapes_key = fmt::format("{}/shape{}", name, flat);
  for (size_t i = 1; i < depth; ++i)
    length_keys.push_back(fmt::format("{}/ragged_row_lengths_{}", key, i - 1));
}

bool StoredFeature::is_decodable() const {
  if (encoding != Encoding::kValues) return field.dtype->is_fixed_width();
  if (depth > 1) return std::ranges::count(item, -1) == 0;
  return field.shape && std::ranges::count(*field.shape, -1) <= 1;
}

bool StoredFeature::HasKey(std::string_view key) const {
  return key == values_key || std::ranges::count(length_keys, key) > 0 ||
         (!shapes_key.empty() && key.starts_with(field.name + "/shape"));
}

Schema FeatureSpec::ToSchema() const {
  Schema schema{.structure = structure};
  for (const StoredFeature& feature : features) schema.fields.push_back(feature.field);
  return schema;
}

FeatureSpec ParseFeatures(const std::vector<std::string>& entries) {
  FeatureSpec spec{.is_declared = true};
  std::set<std::string> names;
  for (std::string_view rest : entries) {
    do {
      const size_t comma = rest.find("],");
      const std::string_view entry = Trim(rest.substr(0, comma == rest.npos ? comma : comma + 1));
      rest.remove_prefix(comma == rest.npos ? rest.size() : comma + 2);
      spec.features.push_back(ParseDeclared(entry));
      if (!names.insert(spec.features.back().field.name).second)
        throw BadFeature(entry, "is given twice");
    } while (!Trim(rest).empty());
  }
  return spec;
}

}  // namespace tfdig::dataset
