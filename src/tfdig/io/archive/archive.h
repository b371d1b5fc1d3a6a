// Archives and compressed files, expanded into a scratch file. Nothing is ever unpacked by name.
#pragma once

#include <string>
#include <string_view>

#include "tfdig/base/errors.h"
#include "tfdig/io/file_system.h"

namespace tfdig {

enum class Wrapper { kNone, kGzip, kOtherCodec, kTar, kZip };

Wrapper WrapperOf(std::string_view head);

// The most that a file of this size may expand to.
uint64_t ExpansionLimit(uint64_t size);

// What a compressed file holds.
SourcePtr Decompress(const SourcePtr& file, uint64_t limit);
// `files`, except that `path` has this content.
FileSystemPtr WithFile(FileSystemPtr files, const std::string& path, SourcePtr content);
// `files`, except that `path` is a folder with the members of `archive`, a tar or a zip. `on_note`
// hears of members that are left out.
FileSystemPtr WithArchive(FileSystemPtr files, const std::string& path, const SourcePtr& archive,
                          uint64_t limit, const OnNote& on_note);
// Whether WithArchive has made `path` a folder.
bool IsOpenArchive(const FileSystem& files, const std::string& path);

}  // namespace tfdig
