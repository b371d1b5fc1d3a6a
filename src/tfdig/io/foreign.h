// Files that are not what their name promises, known by their first bytes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tfdig/error.h"
#include "tfdig/io/file_system.h"

namespace tfdig {

bool IsLfsPointer(std::string_view head);

// Each of these gives the cause and the way out, or nothing.

// What a failed or partial download leaves: an LFS pointer, a web page or a server's error.
std::optional<Problem> FindStandIn(std::string_view head);
// A compression that tfdig does not read.
std::optional<Problem> FindForeignCodec(std::string_view head);
// Any of the above, or a sound file of a format that tfdig does not read.
std::optional<Problem> FindForeignFormat(std::string_view head, std::string_view path);

// For a file that must be of a known format, as a shard must. A stand-in is damage to the whole.
void RefuseStandIn(std::string_view head, std::string_view file);

// How binary data that went through a tool for text was changed. Empty if nothing shows that.
std::string_view HowCopiedAsText(std::string_view head);
// If the file of `damage` was copied as text, says so in place of its way out.
Problem BlameTextCopy(Problem damage, const FileSystem& files);

}  // namespace tfdig
