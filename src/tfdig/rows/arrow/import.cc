#include <algorithm>
#include <atomic>

#include "tfdig/base/strings.h"
#include "tfdig/rows/arrow/arrow.h"
#include "tfdig/rows/arrow/metadata.h"
#include "tfdig/rows/arrow/node.h"
#include "tfdig/tensor/numbers.h"

namespace tfdig::dataset {
namespace {

template <typename Struct>
struct Owned : Struct {
  Owned() : Struct{} {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { Reset(); }

  void Reset() {
    if (this->release) this->release(this);
    this->release = nullptr;
  }
};

// The innermost list of a column may stand for a tensor.
std::optional<ArrowTensorType> TensorTypeOf(const ArrowNode& column) {
  const ArrowNode* at = &column;
  while (at->is_list() && at->children[0].is_list()) at = at->children.data();
  return ArrowTensorType::Of(*at);
}

// The lists of a column as a shape, and the node of its values.
const ArrowNode& Unnest(const ArrowNode& node, Shape& shape) {
  const ArrowNode* at = &node;
  for (; at->is_list(); at = at->children.data()) {
    shape.push_back(at->kind == ArrowNode::Kind::kFixedList ? at->fixed_size : -1);
  }
  return *at;
}

// The dtype that the metadata names, if the values are still stored as that dtype's would be.
const DType* TrueDType(const ArrowNode& column, const DType* stored, Shape& shape) {
  const DType* named = FindDType(column.Metadata(kDTypeKey));
  if (!named || &ArrowStorage(*named) != stored) return stored;
  if (named->type_class != TypeClass::kComplex) return named;
  if (shape.empty() || shape.back() != 2) return stored;
  shape.pop_back();
  return named;
}

// Lists within lists may differ in length, unless the metadata says otherwise.
void SetRaggedness(const ArrowNode& column, const Shape& shape, Field& field) {
  const std::string_view layout = column.Metadata(kLayoutKey);
  if (layout == "dense" || shape.empty()) return;
  for (size_t i = 1; i < shape.size(); ++i) {
    if (shape[i] < 0) field.ragged_rank = i;
  }
  const int64_t named = ParseInt(column.Metadata(kRaggedRankKey)).value_or(-1);
  if (named >= 0 && named < std::ssize(shape)) field.ragged_rank = named;
  if (field.ragged_rank > 0 || layout == "ragged") field.layout = Layout::kRagged;
  if (field.ragged_rank == 1 && shape.size() == 2 && layout == "feature_list") {
    field.role = Role::kFeatureList;
  }
  if (column.Metadata(kSplitsKey) == "int32") field.splits_dtype = &DTypeOf("int32");
}

// The dtype is null if the column is no tensor.
Field DenseField(const ArrowNode& column, const ArrowNode& lists) {
  Shape shape;
  const ArrowNode& leaf = Unnest(lists, shape);
  Field field{.dtype = TrueDType(column, leaf.dtype, shape), .nullable = true};
  if (lists.kind == ArrowNode::Kind::kNull) shape = {-1};
  if (leaf.is_text()) field.source_type = SourceType::kText;
  if (leaf.kind == ArrowNode::Kind::kNull) field.source_type = SourceType::kUnknown;
  SetRaggedness(column, shape, field);
  std::fill_n(shape.begin() + (shape.empty() ? 0 : 1), field.ragged_rank, -1);
  field.shape = std::move(shape);
  return field;
}

std::optional<Field> SparseField(const ArrowNode& column) {
  if (column.kind != ArrowNode::Kind::kStruct || column.children.size() != 3) return {};
  Field field = DenseField(column, column.children[1]);
  const std::array<Field, 3> parts = SparseParts(field);
  for (size_t i = 0; i < parts.size(); ++i) {
    const Field part = i == 1 ? field : DenseField(column.children[i], column.children[i]);
    if (column.children[i].name != parts[i].name || part.dtype != parts[i].dtype ||
        part.shape.value_or(Shape()).size() != parts[i].shape.value_or(Shape()).size()) {
      return {};
    }
  }
  field.layout = Layout::kSparse;
  field.shape.reset();
  if (!column.metadata.contains(kShapeKey)) return field;
  field.shape.emplace();
  for (const std::string_view size : Split(column.Metadata(kShapeKey), ',')) {
    if (!size.empty()) field.shape->push_back(ParseInt(size).value_or(-1));
  }
  return field;
}

class ArrowImporter {
 public:
  ArrowImporter(ArrowArrayStream* stream, const Selection& selection) {
    static_cast<ArrowArrayStream&>(stream_) = *stream;
    stream->release = nullptr;
    Owned<ArrowSchema> schema;
    Check(stream_.get_schema(&stream_, &schema));
    root_.emplace(schema);
    if (root_->kind != ArrowNode::Kind::kStruct) throw Usage("the Arrow stream is not of rows");
    AddColumns(*root_, "", {}, selection);
    AddRange(selection);
    element_.resize(schema_.fields.size());
  }

