// What the elements of a dataset are made of.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/element.h"
#include "tfdig/selection.h"
#include "tfdig/tensor/dtype.h"
#include "tfdig/tensor/shape.h"

namespace tfdig::dataset {

std::string_view LayoutName(Layout layout);

// TensorFlow's limit on the rank of a tensor.
constexpr size_t kMostDimensions = 254;

// The one column of records that are not Examples.
constexpr std::string_view kRecordColumn = "record";

// The indices, values and dense_shape of a sparse field, as dense fields of those names.
std::array<Field, 3> SparseParts(const Field& field);

// The narrowest shape that both fit.
std::optional<Shape> CommonShape(const std::optional<Shape>& a, const std::optional<Shape>& b);

// The fields that `selection` keeps. Keeping none is an error.
Schema SelectFields(Schema schema, const Selection& selection, const std::string& file);

// Widens `merged` to hold the elements of `file` too, or throws naming the columns that clash.
void MergeSchema(Schema& merged, const Schema& other, const std::string& file);

// Throws kUnsupported, naming every field against which `objection` has something to say.
void RefuseUnfit(const Schema& schema, const std::string& file, std::string_view target,
                 const std::function<std::string(const Field&)>& objection);

}  // namespace tfdig::dataset
