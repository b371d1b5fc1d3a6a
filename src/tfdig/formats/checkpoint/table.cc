#include "tfdig/formats/checkpoint/table.h"

#include <leveldb/env.h>
#include <leveldb/options.h>
#include <leveldb/table_builder.h>

#include <algorithm>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/io/crc.h"
#include "tfdig/io/file_system.h"
#include "tfdig/io/foreign.h"
#include "tfdig/io/snappy_block.h"

namespace tfdig::checkpoint {
namespace {

constexpr std::string_view kTableMagic = "\x57\xfb\x80\x8b\x24\x75\x47\xdb";
constexpr size_t kFooterSize = 48;
constexpr size_t kTrailerSize = 5;
constexpr size_t kLongestKey = kMiB;

Error BadTable(std::string cause) { return Damaged({.cause = std::move(cause)}); }

// Returns false at a row that is cut or out of order.
bool WalkRows(Bytes rows, const OnRow& on_row) {
  std::string key;
  // Keys repeat what they share, so a small block could otherwise stand for terabytes of them.
  uint64_t key_bytes = 0;
  for (bool first = true; !rows.empty(); first = false) {
    uint64_t shared = 0, fresh = 0, value_size = 0;
    if (!TakeVarint(rows.view, shared) || !TakeVarint(rows.view, fresh) ||
        !TakeVarint(rows.view, value_size) || shared > key.size() ||
        !Within(fresh, value_size, rows.size()) || shared + fresh > kLongestKey) {
      return false;
    }
    const std::string_view tail = rows.view.substr(0, fresh);
    if (!first && tail <= std::string_view(key).substr(shared)) return false;
    key.replace(shared, key.npos, tail);
    CheckItemSize(key_bytes += key.size(), "the keys of a block");
    on_row(key, rows.Sub(fresh, value_size));
    rows.view.remove_prefix(fresh + value_size);
  }
  return true;
}

void WalkBlock(const Bytes& block, const OnRow& on_row) {
  const uint64_t restarts = block.size() < 4 ? 0 : Load<uint32_t>(block.data() + block.size() - 4);
  const uint64_t suffix = 4 * (restarts + 1);
  if (suffix > block.size() || !WalkRows(block.Sub(0, block.size() - suffix), on_row)) {
    throw BadTable("its rows are malformed or out of order");
  }
}

Bytes Expand(const Bytes& stored, char type) {
  if (type == 0) return stored;
  if (type == 1) return Unsnappy(stored.view);
  throw BadTable(fmt::format("its compression type {} is unknown", static_cast<int>(type)));
}

constexpr const char* kWayOutOfBadTable = "`tfdig repair` keeps what is intact";

// The size of the block that starts `bytes`, found by trying each place for its checksum.
std::optional<size_t> SizeByChecksum(std::string_view bytes) {
  uint32_t crc = 0;
  for (size_t summed = 0, size = 0; size + kTrailerSize <= bytes.size(); ++size) {
    if (bytes[size] != 0 && bytes[size] != 1) continue;
    crc = Crc32c(bytes.substr(summed, size + 1 - summed), crc);
    summed = size + 1;
    if (MaskCrc(crc) == Load<uint32_t>(bytes.data() + summed)) return size;
  }
  return std::nullopt;
}

void SalvageRows(const Source& source, const OnRow& on_row, const OnDamage& on_damage) {
  Bytes rest = source.ReadAll();
  while (const std::optional<size_t> size = SizeByChecksum(rest.view)) {
    bool has_rows = false;
    Intact(
        [&] {
          WalkBlock(Expand(rest.Sub(0, *size), rest.view[*size]),
                    [&](std::string_view key, const Bytes& value) {
                      has_rows = true;
                      on_row(key, value);
                    });
        },
        on_damage);
    if (!has_rows) return;  // the empty metaindex block, which follows the data
    rest = rest.Sub(*size + kTrailerSize);
  }
  // A table that still has its end was changed, not cut, and then its rows cannot be trusted.
  if (!EndsLikeTable(source)) WalkRows(rest, on_row);
}

class TableSink final : public leveldb::WritableFile {
 public:
  leveldb::Status Append(const leveldb::Slice& data) override {
    bytes.append(data.data(), data.size());
    return {};
  }
  leveldb::Status Close() override { return {}; }
  leveldb::Status Flush() override { return {}; }
  leveldb::Status Sync() override { return {}; }