  const Schema& schema() const { return schema_; }
  const std::vector<std::string>& unfit() const { return unfit_; }
  bool Claim() { return !is_claimed_.exchange(true); }

  const Element* Next() {
    while (row_ >= batch_.length) {
      batch_.Reset();
      Check(stream_.get_next(&stream_, &batch_));
      if (!batch_.release && range_ && count_ != range_->size) RefuseStaleRange();
      if (!batch_.release) return nullptr;
      root_->Bind(batch_);
      row_ = 0;
    }
    for (size_t i = 0; i < columns_.size(); ++i) {
      try {
        ReadColumn(i);
      } catch (const Error& error) {
        RethrowAt(error, "", fmt::format("'{}'", schema_.fields[i].name));
      }
    }
    if (range_) {
      if (count_ >= range_->size) RefuseStaleRange();
      AppendFixed(builder_.Start(schema_.fields.back(), element_.back()),
                  range_->start + count_ * range_->step);
      builder_.Finish();
    }
    ++count_;
    ++row_;
    return &element_;
  }

 private:
  // From the root, through any structs, to the column's own node.
  using Path = std::vector<const ArrowNode*>;

  struct ArrowColumn {
    Path path;
    std::optional<ArrowTensorType> tensor_type;
    Field stored;  // with such a tensor still flat
  };

  void AddRange(const Selection& selection) {
    range_ = FindPandasRange(*root_);
    if (range_ && (!selection.Keeps(range_->name) || schema_.Find(range_->name) != kNoField))
      range_.reset();
    if (range_) schema_.fields.push_back({range_->name, &DTypeOf("int64"), Shape()});
  }

  [[noreturn]] void RefuseStaleRange() const {
    throw Unsupported(
        {.cause = fmt::format("the pandas index '{}' is of {}, which is not how many there are",
                              range_->name, Counted(range_->size, "row")),
         .way_out = "call reset_index() before the rows are cut, or leave it out with --exclude"});
  }

  void Check(int status) {
    if (status == 0) return;
    const char* message = stream_.get_last_error(&stream_);
    throw Error(ErrorCode::kIo, {.cause = message ? message : "the Arrow stream failed"});
  }

  void AddColumns(const ArrowNode& parent, const std::string& prefix, Path path,
                  const Selection& selection) {
    path.push_back(&parent);
    for (const ArrowNode& node : parent.children) {
      const std::string name = prefix + node.name;
      const std::optional<Field> sparse = SparseField(node);
      if (!sparse && node.kind == ArrowNode::Kind::kStruct) {
        AddColumns(node, name + "/", path, selection);
      } else if (selection.Keeps(name)) {
        Field& field = schema_.fields.emplace_back(sparse ? *sparse : DenseField(node, node));
        field.name = name;
        ArrowColumn& column = columns_.emplace_back(ArrowColumn{path, TensorTypeOf(node), field});
        column.path.push_back(&node);
        if (column.tensor_type && field.shape) {
          field.shape->pop_back();
          std::ranges::copy(column.tensor_type->shape(), std::back_inserter(*field.shape));
        }
        Shape unused;
        if (field.dtype) continue;
        unfit_.push_back(fmt::format("'{}' (Arrow format {})", name, Unnest(node, unused).format));
      }
    }
  }

