// Makes the elements that a FeatureSpec describes.
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/io/codec.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/tensor/numbers.h"

namespace tfdig::dataset {
namespace {

using Encoding = StoredFeature::Encoding;

constexpr std::string_view kReadAsStored =
    "--record-type example reads the records without features.json";

Error Misfit(std::string cause) { return Damaged({.cause = std::move(cause)}); }

FeatureKind KindThatHolds(const DType& dtype) {
  if (dtype.type_class == TypeClass::kString) return FeatureKind::kBytes;
  return dtype.type_class == TypeClass::kFloat ? FeatureKind::kFloat : FeatureKind::kInt64;
}

void RequireKind(const FeatureView& list, FeatureKind kind) {
  if (list.kind == kind || list.count == 0) return;
  throw Misfit(fmt::format("it is stored as {}", FeatureDType(list.kind)->name));
}

// Gives `shape` the one size that it may lack.
void FitShape(Shape& shape, uint64_t count) {
  uint64_t known = 1;
  for (const int64_t size : shape) known = size < 0 ? known : CheckedMultiply(known, size);
  const auto unknown = std::ranges::find(shape, -1);
  const bool is_open = unknown != shape.end() && known > 0;
  if (is_open ? count % known != 0 : count != known)
    throw Misfit("it has " + Counted(count, "value"));
  if (unknown != shape.end()) *unknown = is_open ? static_cast<int64_t>(count / known) : 0;
}

void AppendIntegers(const FeatureView& list, const DType& dtype, std::string& out) {
  const size_t start = out.size();
  const size_t width = dtype.width;
  // Each is stored whole, and the next overwrites what is too much.
  out.resize(start + list.count * width + sizeof(int64_t));
  const bool is_signed = dtype.type_class == TypeClass::kSigned;
  const int bits = dtype.type_class == TypeClass::kBool ? 1 : dtype.bits - (is_signed ? 1 : 0);
  const int64_t most = width == 8 ? INT64_MAX : (int64_t{1} << bits) - 1;
  const int64_t least = is_signed || width == 8 ? -most - 1 : 0;  // a uint64 is stored as its bits
  char* at = out.data() + start;
  list.ForEachInt64([&](int64_t value) {
    if (value < least || value > most) throw Misfit(fmt::format("it has the value {}", value));
    Store(std::exchange(at, at + width), value);
  });
  out.resize(start + list.count * width);
}

void AppendValuesAs(const FeatureView& list, const DType& dtype, std::string& out) {
  RequireKind(list, KindThatHolds(dtype));
  if (list.count == 0) return;
  if (list.kind == FeatureKind::kInt64) return AppendIntegers(list, dtype, out);
  const DType& stored = *FeatureDType(list.kind);
  if (&dtype == &stored) return list.AppendCanonical(out);
  const size_t start = out.size();
  out.resize(start + list.count * dtype.width);
  CastFloats(stored, list.payload.data(), list.count, dtype, out.data() + start);
  if (dtype.width < stored.width &&
      Overflowed(stored, list.payload.data(), list.count, dtype, out.data() + start))
    throw Misfit("it has a value that is too large");
}

// ISA-L is faster on long streams, but takes longer to start than zlib does for a short one.
class ItemInflater {
 public:
  ItemInflater() = default;
  ItemInflater(const ItemInflater&) = delete;
  ItemInflater& operator=(const ItemInflater&) = delete;
  ~ItemInflater() { inflateEnd(&stream_); }

  void Append(std::string_view packed, std::string& out) {
    if (packed.size() <= 2 * kKiB) return AppendShort(packed, out);
    const StreamPtr pieces = Inflate(StreamOf(Bytes{packed}), DeflateWrapper::kZlib);
    for (Bytes piece; !(piece = pieces->Next()).empty();) {
      CheckItemSize(out.size() + piece.size(), "a tensor");
      out += piece.view;
    }
  }

