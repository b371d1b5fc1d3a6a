// The little of Zip that npz and .keras need.
//
// It is ours and not libzip's, which hides where a member's bytes lie, and so can neither map them
// nor write them from several threads.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/io/source.h"

namespace tfdig {

struct ZipMember {
  std::string name;
  uint64_t header_offset = 0;
  uint64_t size = 0;
  uint64_t stored_size = 0;
  uint32_t crc = 0;
  bool deflated = false;
};

std::vector<ZipMember> ReadZipDirectory(const Source& zip);
// The member's content, in reads of `chunk_size`. At its end it throws if the checksum fails.
StreamPtr OpenZipMember(const SourcePtr& zip, const ZipMember& member, size_t chunk_size);
// The content of a member that is not deflated, at any offset. Its checksum is left to the caller.
SourcePtr StoredZipMember(const SourcePtr& zip, const ZipMember& member);

// For writing members that are not compressed. The header's size depends on the name alone, and
// makes the content start at a multiple of 64.
std::string ZipLocalHeader(const ZipMember& member);
std::string ZipDirectory(const std::vector<ZipMember>& members, uint64_t offset);

uint32_t ZipCrc(std::string_view data, uint32_t crc = 0);
uint32_t CombineZipCrc(uint32_t first, uint32_t second, uint64_t second_size);

}  // namespace tfdig
