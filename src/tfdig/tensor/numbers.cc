#include "tfdig/tensor/numbers.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "tfdig/base/bytes.h"
#include "tfdig/tensor/vectorized.h"

namespace tfdig {
namespace {

constexpr int kBfloat16Number = 14;

// A floating type of one byte or less, worked by a table of its magnitudes.
class TinyFloat {
 public:
  enum class Specials { kIeee, kNanAtTop, kNanForMinusZero, kNone };

  TinyFloat(int exponent_bits, int mantissa_bits, int bias, Specials specials)
      : sign_(1 << (exponent_bits + mantissa_bits)), specials_(specials) {
    for (int code = 0; code < sign_; ++code) {
      const int exponent = code >> mantissa_bits;
      const int mantissa = code & ((1 << mantissa_bits) - 1);
      const int digits = exponent == 0 ? mantissa : mantissa + (1 << mantissa_bits);
      magnitudes_[code] = std::ldexp(digits, std::max(exponent, 1) - bias - mantissa_bits);
    }
    finite_codes_ = specials == Specials::kIeee       ? sign_ - (1 << mantissa_bits)
                    : specials == Specials::kNanAtTop ? sign_ - 1
                                                      : sign_;
    // The step past the largest value, which settles what rounds to overflow.
    magnitudes_[finite_codes_] =
        2 * magnitudes_[finite_codes_ - 1] - magnitudes_[finite_codes_ - 2];
  }

  double Decode(uint8_t byte) const {
    const int code = byte & (sign_ - 1);
    const bool negative = (byte & sign_) != 0;
    if (specials_ == Specials::kNanForMinusZero && negative && code == 0) return NAN;
    if (code < finite_codes_) return negative ? -magnitudes_[code] : magnitudes_[code];
    if (specials_ == Specials::kIeee && code == finite_codes_)
      return negative ? -INFINITY : INFINITY;
    return NAN;
  }

  uint8_t Encode(double number) const {
    const int sign = std::signbit(number) ? sign_ : 0;
    if (std::isnan(number)) return specials_ == Specials::kNanForMinusZero ? sign_ : sign_ - 1;
    const double size = std::abs(number);
    int code = std::lower_bound(magnitudes_.begin(), magnitudes_.begin() + finite_codes_, size) -
               magnitudes_.begin();
    if (code > 0) {
      const double middle = (magnitudes_[code - 1] + magnitudes_[code]) / 2;
      if (size < middle || (size == middle && code % 2 == 1)) --code;
    }
    if (specials_ == Specials::kNanForMinusZero && (code == 0 || code == finite_codes_))
      return code;
    return sign | std::min(code, sign_ - 1);
  }

