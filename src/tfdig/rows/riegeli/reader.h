// Reading the records of a Riegeli file: plain chunks, uncompressed or in Brotli or snappy.
#pragma once

#include <functional>
#include <string_view>

namespace tfdig::riegeli {

bool HasSignature(std::string_view head);

// Checks the hashes of every chunk. A record lasts only for its call. Errors name the chunk, but
// not the file.
void ForEachRecord(std::string_view file, const std::function<void(std::string_view)>& visit);

}  // namespace tfdig::riegeli
