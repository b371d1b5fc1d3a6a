// TFRecord's framing, which datasets and event files share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tfdig/base/errors.h"
#include "tfdig/io/sink.h"
#include "tfdig/io/source.h"

namespace tfdig {

constexpr size_t kRecordHeaderSize = 12;
constexpr size_t kRecordFooterSize = 4;

// The length in the header that starts `bytes`, if it is whole and its checksum holds.
std::optional<uint64_t> RecordLength(std::string_view bytes);

void AppendRecord(std::string& out, std::string_view data);

struct Record {
  Bytes data;
  uint64_t index;   // from 0, counting damaged records too
  uint64_t offset;  // of its header, in the uncompressed stream
};

// Checks both checksums of each record. After damage it goes on with the next record, or after a
// bad header with the next header that holds.
class RecordReader {
 public:
  // A file that is still being written may end inside a record.
  enum class Tail { kIsDamage, kMayBePartial };

  RecordReader(StreamPtr stream, std::string file, OnDamage on_damage, Tail tail = Tail::kIsDamage);

  std::optional<Record> Next();
  // After the end: the size of the partial record there.
  uint64_t partial_tail_bytes() const { return partial_tail_bytes_; }

 private:
  void Report(uint64_t offset, std::string cause);
  void EndInsideRecord(uint64_t offset);

  StreamReader reader_;
  std::string file_;
  OnDamage on_damage_;
  Tail tail_;
  uint64_t index_ = 0;
  uint64_t partial_tail_bytes_ = 0;
};

}  // namespace tfdig
