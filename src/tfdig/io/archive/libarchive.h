// One pass through a file with libarchive.
#pragma once

#include <exception>
#include <optional>
#include <string>

#include "tfdig/io/archive/archive.h"

struct archive;

namespace tfdig {

// The library is loaded at the first use, since it and all that it needs would slow every start.
class ArchiveReader final : public Stream {
 public:
  struct Entry {
    enum class Type { kFile, kFolder, kHardLink, kOther };

    std::string name;
    Type type;
    std::string target;  // of a hard link
  };

  // A compressed file has one entry.
  ArchiveReader(SourcePtr file, Wrapper wrapper);

  std::optional<Entry> NextEntry();
  // Of the entry's content.
  Bytes Next() override;

 private:
  [[noreturn]] void Fail() const;

  SourcePtr file_;
  int64_t position_ = 0;
  Bytes block_;
  std::exception_ptr read_error_;  // kept, as it must not pass through C
  std::unique_ptr<archive, int (*)(archive*)> handle_;
};

}  // namespace tfdig
