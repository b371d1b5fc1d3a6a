#include "tfdig/io/record.h"

#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/io/crc.h"

namespace tfdig {

std::optional<uint64_t> RecordLength(std::string_view bytes) {
  if (bytes.size() < kRecordHeaderSize) return std::nullopt;
  if (MaskCrc(Crc32c(bytes.substr(0, 8))) != Load<uint32_t>(bytes.data() + 8)) return std::nullopt;
  return Load<uint64_t>(bytes.data());
}

void AppendRecord(std::string& out, std::string_view data) {
  AppendFixed<uint64_t>(out, data.size());
  AppendFixed(out, MaskCrc(Crc32c(std::string_view(out).substr(out.size() - 8))));
  out.append(data);
  AppendFixed(out, MaskCrc(Crc32c(data)));
}

RecordReader::RecordReader(StreamPtr stream, std::string file, OnDamage on_damage, Tail tail)
    : reader_(std::move(stream)),
      file_(std::move(file)),
      on_damage_(std::move(on_damage)),
      tail_(tail) {}

std::optional<Record> RecordReader::Next() {
  for (; !reader_.AtEnd(); ++index_) {
    const uint64_t offset = reader_.offset();
    const std::string_view header = reader_.Peek(kRecordHeaderSize);
    const std::optional<uint64_t> length = RecordLength(header);
    if (!length && header.size() == kRecordHeaderSize) {
      Report(offset, "its length fails the checksum");
      while (reader_.Skip(1) == 1 && !RecordLength(reader_.Peek(kRecordHeaderSize))) continue;
      continue;
    }
    if (length && *length > MaxItemSize()) {
      At(file_, fmt::format("record {} at offset {}", index_, offset),
         [&] { CheckItemSize(*length, "the record"); });
    }
    reader_.Skip(kRecordHeaderSize);
    const Bytes body = reader_.Take(length.value_or(0) + kRecordFooterSize);
    if (!length || body.size() < *length + kRecordFooterSize) {
      EndInsideRecord(offset);
      break;
    }
    const Bytes data = body.Sub(0, *length);
    if (MaskCrc(Crc32c(data.view)) == Load<uint32_t>(body.data() + *length)) {
      return Record{data, index_++, offset};
    }
    Report(offset, "its data fails the checksum");
  }
  return std::nullopt;
}

void RecordReader::Report(uint64_t offset, std::string cause) {
  on_damage_({.file = file_,
              .place = fmt::format("record {} at offset {}", index_, offset),
              .cause = std::move(cause)});
}

void RecordReader::EndInsideRecord(uint64_t offset) {
  partial_tail_bytes_ = reader_.offset() - offset;
  if (tail_ == Tail::kIsDamage) {
    Report(offset, fmt::format("truncated after {}", Counted(partial_tail_bytes_, "byte")));
  }
}

}  // namespace tfdig
