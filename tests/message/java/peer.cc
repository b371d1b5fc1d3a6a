// The C++ side of test_java.py, which describes the arguments and the output.
#include <tfdig/message.h>
#include <tfdig/messages/graph_transfer.pb.h>
#include <tfdig/messages/memory_dump.pb.h>
#include <tfdig/messages/snapshot.pb.h>
#include <tfdig/messages/step_stats.pb.h>
#include <tfdig/messages/variable.pb.h>

#include <array>
#include <bit>
#include <cmath>
#include <fstream>
#include <iostream>
#include <random>

namespace {

using google::protobuf::Message;
using Field = google::protobuf::FieldDescriptor;

std::mt19937_64 random_bits(2);

std::string RandomString(const Field* field) {
  std::string text;
  for (int n = random_bits() % 60; n > 0; --n) {
    if (field->type() == Field::TYPE_BYTES) {
      text += static_cast<char>(random_bits());
    } else {
      text += std::array{"a", "/", "é", "\x01", "😀"}[random_bits() % 5];
    }
  }
  return text;
}

void Fill(Message& message);

void PutRandomValue(Message& message, const Field* field) {
  const auto& r = *message.GetReflection();
  const int shift = random_bits() % 64;
  const int64_t number = static_cast<int64_t>(random_bits()) >> shift;
#define PUT(Type, value) \
  field->is_repeated() ? r.Add##Type(&message, field, value) : r.Set##Type(&message, field, value)
  switch (field->cpp_type()) {
    case Field::CPPTYPE_INT32:
      return PUT(Int32, number);
    case Field::CPPTYPE_INT64:
      return PUT(Int64, number);
    case Field::CPPTYPE_UINT32:
      return PUT(UInt32, number);
    case Field::CPPTYPE_UINT64:
      return PUT(UInt64, number);
    case Field::CPPTYPE_BOOL:
      return PUT(Bool, number < 0);
    case Field::CPPTYPE_FLOAT:
      return PUT(Float, number % 7 == 0 ? NAN : number / 3.0F);
    case Field::CPPTYPE_ENUM:
      return PUT(EnumValue, random_bits() % 40);
    case Field::CPPTYPE_STRING:
      return PUT(String, RandomString(field));
    default:
      Fill(field->is_repeated() ? *r.AddMessage(&message, field)
                                : *r.MutableMessage(&message, field));
  }
}

void Fill(Message& message) {
  const auto& type = *message.GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    for (int n = random_bits() % 4; n > 0; --n) PutRandomValue(message, type.field(i));
  }
  if (random_bits() % 8 == 0 && type.map_key() == nullptr) {
    auto& unknown = *message.GetReflection()->MutableUnknownFields(&message);
    unknown.AddLengthDelimited(999, "later");
  }
}

std::string Hex(const std::string& bytes) {
  std::string hex;
  for (const uint8_t byte : bytes)
    hex += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return hex;
}

// Unsigned numbers are spelled with a sign, as Java holds them.
std::string Spell(const Message& message, const Field* field, int index) {
  const auto& r = *message.GetReflection();
#define GET(Type) \
  (field->is_repeated() ? r.GetRepeated##Type(message, field, index) : r.Get##Type(message, field))
  switch (field->cpp_type()) {
    case Field::CPPTYPE_INT32:
      return std::to_string(GET(Int32));
    case Field::CPPTYPE_INT64:
      return std::to_string(GET(Int64));
    case Field::CPPTYPE_UINT32:
      return std::to_string(static_cast<int32_t>(GET(UInt32)));
    case Field::CPPTYPE_UINT64:
      return std::to_string(static_cast<int64_t>(GET(UInt64)));
    case Field::CPPTYPE_BOOL:
      return GET(Bool) ? "true" : "false";
    case Field::CPPTYPE_FLOAT:
      return std::to_string(std::bit_cast<int32_t>(GET(Float)));
    case Field::CPPTYPE_ENUM:
      return std::to_string(GET(EnumValue));
    default:
      return Hex(GET(String));
  }
}

void Describe(const Message& message, const std::string& path) {
  const auto& r = *message.GetReflection();
  std::string unknown;
  r.GetUnknownFields(message).SerializeToString(&unknown);
  std::cout << path << '=' << Hex(unknown) << '\n';
  std::vector<const Field*> fields;
  r.ListFields(message, &fields);
  for (const Field* field : fields) {
    const std::string step = path + '.' + field->name() + '.';
    for (int index = 0; index < (field->is_repeated() ? r.FieldSize(message, field) : 1); ++index) {
      if (field->is_map()) {
        const Message& entry = GET(Message);
        std::cout << step << Spell(entry, field->message_type()->map_key(), 0) << '='
                  << Spell(entry, field->message_type()->map_value(), 0) << '\n';
      } else if (field->message_type() != nullptr) {
        Describe(GET(Message), step + std::to_string(index));
      } else {
        std::cout << step << index << '=' << Spell(message, field, index) << '\n';
      }
    }
  }
}

template <typename M>
void Write(const std::string& folder, int count) {
  std::ofstream stream(folder + M::descriptor()->name(), std::ios::binary);
  for (int i = 0; i < count; ++i) {
    const std::string name = M::descriptor()->name() + '.' + std::to_string(i);
    M message;
    Fill(message);
    std::ofstream(folder + name, std::ios::binary) << message.SerializeAsString();
    tfdig::WriteDelimited(message, stream);
    // In a copy, a map has each key once.
    Describe(M(message), name);
  }
}

template <typename M>
void Read(const std::string& folder, int count) {
  std::ifstream stream(folder + M::descriptor()->name(), std::ios::binary);
  for (int i = 0; i < count; ++i) {
    const std::string name = M::descriptor()->name() + '.' + std::to_string(i);
    std::ifstream file(folder + name, std::ios::binary);
    const M single = tfdig::Parse<M>(file);
    const auto in_stream = tfdig::ReadDelimited<M>(stream);
    if (!in_stream || !tfdig::Equal()(single, *in_stream)) {
      throw std::runtime_error("the stream differs at " + name);
    }
    Describe(single, name);
  }
  if (tfdig::ReadDelimited<M>(stream)) throw std::runtime_error("the stream is too long");
}

template <typename... Types>
void Run(bool writes, const std::string& folder, int count) {
  ((writes ? Write<Types> : Read<Types>)(folder, count), ...);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  using namespace tensorflow;
  Run<SnapShot, MemoryDump, StepStats, SaveSliceInfoDef, GraphTransferConstNodeInfo,
      GraphTransferInfo, data::experimental::SnapshotTensorMetadata>(
      argv[1] == std::string("write"), argv[2] + std::string("/"), std::stoi(argv[3]));
}
