// What the values of a column are like.
#pragma once

#include <string>
#include <string_view>

#include "tfdig/dataset/element.h"

namespace tfdig::dataset {

// Of a file with this content, without the dot: "png", "txt", or else "bin".
std::string_view ExtensionOf(std::string_view content);

// Appends the numbers, or the size of each string as a uint64.
void AppendMeasurable(std::string& values, const Tensor& tensor);

}  // namespace tfdig::dataset
