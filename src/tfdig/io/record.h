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

}  // namespace tfdig
