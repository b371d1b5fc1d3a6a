#include "tfdig/rows/values.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/tensor/store.h"

namespace tfdig::dataset {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view start;
  std::string_view later;
  size_t later_offset;
  std::string_view extension;
};

constexpr std::array<Signature, 15> kSignatures = {{
    {"\xff\xd8\xff", "", 0, "jpg"},
    {"\x89PNG\r\n\x1a\n", "", 0, "png"},
    {"RIFF", "WAVE", 8, "wav"},
    {"RIFF", "WEBP", 8, "webp"},
    {"GIF87a", "", 0, "gif"},
    {"GIF89a", "", 0, "gif"},
    {"BM", "\0\0\0\0"sv, 6, "bmp"},
    {"II*\0"sv, "", 0, "tiff"},
    {"MM\0*"sv, "", 0, "tiff"},
    {"fLaC", "", 0, "flac"},
    {"OggS\0"sv, "", 0, "ogg"},
    {"\0\0"sv, "ftyp", 4, "mp4"},
    {"%PDF-", "", 0, "pdf"},
    {"\x93NUMPY", "", 0, "npy"},
    {"\x1f\x8b\x08", "", 0, "gz"},
}};

}  // namespace

std::string_view ExtensionOf(std::string_view content) {
  for (const Signature& known : kSignatures) {
    if (content.starts_with(known.start) && content.size() >= known.later_offset &&
        content.substr(known.later_offset).starts_with(known.later)) {
      return known.extension;
    }
  }
  const bool is_text = IsUtf8(content) && std::ranges::none_of(content, [](unsigned char byte) {
                         return byte < '\t' || (byte > '\r' && byte < ' ');
                       });
  return is_text ? "txt" : "bin";
}

bool IsKnownExtension(std::string_view extension) {
  return extension == "txt" || extension == "bin" ||
         std::ranges::count(kSignatures, extension, &Signature::extension) > 0;
}

bool Float32Changes(double number) {
  // Below this, rounding moves a number by a half at most.
  constexpr double kFirstWithGaps = 1 << 24;
  if (!std::isfinite(number) || std::abs(number) <= kFirstWithGaps) return false;
  return std::abs(number) > std::numeric_limits<float>::max() ||
         static_cast<float>(number) != std::trunc(number);
}

bool SpellsFloat32(double number) {
  if (Float32Changes(number)) return false;
  const auto narrow = static_cast<float>(number);
  if (narrow == number || std::isnan(number)) return true;
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.begin(), digits.end(), narrow).ptr;
  double again = 0;
  std::from_chars(digits.begin(), end, again);
  return again == number;
}

Cell AsFloat32IfSpelled(Cell cell) {
  Tensor& values = cell.layout == Layout::kSparse ? cell.tensors[1] : cell.tensors.back();
  std::string narrow;
  for (size_t at = 0; at < values.data().size(); at += sizeof(double)) {
    const auto number = Load<double>(values.data().data() + at);
    if (!SpellsFloat32(number)) return cell;
    AppendFixed(narrow, static_cast<float>(number));
  }
  values.dtype = &DTypeOf("float32");
  values.Own() = std::move(narrow);
  return cell;
}

void AppendMeasurable(std::string& values, const Tensor& tensor) {
  if (tensor.dtype->is_fixed_width()) return void(values += tensor.data());
  for (std::string_view rest = tensor.data(); !rest.empty();) {
    AppendFixed<uint64_t>(values, TakeCanonicalString(rest).size());
  }
}

}  // namespace tfdig::dataset
