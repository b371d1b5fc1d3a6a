#include "tfdig/tensor/dtype.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"

namespace tfdig {
namespace {

using enum TypeClass;
constexpr int kReferenceOffset = 100;

// In order of number, from 1.
constexpr DType kDTypes[] = {
    {1, "float32", kFloat, 4, 32},
    {2, "float64", kFloat, 8, 64},
    {3, "int32", kSigned, 4, 32},
    {4, "uint8", kUnsigned, 1, 8},
    {5, "int16", kSigned, 2, 16},
    {6, "int8", kSigned, 1, 8},
    {7, "string", kString, 0, 0},
    {8, "complex64", kComplex, 8, 64},
    {9, "int64", kSigned, 8, 64},
    {10, "bool", kBool, 1, 8},
    {11, "qint8", kSigned, 1, 8, true},
    {12, "quint8", kUnsigned, 1, 8, true},
    {13, "qint32", kSigned, 4, 32, true},
    {14, "bfloat16", kFloat, 2, 16},
    {15, "qint16", kSigned, 2, 16, true},
    {16, "quint16", kUnsigned, 2, 16, true},
    {17, "uint16", kUnsigned, 2, 16},
    {18, "complex128", kComplex, 16, 128},
    {19, "float16", kFloat, 2, 16},
    {20, "resource", kResource, 0, 0},
    {21, "variant", kVariant, 0, 0},
    {22, "uint32", kUnsigned, 4, 32},
    {23, "uint64", kUnsigned, 8, 64},
    {24, "float8_e5m2", kFloat, 1, 8},
    {25, "float8_e4m3fn", kFloat, 1, 8},
    {26, "float8_e4m3fnuz", kFloat, 1, 8},
    {27, "float8_e4m3b11fnuz", kFloat, 1, 8},
    {28, "float8_e5m2fnuz", kFloat, 1, 8},
    {29, "int4", kSigned, 1, 4},
    {30, "uint4", kUnsigned, 1, 4},
    {31, "int2", kSigned, 1, 2},
    {32, "uint2", kUnsigned, 1, 2},
    {33, "float4_e2m1fn", kFloat, 1, 4},
};

}  // namespace

std::span<const DType> AllDTypes() { return kDTypes; }

const DType* FindDType(int number) {
  if (number > kReferenceOffset) number -= kReferenceOffset;
  return number >= 1 && number <= std::ssize(kDTypes) ? &kDTypes[number - 1] : nullptr;
}

const DType* FindDType(std::string_view name) {
  if (name == "half") name = "float16";
  if (name == "float") name = "float32";
  if (name == "double") name = "float64";
  const auto* found = std::find_if(std::begin(kDTypes), std::end(kDTypes),
                                   [name](const DType& dtype) { return dtype.name == name; });
  return found == std::end(kDTypes) ? nullptr : found;
}

const DType& DTypeOf(int number) {
  if (const DType* dtype = FindDType(number)) return *dtype;
  if (number <= 0) throw Damaged({.cause = "the tensor has no valid dtype"});
  throw Unsupported({.cause = fmt::format("dtype {} is unknown", number),
                     .way_out = "it may come from a later TensorFlow than this tfdig knows"});
}

const DType& DTypeOf(std::string_view name) {
  if (const DType* dtype = FindDType(name)) return *dtype;
  throw std::logic_error(fmt::format("no dtype is named {}", name));
}

const DType& ForeignDType(std::string_view name) {
  // The names come from files, and are kept for good.
  constexpr size_t kMostNames = 256;
  constexpr size_t kLongestName = 32;
  static std::mutex mutex;
  static auto* const known = new std::map<std::string, DType>;
  const std::lock_guard lock(mutex);
  std::string key(name.substr(0, kLongestName));
  if (known->size() >= kMostNames && !known->contains(key)) key = "foreign";
  const auto [place, is_new] = known->try_emplace(key);
  if (is_new) place->second = {0, place->first, kResource, 0, 0};
  return place->second;
}

std::string DTypeName(int number) {
  const DType* dtype = FindDType(number);
  if (dtype == nullptr) return fmt::format("dtype {}", number);
  return std::string(dtype->name) + (number > kReferenceOffset ? "_ref" : "");
}

}  // namespace tfdig
