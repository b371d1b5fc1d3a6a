#include "tfdig/rows/example/example.h"

#include <algorithm>
#include <array>
#include <utility>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/messages/example.pb.h"
#include "tfdig/tensor/store.h"

namespace tfdig::dataset {
namespace {

[[gnu::always_inline]] inline bool CountVarints(std::string_view packed, uint32_t& count) {
  if (packed.size() > sizeof(uint64_t)) return CountPackedVarints(packed, count);
  for (const char byte : packed) count += (byte & 0x80) == 0 ? 1 : 0;
  return packed.empty() || (packed.back() & 0x80) == 0;
}

// A short list is read as the word that ends with it, which the opening before it makes safe. A
// loop would often mispredict its end.
[[gnu::always_inline]] inline bool CountVarintsAfterOpening(std::string_view packed,
                                                            uint32_t& count) {
  count = 0;
  if (packed.empty() || packed.size() > sizeof(uint64_t)) return CountVarints(packed, count);
  constexpr uint64_t kOnes = 0x0101'0101'0101'0101;
  const uint64_t ends =
      ~Load<uint64_t>(packed.data() + packed.size() - sizeof(uint64_t)) >> 7 & kOnes;
  count = (ends >> (64 - 8 * packed.size())) * kOnes >> 56;
  return ends >> 56 != 0;
}

[[gnu::always_inline]] inline bool ParseFeature(std::string_view feature, FeatureView& view) {
  view = {};
  if (feature.empty()) return true;
  const int field = feature[0] >> 3;
  std::string_view list;
  if (field < 1 || field > 3 || !TakeField(feature, BytesTag(field), list) || !feature.empty()) {
    return false;
  }
  view.kind = static_cast<FeatureKind>(field);
  if (view.kind == FeatureKind::kBytes) {
    view.payload = list;
    for (std::string_view value; TakeField(list, BytesTag(1), value);) ++view.count;
    return list.empty();
  }
  if (list.empty()) return true;
  if (!TakeField(list, BytesTag(1), view.payload) || !list.empty()) return false;
  if (view.kind == FeatureKind::kInt64) return CountVarints(view.payload, view.count);
  view.count = view.payload.size() / sizeof(float);
  return view.payload.size() % sizeof(float) == 0;
}

constexpr uint8_t KindBit(FeatureKind kind) { return (1U << static_cast<int>(kind)) & ~1U; }

bool ParseFeatureList(std::string_view list, ExampleEntry& entry) {
  entry.value = {list};
  entry.kinds = 0;
  FeatureView step;
  for (std::string_view feature; TakeField(list, BytesTag(1), feature); ++entry.value.count) {
    if (!ParseFeature(feature, step)) return false;
    entry.kinds |= KindBit(step.kind);
    if (step.kind != FeatureKind::kNone) entry.value.kind = step.kind;
  }
  return list.empty();
}

// Most names are so short that a call of memcmp would cost more than the rest of the feature.
[[gnu::always_inline]] inline bool IsSameName(std::string_view a, std::string_view b) {
  const size_t n = a.size();
  if (n != b.size() || n > 16 || n == 0) return a == b;
  const auto same = [&]<typename Word>(Word) {
    const size_t last = n - sizeof(Word);
    return Load<Word>(a.data()) == Load<Word>(b.data()) &&
           Load<Word>(a.data() + last) == Load<Word>(b.data() + last);
  };
  if (n < 4) return a[0] == b[0] && a[n / 2] == b[n / 2] && a[n - 1] == b[n - 1];
  return n < 8 ? same(uint32_t{}) : same(uint64_t{});
}

}  // namespace

const DType* FeatureDType(FeatureKind kind) {
  static const std::array<const DType*, 4> dtypes = {nullptr, &DTypeOf("string"),
                                                     &DTypeOf("float32"), &DTypeOf("int64")};
  return dtypes[static_cast<size_t>(kind)];
}

void FeatureView::AppendCanonical(std::string& out) const {
  if (kind == FeatureKind::kBytes) {
    ForEachBytes([&](std::string_view value) { AppendCanonicalString(out, value); });
  } else if (kind == FeatureKind::kInt64) {
    const size_t used = out.size();
    out.resize(used + count * sizeof(int64_t));
    StoreInt64s(&out[used]);
  } else {
    out += payload;
  }
}

std::vector<FeatureView> ExampleEntry::Steps() const {
  std::vector<FeatureView> steps;
  steps.reserve(value.count);
  value.ForEachBytes([&](std::string_view step) { ParseFeature(step, steps.emplace_back()); });
  return steps;
}

// 0 if the name is not UTF-8, which protobuf refuses.
uint32_t ExampleParser::Intern(std::string_view name, bool is_list) {
  SlotsByName& numbers = slot_of_[is_list];
  if (const auto found = numbers.find(name); found != numbers.end()) return found->second;
  if (!IsUtf8(name)) return 0;
  slots_.emplace_back().key = {is_list, std::string(name)};
  entries_.emplace_back();
  return numbers[std::string(name)] = slots_.size() - 1;
}

void ExampleParser::Slot::Learn(const char* start, const ExampleEntry& entry) {
  const FeatureView& value = entry.value;
  if (value.count == 0 || (value.kind == FeatureKind::kBytes && value.count > 1)) return;
  // A lone string's tag and length belong to the opening, since they settle the count.
  std::string_view values = value.payload;
  if (std::string_view list = values; value.kind == FeatureKind::kBytes) {
    TakeField(list, BytesTag(1), values);
  }
  const std::string_view whole(start, entry.wire.data() + entry.wire.size());
  if (!opening.Learn(whole, values.data() - start, key.name.size())) return;
  kind = value.kind;
  kinds = entry.kinds;
  wire_start = entry.wire.data() - start;
  payload_start = value.payload.data() - start;
}

inline void ExampleParser::TakeRepeatedOpenings(std::string_view& map, uint32_t& previous) {
  constexpr int kMostAbsentInARow = 3;
  const char* at = map.data();
  const char* const end = at + map.size();
  // In locals, which the stores below cannot be thought to change.
  Slot* const slots = slots_.data();
  ExampleEntry* const entries = entries_.data();
  const uint64_t record = record_;
  uint32_t entry_count = entry_count_;
  uint32_t last = previous;
  uint32_t number = slots[last].next;
  while (static_cast<size_t>(end - at) >= Opening::kReach) {
    size_t size = slots[number].opening.Measure(at);
    for (int absent = 0; size == 0 && absent < kMostAbsentInARow; ++absent) {
      number = slots[number].next;
      size = slots[number].opening.Measure(at);
    }
    Slot& slot = slots[number];
    if (size == 0 || size > static_cast<size_t>(end - at) || slot.record == record) break;
    const std::string_view payload(at + slot.payload_start, size - slot.payload_start);
    uint32_t count = 1;
    if (slot.kind == FeatureKind::kFloat) {
      if (payload.size() % sizeof(float) != 0) break;
      count = payload.size() / sizeof(float);
    } else if (slot.kind == FeatureKind::kInt64 && !CountVarintsAfterOpening(payload, count)) {
      break;
    }
    last = std::exchange(number, slot.next);
    slot.record = record;
    slot.position = entry_count;
    // Member by member: a whole entry would be made on the stack, and reloading that stalls.
    ExampleEntry& entry = entries[entry_count++];
    entry.wire = std::string_view(at + slot.wire_start, size - slot.wire_start);
    entry.value.payload = std::string_view(payload.data(), payload.size());
    entry.value.count = count;
    entry.value.kind = slot.kind;
    entry.key = last - 1;
    entry.kinds = slot.kinds;
    at += size;
  }
  map = {at, static_cast<size_t>(end - at)};
  entry_count_ = entry_count;
  previous = last;
}

template <bool kIsList>
bool ExampleParser::ParseMap(std::string_view map, uint32_t& previous) {
  while (true) {
    if (!kIsList) TakeRepeatedOpenings(map, previous);
    const std::string_view start = map;
    std::string_view wire;
    if (!TakeField(map, BytesTag(1), wire)) return map.empty();
    std::string_view rest = wire;
    std::string_view name;
    std::string_view value;
    if (!TakeField(rest, BytesTag(1), name) || !TakeField(rest, BytesTag(2), value) ||
        !rest.empty()) {
      return false;
    }
    uint32_t number = slots_[previous].next;
    const ExampleKey& guess = slots_[number].key;
    if (number == 0 || guess.is_list != kIsList || !IsSameName(guess.name, name)) [[unlikely]] {
      number = Intern(name, kIsList);
      if (number == 0) return false;
      slots_[previous].next = number;
    }
    previous = number;
    Slot& slot = slots_[number];
    // Of a repeated key, the last entry wins.
    if (std::exchange(slot.record, record_) != record_) slot.position = entry_count_++;
    ExampleEntry& entry = entries_[slot.position];
    entry.wire = wire;
    entry.key = number - 1;
    if (kIsList ? !ParseFeatureList(value, entry) : !ParseFeature(value, entry.value)) return false;
    if (kIsList) continue;
    entry.kinds = KindBit(entry.value.kind);
    // Now and then only, so that a feature whose size varies does not pay for it each time.
    const bool is_time = !slot.opening.is_known() || record_ % 64 == 0;
    if (is_time) slot.Learn(start.data(), entry);
  }
}

bool ExampleParser::ParseUsual(std::string_view record) {
  ++record_;
  entry_count_ = 0;
  has_lists_ = false;
  uint32_t previous = 0;
  for (std::string_view map; !record.empty();) {
    if (TakeField(record, BytesTag(1), map)) {
      if (!ParseMap<false>(map, previous)) return false;
    } else {
      has_lists_ = true;
      if (!TakeField(record, BytesTag(2), map) || !ParseMap<true>(map, previous)) return false;
    }
  }
  return true;
}

bool ExampleParser::Parse(std::string_view record) {
  const auto start = reinterpret_cast<uintptr_t>(record.data());
  const uintptr_t distance = start - std::exchange(start_, start);
  if (layout_.Repeats(record)) {
    for (ExampleEntry& entry : std::span(entries_.data(), entry_count_)) {
      entry.wire = Shifted(entry.wire, distance);
      entry.value.payload = Shifted(entry.value.payload, distance);
    }
    repeat_distance_ = distance;
    return true;
  }
  repeat_distance_.reset();
  has_unknown_fields_ = false;
  if (record.size() > INT32_MAX) return false;
  was_rewritten_ = !ParseUsual(record);
  if (!was_rewritten_) {
    if (!has_lists_) layout_.Consider(record, entries());
    return true;
  }
  tensorflow::SequenceExample message;
  if (!message.ParseFromArray(record.data(), static_cast<int>(record.size()))) return false;
  const size_t size = message.ByteSizeLong();
  message.DiscardUnknownFields();
  rewritten_ = message.SerializeAsString();
  has_unknown_fields_ = rewritten_.size() != size;
  return ParseUsual(rewritten_);
}

const ExampleEntry* ExampleParser::Find(std::string_view name, bool is_list) const {
  const auto found = slot_of_[is_list].find(name);
  if (found == slot_of_[is_list].end()) return nullptr;
  const Slot& slot = slots_[found->second];
  return slot.record == record_ ? &entries_[slot.position] : nullptr;
}

std::vector<const ExampleEntry*> ExampleParser::Sorted() const {
  std::vector<const ExampleEntry*> sorted;
  sorted.reserve(entry_count_);
  for (const ExampleEntry& entry : entries()) sorted.push_back(&entry);
  std::sort(sorted.begin(), sorted.end(),
            [this](const auto* a, const auto* b) { return key(a->key) < key(b->key); });
  return sorted;
}

void EntryToCell(const ExampleEntry& entry, bool is_list, const DType* dtype, Cell& cell) {
  cell.Reset(is_list ? Layout::kRagged : Layout::kDense, is_list ? 2 : 1);
  Tensor& values = cell.tensors.back();
  values.dtype = entry.kinds != 0 ? FeatureDType(entry.value.kind) : dtype;
  cell.present = is_list ? values.dtype != nullptr : entry.kinds != 0;
  std::string& data = values.Own();
  if (!is_list) {
    values.shape.assign(1, entry.value.count);
    entry.value.AppendCanonical(data);
    return;
  }
  // Steps of several kinds make no tensor. Their column is mixed, which those who need it refuse.
  if (std::popcount(entry.kinds) > 1) cell.present = false;
  Tensor& splits = cell.tensors[0];
  splits.dtype = FeatureDType(FeatureKind::kInt64);
  splits.shape.assign(1, int64_t{entry.value.count} + 1);
  std::string& ends = splits.Own();
  int64_t end = 0;
  AppendFixed(ends, end);
  for (const FeatureView& step : entry.Steps()) {
    step.AppendCanonical(data);
    AppendFixed(ends, end += step.count);
  }
  values.shape.assign(1, end);
}

}  // namespace tfdig::dataset
