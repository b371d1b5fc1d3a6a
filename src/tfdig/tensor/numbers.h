// Converting elements. All data is canonical bytes at any alignment.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tfdig/tensor/dtype.h"

namespace tfdig {

// Any real dtype. For a complex one, `count` counts halves. 64-bit integers may round.
void ToDoubles(const DType& dtype, const char* in, size_t count, double* out);
// One element of a signed, unsigned or bool dtype. A uint64 keeps its bits.
int64_t LoadInteger(const DType& dtype, const char* at);

// float16, bfloat16, float32 or float64: the dtypes that --cast turns into each other.
bool IsCastable(const DType& dtype);
// To any floating dtype, or halves of a complex one. It rounds once, ties to even, and overflows to
// infinity, or to NaN where the dtype has none.
void FromDoubles(const DType& dtype, const double* in, size_t count, char* out);
// Whether a value that is finite in `in` is not in `out`, which was made from it.
bool Overflowed(const DType& from, const char* in, size_t count, const DType& to, const char* out);

// Between castable dtypes.
void CastFloats(const DType& from, const char* in, size_t count, const DType& to, char* out);

}  // namespace tfdig
