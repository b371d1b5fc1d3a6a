// All of an Example but its values.
//
// Where every feature has a fixed size, records differ in their values alone. Then one comparison
// stands for parsing a whole record.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace tfdig::dataset {

struct ExampleEntry;

class RecordLayout {
 public:
  // Of a record that has just been parsed. It learns one only where that is likely to pay.
  void Consider(std::string_view record, std::span<const ExampleEntry> entries);
  // Whether `record` is laid out as the one before it. If not, the layout is forgotten.
  bool Repeats(std::string_view record);

 private:
  std::string bytes_;
  std::string mask_;  // empty if none is known
  size_t last_size_ = 0;
  uint32_t pause_ = 0;  // records to let pass, since the last layout did not hold
};

// The same view, in a record that starts `distance` bytes further on.
inline std::string_view Shifted(std::string_view view, uintptr_t distance) {
  // As numbers, since the two records may lie in different arrays, and an empty view in none.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return {reinterpret_cast<const char*>(reinterpret_cast<uintptr_t>(view.data()) + distance),
          view.size()};
}

}  // namespace tfdig::dataset
