// Every method family of TensorFlow's Java classes, in the C++ form that docs/messages.md gives.
#include "tfdig/message.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <sstream>
#include <unordered_map>

#include "tfdig/messages/graph.pb.h"
#include "tfdig/messages/graph_transfer.pb.h"
#include "tfdig/messages/memory_dump.pb.h"
#include "tfdig/messages/snapshot.pb.h"
#include "tfdig/messages/step_stats.pb.h"
#include "tfdig/messages/variable.pb.h"
#include "tfdig/proto/fields.h"
#include "tfdig/testing/files.h"

namespace tfdig {
namespace {

using tensorflow::GraphTransferConstNodeInfo;
using tensorflow::GraphTransferInfo;
using tensorflow::MemoryDump;
using tensorflow::SaveSliceInfoDef;
using tensorflow::SnapShot;
using tensorflow::StepStats;
using tensorflow::data::experimental::SnapshotTensorMetadata;
using testing::ErrorOf;
using testing::MessageOf;

template <typename M>
M FromText(const std::string& text) {
  M message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
  return message;
}

// Each sample sets every field of its class.
const std::unordered_map<std::string, std::string> kSampleTexts = {
    {"SnapShot", "action_count: 18446744073709551615 size: -2"},
    {"MemoryDump", R"(allocator_name: "bfc" bin_summary { bin: 1 } chunk { address: 256 }
                      snap_shot { size: 3 } stats { fragmentation_metric: 0.5 })"},
    {"StepStats", R"(dev_stats { device: "cpu" node_stats { node_name: "add" }
                                 thread_names { key: 7 value: "worker" } })"},
    {"SaveSliceInfoDef", R"(full_name: "w" full_shape: [10, 4] var_offset: 5 var_shape: [5, 4])"},
    {"GraphTransferConstNodeInfo",
     R"(name: "c" node_id: 2 shape: [1, 2] data: "\000\377" dtype: DT_UINT8)"},
    {"GraphTransferInfo", R"(node_info { name: "n" } const_node_info { name: "c" }
                             node_input_info { node_id: 1 } node_output_info { node_id: 1 }
                             graph_input_node_info { name: "in" }
                             graph_output_node_info { name: "out" } destination: HEXAGON)"},
    {"SnapshotTensorMetadata",
     "tensor_metadata { tensor_shape { dim { size: 3 } } tensor_size_bytes: 12 }"},
};

bool Same(const Message& a, const Message& b) { return Equal()(a, b); }

template <typename M>
class JavaFamily : public ::testing::Test {
 protected:
  const M sample_ = FromText<M>(kSampleTexts.at(std::string(M::descriptor()->name())));
  const std::string bytes_ = sample_.SerializeAsString();
};
using JavaClasses =
    ::testing::Types<SnapShot, MemoryDump, StepStats, SaveSliceInfoDef, GraphTransferConstNodeInfo,
                     GraphTransferInfo, SnapshotTensorMetadata>;
TYPED_TEST_SUITE(JavaFamily, JavaClasses);

TYPED_TEST(JavaFamily, DefaultInstanceAndDescriptor) {
  EXPECT_EQ(TypeParam::default_instance().ByteSizeLong(), 0);
  EXPECT_TRUE(Same(TypeParam(), TypeParam::default_instance()));
  EXPECT_EQ(this->sample_.GetDescriptor(), TypeParam::descriptor());
  EXPECT_EQ(this->sample_.GetTypeName(), TypeParam::descriptor()->full_name());
  EXPECT_TRUE(this->sample_.GetTypeName().starts_with("tensorflow."));
  EXPECT_EQ(FieldsOf(this->sample_).size(), TypeParam::descriptor()->field_count());
  EXPECT_EQ(TypeParam::descriptor()->extension_range_count(), 0);
}

TYPED_TEST(JavaFamily, BuildCopyAndClear) {
  const std::unique_ptr<TypeParam> fresh(this->sample_.New());
  EXPECT_TRUE(Same(*fresh, TypeParam()));
  EXPECT_TRUE(fresh->IsInitialized());
  TypeParam builder = this->sample_;
  TypeParam built = std::move(builder);
  EXPECT_TRUE(Same(built, this->sample_));
  built.Clear();
  EXPECT_TRUE(Same(built, TypeParam()));
  EXPECT_EQ(this->sample_.SerializeAsString(), this->bytes_);
}

TYPED_TEST(JavaFamily, MergeFromMessageAndStream) {
  const auto twice = Parse<TypeParam>(this->bytes_ + this->bytes_);
  TypeParam from_message;
  TypeParam from_stream;
  for (const TypeParam* expected : {&this->sample_, &twice}) {
    from_message.MergeFrom(this->sample_);
    google::protobuf::io::ArrayInputStream array(this->bytes_.data(), this->bytes_.size());
    google::protobuf::io::CodedInputStream coded(&array);
    EXPECT_TRUE(from_stream.MergeFromCodedStream(&coded));
    EXPECT_TRUE(Same(from_message, *expected));
    EXPECT_TRUE(Same(from_stream, *expected));
  }
}

TYPED_TEST(JavaFamily, ParseFromEverySource) {
  const std::string& bytes = this->bytes_;
  TypeParam parsed = this->sample_;
  EXPECT_TRUE(parsed.ParseFromArray(bytes.data(), bytes.size()) && Same(parsed, this->sample_));
  EXPECT_TRUE(parsed.ParseFromString(bytes) && Same(parsed, this->sample_));
  std::istringstream in(bytes);
  EXPECT_TRUE(parsed.ParseFromIstream(&in) && Same(parsed, this->sample_));
  google::protobuf::io::ArrayInputStream array(bytes.data(), bytes.size());
  google::protobuf::io::CodedInputStream coded(&array);
  EXPECT_TRUE(parsed.ParseFromCodedStream(&coded) && Same(parsed, this->sample_));
  EXPECT_TRUE(Same(Parse<TypeParam>(bytes), this->sample_));
  std::istringstream again(bytes);
  EXPECT_TRUE(Same(Parse<TypeParam>(again), this->sample_));
  EXPECT_NE(
      MessageOf([&] { Parse<TypeParam>(bytes.substr(0, bytes.size() - 1)); }).find("truncated"),
      std::string::npos);
}

TYPED_TEST(JavaFamily, WriteToAndToString) {
  std::string written;
  {
    google::protobuf::io::StringOutputStream stream(&written);
    google::protobuf::io::CodedOutputStream coded(&stream);
    EXPECT_TRUE(this->sample_.SerializeToCodedStream(&coded));
  }
  EXPECT_EQ(written.size(), this->sample_.ByteSizeLong());
  EXPECT_TRUE(Same(Parse<TypeParam>(written), this->sample_));
  std::string text;
  EXPECT_TRUE(google::protobuf::TextFormat::PrintToString(this->sample_, &text));
  EXPECT_TRUE(Same(FromText<TypeParam>(text), this->sample_));
}

TYPED_TEST(JavaFamily, DelimitedStreams) {
  const std::vector<TypeParam> messages = {this->sample_, {}, this->sample_};
  std::stringstream stream;
  for (const TypeParam& message : messages) WriteDelimited(message, stream);
  stream << "rest";
  for (const TypeParam& message : messages) {
    const auto read = ReadDelimited<TypeParam>(stream);
    EXPECT_TRUE(read && Same(*read, message));
  }
  std::string rest;
  stream >> rest;
  EXPECT_EQ(rest, "rest");
  EXPECT_FALSE(ReadDelimited<TypeParam>(stream));
}

TYPED_TEST(JavaFamily, EveryCutOfADelimitedMessageIsDamage) {
  std::ostringstream whole;
  WriteDelimited(this->sample_, whole);
  for (size_t size = 1; size < whole.str().size(); ++size) {
    std::istringstream cut(whole.str().substr(0, size));
    const auto error = ErrorOf([&] { ReadDelimited<TypeParam>(cut); });
    EXPECT_TRUE(error && error->code() == ErrorCode::kDamaged) << size;
  }
}

TYPED_TEST(JavaFamily, KeyOfAnUnorderedMap) {
  std::unordered_map<TypeParam, int, Hash, Equal> counts;
  ++counts[this->sample_];
  ++counts[Parse<TypeParam>(this->bytes_)];
  ++counts[TypeParam()];
  EXPECT_EQ(counts.size(), 2);
  EXPECT_EQ(counts.at(this->sample_), 2);
  EXPECT_NE(Hash()(this->sample_), Hash()(TypeParam()));
}

TYPED_TEST(JavaFamily, UnknownFieldsAreKept) {
  const std::string later_field = "\xf8\x07\x2a";  // 127: 42
  TypeParam message = Parse<TypeParam>(this->bytes_ + later_field);
  const auto* reflection = message.GetReflection();
  ASSERT_EQ(reflection->GetUnknownFields(message).field_count(), 1);
  EXPECT_EQ(reflection->GetUnknownFields(message).field(0).varint(), 42);
  EXPECT_EQ(TypeParam(message).SerializeAsString(), this->bytes_ + later_field);
  EXPECT_FALSE(Same(message, this->sample_));

  TypeParam other;
  reflection->MutableUnknownFields(&other)->MergeFrom(reflection->GetUnknownFields(message));
  EXPECT_EQ(other.SerializeAsString(), later_field);
  reflection->MutableUnknownFields(&message)->Clear();
  EXPECT_TRUE(Same(message, this->sample_));
}

// Sets or adds a value by reflection. An element is first added as a default, and then set.
void PutByReflection(const FieldValue& value, Message& to) {
  const auto& r = *to.GetReflection();
  const FieldDescriptor* field = &value.field;
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      if (!field->is_repeated()) return r.MutableMessage(&to, field)->CopyFrom(value.Child());
      r.AddMessage(&to, field);
      return r.MutableRepeatedMessage(&to, field, value.index)->CopyFrom(value.Child());
    case FieldDescriptor::CPPTYPE_INT64:
      if (!field->is_repeated()) return r.SetInt64(&to, field, value.Signed());
      r.AddInt64(&to, field, 0);
      return r.SetRepeatedInt64(&to, field, value.index, value.Signed());
    case FieldDescriptor::CPPTYPE_INT32:
      return r.SetInt32(&to, field, value.Signed());
    case FieldDescriptor::CPPTYPE_UINT64:
      return r.SetUInt64(&to, field, value.Unsigned());
    case FieldDescriptor::CPPTYPE_ENUM:
      return r.SetEnumValue(&to, field, value.Signed());
    default:
      return r.SetString(&to, field, value.String());
  }
}

