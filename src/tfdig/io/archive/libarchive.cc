#include "tfdig/io/archive/libarchive.h"

#include <archive.h>
#include <archive_entry.h>
#include <dlfcn.h>

#include <algorithm>
#include <clocale>

#include "tfdig/base/strings.h"

namespace tfdig {
namespace {

void* LibarchiveSymbol(const char* name) {
  static void* const library = dlopen("libarchive.so.13", RTLD_NOW | RTLD_LOCAL);
  if (void* symbol = library == nullptr ? nullptr : dlsym(library, name)) return symbol;
  throw Unsupported({.cause = "reading it needs libarchive 3.3.3 or later, which is not installed",
                     .way_out = "install libarchive13, or unpack the file first"});
}

#define LIBARCHIVE(function) reinterpret_cast<decltype(&(function))>(LibarchiveSymbol(#function))

// libarchive gives names in the thread's locale, and drops those that this cannot spell.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    earlier_ = uselocale(utf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(earlier_); }

 private:
  locale_t earlier_;
};

}  // namespace

ArchiveReader::ArchiveReader(SourcePtr file, Wrapper wrapper)
    : file_(std::move(file)), handle_(nullptr, LIBARCHIVE(archive_read_free)) {
  handle_.reset(LIBARCHIVE(archive_read_new)());
  archive* handle = handle_.get();
  if (handle == nullptr) throw std::bad_alloc();
  // A warning here means that it would run a program in place of a codec that it lacks.
  const auto enable = [&](int (*support)(archive*)) {
    if (support(handle) != ARCHIVE_OK)
      throw Unsupported({.cause = "this libarchive lacks a codec", .way_out = "unpack it first"});
  };
  if (wrapper == Wrapper::kOtherCodec) {
    const char first = file_->ReadExactly(0, 1).view[0];
    enable(first == 'B'      ? LIBARCHIVE(archive_read_support_filter_bzip2)
           : first == '\xfd' ? LIBARCHIVE(archive_read_support_filter_xz)
                             : LIBARCHIVE(archive_read_support_filter_zstd));
    enable(LIBARCHIVE(archive_read_support_format_empty));
  }
  enable(wrapper == Wrapper::kTar   ? LIBARCHIVE(archive_read_support_format_tar)
         : wrapper == Wrapper::kZip ? LIBARCHIVE(archive_read_support_format_zip_seekable)
                                    : LIBARCHIVE(archive_read_support_format_raw));
  const auto read = [](archive*, void* reader, const void** data) -> la_ssize_t {
    auto& self = *static_cast<ArchiveReader*>(reader);
    try {
      self.block_ = self.file_->Read(self.position_, kMiB);
    } catch (...) {
      self.read_error_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
    *data = self.block_.data();
    self.position_ += std::ssize(self.block_);
    return std::ssize(self.block_);
  };
  const auto seek = [](archive*, void* reader, la_int64_t offset, int whence) -> la_int64_t {
    auto& self = *static_cast<ArchiveReader*>(reader);
    const auto size = static_cast<int64_t>(self.file_->size());
    const int64_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? self.position_ : size;
    return self.position_ = from + std::clamp<int64_t>(offset, -from, size - from);
  };
  LIBARCHIVE(archive_read_set_seek_callback)(handle, seek);
  if (LIBARCHIVE(archive_read_open)(handle, this, nullptr, read, nullptr) != ARCHIVE_OK) Fail();
}

void ArchiveReader::Fail() const {
  if (read_error_) std::rethrow_exception(read_error_);
  const char* said = LIBARCHIVE(archive_error_string)(handle_.get());
  const std::string why =
      said == nullptr ? "it is truncated or malformed" : std::string(Trim(said));
  Problem problem{.cause = "it cannot be unpacked: " + why};
  const std::string lower = Lower(why);
  const bool is_beyond = lower.find("unsupported") != lower.npos ||
                         lower.find("passphrase") != lower.npos ||
                         lower.find("encrypt") != lower.npos;
  throw is_beyond ? Unsupported(std::move(problem)) : Damaged(std::move(problem));
}

std::optional<ArchiveReader::Entry> ArchiveReader::NextEntry() {
  const Utf8Locale locale;
  archive_entry* header = nullptr;
  const int status = LIBARCHIVE(archive_read_next_header)(handle_.get(), &header);
  if (status == ARCHIVE_EOF) return std::nullopt;
  if (status != ARCHIVE_OK) Fail();
  const char* name = LIBARCHIVE(archive_entry_pathname)(header);
  if (name == nullptr) throw Damaged({.cause = "a member has no name that can be read"});
  if (const char* target = LIBARCHIVE(archive_entry_hardlink)(header))
    return Entry{name, Entry::Type::kHardLink, target};
  const auto type = LIBARCHIVE(archive_entry_filetype)(header);
  return Entry{name, type == AE_IFREG   ? Entry::Type::kFile
                     : type == AE_IFDIR ? Entry::Type::kFolder
                                        : Entry::Type::kOther};
}

Bytes ArchiveReader::Next() {
  const Buffer out(kMiB);
  const la_ssize_t size = LIBARCHIVE(archive_read_data)(handle_.get(), out.data(), out.size());
  if (size < 0) Fail();
  return out.First(size);
}

#undef LIBARCHIVE

}  // namespace tfdig
