// Columns as whole tensors, and back.
#include <algorithm>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/rows/write.h"

namespace tfdig::dataset {
namespace {

bool HasFixedShape(const Field& field) {
  return field.shape && std::ranges::all_of(*field.shape, [](int64_t size) { return size >= 0; });
}

// A spec may leave a size open that never varies.
void SettleShapes(RowSources sources, Schema& schema, const OnDamage& on_damage) {
  const auto is_open = [](const Field& field) {
    return field.role == Role::kComponent && !field.nullable && !HasFixedShape(field);
  };
  if (std::ranges::none_of(schema.fields, is_open)) return;
  std::vector<Observed> total(schema.fields.size());
  for (const RowSourcePtr& source : sources) {
    const std::vector<Observed> seen =
        source->Observe(on_damage ? [](const Problem&) {} : OnDamage());
    const std::vector<size_t> positions = source->schema().PositionsOf(schema);
    for (size_t i = 0; i < total.size(); ++i) {
      if (positions[i] != kNoField) total[i].Merge(seen[positions[i]]);
    }
  }
  for (size_t i = 0; i < total.size(); ++i) {
    if (is_open(schema.fields[i])) schema.fields[i].shape = total[i].field.shape;
  }
}

uint64_t RowBytes(const TensorInfo& tensor) {
  const Shape row(tensor.shape.begin() + 1, tensor.shape.end());
  return CheckedMultiply(ElementCount(row), tensor.dtype->width);
}

// Reads the spool's items, each a row of one column, and keeps those bytes that lie in a region.
class StackedStream final : public Stream {
 public:
  StackedStream(const Spool& spool, size_t list, const TensorInfo& tensor, Region region)
      : spool_(spool),
        list_(list),
        width_(tensor.dtype->width),
        shape_(tensor.shape),
        region_(std::move(region)),
        row_(region_.offset[0]),
        rows_at_once_(std::max<uint64_t>(kChunkSize / std::max<uint64_t>(RowBytes(tensor), 1), 1)),
        is_whole_row_(std::equal(shape_.begin() + 1, shape_.end(), region_.shape.begin() + 1)) {}

  Bytes Next() override {
    if (ElementCount(region_.shape) == 0) return {};
    const uint64_t end =
        std::min<uint64_t>(row_ + rows_at_once_, region_.offset[0] + region_.shape[0]);
    std::string piece;
    spool_.Read(list_, std::exchange(row_, end), end, [&](std::string_view row) {
      is_whole_row_ ? void(piece += row) : AppendPart(piece, row, 1);
    });
    return Bytes::Own(std::move(piece));
  }

 private:
  void AppendPart(std::string& out, std::string_view block, size_t axis) const {
    if (axis == shape_.size()) return void(out += block.substr(0, width_));
    const size_t stride = block.size() / shape_[axis];
    for (int64_t i = 0; i < region_.shape[axis]; ++i) {
      AppendPart(out, block.substr((region_.offset[axis] + i) * stride, stride), axis + 1);
    }
  }

  const Spool& spool_;
  size_t list_;
  size_t width_;
  Shape shape_;
  Region region_;
  uint64_t row_;
  uint64_t rows_at_once_;
  bool is_whole_row_;
};

class StackedStore final : public TensorStore {
 public:
  StackedStore(std::string path, const Schema& schema)
      : path_(std::move(path)), spool_(schema.fields.size(), 32 * kMiB) {
    for (const Field& field : schema.fields) {
      TensorInfo& tensor =
          tensors_.emplace_back(TensorInfo{field.name, field.dtype, field.shape.value()});
      tensor.shape.insert(tensor.shape.begin(), 0);
      row_bytes_.push_back(RowBytes(tensor));
    }
  }

  // `row` has the bytes of each column in turn.
  void Add(std::string_view row) {
    for (size_t i = 0; i < tensors_.size(); ++i) {
      spool_.Add(i, row.substr(0, row_bytes_[i]));
      row.remove_prefix(row_bytes_[i]);
      ++tensors_[i].shape[0];
    }
  }
  void Seal() { spool_.Seal(); }

  const std::string& path() const override { return path_; }
  const std::vector<TensorInfo>& List() const override { return tensors_; }
  StreamPtr Read(const TensorInfo& tensor, const Region& region) const override {
    return std::make_unique<StackedStream>(spool_, Find(tensor.name) - tensors_.data(), tensor,
                                           region);
  }

 private:
  std::string path_;
  Spool spool_;
  std::vector<TensorInfo> tensors_;
  std::vector<uint64_t> row_bytes_;
};

class StackingSink final : public ItemSink {
 public:
  explicit StackingSink(StackedStore& store) : store_(store) {}
  void Add(std::string_view item) override { store_.Add(item); }
  void Finish() override { store_.Seal(); }