  // Kept in memory, because no exception may pass through LevelDB.
  std::string bytes;
};

}  // namespace

bool EndsLikeTable(const Source& source) {
  return source.size() >= kFooterSize &&
         source.Read(source.size() - kTableMagic.size(), kTableMagic.size()).view == kTableMagic;
}

TableReader::TableReader(SourcePtr source) : source_(std::move(source)) {
  if (source_->size() == 0)
    throw Damaged({.file = name(),
                   .cause = "it is empty",
                   .way_out = "the save or the copy was probably interrupted"});
  if (!EndsLikeTable(*source_)) RefuseStandIn(source_->Read(0, 64).view, name());
  Intact([&] { ReadBlockList(); },
         [&](const Problem& problem) {
           throw Damaged({name(), problem.place, problem.cause, kWayOutOfBadTable});
         });
}

void TableReader::ReadBlockList() {
  if (!EndsLikeTable(*source_))
    throw BadTable("it lacks a table's footer, so it is truncated or no checkpoint");
  const Bytes footer = source_->Read(source_->size() - kFooterSize, kFooterSize);
  std::string_view handles = footer.view;
  At("", "the list of blocks", [&] {
    TakeHandle(handles);  // of the metaindex block, which nothing reads
    uint64_t end = 0;
    WalkBlock(Contents(TakeHandle(handles)), [&](std::string_view key, Bytes value) {
      const Handle handle = TakeHandle(value.view);
      if (handle.offset < std::exchange(end, handle.offset + handle.size + kTrailerSize))
        throw BadTable("blocks overlap");
      blocks_.push_back({std::string(key), handle});
    });
  });
}

TableReader::Handle TableReader::TakeHandle(std::string_view& bytes) const {
  Handle handle;
  if (!TakeVarint(bytes, handle.offset) || !TakeVarint(bytes, handle.size) ||
      !Within(handle.offset, handle.size, source_->size() - kTrailerSize)) {
    throw BadTable("a block lies outside the file");
  }
  return handle;
}

Bytes TableReader::Contents(Handle handle) const {
  const Bytes stored = source_->ReadExactly(handle.offset, handle.size + kTrailerSize);
  if (MaskCrc(Crc32c(stored.view.substr(0, handle.size + 1))) !=
      Load<uint32_t>(stored.data() + handle.size + 1)) {
    throw BadTable("it fails its checksum");
  }
  return Expand(stored.Sub(0, handle.size), stored.view[handle.size]);
}

std::optional<size_t> TableReader::BlockOf(std::string_view key) const {
  const auto found = std::partition_point(blocks_.begin(), blocks_.end(),
                                          [key](const Listed& block) { return block.bound < key; });
  if (found == blocks_.end()) return std::nullopt;
  return found - blocks_.begin();
}

void TableReader::ReadBlock(size_t index, const OnRow& on_row) const {
  const Handle handle = blocks_.at(index).handle;
  Intact([&] { WalkBlock(Contents(handle), on_row); },
         [&](const Problem& problem) {
           // Keys that start with a zero are those of slices, and mean nothing to people.
           const auto is_name = [](const std::string& key) {
             return !key.empty() && key[0] != '\0';
           };
           std::string place = fmt::format("block {} at offset {}", index, handle.offset);
           if (index > 0 && is_name(blocks_[index - 1].bound))
             place += fmt::format(", with names after '{}'", blocks_[index - 1].bound);
           if (index + 1 < blocks_.size() && is_name(blocks_[index].bound))
             place += fmt::format(", up to '{}'", blocks_[index].bound);
           throw Damaged({name(), place, problem.cause, kWayOutOfBadTable});
         });
}

void ReadRows(const SourcePtr& source, const OnRow& on_row, const OnDamage& on_damage) {
  std::optional<TableReader> table;
  if (!Intact([&] { table.emplace(source); }, on_damage))
    return SalvageRows(*source, on_row, on_damage);
  for (size_t i = 0; i < table->block_count(); ++i)
    Intact([&] { table->ReadBlock(i, on_row); }, on_damage);
}

void WriteTable(const std::map<std::string, std::string>& rows, Sink& out) {
  leveldb::Options options;
  options.block_size = 256 * kKiB;
  options.compression = leveldb::kNoCompression;
  TableSink sink;
  leveldb::TableBuilder builder(options, &sink);
  for (const auto& [key, value] : rows) builder.Add(key, value);
  if (const leveldb::Status status = builder.Finish(); !status.ok()) {
    throw Unsupported({.cause = "the index cannot be built: " + status.ToString()});
  }
  out.Write(sink.bytes);
}

}  // namespace tfdig::checkpoint
