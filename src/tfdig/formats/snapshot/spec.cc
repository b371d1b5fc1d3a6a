#include "tfdig/formats/snapshot/spec.h"

#include <algorithm>

#include "tfdig/base/errors.h"
#include "tfdig/base/sizes.h"
#include "tfdig/messages/structure.pb.h"
#include "tfdig/proto/encoding.h"
#include "tfdig/tensor/tensor_proto.h"

namespace tfdig::dataset {
namespace {

using tensorflow::StructuredValue;
using tensorflow::TypeSpecProto;

constexpr std::string_view kNoneClass = "tf.NoneTensorSpec";

// Recursion is bounded by protobuf's own limit on nesting.
class SpecReader {
 public:
  Structure Read(const StructuredValue& value, const std::string& path) {
    switch (value.kind_case()) {
      case StructuredValue::kTensorSpecValue:
        return AddLeaf(path, value.tensor_spec_value().dtype(), value.tensor_spec_value().shape());
      case StructuredValue::kBoundedTensorSpecValue:
        return AddLeaf(path, value.bounded_tensor_spec_value().dtype(),
                       value.bounded_tensor_spec_value().shape());
      case StructuredValue::kTypeSpecValue:
        return ReadTypeSpec(value.type_spec_value(), path);
      case StructuredValue::kNoneValue:
        return {Structure::Kind::kNone};
      case StructuredValue::kTupleValue:
        return ReadSequence(Structure::Kind::kTuple, value.tuple_value().values(), path);
      case StructuredValue::kListValue:
        return ReadSequence(Structure::Kind::kList, value.list_value().values(), path);
      case StructuredValue::kDictValue:
        return ReadDict(value.dict_value(), path);
      case StructuredValue::kNamedTupleValue:
        return ReadNamedTuple(value.named_tuple_value(), path);
      default:
        throw Damaged({.cause = "it is not an element spec"});
    }
  }

  std::vector<Field> fields;
  bool is_foreign = false;

 private:
  static std::string Below(const std::string& path, const std::string& key) {
    return path + "/" + key;
  }

  Structure AddLeaf(const std::string& path, int dtype, const tensorflow::TensorShapeProto& proto) {
    std::optional<Shape> shape = ShapeOf(proto);
    if (shape && shape->size() > kMostDimensions) {
      throw Damaged({.cause = "a component has too many dimensions"});
    }
    fields.push_back({path.empty() ? "0" : path.substr(1), &DTypeOf(dtype), std::move(shape)});
    return {};
  }

  Structure ReadTypeSpec(const TypeSpecProto& spec, const std::string& path) {
    if (spec.type_spec_class_name().ends_with("NoneTensorSpec")) return {Structure::Kind::kNone};
    const bool is_ragged = spec.type_spec_class() == TypeSpecProto::RAGGED_TENSOR_SPEC;
    if (!is_ragged && spec.type_spec_class() != TypeSpecProto::SPARSE_TENSOR_SPEC) {
      is_foreign = true;
      return {};
    }
    const auto& state = spec.type_state().tuple_value().values();
    if (state.size() < (is_ragged ? 4 : 2)) throw Damaged({.cause = "a type spec is malformed"});
    AddLeaf(path, state[1].tensor_dtype_value(), state[0].tensor_shape_value());
    Field& field = fields.back();
    field.layout = is_ragged ? Layout::kRagged : Layout::kSparse;
    if (!is_ragged) return {};
    const int64_t rank = state[2].int64_value();
    if (rank < 0 || rank >= (field.shape && rank > 0 ? std::ssize(*field.shape) : MaxNesting())) {
      throw Damaged({.cause = "a ragged rank is out of range"});
    }
    field.ragged_rank = rank;
    if (state[3].tensor_dtype_value() == tensorflow::DT_INT32)
      field.splits_dtype = &DTypeOf("int32");
    return {};
  }

  Structure ReadSequence(Structure::Kind kind,
                         const google::protobuf::RepeatedPtrField<StructuredValue>& values,
                         const std::string& path) {
    Structure node{kind};
    for (const StructuredValue& value : values) {
      node.items.push_back(Read(value, Below(path, std::to_string(node.items.size()))));
    }
    return node;
  }

  Structure ReadDict(const tensorflow::DictValue& dict, const std::string& path) {
    Structure node{Structure::Kind::kDict};
    for (const auto& entry : dict.fields()) node.keys.push_back(entry.first);
    std::sort(node.keys.begin(), node.keys.end());
    for (const std::string& key : node.keys) {
      node.items.push_back(Read(dict.fields().at(key), Below(path, key)));
    }
    return node;
  }