TYPED_TEST(JavaFamily, Reflection) {
  TypeParam message;
  for (const FieldDescriptor* field : FieldsOf(this->sample_)) {
    for (auto [i, end] = IndexesOf(this->sample_, *field); i < end; ++i) {
      PutByReflection({this->sample_, *field, i}, message);
    }
  }
  EXPECT_TRUE(Same(message, this->sample_));
  for (const FieldDescriptor* field : FieldsOf(this->sample_)) {
    const size_t before = message.ByteSizeLong();
    message.GetReflection()->ClearField(&message, field);
    EXPECT_LT(message.ByteSizeLong(), before);
  }
  EXPECT_TRUE(Same(message, TypeParam()));
}

#define EXPECT_NUMBER_OF(M, x, X) \
  EXPECT_EQ(M::k##X##FieldNumber, M::descriptor()->FindFieldByName(#x)->number())

#define EXPECT_SCALAR_ACCESSORS(M, x, X, value) \
  {                                             \
    EXPECT_NUMBER_OF(M, x, X);                  \
    M m;                                        \
    m.set_##x(value);                           \
    EXPECT_EQ(Reparsed(m).x(), value);          \
    m.clear_##x();                              \
    EXPECT_TRUE(Same(m, M()));                  \
  }

#define EXPECT_NUMBER_LIST_ACCESSORS(M, x, X)                                               \
  {                                                                                         \
    EXPECT_NUMBER_OF(M, x, X);                                                              \
    M m;                                                                                    \
    const std::vector<int64_t> more = {3, 4};                                               \
    m.add_##x(0);                                                                           \
    m.set_##x(0, 1);                                                                        \
    m.mutable_##x()->Add(more.begin(), more.end());                                         \
    InsertAt(m.mutable_##x(), 1, 2);                                                        \
    EXPECT_EQ(m.x##_size(), 4);                                                             \
    EXPECT_EQ(m.x(1), 2);                                                                   \
    EXPECT_EQ(std::vector(m.x().begin(), m.x().end()), (std::vector<int64_t>{1, 2, 3, 4})); \
    m.clear_##x();                                                                          \
    EXPECT_TRUE(Same(m, M()));                                                              \
  }

// `text` is that of an element which is not the default.
#define EXPECT_MESSAGE_LIST_ACCESSORS(M, x, X, text)                           \
  {                                                                            \
    EXPECT_NUMBER_OF(M, x, X);                                                 \
    M m;                                                                       \
    const std::vector full = {FromText<std::decay_t<decltype(m.x(0))>>(text)}; \
    m.add_##x();                                                               \
    *m.add_##x() = full[0];                                                    \
    m.mutable_##x()->Add(full.begin(), full.end());                            \
    EXPECT_EQ(Likeness(m.x(), full[0]), "-xx");                                \
    *m.mutable_##x(0) = full[0];                                               \
    m.mutable_##x(1)->Clear();                                                 \
    EXPECT_EQ(Likeness(m.x(), full[0]), "x-x");                                \
    InsertAt(m.mutable_##x(), 0);                                              \
    InsertAt(m.mutable_##x(), 2, m.x(1));                                      \
    EXPECT_EQ(Likeness(Reparsed(m).x(), full[0]), "-xx-x");                    \
    EXPECT_EQ(m.x##_size(), 5);                                                \
    m.clear_##x();                                                             \
    EXPECT_TRUE(Same(m, M()));                                                 \
  }

template <typename M>
M Reparsed(const M& message) {
  return Parse<M>(message.SerializeAsString());
}

// An "x" for each element that equals `full`, and a "-" for each other.
template <typename List>
std::string Likeness(const List& list, const Message& full) {
  std::string pattern;
  for (const Message& element : list) pattern += Same(element, full) ? 'x' : '-';
  return pattern;
}

TEST(Accessors, SnapShot) {
  EXPECT_SCALAR_ACCESSORS(SnapShot, action_count, ActionCount, UINT64_MAX);
  EXPECT_SCALAR_ACCESSORS(SnapShot, size, Size, INT64_MIN);
}

TEST(Accessors, MemoryDump) {
  EXPECT_SCALAR_ACCESSORS(MemoryDump, allocator_name, AllocatorName, "GPU_0_bfc");
  EXPECT_MESSAGE_LIST_ACCESSORS(MemoryDump, bin_summary, BinSummary, "bin: 1");
  EXPECT_MESSAGE_LIST_ACCESSORS(MemoryDump, chunk, Chunk, "in_use: true");
  EXPECT_MESSAGE_LIST_ACCESSORS(MemoryDump, snap_shot, SnapShot, "size: 1");
  EXPECT_NUMBER_OF(MemoryDump, stats, Stats);
  MemoryDump dump;
  dump.mutable_stats()->set_num_allocs(3);
  EXPECT_TRUE(dump.has_stats());
  EXPECT_EQ(Reparsed(dump).stats().num_allocs(), 3);
  dump.clear_stats();
  EXPECT_FALSE(dump.has_stats());
}

TEST(Accessors, StepStats) {
  EXPECT_MESSAGE_LIST_ACCESSORS(StepStats, dev_stats, DevStats, "device: 'cpu'");
}

TEST(Accessors, SaveSliceInfoDef) {
  EXPECT_SCALAR_ACCESSORS(SaveSliceInfoDef, full_name, FullName, "größe");
  EXPECT_NUMBER_LIST_ACCESSORS(SaveSliceInfoDef, full_shape, FullShape);
  EXPECT_NUMBER_LIST_ACCESSORS(SaveSliceInfoDef, var_offset, VarOffset);
  EXPECT_NUMBER_LIST_ACCESSORS(SaveSliceInfoDef, var_shape, VarShape);
}

TEST(Accessors, GraphTransferConstNodeInfo) {
  using M = GraphTransferConstNodeInfo;
  EXPECT_SCALAR_ACCESSORS(M, name, Name, "weights");
  EXPECT_SCALAR_ACCESSORS(M, node_id, NodeId, -1);
  EXPECT_NUMBER_LIST_ACCESSORS(M, shape, Shape);
  EXPECT_SCALAR_ACCESSORS(M, data, Data, std::string("\0\xff", 2));
  EXPECT_SCALAR_ACCESSORS(M, dtype, Dtype, tensorflow::DT_QUINT8);
  EXPECT_SCALAR_ACCESSORS(M, dtype, Dtype, tensorflow::DataType(999));
}

TEST(Accessors, GraphTransferInfo) {
  using M = GraphTransferInfo;
  EXPECT_MESSAGE_LIST_ACCESSORS(M, node_info, NodeInfo, "node_id: 1");
  EXPECT_MESSAGE_LIST_ACCESSORS(M, const_node_info, ConstNodeInfo, "node_id: 1");
  EXPECT_MESSAGE_LIST_ACCESSORS(M, node_input_info, NodeInputInfo, "node_id: 1");
  EXPECT_MESSAGE_LIST_ACCESSORS(M, node_output_info, NodeOutputInfo, "node_id: 1");
  EXPECT_MESSAGE_LIST_ACCESSORS(M, graph_input_node_info, GraphInputNodeInfo, "shape: 1");
  EXPECT_MESSAGE_LIST_ACCESSORS(M, graph_output_node_info, GraphOutputNodeInfo, "shape: 1");
  EXPECT_SCALAR_ACCESSORS(M, destination, Destination, M::HEXAGON);
  EXPECT_SCALAR_ACCESSORS(M, destination, Destination, M::Destination(7));
}

TEST(Accessors, SnapshotTensorMetadata) {
  EXPECT_MESSAGE_LIST_ACCESSORS(SnapshotTensorMetadata, tensor_metadata, TensorMetadata,
                                "tensor_size_bytes: 8");
}

// None of the seven classes has a oneof or a list of strings.
TEST(Accessors, OneofAndStringList) {
  tensorflow::AttrValue value;
  value.set_i(1);
  value.GetReflection()->ClearOneof(&value, value.GetDescriptor()->FindOneofByName("value"));
  EXPECT_EQ(value.value_case(), tensorflow::AttrValue::VALUE_NOT_SET);
  tensorflow::NodeDef node;
  node.add_input("b");
  EXPECT_EQ(*InsertAt(node.mutable_input(), 0, "a"), "a");
  EXPECT_EQ(node.input(1), "b");
}

TEST(InsertAt, RefusesAnIndexOutsideTheList) {
  SaveSliceInfoDef info;
  for (const int index : {-1, 1}) {
    const auto error = ErrorOf([&] { InsertAt(info.mutable_full_shape(), index, 5); });
    EXPECT_TRUE(error && error->code() == ErrorCode::kUsage);
  }
  EXPECT_EQ(info.full_shape_size(), 0);
}

TEST(Equal, ComparesFloatsByBitsAndTypesByName) {
  const auto with_metric = [](float metric) {
    tensorflow::MemAllocatorStats stats;
    stats.set_fragmentation_metric(metric);
    return stats;
  };
  EXPECT_TRUE(Same(with_metric(NAN), with_metric(NAN)));
  EXPECT_FALSE(Same(with_metric(0.0F), with_metric(-0.0F)));
  EXPECT_FALSE(Same(SnapShot(), StepStats()));
}

TEST(Equal, IgnoresTheOrderOfAMap) {
  tensorflow::DeviceStepStats rising;
  tensorflow::DeviceStepStats falling;
  for (uint32_t id = 0; id < 100; ++id) {
    (*rising.mutable_thread_names())[id] = "t";
    (*falling.mutable_thread_names())[99 - id] = "t";
  }
  EXPECT_TRUE(Same(rising, falling));
  EXPECT_EQ(Hash()(rising), Hash()(falling));
}

TEST(WriteDelimited, RefusesAStringThatNoReaderWouldTake) {
  StepStats step;
  step.add_dev_stats()->set_device("\xff");
  EXPECT_TRUE(Same(step, step));
  std::ostringstream out;
  EXPECT_NE(MessageOf([&] { WriteDelimited(step, out); }).find("dev_stats[0].device"),
            std::string::npos);
  EXPECT_EQ(out.str(), "");
}

TEST(Streams, AFailureIsNotTakenForTheEnd) {
  const testing::TempFolder folder;
  std::ifstream missing(folder / "missing");
  std::ifstream unreadable(folder.path());
  std::ofstream unwritable(folder / "missing/file");
  for (const auto& error : {ErrorOf([&] { ReadDelimited<SnapShot>(missing); }),
                            ErrorOf([&] { Parse<SnapShot>(unreadable); }),
                            ErrorOf([&] { WriteDelimited(SnapShot(), unwritable); })}) {
    EXPECT_TRUE(error && error->code() == ErrorCode::kIo);
  }
}

}  // namespace
}  // namespace tfdig