 private:
  StackedStore& store_;
};

class Unstacker {
 public:
  Unstacker(const TensorStore& store, const Schema& schema, int64_t rows)
      : rows_left_(rows), element_(schema.fields.size()) {
    for (size_t i = 0; i < element_.size(); ++i) {
      const Field& field = schema.fields[i];
      readers_.emplace_back(store.ReadWhole(*store.Find(field.name)));
      element_[i].Reset(Layout::kDense, 1);
      element_[i].tensors[0].dtype = field.dtype;
      element_[i].tensors[0].shape = field.shape.value_or(Shape());
    }
  }

  const Element* Next() {
    if (rows_left_ == 0) {
      for (StreamReader& reader : readers_) reader.AtEnd();  // which settles its checksum
      return nullptr;
    }
    --rows_left_;
    for (size_t i = 0; i < element_.size(); ++i) ReadRow(readers_[i], element_[i].tensors[0]);
    return &element_;
  }

 private:
  static void TakeExactly(StreamReader& reader, uint64_t size, std::string& out) {
    const Bytes bytes = reader.Take(size);
    if (bytes.size() < size) throw Damaged({.cause = "an array is truncated"});
    out += bytes.view;
  }

  static void ReadRow(StreamReader& reader, Tensor& tensor) {
    const uint64_t count = ElementCount(tensor.shape);
    std::string& data = tensor.Own();
    if (tensor.dtype->is_fixed_width()) {
      return TakeExactly(reader, CheckedMultiply(count, tensor.dtype->width), data);
    }
    for (uint64_t i = 0; i < count; ++i) {
      TakeExactly(reader, sizeof(uint64_t), data);
      TakeExactly(reader, Load<uint64_t>(&data[data.size() - sizeof(uint64_t)]), data);
    }
  }

  int64_t rows_left_;
  std::vector<StreamReader> readers_;
  Element element_;
};

}  // namespace

std::unique_ptr<TensorStore> StackColumns(RowSources sources, const WritePlan& options) {
  const std::string& path = sources.front()->path();
  Schema schema = MergedSchema(sources, options.columns);
  if (schema.fields.empty()) throw Unsupported({path, "", "it has no column to stack"});
  SettleShapes(sources, schema, options.on_damage);
  const std::set<std::string> repeated = schema.RepeatedNames();
  RefuseUnfit(schema, path, "a stacked array", [&](const Field& field) {
    const bool fits =
        field.layout == Layout::kDense && field.dtype->is_fixed_width() && HasFixedShape(field);
    if (repeated.contains(field.name)) {
      return std::string("its name repeats");
    }
    return fits ? "" : field.TypeText();
  });
  std::sort(schema.fields.begin(), schema.fields.end(),
            [](const Field& a, const Field& b) { return a.name < b.name; });
  auto store = std::make_unique<StackedStore>(path, schema);
  const auto join = [](std::span<const Cell* const> cells, std::string& out) {
    for (const Cell* cell : cells) out += cell->tensors[0].data();
  };
  const auto encoder_of = [&](const RowSource& source) {
    return EncodeCells(source, schema, join);
  };
  Pump(sources, encoder_of, std::make_unique<StackingSink>(*store), options);
  return store;
}

RowSourcePtr UnstackColumns(const TensorsPtr& tensors, const Selection& columns) {
  const TensorStore& store = *tensors;
  Schema schema;
  std::vector<std::string> shapes;
  std::optional<int64_t> rows;
  bool is_table = true;
  for (const TensorInfo& tensor : store.List()) {
    if (!columns.Keeps(tensor.name)) continue;
    shapes.push_back(fmt::format("'{}' {}", tensor.name, ShapeText(tensor.shape)));
    is_table =
        is_table && !tensor.shape.empty() && tensor.shape[0] == rows.value_or(tensor.shape[0]);
    if (!is_table) continue;
    store.CheckStructure(tensor);
    rows = tensor.shape[0];
    schema.fields.push_back(
        {tensor.name, tensor.dtype, Shape(tensor.shape.begin() + 1, tensor.shape.end())});
    CheckNestable(tensor.shape);
  }
  if (!is_table) {
    throw Unsupported({store.path(), "",
                       "to be columns, arrays need the same first dimension: " + Join(shapes),
                       "pick some with --select or --exclude"});
  }
  return FromElements(store.path(), schema, [tensors, schema, rows]() -> ElementSource {
    return [reader = std::make_shared<Unstacker>(*tensors, schema, rows.value_or(0))] {
      return reader->Next();
    };
  });
}

}  // namespace tfdig::dataset
