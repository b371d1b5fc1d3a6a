// Reads the structure of a model. The enumerations name the slots of its tables.
#include <flatbuffers/flexbuffers.h>

#include <algorithm>
#include <set>

#include "tfdig/base/strings.h"
#include "tfdig/formats/tflite/flat_table.h"
#include "tfdig/formats/tflite/settings.h"
#include "tfdig/formats/tflite/tflite.h"
#include "tfdig/tensor/pieced_store.h"

namespace tfdig::tflite {
namespace {

// A slot of an operator's options that holds a list or a string.
struct ListSlot {
  int group;  // there are two unions of options
  int type;
  int slot;
  size_t item_width;
};

#include "tfdig/formats/tflite/builtin_ops.inc"

constexpr std::string_view kTypeNames[] = {
    "float32",  "float16",  "int32",     "uint8",         "int64",      "string",
    "bool",     "int16",    "complex64", "int8",          "float64",    "complex128",
    "uint64",   "resource", "variant",   "uint32",        "uint16",     "int4",
    "bfloat16", "int2",     "uint4",     "float8_e4m3fn", "float8_e5m2"};

void AppendLabelled(std::string& out, int label, std::string_view bytes) {
  out += fmt::format("{}:{}:", label, bytes.size());
  out += bytes;
}

// The same for equal tables, wherever they lie. `width_of` gives 0 for a slot that is a number.
std::string Fingerprint(const FlatTable& table, const std::function<size_t(int)>& width_of) {
  std::string out;
  for (const auto& [slot, raw] : table.RawSlots()) {
    if (const size_t width = width_of(slot); width > 0) {
      AppendLabelled(out, slot, table.Copy(slot, width));
    } else {
      AppendLabelled(out, slot, raw.substr(0, raw.find_last_not_of('\0') + 1));
    }
  }
  return out;
}

std::string ReadSparsity(const FlatTable& table) {
  enum Slot { kOrder, kBlocks, kAxes };
  enum AxisSlot { kFormat, kDenseSize, kSegmentType, kSegments, kIndexType, kIndices };
  if (!table.is_present()) return {};
  std::string out;
  for (const Slot slot : {kOrder, kBlocks}) AppendLabelled(out, slot, table.Copy(slot, 4));
  for (const FlatTable& axis : table.Tables(kAxes)) {
    AppendLabelled(out, axis.Number<int8_t>(kFormat),
                   std::to_string(axis.Number<int32_t>(kDenseSize)));
    for (const AxisSlot slot : {kSegmentType, kIndexType}) {
      const int type = axis.Number<uint8_t>(slot);
      AppendLabelled(out, type, axis.Table(slot + 1).Copy(0, type == 1 ? 4 : type == 2 ? 2 : 1));
    }
  }
  return out;
}

Quantization ReadQuantization(const FlatTable& table, const Shape& shape) {
  enum Slot { kScales = 2, kZeroPoints, kSchemeType, kScheme, kAxis };
  constexpr int kCustomScheme = 1;
  Quantization read{table.Numbers<float>(kScales), table.Numbers<int64_t>(kZeroPoints),
                    table.Number<int32_t>(kAxis)};
  if (const int type = table.Number<uint8_t>(kSchemeType); type != 0) {
    AppendLabelled(read.other_scheme, type,
                   Fingerprint(table.Table(kScheme), [&](int) { return type == kCustomScheme; }));
    return read;
  }
  if (read.scales.empty()) return {};
  const auto count = std::ssize(read.scales);
  if (std::ssize(read.zero_points) != count && read.zero_points.size() != 1)
    throw Damaged({.cause = "its scales and its zero points differ in number"});
  if (count > 1 && (read.axis < 0 || read.axis >= std::ssize(shape) || shape[read.axis] != count)) {
    throw Damaged({.cause = fmt::format("its {} scales do not fit axis {} of {}", count, read.axis,
                                        ShapeText(shape))});
  }
  read.zero_points.resize(count, int64_t{read.zero_points[0]});
  return read;
}

size_t InRange(int64_t number, size_t count, std::string_view noun) {
  if (number >= 0 && static_cast<size_t>(number) < count) return number;
  throw Damaged({.cause = fmt::format("it names {} {}, which does not exist", noun, number)});
}

// LiteRT runs the op that the options name, whatever the operator is called.
void ReadFlexOptions(const std::string& options, Operator& op) {
  const std::vector<uint8_t> bytes(options.begin(), options.end());
  std::vector<uint8_t> visited;
  if (!flexbuffers::VerifyBuffer(bytes.data(), bytes.size(), &visited))
    throw Damaged({.cause = "the options of its Flex op are malformed"});
  const flexbuffers::Vector parts = flexbuffers::GetRoot(bytes).AsVector();
  op.flex_op = parts[0].AsString().str();
  op.flex_node = parts[1].AsString().str();
  if (op.flex_op.empty()) throw Damaged({.cause = "the options of its Flex op name no op"});
}

class ModelReader {
 public:
  ModelReader(const SourcePtr& file, uint64_t size) : buffer_(file->Read(0, size)), model_{file} {}