  void ReadColumn(size_t i) {
    int64_t position = row_;
    for (const ArrowNode* node : columns_[i].path) {
      element_[i].present = !node->IsNull(position);
      if (!element_[i].present) return;
      if (node->kind == ArrowNode::Kind::kStruct) position += node->array->offset;
    }
    const ArrowNode& node = *columns_[i].path.back();
    const Field& field = columns_[i].stored;
    if (field.layout != Layout::kSparse) {
      ReadCell(node, position, field, element_[i]);
      if (const auto& type = columns_[i].tensor_type) type->Unflatten(element_[i].tensors.back());
      return;
    }
    const std::array<Field, 3> fields = SparseParts(field);
    std::array<Cell, 3> parts;
    for (size_t k = 0; k < parts.size(); ++k) {
      ReadCell(node.children[k], position, fields[k], parts[k]);
    }
    JoinSparse(parts, element_[i]);
  }

  void ReadCell(const ArrowNode& column, int64_t position, const Field& field, Cell& cell) {
    std::string& out = builder_.Start(field, cell);
    const ArrowNode* node = &column;
    int64_t begin = position;
    int64_t end = position + 1;
    // The items of neighbouring lists are neighbours too, so each level is one range.
    for (size_t depth = 0; node->is_list(); node = node->children.data(), ++depth) {
      for (int64_t i = begin; i < end; ++i) {
        if (node->IsNull(i)) throw Unsupported({.cause = "a tensor cannot hold a null list"});
        const auto [first, last] = node->RangeOf(i);
        builder_.AddList(depth, last - first);
      }
      if (begin == end) continue;
      end = node->RangeOf(end - 1).second;
      begin = node->RangeOf(begin).first;
    }
    node->AppendValues(begin, end, out);
    if (field.dtype->type_class == TypeClass::kFloat && field.dtype != node->dtype) {
      std::vector<double> numbers(end - begin);
      ToDoubles(*node->dtype, out.data(), numbers.size(), numbers.data());
      out.resize(numbers.size() * field.dtype->width);
      FromDoubles(*field.dtype, numbers.data(), numbers.size(), out.data());
    }
    builder_.Finish();
  }

  Owned<ArrowArrayStream> stream_;
  Owned<ArrowArray> batch_;
  std::optional<ArrowNode> root_;
  Schema schema_;
  std::vector<std::string> unfit_;
  std::vector<ArrowColumn> columns_;
  std::optional<PandasRange> range_;  // the last field, if set
  int64_t count_ = 0;
  std::atomic<bool> is_claimed_ = false;
  int64_t row_ = 0;
  CellBuilder builder_;
  Element element_;
};

}  // namespace

RowSourcePtr ImportStream(ArrowArrayStream* stream, std::string name, const Selection& columns) {
  auto importer = At(name, "", [&] { return std::make_shared<ArrowImporter>(stream, columns); });
  if (!importer->unfit().empty()) {
    throw Unsupported({name, "", "no tensor can hold " + Join(importer->unfit()),
                       "pick other columns with --select or --exclude"});
  }
  const auto open = [importer, name]() -> ElementSource {
    if (!importer->Claim()) throw Unsupported({name, "", "an Arrow stream can be read only once"});
    return [importer] { return importer->Next(); };
  };
  return FromElements(std::move(name), importer->schema(), open);
}

}  // namespace tfdig::dataset
