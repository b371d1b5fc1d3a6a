#include "tfdig/formats/tflite/flat_table.h"

#include <algorithm>
#include <set>

#include "tfdig/base/errors.h"
#include "tfdig/base/sizes.h"

namespace tfdig::tflite {
namespace {

// FlatBuffers reads numbers in place.
Bytes AlignedTo8(const Bytes& bytes) {
  if (reinterpret_cast<uintptr_t>(bytes.data()) % 8 == 0) return bytes;
  const Buffer copy(bytes.size());
  std::ranges::copy(bytes.view, copy.data());
  return copy.All();
}

}  // namespace

FlatBuffer::FlatBuffer(const Bytes& bytes)
    : bytes_(AlignedTo8(bytes.Sub(0, FLATBUFFERS_MAX_BUFFER_SIZE - 1))),
      verifier_(start(), bytes_.size(), /*max_depth=*/2, /*max_tables=*/UINT32_MAX) {}

void FlatBuffer::Require(bool holds) const {
  if (!holds) throw Damaged({.cause = "its FlatBuffer is truncated or malformed"});
}

void FlatBuffer::Spend(uint64_t bytes) {
  spent_ += bytes;
  if (spent_ > kMiB + 64 * bytes_.size())
    throw Unsupported({.cause = "its FlatBuffer names the same parts over and over"});
  CheckItemSize(spent_, "the structure of a TFLite model");
}

FlatTable::FlatTable(FlatBuffer& buffer, const uint8_t* at)
    : buffer_(&buffer), table_(reinterpret_cast<const flatbuffers::Table*>(at)) {
  if (table_ == nullptr) return;
  constexpr uint64_t kCostOfTable = 128;
  buffer.Spend(kCostOfTable);
  buffer.Require(table_->VerifyTableStart(buffer.verifier_) && buffer.verifier_.EndTable());
}

const uint8_t* FlatTable::Follow(FlatBuffer& buffer, const uint8_t* offset) {
  const flatbuffers::uoffset_t distance = buffer.verifier_.VerifyOffset(offset - buffer.start());
  buffer.Require(distance != 0);
  return offset + distance;
}

bool FlatTable::Has(int slot, size_t width) const {
  if (table_ == nullptr || !table_->CheckField(Field(slot))) return false;
  const size_t at = table_->GetAddressOf(Field(slot)) - buffer_->start();
  buffer_->Require(at % width == 0 && buffer_->verifier_.Verify(at, width));
  return true;
}

const uint8_t* FlatTable::Target(int slot) const {
  return Has(slot, 4) ? Follow(*buffer_, table_->GetAddressOf(Field(slot))) : nullptr;
}

std::string_view FlatTable::View(int slot, size_t item_width) const {
  const uint8_t* list = Target(slot);
  if (list == nullptr) return {};
  buffer_->Require(buffer_->verifier_.VerifyVectorOrString(list, item_width));
  const auto* start = reinterpret_cast<const char*>(list);
  return {start + 4, Load<uint32_t>(start) * item_width};
}

std::string FlatTable::Copy(int slot, size_t item_width) const {
  const std::string_view bytes = View(slot, item_width);
  buffer_->Spend(bytes.size());
  return std::string(bytes);
}

FlatTable FlatTable::Table(int slot) const { return {*buffer_, Target(slot)}; }

std::vector<FlatTable> FlatTable::Tables(int slot) const {
  const std::string_view offsets = View(slot, 4);
  std::vector<FlatTable> tables;
  for (size_t at = 0; at < offsets.size(); at += 4) {
    const auto* offset = reinterpret_cast<const uint8_t*>(offsets.data() + at);
    tables.push_back({*buffer_, Follow(*buffer_, offset)});
  }
  return tables;
}

std::vector<std::pair<int, std::string_view>> FlatTable::RawSlots() const {
  if (table_ == nullptr) return {};
  const auto* layout = reinterpret_cast<const char*>(table_->GetVTable());
  const int count = Load<uint16_t>(layout) / 2 - 2;
  buffer_->Require(count >= 0);
  const auto size = Load<uint16_t>(layout + 2);
  buffer_->Spend(16 * count + size);
  std::set<size_t> starts = {size};
  for (int slot = 0; slot < count; ++slot)
    starts.insert(table_->GetOptionalFieldOffset(Field(slot)));
  const auto* table = reinterpret_cast<const char*>(table_);
  buffer_->Require(*starts.rbegin() == size &&
                   buffer_->verifier_.Verify(table - buffer_->bytes_.data(), size));
  std::vector<std::pair<int, std::string_view>> slots;
  for (int slot = 0; slot < count; ++slot) {
    const size_t start = table_->GetOptionalFieldOffset(Field(slot));
    if (start == 0) continue;
    buffer_->Require(start < size);
    const size_t width = std::min<size_t>(8, *starts.upper_bound(start) - start);
    slots.emplace_back(slot, std::string_view(table + start, width));
  }
  return slots;
}

}  // namespace tfdig::tflite