  Model Read() {
    enum Slot { kVersion, kCodes, kSubgraphs, kDescription, kBuffers, kMetadata = 6, kSignatures };
    const FlatTable root(buffer_);
    if (const auto version = root.Number<uint32_t>(kVersion); version != 3)
      throw Unsupported({.cause = fmt::format("its version is {}, and LiteRT reads 3", version)});
    model_.description = root.Copy(kDescription);
    codes_ = root.Tables(kCodes);
    for (const FlatTable& buffer : root.Tables(kBuffers))
      buffers_.push_back(ExtentOf(buffer, 0, 1));
    for (const FlatTable& table : root.Tables(kSubgraphs)) {
      model_.subgraphs.push_back(At("", fmt::format("subgraph {}", model_.subgraphs.size()),
                                    [&] { return ReadSubgraph(table); }));
    }
    if (model_.subgraphs.empty()) throw Damaged({.cause = "it has no subgraph"});
    for (const FlatTable& entry : root.Tables(kMetadata))
      model_.metadata[entry.Copy(0)] = At("", "metadata", [&] { return BufferAt(entry, 1); });
    for (const FlatTable& table : root.Tables(kSignatures))
      model_.signatures.push_back(At("", "a signature", [&] { return ReadSignature(table); }));
    return std::move(model_);
  }

 private:
  // Bytes are in the FlatBuffer, or past 2 GB after it, at an offset that a size follows.
  Extent ExtentOf(const FlatTable& table, int inline_slot, int offset_slot) const {
    if (const std::string_view bytes = table.View(inline_slot); !bytes.empty())
      return {buffer_.OffsetOf(bytes), bytes.size()};
    const auto offset = table.Number<uint64_t>(offset_slot);
    return offset > 1 ? Extent{offset, table.Number<uint64_t>(offset_slot + 1)} : Extent();
  }

  Extent BufferAt(const FlatTable& table, int slot) const {
    const auto number = table.Number<uint32_t>(slot);
    return number == 0 ? Extent() : buffers_[InRange(number, buffers_.size(), "buffer")];
  }

  Tensor ReadTensor(const FlatTable& table, size_t number) {
    enum Slot {
      kShape,
      kType,
      kBuffer,
      kName,
      kQuantization,
      kIsVariable,
      kSparsity,
      kSignature,
      kExternalBuffer = 10
    };
    Tensor tensor{.name = table.Copy(kName), .shape = table.Numbers<int32_t, int64_t>(kShape)};
    while (tensor.name.empty() || !names_.insert(tensor.name).second)
      tensor.name += fmt::format("@{}:{}", model_.subgraphs.size(), number);
    At("", TensorPlace(tensor.name), [&] {
      const size_t type = table.Number<uint8_t>(kType);
      tensor.dtype = type < std::size(kTypeNames) ? FindDType(kTypeNames[type])
                                                  : &ForeignDType(fmt::format("tflite_{}", type));
      tensor.signature = table.Numbers<int32_t, int64_t>(kSignature);
      if (tensor.signature.empty()) tensor.signature = tensor.shape;
      tensor.data = BufferAt(table, kBuffer);
      if (tensor.is_constant()) CheckShape(*tensor.dtype, tensor.shape);
      tensor.quantization = ReadQuantization(table.Table(kQuantization), tensor.shape);
      tensor.sparsity = ReadSparsity(table.Table(kSparsity));
      tensor.is_variable = table.Number<uint8_t>(kIsVariable) != 0;
      tensor.is_external = table.Number<uint32_t>(kExternalBuffer) != 0;
    });
    return tensor;
  }

  static std::vector<int> ReadEnds(const FlatTable& table, int slot, const Subgraph& graph,
                                   bool may_lack) {
    std::vector<int> ends = table.Numbers<int32_t>(slot);
    for (const int end : ends) {
      if (end != kNoTensor || !may_lack) InRange(end, graph.tensors.size(), "tensor");
    }
    return ends;
  }

