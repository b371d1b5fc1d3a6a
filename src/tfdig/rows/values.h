// What the values of a column are like.
#pragma once

#include <string>
#include <string_view>

#include "tfdig/rows/element.h"

namespace tfdig::dataset {

// Of a file with this content, without the dot: "png", "txt", or else "bin".
std::string_view ExtensionOf(std::string_view content);
// Whether that may give it.
bool IsKnownExtension(std::string_view extension);

// Whether an Example's float32 would give another whole number for it, or infinity.
bool Float32Changes(double number);
// Whether it is a float32, or the shortest digits of one.
bool SpellsFloat32(double number);
// A cell of float64 as one of float32 if every value spells one, and else as it is.
Cell AsFloat32IfSpelled(Cell cell);

// Appends the numbers, or the size of each string as a uint64.
void AppendMeasurable(std::string& values, const Tensor& tensor);

}  // namespace tfdig::dataset
