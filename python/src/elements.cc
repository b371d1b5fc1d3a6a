#include "elements.h"

#include <algorithm>

#include "arrays.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/rows/frames.h"
#include "tfdig/rows/tensor_wire.h"

namespace tfdig::python {
namespace {

using dataset::Cell;
using dataset::Structure;

nb::object TensorToArray(const dataset::Tensor& tensor) {
  return ToArray(*tensor.dtype, tensor.shape, tensor.data());
}

nb::object CellToPython(const Cell& cell) {
  if (!cell.present) return nb::none();
  if (cell.layout == dataset::Layout::kDense) return ToArrayOrScalar(cell.tensors[0]);
  if (cell.layout == dataset::Layout::kSparse) {
    return PackageItem("_values", "Sparse")(TensorToArray(cell.tensors[0]),
                                            TensorToArray(cell.tensors[1]),
                                            TensorToArray(cell.tensors[2]));
  }
  nb::list splits;
  for (size_t i = 0; i + 1 < cell.tensors.size(); ++i)
    splits.append(TensorToArray(cell.tensors[i]));
  return PackageItem("_values", "Ragged")(TensorToArray(cell.values()), nb::tuple(splits));
}

// The encoded images of a value, however it holds them, as pixels.
nb::object WithPixels(const dataset::Field& field, const nb::object& value) {
  if (!field.image) return value;
  return PackageItem("_images", "decode")(value, NumPyDType(*field.image->dtype),
                                          field.image->channels, field.name);
}

// Puts a value for each field into the structure of an element.
class Nester {
 public:
  explicit Nester(const dataset::Schema& schema)
      : structure_(schema.structure.value_or(
            Structure{.kind = Structure::Kind::kDict,
                      .keys = schema.Names(),
                      .items = std::vector<Structure>(schema.fields.size())})) {}

  nb::object Nest(const std::function<nb::object()>& next) { return Build(structure_, next); }

 private:
  // The keys of a dict, or the class of a named tuple.
  nb::handle Shared(const Structure& node) {
    Held& held = shared_[&node];
    if (held) return *held;
    const nb::tuple keys(nb::cast(node.keys));
    const bool is_dict = node.kind == Structure::Kind::kDict;
    held =
        Hold(is_dict ? nb::object(keys) : PackageItem("_values", "named_tuple")(node.name, keys));
    return *held;
  }

  nb::object Build(const Structure& node, const std::function<nb::object()>& next) {
    if (node.kind == Structure::Kind::kLeaf) return next();
    if (node.kind == Structure::Kind::kNone) return nb::none();
    if (node.kind == Structure::Kind::kDict) {
      const nb::handle keys = Shared(node);
      nb::dict dict;
      for (size_t i = 0; i < node.items.size(); ++i) {
        dict[nb::handle(PyTuple_GetItem(keys.ptr(), i))] = Build(node.items[i], next);
      }
      return dict;
    }
    nb::list items;
    for (const Structure& item : node.items) items.append(Build(item, next));
    if (node.kind == Structure::Kind::kList) return items;
    if (node.kind == Structure::Kind::kTuple) return nb::tuple(items);
    return Shared(node)(*items);
  }

  Structure structure_;
  std::map<const Structure*, Held> shared_;
};

class CellsMaker final : public ElementMaker {
 public:
  CellsMaker(const dataset::RowSource& dataset, const Selection& columns, bool decodes_images)
      : schema_(SelectFields(dataset.schema(), columns, dataset.path())),
        encoder_(ElementPacker(dataset, schema_)),
        nester_(schema_),
        decodes_images_(decodes_images) {}

  const dataset::EncoderFactory& encoder() const override { return encoder_; }

  nb::object Make(std::string_view item) override {
    Cell cell;
    const dataset::Field* field = schema_.fields.data();
    return nester_.Nest([&] {
      UnpackCell(item, cell);
      return decodes_images_ ? WithPixels(*field++, CellToPython(cell)) : CellToPython(cell);
    });
  }

 private:
  dataset::Schema schema_;
  dataset::EncoderFactory encoder_;
  Nester nester_;
  bool decodes_images_;
};

class ColumnsMaker final : public BatchMaker {
 public:
  ColumnsMaker(const dataset::Schema& schema, bool decodes_images)
      : schema_(schema), nester_(schema), decodes_images_(decodes_images) {}

  nb::object Make(const dataset::LoadedBatch& batch) override {
    size_t next = 0;
    return nester_.Nest([&] {
      const size_t i = next++;
      const nb::object values = ToValues(batch.columns[i]);
      return decodes_images_ ? WithPixels(schema_.fields[i], values) : values;
    });
  }