  Operator ReadOperator(const FlatTable& table, const Subgraph& graph) {
    enum Slot {
      kCode,
      kInputs,
      kOutputs,
      kOptionsType,
      kCustomOptions = 5,
      kLargeOptions = 9,
      kMoreOptionsType = 11
    };
    enum CodeSlot { kOldNumber, kCustomName, kVersion, kNumber };
    const FlatTable& code =
        codes_[InRange(table.Number<uint32_t>(kCode), codes_.size(), "op code")];
    const size_t number =
        std::max<int32_t>(code.Number<int8_t>(kOldNumber), code.Number<int32_t>(kNumber));
    Operator op{.op = number < std::size(kBuiltinOps) ? std::string(kBuiltinOps[number]) : "",
                .version = std::max(1, code.Number<int32_t>(kVersion)),
                .inputs = ReadEnds(table, kInputs, graph, true),
                .outputs = ReadEnds(table, kOutputs, graph, true)};
    op.is_custom = op.op.empty() || op.op == "CUSTOM";
    if (op.is_custom)
      op.op = op.op.empty() ? fmt::format("BUILTIN_{}", number) : code.Copy(kCustomName);
    for (const int group : {0, 1}) {
      const int type_slot = group == 0 ? kOptionsType : kMoreOptionsType;
      const int type = table.Number<uint8_t>(type_slot);
      op.options += Fingerprint(table.Table(type_slot + 1), [&](int slot) -> size_t {
        for (const ListSlot& list : kListSlots) {
          if (list.group == group && list.type == type && list.slot == slot) return list.item_width;
        }
        return 0;
      });
    }
    op.settings = ReadSettings(table.Number<uint8_t>(kOptionsType), table.Table(kOptionsType + 1));
    const Extent place = ExtentOf(table, kCustomOptions, kLargeOptions);
    std::string custom = table.Copy(kCustomOptions);
    if (custom.empty() && place.size > 0) {
      large_options_ = CheckedAdd(large_options_, place.size);
      CheckItemSize(large_options_, "the options of the operators");
      custom = model_.file->ReadExactly(place.offset, place.size).view;
    }
    if (op.is_custom && op.op.starts_with("Flex")) ReadFlexOptions(custom, op);
    op.options += custom;
    return op;
  }

  Subgraph ReadSubgraph(const FlatTable& table) {
    enum Slot { kTensors, kInputs, kOutputs, kOperators, kName };
    Subgraph graph{table.Copy(kName)};
    for (const FlatTable& tensor : table.Tables(kTensors))
      graph.tensors.push_back(ReadTensor(tensor, graph.tensors.size()));
    graph.inputs = ReadEnds(table, kInputs, graph, false);
    graph.outputs = ReadEnds(table, kOutputs, graph, false);
    for (const FlatTable& op : table.Tables(kOperators)) {
      graph.operators.push_back(At("", fmt::format("operator {}", graph.operators.size()),
                                   [&] { return ReadOperator(op, graph); }));
    }
    return graph;
  }

  Signature ReadSignature(const FlatTable& table) const {
    enum Slot { kInputs, kOutputs, kKey, kSubgraph = 4 };
    Signature signature{table.Copy(kKey), InRange(table.Number<uint32_t>(kSubgraph),
                                                  model_.subgraphs.size(), "subgraph")};
    const size_t count = model_.subgraphs[signature.subgraph].tensors.size();
    for (const Slot side : {kInputs, kOutputs}) {
      Signature::Ends& ends = side == kInputs ? signature.inputs : signature.outputs;
      for (const FlatTable& end : table.Tables(side))
        ends[end.Copy(0)] = static_cast<int>(InRange(end.Number<uint32_t>(1), count, "tensor"));
    }
    return signature;
  }

  FlatBuffer buffer_;
  Model model_;
  std::vector<FlatTable> codes_;
  std::vector<Extent> buffers_;
  std::set<std::string> names_;
  uint64_t large_options_ = 0;
};

}  // namespace

Match Sniff(Input& input) {
  const std::string_view head = input.head();
  return head.size() >= 8 && head.substr(4, 4) == "TFL3" ? Match::kCertain : Match::kNo;
}

ModelPtr ReadModel(const SourcePtr& file) {
  return At(file->name(), "", [&] {
    if (!file->Read(0, 8).view.ends_with("TFL3"))
      throw Damaged({.cause = "it does not start as a TFLite model does"});
    // Nothing tells where the FlatBuffer ends, and that of a large model is only its start.
    constexpr uint64_t kLikelySize = 32 * kMiB;
    ModelPtr model;
    const auto read = [&](uint64_t size) {
      model = std::make_shared<Model>(ModelReader(file, std::min(size, file->size())).Read());
    };
    if (file->size() <= kLikelySize || !Intact([&] { read(kLikelySize); }, [](const Problem&) {}))
      read(FLATBUFFERS_MAX_BUFFER_SIZE);
    return model;
  });
}

}  // namespace tfdig::tflite
