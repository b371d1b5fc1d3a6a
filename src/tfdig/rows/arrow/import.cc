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

// The nodes from a column down to its values, through its lists and any structs within them.
using Descent = std::vector<const ArrowNode*>;

// It ends at the first node that is no list.
Descent ThroughLists(const ArrowNode& node, Descent descent = {}) {
  descent.push_back(&node);
  while (descent.back()->is_list()) descent.push_back(descent.back()->children.data());
  return descent;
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
Field DenseField(const ArrowNode& column, const Descent& descent) {
  Shape shape;
  for (const ArrowNode* node : descent) {
    if (node->is_list())
      shape.push_back(node->kind == ArrowNode::Kind::kFixedList ? node->fixed_size : -1);
  }
  const ArrowNode& leaf = *descent.back();
  Field field{.dtype = TrueDType(column, leaf.dtype, shape), .nullable = true};
  if (descent.front()->kind == ArrowNode::Kind::kNull) shape = {-1};
  if (leaf.is_time) field.time_format = leaf.format;
  if (leaf.is_text()) field.source_type = SourceType::kText;
  if (leaf.kind == ArrowNode::Kind::kNull) field.source_type = SourceType::kUnknown;
  SetRaggedness(column, shape, field);
  std::fill_n(shape.begin() + (shape.empty() ? 0 : 1), field.ragged_rank, -1);
  field.shape = std::move(shape);
  return field;
}

std::optional<Field> SparseField(const ArrowNode& column) {
  if (column.kind != ArrowNode::Kind::kStruct || column.children.size() != 3) return {};
  Field field = DenseField(column, ThroughLists(column.children[1]));
  const std::array<Field, 3> parts = SparseParts(field);
  for (size_t i = 0; i < parts.size(); ++i) {
    const Field part =
        i == 1 ? field : DenseField(column.children[i], ThroughLists(column.children[i]));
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
    Descent descent;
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
      Path own = path;
      own.push_back(&node);
      if (const std::optional<Field> sparse = SparseField(node)) {
        if (selection.Keeps(name)) AddColumn(name, {own, {&node}, {}, *sparse});
      } else if (node.kind == ArrowNode::Kind::kStruct && !ImageTypeOf(node)) {
        AddColumns(node, name + "/", path, selection);
      } else {
        AddLeaves(name, own, ThroughLists(node), selection);
      }
    }
  }

  // A list of structs is a column of lists for each member.
  void AddLeaves(const std::string& name, const Path& path, const Descent& descent,
                 const Selection& selection) {
    const ArrowNode& node = *path.back();
    const std::optional<ImageType> image = ImageTypeOf(node);
    if (descent.back()->kind == ArrowNode::Kind::kStruct) {
      for (const ArrowNode& member : descent.back()->children) {
        // Hugging Face keeps an image as its bytes and a path.
        if (image && member.name != "bytes") continue;
        AddLeaves(image ? name : name + "/" + member.name, path, ThroughLists(member, descent),
                  selection);
      }
    } else if (selection.Keeps(name)) {
      Field field = DenseField(node, descent);
      if (field.dtype == &DTypeOf("string")) field.image = image;
      field.class_names = ClassNamesOf(*path.front(), node);
      AddColumn(name, {path, descent, TensorTypeOf(node), std::move(field)});
    }
  }

  void AddColumn(const std::string& name, ArrowColumn column) {
    column.stored.name = name;
    Field& field = schema_.fields.emplace_back(column.stored);
    if (column.tensor_type && field.shape) {
      field.shape->pop_back();
      std::ranges::copy(column.tensor_type->shape(), std::back_inserter(*field.shape));
    }
    if (!field.dtype)
      unfit_.push_back(fmt::format("'{}' (Arrow format {})", name, column.descent.back()->format));
    columns_.push_back(std::move(column));
  }

  void ReadColumn(size_t i) {
    int64_t position = row_;
    for (const ArrowNode* node : columns_[i].path) {
      element_[i].present = !node->IsNull(position);
      if (!element_[i].present) return;
      if (node != columns_[i].path.back()) position += node->array->offset;
    }
    const ArrowNode& node = *columns_[i].path.back();
    const Field& field = columns_[i].stored;
    if (field.layout != Layout::kSparse) {
      ReadCell(columns_[i].descent, position, field, element_[i]);
      if (const auto& type = columns_[i].tensor_type) type->Unflatten(element_[i].tensors.back());
      return;
    }
    const std::array<Field, 3> fields = SparseParts(field);
    std::array<Cell, 3> parts;
    for (size_t k = 0; k < parts.size(); ++k) {
      ReadCell(ThroughLists(node.children[k]), position + node.array->offset, fields[k], parts[k]);
    }
    JoinSparse(parts, element_[i]);
  }

  void ReadCell(const Descent& descent, int64_t position, const Field& field, Cell& cell) {
    std::string& out = builder_.Start(field, cell);

    int64_t begin = position;
    int64_t end = position + 1;
    // The items of neighbouring lists are neighbours too, so each level is one range.
    size_t depth = 0;
    for (const ArrowNode* level : std::span(descent).first(descent.size() - 1)) {
      for (int64_t i = begin; i < end; ++i) {
        if (level->IsNull(i))
          throw Unsupported({.cause = level->is_list()
                                          ? "a tensor cannot hold a null list"
                                          : "a tensor cannot hold the null within its list"});
        if (!level->is_list()) continue;
        const auto [first, last] = level->RangeOf(i);
        builder_.AddList(depth, last - first);
      }
      depth += level->is_list() ? 1 : 0;
      if (begin == end) continue;
      end = level->is_list() ? level->RangeOf(end - 1).second : end + level->array->offset;
      begin = level->is_list() ? level->RangeOf(begin).first : begin + level->array->offset;
    }
    const ArrowNode* node = descent.back();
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
