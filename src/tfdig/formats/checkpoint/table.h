// The sorted table (LevelDB's format) that is a V2 index, or a whole V1 file.
//
// Reading is ours and not LevelDB's, which copies every block, does not say where damage is, and
// yields nothing from a cut file.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tfdig/base/errors.h"
#include "tfdig/io/sink.h"
#include "tfdig/io/source.h"

namespace tfdig::checkpoint {

using OnRow = std::function<void(std::string_view key, const Bytes& value)>;

bool EndsLikeTable(const Source& source);

// Thread-safe. Every block is checked against its checksum.
class TableReader {
 public:
  // Reads the footer and the list of blocks.
  explicit TableReader(SourcePtr source);

  const std::string& name() const { return source_->name(); }
  size_t block_count() const { return blocks_.size(); }
  // The only block that could hold `key`.
  std::optional<size_t> BlockOf(std::string_view key) const;
  void ReadBlock(size_t index, const OnRow& on_row) const;

 private:
  struct Handle {
    uint64_t offset = 0;
    uint64_t size = 0;
  };
  struct Listed {
    std::string bound;  // no key of the block is greater
    Handle handle;
  };

  Handle TakeHandle(std::string_view& bytes) const;
  Bytes Contents(Handle handle) const;
  void ReadBlockList();

  SourcePtr source_;
  std::vector<Listed> blocks_;
};

// Every row in order, skipping blocks that are damaged. If the table has lost its end, this finds
// the blocks by their checksums, and takes the whole rows of a last, cut block on trust.
void ReadRows(const SourcePtr& source, const OnRow& on_row, const OnDamage& on_damage);

void WriteTable(const std::map<std::string, std::string>& rows, Sink& out);

}  // namespace tfdig::checkpoint
