// The header of a .npy array.
#pragma once

#include <string>

#include "tfdig/io/source.h"
#include "tfdig/tensor/dtype.h"
#include "tfdig/tensor/shape.h"

namespace tfdig::npz {

struct NpyHeader {
  const DType* dtype = nullptr;
  Shape shape;
  bool fortran_order = false;
  bool big_endian = false;
  // Text is of fixed width and padded with zeros: bytes, or with `is_unicode` 32-bit code points.
  uint64_t text_width = 0;
  bool is_unicode = false;

  uint64_t element_width() const { return dtype->is_fixed_width() ? dtype->width : text_width; }
};

// Such as "f4". Empty if NumPy has no such dtype of its own.
std::string NpyCode(const DType& dtype);

// Leaves `reader` at the data.
NpyHeader ReadNpyHeader(StreamReader& reader);
std::string MakeNpyHeader(const DType& dtype, const Shape& shape);

}  // namespace tfdig::npz
