// Example and SequenceExample, read in place.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "tfdig/proto/packed_varints.h"
#include "tfdig/proto/wire.h"
#include "tfdig/rows/element.h"
#include "tfdig/rows/example/opening.h"
#include "tfdig/rows/example/record_layout.h"

namespace tfdig::dataset {

// The numbers are those of Feature's fields.
enum class FeatureKind : uint8_t { kNone = 0, kBytes = 1, kFloat = 2, kInt64 = 3 };

// Null for kNone.
const DType* FeatureDType(FeatureKind kind);

// A Feature that has been checked.
struct FeatureView {
  std::string_view payload;  // packed numbers, or the fields of a BytesList
  uint32_t count = 0;
  FeatureKind kind = FeatureKind::kNone;

  template <typename Take>
  void ForEachInt64(const Take& take) const {
    std::string_view rest = payload;
    for (uint64_t value = 0; TakeVarint(rest, value);) take(static_cast<int64_t>(value));
  }
  // Returns the end of what it stored.
  char* StoreInt64s(char* out) const {
    if (payload.size() > sizeof(uint64_t)) return UnpackVarints(payload, out);
    ForEachInt64([&](int64_t value) { Store(std::exchange(out, out + sizeof value), value); });
    return out;
  }
  template <typename Take>
  void ForEachBytes(const Take& take) const {
    std::string_view rest = payload;
    for (std::string_view value; TakeField(rest, BytesTag(1), value);) take(value);
  }
  void AppendCanonical(std::string& out) const;
};

// A feature or a feature list of one record.
struct ExampleEntry {
  std::string_view wire;  // the map's entry, less its tag and length
  // For a feature list: the FeatureList, its number of steps, and the kind of its last step that
  // has one.
  FeatureView value;
  uint32_t key = 0;   // see ExampleParser::key
  uint8_t kinds = 0;  // a bit for each FeatureKind but kNone that occurs

  std::vector<FeatureView> Steps() const;
};

struct ExampleKey {
  bool is_list = false;
  std::string name;

  auto operator<=>(const ExampleKey&) const = default;
};

// Gives what the generated class does. It reads the usual encoding itself, and has that class
// rewrite any other. Not thread-safe.
class ExampleParser {
 public:
  // False if the record is no SequenceExample, of which an Example is a case.
  bool Parse(std::string_view record);

  // Of the last record, into which they point, with no key twice.
  std::span<const ExampleEntry> entries() const { return {entries_.data(), entry_count_}; }
  bool has_lists() const { return has_lists_; }
  // If so, the entries point into the parser, and last only until the next record.
  bool was_rewritten() const { return was_rewritten_; }
  // If the record is laid out as the one before: how far on it starts. Its entries are the same,
  // Shifted by that.
  std::optional<uintptr_t> repeat_distance() const { return repeat_distance_; }
  bool has_unknown_fields() const { return has_unknown_fields_; }
  // Null if the last record lacks it.
  const ExampleEntry* Find(std::string_view name, bool is_list) const;
  // Features and then feature lists, each by name.
  std::vector<const ExampleEntry*> Sorted() const;

  // Keys are numbered from 0 as they first occur, for the life of the parser.
  size_t key_count() const { return slots_.size() - 1; }
  const ExampleKey& key(uint32_t number) const { return slots_[number + 1].key; }

 private:
  struct Slot {
    Opening opening;
    FeatureKind kind = FeatureKind::kNone;  // these four go with the opening
    uint8_t kinds = 0;
    uint8_t wire_start = 0;
    uint8_t payload_start = 0;
    uint32_t next = 0;      // the slot that followed this one last time, and likely will again
    uint32_t position = 0;  // in entries_, if `record` is the current one
    uint64_t record = 0;
    ExampleKey key;

    void Learn(const char* start, const ExampleEntry& entry);
  };

  struct NameHash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  using SlotsByName = std::unordered_map<std::string, uint32_t, NameHash, std::equal_to<>>;

  bool ParseUsual(std::string_view record);
  template <bool kIsList>
  bool ParseMap(std::string_view map, uint32_t& previous);
  void TakeRepeatedOpenings(std::string_view& map, uint32_t& previous);
  uint32_t Intern(std::string_view name, bool is_list);

  std::vector<Slot> slots_{1};          // the first stands for the start of a record
  std::array<SlotsByName, 2> slot_of_;  // features, and feature lists
  std::vector<ExampleEntry> entries_;   // with room for every key
  uint32_t entry_count_ = 0;
  std::string rewritten_;
  RecordLayout layout_;
  uintptr_t start_ = 0;  // of the last record
  std::optional<uintptr_t> repeat_distance_;
  uint64_t record_ = 0;
  bool has_lists_ = false;
  bool was_rewritten_ = false;
  bool has_unknown_fields_ = false;
};

// A feature as a dense cell, or a feature list as a ragged one. `dtype` is for steps of no kind.
void EntryToCell(const ExampleEntry& entry, bool is_list, const DType* dtype, Cell& cell);

}  // namespace tfdig::dataset
