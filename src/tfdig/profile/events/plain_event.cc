#include "tfdig/profile/events/plain_event.h"

#include "tfdig/proto/wire.h"

namespace tfdig::profile {
namespace {

constexpr char kWallTimeTag = 1 << 3 | 1;
constexpr char kSimpleValueTag = 2 << 3 | 5;

template <typename T>
bool TakeFixedField(std::string_view& in, char tag, double& value) {
  if (in.size() <= sizeof(T) || in[0] != tag) return false;
  value = Load<T>(in.data() + 1);
  in.remove_prefix(1 + sizeof(T));
  return true;
}

// A float32 or float64 of rank 0, as content or in its typed list.
bool ReadPlainTensor(std::string_view in, double& number) {
  constexpr uint64_t kFloat32 = 1;
  constexpr uint64_t kFloat64 = 2;
  uint64_t dtype = 0;
  std::string_view bytes;
  if (!TakeNumberField(in, VarintTag(1), dtype) || (dtype != kFloat32 && dtype != kFloat64))
    return false;
  if (TakeField(in, BytesTag(2), bytes) && !bytes.empty()) return false;
  const bool is_narrow = dtype == kFloat32;
  if (!TakeField(in, BytesTag(4), bytes) && !TakeField(in, BytesTag(is_narrow ? 5 : 6), bytes))
    return false;
  if (!in.empty() || bytes.size() != (is_narrow ? sizeof(float) : sizeof(double))) return false;
  number = is_narrow ? Load<float>(bytes.data()) : Load<double>(bytes.data());
  return true;
}

bool ReadPlainValue(std::string_view in, PlainEvent::Scalar& scalar) {
  std::string_view part;
  if (!TakeField(in, BytesTag(1), scalar.tag) || scalar.tag.empty()) return false;
  if (!TakeFixedField<float>(in, kSimpleValueTag, scalar.number) &&
      !(TakeField(in, BytesTag(8), part) && ReadPlainTensor(part, scalar.number))) {
    return false;
  }
  TakeField(in, BytesTag(9), part);  // the metadata, which counts only in a tag's first value
  return in.empty();
}

}  // namespace

bool PlainEvent::Read(std::string_view record) {
  wall_time_s = 0;
  TakeFixedField<double>(record, kWallTimeTag, wall_time_s);
  uint64_t number = 0;
  std::string_view summary;
  if (!TakeNumberField(record, VarintTag(2), number)) return false;
  if (!TakeField(record, BytesTag(5), summary) || !record.empty()) return false;
  step = static_cast<int64_t>(number);
  scalars.clear();
  for (std::string_view value; TakeField(summary, BytesTag(1), value);) {
    if (!ReadPlainValue(value, scalars.emplace_back())) return false;
  }
  return summary.empty();
}

}  // namespace tfdig::profile
