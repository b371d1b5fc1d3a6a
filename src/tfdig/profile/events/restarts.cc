#include "tfdig/profile/events/restarts.h"

#include <algorithm>

#include "tfdig/proto/wire.h"
#include "tfdig/rows/files/scanner.h"

namespace tfdig::profile {

void VoidValues::Add(Marks& marks, Mark mark) {
  while (!marks.empty() && marks.back().step >= mark.step) marks.pop_back();
  marks.push_back(mark);
}

bool VoidValues::Undercuts(const Marks& marks, uint64_t row, int64_t step) {
  const auto later = std::ranges::upper_bound(marks, row, {}, &Mark::row);
  return later != marks.end() && later->step <= step;
}

void VoidValues::Look(uint64_t row, std::string_view framed) {
  if (framed.size() < kRecordHeaderSize + kRecordFooterSize) return;
  try {
    LookAtEvent(row, framed);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kDamaged) throw;
  }
}

void VoidValues::LookAtEvent(uint64_t row, std::string_view framed) {
  constexpr int64_t kSessionStart = 1;
  int64_t step = 0;
  std::string_view summary;
  bool is_marker = false;
  const size_t size = framed.size() - kRecordHeaderSize - kRecordFooterSize;
  for (Fields field(framed.substr(kRecordHeaderSize, size)); field.Next();) {
    if (field.key() == NumberField(2)) step = field.Number();
    if (field.key() == BytesField(5)) summary = field.Text();
    if (field.key() == BytesField(7)) is_marker = NumberOf(field.Text(), 1) == kSessionStart;
  }
  if (!is_marker && restarts_ != Restarts::kLatest) return;
  dataset::TakeRecord(framed);  // a record whose checksum fails makes nothing void
  if (is_marker) return Add(markers_, {row, step});
  for (Fields field(summary); field.Next(BytesField(1));) {
    const std::string_view value = field.Text();
    std::string_view tag = TextOf(value, 1);
    if (tag.empty()) tag = TextOf(value, 7);
    NameId id = tags_.Find(tag);
    if (id == kNone) id = tags_.AddCopy(std::string(tag));
    values_.resize(tags_.size());
    Add(values_[id], {row, step});
  }
}

bool VoidValues::IsVoid(uint64_t row, std::string_view tag, int64_t step) const {
  if (!markers_.empty() && Undercuts(markers_, row, step)) return true;
  const NameId id = values_.empty() ? kNone : tags_.Find(tag);
  return id != kNone && Undercuts(values_[id], row, step);
}

}  // namespace tfdig::profile
