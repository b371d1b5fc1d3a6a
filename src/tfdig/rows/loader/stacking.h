// Joining the cells of a batch into one tensor.
#pragma once

#include <span>
#include <string>

#include "tfdig/loader.h"

namespace tfdig::dataset {

// False, with nothing done, unless the field has one fixed shape and every cell is of it.
bool StackCells(const Field& field, std::span<const Cell> cells, Tensor& stacked);

// The canonical bytes of one value of the field. Throws a usage error if it cannot be padded so.
std::string PaddingFor(const Field& field, const PadValue& value);

// Fills each cell up to the largest size on each axis. An absent one is all padding.
void PadCells(const Field& field, std::span<const Cell> cells, std::string_view padding,
              Tensor& stacked);

}  // namespace tfdig::dataset