 private:
  void AppendShort(std::string_view packed, std::string& out) {
    if ((stream_.state ? inflateReset(&stream_) : inflateInit(&stream_)) != Z_OK)
      throw std::bad_alloc();
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
    stream_.avail_in = packed.size();
    char piece[16 * kKiB];
    int status = Z_BUF_ERROR;
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(piece);
      stream_.avail_out = sizeof piece;
      status = inflate(&stream_, Z_FINISH);
      out.append(piece, sizeof piece - stream_.avail_out);
    } while (status == Z_BUF_ERROR && stream_.avail_out == 0);
    if (status != Z_STREAM_END) throw Misfit("its zlib stream is corrupt");
    CheckItemSize(out.size(), "a tensor");
  }

  z_stream stream_{};
};

class SpecDecoder final : public Decoder {
 public:
  SpecDecoder(const RecordDataset& dataset, const FeatureSpec& spec)
      : dataset_(dataset), spec_(spec), element_(spec.features.size()) {}

  const Element& Decode(const Row& row) override {
    dataset_.Parse(row, parser_);
    for (size_t i = 0; i < element_.size(); ++i) {
      const Field& field = spec_.features[i].field;
      try {
        ReadFeature(spec_.features[i], element_[i]);
      } catch (const Error& error) {
        if (error.code() != ErrorCode::kDamaged)
          RethrowAt(error, "", fmt::format("'{}'", field.name));
        throw Damaged({.cause = fmt::format("'{}' should be {}, but {}", field.name,
                                            field.TypeText(), error.problem().cause),
                       .way_out = spec_.is_declared ? "`tfdig ls` shows what the records hold"
                                                    : std::string(kReadAsStored)});
      }
    }
    if (IsStranger()) {
      throw Damaged({.cause = "it has none of the features of features.json",
                     .way_out = std::string(kReadAsStored)});
    }
    return element_;
  }

 private:
  // Any feature may be optional, but a record of other features alone is of another dataset.
  bool IsStranger() const {
    const auto has_values = [](const ExampleEntry& entry) { return entry.kinds != 0; };
    return std::ranges::none_of(element_, &Cell::present) &&
           std::ranges::any_of(parser_.entries(), has_values);
  }

  void ReadFeature(const StoredFeature& feature, Cell& cell) {
    const ExampleEntry* entry = parser_.Find(feature.values_key, false);
    if (spec_.is_declared) return ReadDeclared(feature.field, entry, cell);
    cell.present = entry != nullptr && entry->value.kind != FeatureKind::kNone;
    if (!cell.present) return;
    if (feature.encoding == Encoding::kValues && feature.depth <= 1)
      return ReadDense(feature.field, entry->value, cell);
    std::string& out = builder_.Start(feature.field, cell);
    if (feature.encoding == Encoding::kValues) {
      ReadNestedValues(feature, entry->value, out);
    } else {
      ReadEncodedItems(feature, entry->value, out);
    }
    builder_.Finish();
    CheckFits(cell, feature.field);
  }

  void ReadDeclared(const Field& field, const ExampleEntry* entry, Cell& cell) {
    if (entry != nullptr && field.layout == Layout::kDense)
      return ReadDense(field, entry->value, cell);
    const ExampleEntry* list = parser_.Find(field.name, true);
    if (entry != nullptr && list == nullptr) throw Misfit("it is no feature list");
    const bool may_be_empty = field.shape && std::ranges::count(*field.shape, -1) > 0;
    if (list == nullptr && !may_be_empty) throw Misfit("the record lacks it");
    ReadSteps(field, list != nullptr ? list->Steps() : std::vector<FeatureView>(), cell);
  }

  static void ReadDense(const Field& field, const FeatureView& list, Cell& cell) {
    cell.Reset(Layout::kDense, 1);
    Tensor& tensor = cell.tensors[0];
    tensor.dtype = field.dtype;
    if (list.kind == FeatureKind::kFloat && field.dtype == FeatureDType(list.kind)) {
      tensor.Borrow(list.payload);
    } else {
      AppendValuesAs(list, *field.dtype, tensor.Own());
    }
    if (field.shape) tensor.shape = *field.shape;
    FitShape(tensor.shape, list.count);
  }

  // The steps of a feature list are the first axis.
  void ReadSteps(const Field& field, const std::vector<FeatureView>& steps, Cell& cell) {
    const Shape shape = field.shape.value_or(Shape());
    if (shape.empty()) throw Misfit("it is a feature list");
    std::string& out = builder_.Start(field, cell);
    builder_.AddList(0, std::ssize(steps));
    for (const FeatureView& step : steps) {
      AppendValuesAs(step, *field.dtype, out);
      item_.assign(shape.begin() + 1, shape.end());
      FitShape(item_, step.count);
      AddItem(field, 1);
    }
    builder_.Finish();
    CheckFits(cell, field);
  }

