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

}  // namespace tfdig
