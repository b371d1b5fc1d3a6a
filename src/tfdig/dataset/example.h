// Example and SequenceExample, read in place.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/dataset/element.h"
#include "tfdig/dataset/wire.h"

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
  bool has_unknown_fields() const { return has_unknown_fields_; }
  // Null if the last record lacks it.
  const ExampleEntry* Find(std::string_view name, bool is_list) const;
  // Features and then feature lists, each by name.
  std::vector<const ExampleEntry*> Sorted() const;

  // Keys are numbered from 0 as they first occur, for the life of the parser.
  size_t key_count() const { return slots_.size() - 1; }
  const ExampleKey& key(uint32_t number) const { return slots_[number + 1].key; }

 private:
  // The bytes of a feature's entry that come before its values. Where sizes are fixed, as they
  // mostly are, they repeat in every record, and one comparison stands for parsing them.
  struct Opening {
    static constexpr size_t kWords = 4;

    std::array<uint64_t, kWords> words{1};  // with no mask, this matches nothing
    std::array<uint64_t, kWords> masks{};
    uint32_t size = 0;  // of the whole entry
    uint32_t count = 0;
    uint8_t wire_start = 0;
    uint8_t payload_start = 0;
    FeatureKind kind = FeatureKind::kNone;

    void Learn(const char* start, const ExampleEntry& entry);
    bool Matches(const char* start) const;
  };

  struct Slot {
    ExampleKey key;
    Opening opening;
    uint32_t next = 0;      // the slot that followed this one last time, and likely will again
    uint32_t position = 0;  // in entries_, if `record` is the current one
    uint64_t record = 0;
  };

  bool ParseUsual(std::string_view record);
  template <bool kIsList>
  bool ParseMap(std::string_view map, uint32_t& previous);
  void TakeRepeatedOpenings(std::string_view& map, uint32_t& previous);
  ExampleEntry& EntryOf(Slot& slot);
  uint32_t Intern(std::string_view name, bool is_list);

  std::vector<Slot> slots_{1};  // the first stands for the start of a record
  std::map<ExampleKey, uint32_t> slot_of_;
  std::vector<ExampleEntry> entries_;  // with room for every key
  uint32_t entry_count_ = 0;
  std::string rewritten_;
  uint64_t record_ = 0;
  bool has_lists_ = false;
  bool has_unknown_fields_ = false;
};

// A feature as a dense cell, or a feature list as a ragged one. `dtype` is for steps of no kind.
void EntryToCell(const ExampleEntry& entry, bool is_list, const DType* dtype, Cell& cell);

}  // namespace tfdig::dataset
