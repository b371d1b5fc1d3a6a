#include "tfdig/rows/arrow/node.h"

#include "tfdig/base/strings.h"
#include "tfdig/rows/arrow/arrow.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/store.h"

namespace tfdig::dataset {
namespace {

std::string TakeMetadataText(const char*& at) {
  const auto size = Load<int32_t>(at);
  at += sizeof size + size;
  return {at - size, at};
}

// Of dates, times, timestamps and durations; null for any other format.
const DType* DTypeOfTimes(std::string_view format) {
  if (format.size() < 3 || format[0] != 't' || format[1] == 'i') return nullptr;
  return &DTypeOf(HasWord("tdD tts ttm", format) ? "int32" : "int64");
}

ArrowNode::Kind KindOfFormat(std::string_view format) {
  using Kind = ArrowNode::Kind;
  if (DTypeOfArrowFormat(format) || DTypeOfTimes(format)) return Kind::kNumber;
  if (Lower(format) == "z" || Lower(format) == "u") return Kind::kString;
  if (format == "vz" || format == "vu") return Kind::kStringView;
  if (format.starts_with("w:")) return Kind::kFixedString;
  if (format == "+l" || format == "+L" || format == "+m") return Kind::kList;
  if (format.starts_with("+w:")) return Kind::kFixedList;
  if (format == "+s") return Kind::kStruct;
  return format == "n" ? Kind::kNull : Kind::kUnknown;
}

}  // namespace

ArrowNode::ArrowNode(const ArrowSchema& schema, int depth)
    : kind(KindOfFormat(schema.format)),
      name(schema.name ? schema.name : ""),
      format(schema.format) {
  if (depth > MaxNesting()) throw Unsupported(NestedTooDeeply("columns"));
  if (const char* at = schema.metadata) {
    at += sizeof(int32_t);
    for (auto count = Load<int32_t>(schema.metadata); count > 0; --count) {
      std::string key = TakeMetadataText(at);
      metadata[std::move(key)] = TakeMetadataText(at);
    }
  }
  is_large = format == "Z" || format == "U" || format == "+L";
  fixed_size = ParseInt(format.substr(format.find(':') + 1)).value_or(0);
  if (kind == Kind::kNumber) {
    is_time = DTypeOfTimes(format) != nullptr;
    dtype = is_time ? DTypeOfTimes(format) : DTypeOfArrowFormat(format);
  } else if (kind != Kind::kUnknown && kind < Kind::kDictionary) {
    dtype = &DTypeOf("string");
  }
  for (int64_t i = 0; i < schema.n_children; ++i) {
    children.emplace_back(*schema.children[i], depth + 1);
  }
  if (schema.dictionary) {
    kind = Kind::kDictionary;
    index_dtype = dtype;
    dtype = children.emplace_back(*schema.dictionary, depth + 1).dtype;
  }
}

void ArrowNode::Bind(const ArrowArray& bound) {
  array = &bound;
  if (kind == Kind::kDictionary) return children[0].Bind(*bound.dictionary);
  if (bound.n_children != std::ssize(children)) throw Usage("an Arrow array is not of its schema");
  for (size_t i = 0; i < children.size(); ++i) children[i].Bind(*bound.children[i]);
}

bool ArrowNode::BitAt(size_t buffer, int64_t position) const {
  position += array->offset;
  return (BufferAt(buffer)[position / 8] >> (position % 8) & 1) != 0;
}

int64_t ArrowNode::IndexAt(int64_t position) const {
  return LoadInteger(*index_dtype, BufferAt(1) + (array->offset + position) * index_dtype->width);
}

bool ArrowNode::IsNull(int64_t position) const {
  if (kind == Kind::kNull) return true;
  if (array->null_count != 0 && BufferAt(0) && !BitAt(0, position)) return true;
  return kind == Kind::kDictionary && children[0].IsNull(IndexAt(position));
}

std::pair<int64_t, int64_t> ArrowNode::RangeOf(int64_t position) const {
  position += array->offset;
  if (kind == Kind::kFixedList || kind == Kind::kFixedString) {
    return {position * fixed_size, (position + 1) * fixed_size};
  }
  const auto offset = [this](int64_t i) -> int64_t {
    return is_large ? Load<int64_t>(BufferAt(1) + 8 * i) : Load<int32_t>(BufferAt(1) + 4 * i);
  };
  return {offset(position), offset(position + 1)};
}

std::string_view ArrowNode::StringAt(int64_t position) const {
  if (kind != Kind::kStringView) {
    const auto [begin, end] = RangeOf(position);
    if (begin == end) return {};
    return {BufferAt(kind == Kind::kString ? 2 : 1) + begin, static_cast<size_t>(end - begin)};
  }
  // A length, and then the bytes if they are few, or else a prefix, a buffer and an offset.
  constexpr size_t kLongestInline = 12;
  const char* view = BufferAt(1) + 16 * (array->offset + position);
  const size_t size = Load<int32_t>(view);
  if (size <= kLongestInline) return {view + 4, size};
  return {BufferAt(2 + Load<int32_t>(view + 8)) + Load<int32_t>(view + 12), size};
}

void ArrowNode::AppendValues(int64_t begin, int64_t end, std::string& out) const {
  if (begin == end) return;
  const bool is_plain = kind == Kind::kNumber && dtype->type_class != TypeClass::kBool;
  for (int64_t i = begin; i < end && (!is_plain || array->null_count != 0); ++i) {
    if (IsNull(i)) throw Unsupported({.cause = "a tensor cannot hold the null within its list"});
    if (kind == Kind::kDictionary) {
      children[0].AppendValues(IndexAt(i), IndexAt(i) + 1, out);
    } else if (kind != Kind::kNumber) {
      AppendCanonicalString(out, StringAt(i));
    } else if (!is_plain) {
      out += static_cast<char>(BitAt(1, i));
    }
  }
  if (!is_plain) return;
  out.append(BufferAt(1) + (array->offset + begin) * dtype->width, (end - begin) * dtype->width);
}

}  // namespace tfdig::dataset