  Structure ReadNamedTuple(const tensorflow::NamedTupleValue& tuple, const std::string& path) {
    Structure node{Structure::Kind::kNamedTuple, tuple.name()};
    for (const auto& pair : tuple.values()) {
      node.keys.push_back(pair.key());
      node.items.push_back(Read(pair.value(), Below(path, pair.key())));
    }
    return node;
  }
};

void WriteShape(const std::optional<Shape>& shape, tensorflow::TensorShapeProto& proto) {
  shape ? SetShape(*shape, proto) : proto.set_unknown_rank(true);
}

void WriteLeaf(const Field& field, StructuredValue& value) {
  const auto dtype = static_cast<tensorflow::DataType>(field.dtype->number);
  if (field.layout == Layout::kDense) {
    value.mutable_tensor_spec_value()->set_dtype(dtype);
    WriteShape(field.shape, *value.mutable_tensor_spec_value()->mutable_shape());
    return;
  }
  const bool is_ragged = field.layout == Layout::kRagged;
  TypeSpecProto& spec = *value.mutable_type_spec_value();
  spec.set_type_spec_class(is_ragged ? TypeSpecProto::RAGGED_TENSOR_SPEC
                                     : TypeSpecProto::SPARSE_TENSOR_SPEC);
  spec.set_type_spec_class_name(is_ragged ? "RaggedTensorSpec" : "SparseTensorSpec");
  spec.set_num_flat_components(is_ragged ? static_cast<int>(field.ragged_rank) + 1 : 3);
  tensorflow::TupleValue& state = *spec.mutable_type_state()->mutable_tuple_value();
  WriteShape(field.shape, *state.add_values()->mutable_tensor_shape_value());
  state.add_values()->set_tensor_dtype_value(dtype);
  if (!is_ragged) return;
  state.add_values()->set_int64_value(static_cast<int64_t>(field.ragged_rank));
  state.add_values()->set_tensor_dtype_value(field.splits_dtype ? tensorflow::DT_INT32
                                                                : tensorflow::DT_INT64);
}

void WriteNode(const Structure& node, const Field*& next, StructuredValue& value) {
  switch (node.kind) {
    case Structure::Kind::kLeaf:
      return WriteLeaf(*next++, value);
    case Structure::Kind::kNone: {
      TypeSpecProto& spec = *value.mutable_type_spec_value();
      spec.set_type_spec_class(TypeSpecProto::REGISTERED_TYPE_SPEC);
      spec.set_type_spec_class_name(std::string(kNoneClass));
      spec.mutable_type_state()->mutable_tuple_value();
      return;
    }
    case Structure::Kind::kTuple:
    case Structure::Kind::kList: {
      auto& values = node.kind == Structure::Kind::kList
                         ? *value.mutable_list_value()->mutable_values()
                         : *value.mutable_tuple_value()->mutable_values();
      for (const Structure& item : node.items) WriteNode(item, next, *values.Add());
      return;
    }
    case Structure::Kind::kDict: {
      auto& map = *value.mutable_dict_value()->mutable_fields();
      for (size_t i = 0; i < node.items.size(); ++i) {
        WriteNode(node.items[i], next, map[node.keys[i]]);
      }
      return;
    }
    case Structure::Kind::kNamedTuple:
      value.mutable_named_tuple_value()->set_name(node.name);
      for (size_t i = 0; i < node.items.size(); ++i) {
        tensorflow::PairValue& pair = *value.mutable_named_tuple_value()->add_values();
        pair.set_key(node.keys[i]);
        WriteNode(node.items[i], next, *pair.mutable_value());
      }
  }
}

}  // namespace

Schema ParseSpec(std::string_view bytes, const std::string& file) {
  StructuredValue value;
  ParseBinary(bytes, value, file);
  SpecReader reader;
  Structure structure = At(file, "", [&] { return reader.Read(value, ""); });
  if (reader.is_foreign) return {.foreign_spec = std::string(bytes)};
  return {std::move(reader.fields), std::move(structure)};
}

std::string SerializeSpec(const Schema& schema) {
  if (!schema.foreign_spec.empty()) return schema.foreign_spec;
  const Structure dict{Structure::Kind::kDict, "", schema.Names(),
                       std::vector<Structure>(schema.fields.size())};
  StructuredValue value;
  const Field* next = schema.fields.data();
  WriteNode(schema.structure ? *schema.structure : dict, next, value);
  return SerializeBinary(value);
}

}  // namespace tfdig::dataset
