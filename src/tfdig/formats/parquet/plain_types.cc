#include "tfdig/formats/parquet/plain_types.h"

#include <algorithm>
#include <cstring>

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/formats/parquet/parquet.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/rows/values.h"

namespace tfdig::dataset {
namespace {

int32_t OffsetAt(const Array& array, int64_t i) {
  return Load<int32_t>(array.buffers[1].data() + i * sizeof(int32_t));
}

bool IsValidAt(const Array& array, int64_t i) {
  return array.null_count == 0 || (array.buffers[0].data()[i / 8] >> (i % 8) & 1) != 0;
}

// The value of each list, which has one or is null.
Array OnlyValues(Array lists, const DType& dtype) {
  Array values = std::move(lists.children[0]);
  if (lists.null_count == 0) return values;
  const size_t width = dtype.is_fixed_width() ? dtype.width : sizeof(int32_t);
  std::string spread((lists.length + 1) * width, '\0');
  for (int64_t i = 0; i <= lists.length; ++i) {
    // Strings keep their bytes, and a null gets the offset of the next.
    if (dtype.is_fixed_width() && (i == lists.length || !IsValidAt(lists, i))) continue;
    std::memcpy(&spread[i * width], values.buffers[1].data() + OffsetAt(lists, i) * width, width);
  }
  values.length = lists.length;
  values.null_count = lists.null_count;
  values.buffers[0] = lists.buffers[0];
  values.buffers[1] = Bytes::Own(std::move(spread));
  return values;
}

class RetypedBatches final : public BatchReader {
 public:
  RetypedBatches(std::unique_ptr<BatchReader> batches, Schema schema, std::vector<size_t> singles)
      : batches_(std::move(batches)), schema_(std::move(schema)), singles_(std::move(singles)) {}

  const Schema& schema() const override { return schema_; }

  std::optional<Batch> Next() override {
    std::optional<Batch> batch = batches_->Next();
    if (!batch) return batch;
    for (const size_t i : singles_) {
      Array& column = batch->columns[i];
      if (column.children[0].length != column.length - column.null_count)
        throw Damaged({.cause = fmt::format("'{}' has changed while it was being read",
                                            schema_.fields[i].name)});
      column = OnlyValues(std::move(column), *schema_.fields[i].dtype);
    }
    return batch;
  }

 private:
  std::unique_ptr<BatchReader> batches_;
  Schema schema_;
  std::vector<size_t> singles_;
};

}  // namespace

void PlainTypes::Traits::Add(const Array& column) {
  for (int64_t i = 0; is_single && i < column.length; ++i)
    is_single = OffsetAt(column, i + 1) - OffsetAt(column, i) == (IsValidAt(column, i) ? 1 : 0);
  const Array* strings = &column;
  while (!strings->children.empty()) strings = strings->children.data();
  for (int64_t i = 0; (is_text || is_image) && i < strings->length; ++i) {
    if (!IsValidAt(*strings, i)) continue;
    const std::string_view value = strings->buffers[2].view.substr(
        OffsetAt(*strings, i), OffsetAt(*strings, i + 1) - OffsetAt(*strings, i));
    has_strings = true;
    is_text = is_text && value.find('\0') == value.npos && IsUtf8(value);
    is_image = is_image && HasWord("jpg png webp gif bmp tiff", ExtensionOf(value));
  }
}

PlainTypes::PlainTypes(RowSources sources, const Schema& schema, const Selection& columns) {
  if (std::ranges::all_of(sources, [](const RowSourcePtr& source) { return IsParquet(*source); }))
    return;
  const bool has_examples = std::ranges::all_of(
      sources, [](const RowSourcePtr& source) { return AsRecords(*source) != nullptr; });
  const std::set<std::string> repeated = schema.RepeatedNames();
  for (const Field& field : schema.fields) {
    if (repeated.contains(field.name) || field.source_type == SourceType::kUnknown) continue;
    const bool is_bytes = field.dtype == &DTypeOf("string") && field.layout != Layout::kSparse &&
                          field.source_type != SourceType::kText && !field.image &&
                          field.name != kRecordColumn;
    const bool may_be_single =
        field.role == Role::kFeature && (field.shape == Shape{1} || field.shape == Shape{-1});
    if (is_bytes || may_be_single) traits_[field.name] = {may_be_single, is_bytes, is_bytes};
  }
  // The schema of Examples already tells which features have one value in every record.
  const auto needs_reading = [&](const Field& field) {
    const auto found = traits_.find(field.name);
    if (found == traits_.end()) return false;
    const bool is_settled =
        has_examples && field.shape == Shape{1} && field.dtype->is_fixed_width();
    return found->second.is_open() && !is_settled;
  };
  for (const RowSourcePtr& source : sources) {
    if (std::ranges::none_of(schema.fields, needs_reading)) return;
    Batcher batches({source, &source->underlying()}, {.on_damage = [](const Problem&) {}}, columns);
    while (const std::optional<Batch> batch = batches.Next()) {
      for (size_t i = 0; i < batch->columns.size(); ++i) {
        const Field& field = batches.schema().fields[i];
        const auto found = traits_.find(field.name);
        if (found == traits_.end()) continue;
        found->second.is_single &= field.role == Role::kFeature;
        found->second.Add(batch->columns[i]);
      }
      if (std::ranges::none_of(schema.fields, needs_reading)) return;
    }
  }
}

std::unique_ptr<BatchReader> PlainTypes::Apply(std::unique_ptr<BatchReader> batches) const {
  Schema schema = batches->schema();
  std::vector<size_t> singles;
  for (size_t i = 0; i < schema.fields.size(); ++i) {
    Field& field = schema.fields[i];
    const auto found = traits_.find(field.name);
    if (found == traits_.end()) continue;
    const Traits& traits = found->second;
    if (traits.has_strings && traits.is_text) field.source_type = SourceType::kText;
    if (traits.has_strings && traits.is_image && !traits.is_text)
      field.image = ImageType{&DTypeOf("uint8")};
    if (!traits.is_single) continue;
    field.shape = Shape();
    field.role = Role::kComponent;
    singles.push_back(i);
  }
  return std::make_unique<RetypedBatches>(std::move(batches), std::move(schema),
                                          std::move(singles));
}

}  // namespace tfdig::dataset