  // Tells the builder the lengths of the sequences, and returns how many items they have. `count`
  // is that, unless lists of lengths are stored.
  uint64_t AddSequences(const StoredFeature& feature, uint64_t count) {
    if (feature.depth == 0) return 1;
    if (feature.depth == 1) builder_.AddList(0, static_cast<int64_t>(count));
    for (size_t depth = 1; depth < feature.depth; ++depth) {
      const FeatureView lengths = Integers(feature.length_keys[depth - 1]);
      if (depth == 1) builder_.AddList(0, lengths.count);
      if (depth > 1 && lengths.count != count)
        throw Misfit("the lengths of its sequences do not agree");
      count = 0;
      lengths.ForEachInt64([&](int64_t length) {
        if (length < 0) throw Misfit("a sequence has a negative length");
        builder_.AddList(depth, length);
        count = CheckedAdd(count, length);
      });
    }
    return count;
  }

  FeatureView Integers(const std::string& key) const {
    const ExampleEntry* entry = parser_.Find(key, false);
    if (entry == nullptr) throw Misfit(fmt::format("the record lacks '{}'", key));
    RequireKind(entry->value, FeatureKind::kInt64);
    return entry->value;
  }

  // Tells the builder the axes of item_, which start at `depth`.
  void AddItem(const Field& field, size_t depth) {
    CheckNestable(item_);
    uint64_t lists = 1;
    for (const int64_t size : item_) {
      for (uint64_t i = 0; i < (depth <= field.ragged_rank ? lists : 1); ++i)
        builder_.AddList(depth, size);
      lists = CheckedMultiply(lists, size);
      ++depth;
    }
  }

  void ReadNestedValues(const StoredFeature& feature, const FeatureView& list, std::string& out) {
    if (CheckedMultiply(AddSequences(feature, 0), ElementCount(feature.item)) != list.count)
      throw Misfit("its values do not fit the lengths of its sequences");
    AppendValuesAs(list, *feature.field.dtype, out);
  }

  void ReadEncodedItems(const StoredFeature& feature, const FeatureView& list, std::string& out) {
    RequireKind(list, FeatureKind::kBytes);
    if (AddSequences(feature, list.count) != list.count)
      throw Misfit("it has " + Counted(list.count, "encoded tensor"));
    const bool has_shapes = !feature.shapes_key.empty();
    const FeatureView shapes = has_shapes ? Integers(feature.shapes_key) : FeatureView();
    if (has_shapes && shapes.count != list.count * feature.item.size())
      throw Misfit("its stored shapes are of another rank");
    std::string_view sizes = shapes.payload;
    const size_t width = feature.field.dtype->width;
    list.ForEachBytes([&](std::string_view encoded) {
      const size_t start = out.size();
      feature.encoding == Encoding::kZlib ? inflater_.Append(encoded, out) : void(out += encoded);
      if ((out.size() - start) % width != 0)
        throw Misfit("it has " + Counted(out.size() - start, "byte"));
      item_ = feature.item;
      for (size_t i = 0; has_shapes && i < item_.size(); ++i) {
        uint64_t size = 0;
        TakeVarint(sizes, size);
        if (size > INT64_MAX || (item_[i] >= 0 && std::cmp_not_equal(size, item_[i])))
          throw Misfit("it is stored with another shape");
        item_[i] = static_cast<int64_t>(size);
      }
      FitShape(item_, (out.size() - start) / width);
      AddItem(feature.field, feature.depth);
    });
  }

  const RecordDataset& dataset_;
  const FeatureSpec& spec_;
  ExampleParser parser_;
  CellBuilder builder_;
  ItemInflater inflater_;
  Shape item_;
  Element element_;
};

}  // namespace

std::unique_ptr<Decoder> NewSpecDecoder(const RecordDataset& dataset, const FeatureSpec& spec) {
  return std::make_unique<SpecDecoder>(dataset, spec);
}

}  // namespace tfdig::dataset
