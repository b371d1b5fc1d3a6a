#include "tfdig/tensor/value_text.h"

#include <algorithm>

#include "tfdig/base/errors.h"
#include "tfdig/io/json_writer.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/store.h"

namespace tfdig {
namespace {

void AppendFloatPart(std::string& out, const DType& dtype, const char* at, size_t width) {
  if (width == 8) return AppendJsonNumber(out, Load<double>(at));
  if (width == 4) return AppendJsonNumber(out, Load<float>(at));
  double number = 0;
  ToDoubles(dtype, at, 1, &number);
  AppendJsonNumber(out, static_cast<float>(number));
}

}  // namespace

void AppendElement(std::string& out, const DType& dtype, std::string_view& canonical) {
  if (!dtype.is_fixed_width()) return AppendJsonBytes(out, TakeCanonicalString(canonical));
  if (canonical.size() < dtype.width) throw Damaged({.cause = "a tensor has too few values"});
  const char* at = canonical.data();
  canonical.remove_prefix(dtype.width);
  switch (dtype.type_class) {
    case TypeClass::kBool:
      out += *at != 0 ? "true" : "false";
      break;
    case TypeClass::kSigned:
      AppendJsonNumber(out, LoadInteger(dtype, at));
      break;
    case TypeClass::kUnsigned:
      AppendJsonNumber(out, static_cast<uint64_t>(LoadInteger(dtype, at)));
      break;
    case TypeClass::kComplex:
      out += '[';
      AppendFloatPart(out, dtype, at, dtype.width / 2);
      out += ", ";
      AppendFloatPart(out, dtype, at + dtype.width / 2, dtype.width / 2);
      out += ']';
      break;
    default:
      AppendFloatPart(out, dtype, at, dtype.width);
  }
}

void AppendNested(std::string& out, const DType& dtype, const Shape& shape,
                  std::string_view& canonical) {
  // Axes from the first empty one on are just "[]", and a few bytes can ask for billions of those.
  const Shape outer(shape.begin(), std::find(shape.begin(), shape.end(), 0));
  const bool hollow = outer.size() < shape.size();
  const uint64_t count = ElementCount(outer);
  if (hollow) CheckItemSize(CheckedMultiply(count, 4), "printing a tensor without values");
  Shape position(outer.size());
  out.append(outer.size(), '[');
  for (uint64_t i = 0; i < count; ++i) {
    if (hollow) {
      out += "[]";
    } else {
      AppendElement(out, dtype, canonical);
    }
    size_t closed = 0;
    for (size_t axis = outer.size(); axis-- > 0 && ++position[axis] == outer[axis]; ++closed)
      position[axis] = 0;
    out.append(closed, ']');
    if (i + 1 < count) out.append(", ").append(closed, '[');
  }
}

}  // namespace tfdig