 private:
  static nb::object ToValues(const dataset::LoadedColumn& column) {
    if (column.stacked) return TensorToArray(*column.stacked);
    nb::list values;
    for (const Cell& cell : column.cells) values.append(CellToPython(cell));
    return values;
  }

  const dataset::Schema& schema_;
  Nester nester_;
  bool decodes_images_;
};

class RecordMaker final : public ElementMaker {
 public:
  RecordMaker(const dataset::RecordDataset& records, Selection columns)
      : type_(records.record_type()), columns_(std::move(columns)) {
    if (!columns_.keeps_all()) SelectFields(records.schema(), columns_, records.path());
    encoder_ = [&records, type = type_]() -> dataset::RowEncoder {
      return [&records, type, parser = dataset::ExampleParser(), cell = Cell()](
                 const dataset::Row& row, std::string& out) mutable {
        if (type == dataset::RecordType::kTensor) {
          ReadComponent(RecordData(row), cell);
          return PackCell(out, cell);
        }
        if (type != dataset::RecordType::kBytes) records.Parse(row, parser);
        out += RecordData(row);
      };
    };
  }

  const dataset::EncoderFactory& encoder() const override { return encoder_; }

  nb::object Make(std::string_view item) override {
    if (type_ == dataset::RecordType::kBytes) return ToBytes(item);
    if (type_ != dataset::RecordType::kTensor) return MakeExample(item);
    Cell cell;
    UnpackCell(item, cell);
    return CellToPython(cell);
  }

 private:
  // What lasts from record to record. Making values can let another thread in, so each call takes
  // it away and puts it back.
  struct Workspace {
    dataset::ExampleParser parser;
    std::vector<Held> names;  // by key; null for one that is not selected
    Cell cell;
  };

  nb::object MakeExample(std::string_view record) {
    std::unique_ptr<Workspace> work = idle_ ? std::move(idle_) : std::make_unique<Workspace>();
    dataset::ExampleParser& parser = work->parser;
    parser.Parse(record);
    while (work->names.size() < parser.key_count()) {
      const std::string& name = parser.key(work->names.size()).name;
      work->names.push_back(columns_.Keeps(name) ? Hold(ToText(name)) : nullptr);
    }
    nb::dict features;
    nb::dict lists;
    for (const dataset::ExampleEntry& entry : parser.entries()) {
      if (!work->names[entry.key]) continue;
      const bool is_list = parser.key(entry.key).is_list;
      (is_list ? lists : features)[*work->names[entry.key]] =
          MakeFeature(entry, is_list, work->cell);
    }
    const bool is_sequence = type_ == dataset::RecordType::kSequenceExample || parser.has_lists();
    idle_ = std::move(work);
    if (!is_sequence) return features;
    nb::dict whole;
    whole["context"] = features;
    whole["feature_lists"] = lists;
    return whole;
  }

  static nb::object MakeFeature(const dataset::ExampleEntry& entry, bool is_list, Cell& cell) {
    if (!is_list) return MakeList(entry.value, cell);
    nb::list steps;
    for (const dataset::FeatureView& step : entry.Steps()) steps.append(MakeList(step, cell));
    return steps;
  }

  static nb::object MakeList(const dataset::FeatureView& feature, Cell& cell) {
    if (feature.kind == dataset::FeatureKind::kNone) return nb::none();
    cell.Reset(dataset::Layout::kDense, 1);
    dataset::Tensor& tensor = cell.tensors[0];
    tensor.dtype = FeatureDType(feature.kind);
    tensor.shape.assign(1, feature.count);
    feature.AppendCanonical(tensor.Own());
    return TensorToArray(tensor);
  }

  dataset::RecordType type_;
  Selection columns_;
  dataset::EncoderFactory encoder_;
  std::unique_ptr<Workspace> idle_;
};

}  // namespace

std::unique_ptr<ElementMaker> NewElementMaker(const dataset::RowSource& dataset,
                                              const Selection& columns, bool decodes_images) {
  if (const auto* records = AsRecords(dataset))
    return std::make_unique<RecordMaker>(*records, columns);
  return std::make_unique<CellsMaker>(dataset, columns, decodes_images);
}

std::unique_ptr<BatchMaker> NewBatchMaker(const dataset::Schema& schema, bool decodes_images) {
  return std::make_unique<ColumnsMaker>(schema, decodes_images);
}

}  // namespace tfdig::python
