#include "tfdig/rows/example/record_layout.h"

#include <algorithm>
#include <utility>

#include "tfdig/rows/example/example.h"

namespace tfdig::dataset {

void RecordLayout::Consider(std::string_view record, std::span<const ExampleEntry> entries) {
  // Parsing passes over long values, which a comparison would have to read.
  constexpr size_t kMostBytesForEachFeature = 128;
  const bool is_like_last = std::exchange(last_size_, record.size()) == record.size();
  if (pause_ > 0) --pause_;
  if (pause_ > 0 || !is_like_last || record.size() > kMostBytesForEachFeature * entries.size())
    return;
  bytes_ = record;
  mask_.assign(record.size(), '\xff');
  const auto keep_only = [&](std::string_view values, char bits) {
    if (!values.empty()) std::fill_n(&mask_[values.data() - record.data()], values.size(), bits);
  };
  for (const ExampleEntry& entry : entries) {
    const FeatureView& feature = entry.value;
    if (feature.kind == FeatureKind::kBytes) {
      feature.ForEachBytes([&](std::string_view value) { keep_only(value, 0); });
    } else {
      // The top bits of varints settle how many there are.
      keep_only(feature.payload, feature.kind == FeatureKind::kInt64 ? '\x80' : 0);
    }
  }
}

bool RecordLayout::Repeats(std::string_view record) {
  if (mask_.empty()) return false;
  if (record.size() == mask_.size()) {
    const char* const bytes = bytes_.data();
    const char* const mask = mask_.data();
    uint8_t difference = 0;
    for (size_t i = 0; i < record.size(); ++i) difference |= (record[i] ^ bytes[i]) & mask[i];
    if (difference == 0) return true;
  }
  mask_.clear();
  constexpr uint32_t kPause = 32;
  pause_ = kPause;
  return false;
}

}  // namespace tfdig::dataset