 private:
  int sign_;
  Specials specials_;
  int finite_codes_ = 0;
  std::array<double, 129> magnitudes_{};
};

const TinyFloat& TinyFloatOf(const DType& dtype) {
  using enum TinyFloat::Specials;
  static const std::pair<std::string_view, TinyFloat> kinds[] = {
      {"float8_e5m2", {5, 2, 15, kIeee}},
      {"float8_e4m3fn", {4, 3, 7, kNanAtTop}},
      {"float8_e4m3fnuz", {4, 3, 8, kNanForMinusZero}},
      {"float8_e4m3b11fnuz", {4, 3, 11, kNanForMinusZero}},
      {"float8_e5m2fnuz", {5, 2, 16, kNanForMinusZero}},
      {"float4_e2m1fn", {2, 1, 1, kNone}},
  };
  for (const auto& [name, kind] : kinds) {
    if (name == dtype.name) return kind;
  }
  throw std::logic_error("no float of one byte");
}

// The conversions below choose by masks, not by branches, so that their loops vectorize.
inline uint32_t Choose(bool condition, uint32_t yes, uint32_t no) {
  const uint32_t mask = 0U - static_cast<uint32_t>(condition);
  return (yes & mask) | (no & ~mask);
}

inline float Bfloat16ToFloat(uint16_t bits) { return std::bit_cast<float>(uint32_t{bits} << 16); }

inline float HalfToFloat(uint16_t half) {
  const uint32_t size = half & 0x7fffU;
  const uint32_t subnormal =
      std::bit_cast<uint32_t>(static_cast<float>(static_cast<int>(size)) * 0x1p-24F);
  const uint32_t normal = (size << 13) + Choose(size >= 0x7c00, 224U << 23, 112U << 23);
  return std::bit_cast<float>((half & 0x8000U) << 16 | Choose(size < 0x400, subnormal, normal));
}

inline uint16_t FloatToBfloat16(float number) {
  const auto bits = std::bit_cast<uint32_t>(number);
  const uint32_t rounded = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  return Choose((bits & 0x7fffffff) > 0x7f800000, bits >> 16 | 0x40, rounded);
}

inline uint16_t FloatToHalf(float number) {
  const auto bits = std::bit_cast<uint32_t>(number);
  const uint32_t size = bits & 0x7fffffff;
  // Adding a half leaves the processor to round a subnormal into the lowest bits.
  const uint32_t subnormal =
      std::bit_cast<uint32_t>(std::bit_cast<float>(size) + 0.5F) - 0x3f000000;
  const uint32_t normal = (size - (112U << 23) + 0xfff + (size >> 13 & 1)) >> 13;
  const uint32_t beyond = Choose(size > 0x7f800000, 0x7e00 | (size >> 13 & 0x3ff), 0x7c00);
  return (bits >> 16 & 0x8000) |
         Choose(size >= 143U << 23, beyond, Choose(size < 113U << 23, subnormal, normal));
}

// Rounding to odd first makes a second rounding, to fewer bits, equal to a single one.
inline float RoundToOdd(double number) {
  const auto nearest = static_cast<float>(number);
  const double size = std::abs(number);
  const double nearest_size = std::abs(static_cast<double>(nearest));
  const uint32_t toward_zero = std::bit_cast<uint32_t>(nearest) - (nearest_size > size ? 1 : 0);
  return std::bit_cast<float>(toward_zero | (nearest_size > size || nearest_size < size ? 1 : 0));
}

template <typename From, typename To, typename Convert>
inline void Map(const char* __restrict in, size_t count, char* __restrict out, Convert convert) {
  for (size_t i = 0; i < count; ++i) {
    Store(out + i * sizeof(To), static_cast<To>(convert(Load<From>(in + i * sizeof(From)))));
  }
}

template <typename From, typename To>
inline void Map(const char* in, size_t count, char* out) {
  Map<From, To>(in, count, out, [](From x) { return x; });
}

template <typename To>
inline void WidenSixteenBits(const DType& from, const char* in, size_t count, char* out) {
  if (from.number == kBfloat16Number) {
    Map<uint16_t, To>(in, count, out, [](uint16_t x) { return Bfloat16ToFloat(x); });
  } else {
    Map<uint16_t, To>(in, count, out, [](uint16_t x) { return HalfToFloat(x); });
  }
}

template <typename From, typename ToFloat>
inline void NarrowToSixteenBits(const char* in, size_t count, const DType& to, char* out,
                                ToFloat to_float) {
  if (to.number == kBfloat16Number) {
    Map<From, uint16_t>(in, count, out, [&](From x) { return FloatToBfloat16(to_float(x)); });
  } else {
    Map<From, uint16_t>(in, count, out, [&](From x) { return FloatToHalf(to_float(x)); });
  }
}

size_t PartWidth(const DType& dtype) {
  return dtype.type_class == TypeClass::kComplex ? dtype.width / 2 : dtype.width;
}

TFDIG_VECTORIZED void FloatsToDoubles(const DType& dtype, const char* in, size_t count, char* out) {
  const size_t width = PartWidth(dtype);
  if (width == 8) Map<double, double>(in, count, out);
  if (width == 4) Map<float, double>(in, count, out);
  if (width == 2) WidenSixteenBits<double>(dtype, in, count, out);
}

TFDIG_VECTORIZED void IntegersToDoubles(const DType& dtype, const char* in, size_t count,
                                        char* out) {
  if (dtype.type_class == TypeClass::kSigned) {
    if (dtype.width == 1) Map<int8_t, double>(in, count, out);
    if (dtype.width == 2) Map<int16_t, double>(in, count, out);
    if (dtype.width == 4) Map<int32_t, double>(in, count, out);
    if (dtype.width == 8) Map<int64_t, double>(in, count, out);
  } else {
    if (dtype.width == 1) Map<uint8_t, double>(in, count, out);
    if (dtype.width == 2) Map<uint16_t, double>(in, count, out);
    if (dtype.width == 4) Map<uint32_t, double>(in, count, out);
    if (dtype.width == 8) Map<uint64_t, double>(in, count, out);
  }
}

TFDIG_VECTORIZED void DoublesToFloats(const DType& dtype, const char* in, size_t count, char* out) {
  const size_t width = PartWidth(dtype);
  if (width == 8) Map<double, double>(in, count, out);
  if (width == 4) Map<double, float>(in, count, out);
  if (width == 2)
    NarrowToSixteenBits<double>(in, count, dtype, out, [](double x) { return RoundToOdd(x); });
}

TFDIG_VECTORIZED void CastWithSingle(const DType& from, const char* in, size_t count,
                                     const DType& to, char* out) {
  if (from.width == 4) {
    NarrowToSixteenBits<float>(in, count, to, out, [](float x) { return x; });
  } else {
    WidenSixteenBits<float>(from, in, count, out);
  }
}

}  // namespace

int64_t LoadInteger(const DType& dtype, const char* at) {
  uint64_t bits = 0;
  std::memcpy(&bits, at, dtype.width);
  if (dtype.type_class == TypeClass::kBool) return bits != 0 ? 1 : 0;
  const int spare = 64 - dtype.bits;
  if (dtype.type_class == TypeClass::kSigned) return static_cast<int64_t>(bits << spare) >> spare;
  return static_cast<int64_t>(bits << spare >> spare);
}

void ToDoubles(const DType& dtype, const char* in, size_t count, double* out) {
  const bool is_float =
      dtype.type_class == TypeClass::kFloat || dtype.type_class == TypeClass::kComplex;
  if (is_float && dtype.width == 1) {
    const TinyFloat& kind = TinyFloatOf(dtype);
    for (size_t i = 0; i < count; ++i) out[i] = kind.Decode(in[i]);
  } else if (is_float) {
    FloatsToDoubles(dtype, in, count, reinterpret_cast<char*>(out));
  } else if (dtype.bits < 8 || dtype.type_class == TypeClass::kBool) {
    for (size_t i = 0; i < count; ++i) out[i] = static_cast<double>(LoadInteger(dtype, in + i));
  } else {
    IntegersToDoubles(dtype, in, count, reinterpret_cast<char*>(out));
  }
}

bool IsCastable(const DType& dtype) {
  return dtype.type_class == TypeClass::kFloat && dtype.width >= 2;
}

void FromDoubles(const DType& dtype, const double* in, size_t count, char* out) {
  if (dtype.width > 1) return DoublesToFloats(dtype, reinterpret_cast<const char*>(in), count, out);
  const TinyFloat& kind = TinyFloatOf(dtype);
  for (size_t i = 0; i < count; ++i) out[i] = static_cast<char>(kind.Encode(in[i]));
}

// Whether any of the words has every bit of `mask` set.
template <typename Word>
static bool HasAllBits(const char* words, size_t count, Word mask) {
  Word found = 0;
  for (size_t i = 0; i < count; ++i) found |= (Load<Word>(words + i * sizeof(Word)) & mask) == mask;
  return found != 0;
}

bool Overflowed(const DType& from, const char* in, size_t count, const DType& to, const char* out) {
  if (&from == &to || to.name == "float64") return false;
  if (to.name == "float16" && !HasAllBits<uint16_t>(out, count, 0x7c00)) return false;
  if (to.name == "bfloat16" && !HasAllBits<uint16_t>(out, count, 0x7f80)) return false;
  if (to.name == "float32" && !HasAllBits<uint32_t>(out, count, 0x7f800000)) return false;
  std::array<double, 1024> before;
  std::array<double, 1024> after;
  for (size_t done = 0; done < count; done += before.size()) {
    const size_t n = std::min(before.size(), count - done);
    ToDoubles(from, in + done * from.width, n, before.data());
    ToDoubles(to, out + done * to.width, n, after.data());
    for (size_t i = 0; i < n; ++i) {
      if (std::isfinite(before[i]) && !std::isfinite(after[i])) return true;
    }
  }
  return false;
}

void CastFloats(const DType& from, const char* in, size_t count, const DType& to, char* out) {
  if (&from == &to) {
    std::copy_n(in, count * from.width, out);
  } else if (from.width + to.width == 6) {
    CastWithSingle(from, in, count, to, out);
  } else {
    std::array<double, 1024> block;
    for (size_t done = 0; done < count; done += block.size()) {
      const size_t n = std::min(block.size(), count - done);
      ToDoubles(from, in + done * from.width, n, block.data());
      FromDoubles(to, block.data(), n, out + done * to.width);
    }
  }
}

}  // namespace tfdig
