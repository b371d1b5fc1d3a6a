#include "tfdig/formats/hdf5/structure_reader.h"

#include <algorithm>
#include <utility>

#include "tfdig/base/strings.h"

namespace tfdig::hdf5 {
namespace {

constexpr uint64_t kPageSize = 16 * kKiB;
constexpr size_t kMostPages = 256;
constexpr uint8_t kSharedMessage = 2;

}  // namespace

Error Malformed(std::string_view what) {
  return Damaged({.cause = fmt::format("{} is malformed", what)});
}

Error Lacking(std::string_view feature) {
  return Unsupported(
      {.cause = fmt::format("it uses {}, a feature of HDF5 that tfdig does not read", feature),
       .way_out = "save it again with Keras, or with h5py's default settings"});
}

std::string_view Fields::Take(uint64_t n) {
  if (n > rest_.size()) throw Malformed(what_);
  return std::exchange(rest_, rest_.substr(n)).substr(0, n);
}

void Fields::Expect(std::string_view mark) {
  if (Take(mark.size()) != mark) throw Malformed(what_);
}

StructureReader::StructureReader(const Source& file)
    : file_(file), budget_(kMiB + 16 * std::min(file.size(), uint64_t{1} << 56)) {}

void StructureReader::Spend(uint64_t bytes) {
  spent_ += bytes;
  if (spent_ > budget_) throw Lacking("the same structures over and over");
  CheckItemSize(spent_, "the structure of an HDF5 file");
}

std::string StructureReader::Read(uint64_t address, uint64_t n, std::string_view what) {
  if (!Within(address, n, file_.size())) {
    throw Damaged({.cause = fmt::format("{} lies past the end of the file", what)});
  }
  Spend(n);
  if (n > kPageSize) return std::string(file_.ReadExactly(address, n).view);
  std::string bytes;
  while (bytes.size() < n) {
    const uint64_t at = address + bytes.size();
    const uint64_t start = at - at % kPageSize;
    if (pages_.size() > kMostPages) pages_.clear();
    Bytes& page = pages_[start];
    if (page.empty()) page = file_.ReadExactly(start, std::min(kPageSize, file_.size() - start));
    bytes += page.view.substr(at - start, n - bytes.size());
  }
  return bytes;
}

std::vector<HeaderMessage> StructureReader::ReadHeader(uint64_t address) {
  constexpr std::string_view kWhat = "an object header";
  const std::string prefix = Read(address, 16, kWhat);
  if (prefix.starts_with("OHDR")) throw Lacking("object headers of version 2");
  if (prefix[0] != 1) throw Malformed(kWhat);
  std::vector<Extent> blocks = {{address + 16, Load<uint32_t>(prefix.data() + 8)}};
  std::set<uint64_t> seen;
  std::vector<HeaderMessage> messages;
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (!seen.insert(blocks[i].address).second) throw Malformed(kWhat);
    const std::string block = Read(blocks[i].address, blocks[i].size, kWhat);
    for (Fields fields(block, kWhat); !fields.rest().empty();) {
      const auto type = fields.Take<uint16_t>();
      const auto size = fields.Take<uint16_t>();
      const auto flags = fields.Take<uint32_t>();
      Fields body(fields.Take(size), kWhat);
      if (type == 0) continue;
      if ((flags & kSharedMessage) != 0) throw Lacking("shared messages or named datatypes");
      if (type == kContinuation) {
        blocks.push_back({body.Take<uint64_t>(), body.Take<uint64_t>()});
      } else {
        messages.push_back({type, std::string(body.rest())});
      }
    }
  }
  return messages;
}

std::string StructureReader::ReadLocalHeap(uint64_t address) {
  constexpr std::string_view kWhat = "a group's heap of names";
  const std::string head = Read(address, 32, kWhat);
  if (!head.starts_with("HEAP") || head[4] != 0) throw Malformed(kWhat);
  return Read(Load<uint64_t>(head.data() + 24), Load<uint64_t>(head.data() + 8), kWhat);
}

const std::map<uint16_t, std::string>& StructureReader::Collection(uint64_t address) {
  if (const auto known = collections_.find(address); known != collections_.end())
    return known->second;
  constexpr std::string_view kWhat = "the heap of strings";
  const std::string head = Read(address, 16, kWhat);
  if (!head.starts_with("GCOL\1")) throw Malformed(kWhat);
  const std::string whole = Read(address, Load<uint64_t>(head.data() + 8), kWhat);
  Fields fields(whole, kWhat);
  fields.Take(16);
  std::map<uint16_t, std::string> items;
  while (fields.rest().size() >= 16) {
    const auto index = fields.Take<uint16_t>();
    fields.Take(6);
    const auto size = fields.Take<uint64_t>();
    // Free space comes last. libhdf5 would read on after it, and so could find other strings.
    if (index == 0 && size != fields.rest().size() + 16) throw Malformed(kWhat);
    if (index == 0) break;
    if (!items.emplace(index, fields.Take(size)).second) throw Malformed(kWhat);
    fields.Take(PaddedTo8(size) - size);
  }
  return collections_[address] = std::move(items);
}

std::string StructureReader::ReadHeapText(std::string_view reference) {
  const auto size = Load<uint32_t>(reference.data());
  if (size == 0) return {};
  const auto& items = Collection(Load<uint64_t>(reference.data() + 4));
  const auto index = Load<uint32_t>(reference.data() + 12);
  const auto item = index > UINT16_MAX ? items.end() : items.find(index);
  if (item == items.end() || item->second.size() != size) throw Malformed("a string's address");
  Spend(size);
  return item->second;
}

void StructureReader::WalkTree(uint64_t address, uint8_t node_type, size_t key_size,
                               const OnLeaf& on_leaf) {
  constexpr std::string_view kWhat = "a B-tree";
  constexpr int kAnyLevel = -1;
  std::vector<std::pair<uint64_t, int>> pending = {{address, kAnyLevel}};
  std::set<uint64_t> seen;
  while (!pending.empty()) {
    const auto [node, wanted_level] = pending.back();
    pending.pop_back();
    const std::string head = Read(node, 24, kWhat);
    const int level = Load<uint8_t>(head.data() + 5);
    if (!head.starts_with("TREE") || Load<uint8_t>(head.data() + 4) != node_type ||
        (wanted_level != kAnyLevel && level != wanted_level) || !seen.insert(node).second) {
      throw Malformed(kWhat);
    }
    const std::string entries =
        Read(node + 24, Load<uint16_t>(head.data() + 6) * (key_size + 8), kWhat);
    const auto before = std::ssize(pending);
    for (Fields fields(entries, kWhat); !fields.rest().empty();) {
      const std::string_view key = fields.Take(key_size);
      const auto child = fields.Take<uint64_t>();
      if (level == 0) {
        on_leaf(key, child);
      } else {
        pending.emplace_back(child, level - 1);
      }
    }
    std::reverse(pending.begin() + before, pending.end());
  }
}

}  // namespace tfdig::hdf5
