#include "tfdig/formats/npz/npy.h"

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"

namespace tfdig::npz {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

Error BadNpyHeader() { return Damaged({.cause = "its .npy header is malformed"}); }

// The header is a Python dict of three plain values. This gives the text from one of them on.
std::string_view AfterKey(std::string_view dict, std::string_view key) {
  // The last, since a structure's fields may have these names too.
  const size_t at = key == "descr" ? dict.find(key) : dict.rfind(key);
  const size_t colon = at == dict.npos ? at : dict.find(':', at);
  if (colon == dict.npos) throw BadNpyHeader();
  return Trim(dict.substr(colon + 1));
}

Shape ParseTuple(std::string_view text) {
  if (!text.starts_with('(') || text.find(')') == text.npos) throw BadNpyHeader();
  Shape shape;
  for (std::string_view item : Split(text.substr(1, text.find(')') - 1), ',')) {
    item = Trim(item);
    if (item.ends_with('L')) item.remove_suffix(1);  // from Python 2
    if (item.empty()) continue;
    const std::optional<int64_t> size = ParseInt(item);
    if (!size) throw BadNpyHeader();
    shape.push_back(*size);
  }
  return shape;
}

void ParseDescription(std::string_view text, NpyHeader& header) {
  const bool quoted = text.starts_with('\'') || text.starts_with('"');
  std::string_view code = quoted ? text.substr(1, text.find(text[0], 1) - 1) : "structure";
  header.big_endian = code.starts_with('>');
  if (!code.empty() && std::string_view("<>|=").find(code[0]) != code.npos) code.remove_prefix(1);
  for (const DType& dtype : AllDTypes()) {
    if (!code.empty() && NpyCode(dtype) == code) header.dtype = &dtype;
  }
  header.is_unicode = code.starts_with('U');
  if (header.is_unicode || code.starts_with('S')) {
    const std::optional<int64_t> length = ParseInt(code.substr(1));
    if (!length || *length < 1) throw BadNpyHeader();
    header.dtype = &DTypeOf("string");
    header.text_width = CheckedMultiply(*length, header.is_unicode ? 4 : 1);
    CheckItemSize(header.text_width, "a string");
  }
  if (header.dtype == nullptr) header.dtype = &ForeignDType(code == "O" ? "pickled object" : code);
}

}  // namespace

std::string NpyCode(const DType& dtype) {
  if (!dtype.is_fixed_width() || dtype.quantized || dtype.bits < 8 || dtype.name == "bfloat16")
    return {};
  if (dtype.type_class == TypeClass::kFloat && dtype.width == 1) return {};
  return fmt::format("{}{}", dtype.name.front(), dtype.width);
}

NpyHeader ReadNpyHeader(StreamReader& reader) {
  const Bytes start = reader.Take(kNpyMagic.size() + 2);
  if (start.size() < kNpyMagic.size() + 2 || !start.view.starts_with(kNpyMagic))
    throw Damaged({.cause = "it is no .npy array"});
  const size_t length_size = start.view[kNpyMagic.size()] == 1 ? 2 : 4;
  const Bytes length_bytes = reader.Take(length_size);
  if (length_bytes.size() < length_size) throw BadNpyHeader();
  uint32_t length = 0;
  std::memcpy(&length, length_bytes.data(), length_size);
  // One that the file does not hold is damaged, however large it claims to be.
  if (length > MaxHeaderSize()) {
    if (reader.Skip(length) < length) throw BadNpyHeader();
    CheckHeaderSize(length);
  }
  const Bytes dict = reader.Take(length);
  NpyHeader header;
  ParseDescription(AfterKey(dict.view, "descr"), header);
  header.fortran_order = AfterKey(dict.view, "fortran_order").starts_with("True");
  header.shape = ParseTuple(AfterKey(dict.view, "shape"));
  return header;
}

std::string MakeNpyHeader(const DType& dtype, const Shape& shape) {
  std::string sizes;
  for (const int64_t size : shape) sizes += fmt::format("{}, ", size);
  std::string dict = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                 dtype.width == 1 ? '|' : '<', NpyCode(dtype), sizes);
  std::string header = std::string(kNpyMagic) + '\1' + '\0';
  dict.append(63 - (header.size() + 2 + dict.size()) % 64, ' ').append("\n");
  AppendFixed(header, static_cast<uint16_t>(dict.size()));
  return header + dict;
}

}  // namespace tfdig::npz
