// A path that the user gave, and what kinds look at to recognise it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "tfdig/io/file_system.h"
#include "tfdig/io/text.h"

namespace tfdig {

// How sure a kind is that an input is its own. The surest opens it; on a tie tfdig asks for --as.
enum class Match {
  kNo,
  kLastResort,  // nothing else fits, and opening will tell: any text file may be a log
  kPlausible,   // the first bytes or the name fit
  kLikely,      // the structure fits well beyond chance
  kCertain,     // a magic number, a checksum or a telling file
  kSpecific,    // a special case of what another kind is certain of, as events are of TFRecord
};

// What the caller has said that tells kinds apart.
struct Hints {
  bool has_dtypes = false;     // of a snapshot's components
  bool has_tag = false;        // of a profile within an event file
  bool wants_profile = false;  // rather than the events of the same log folder
  bool is_message = false;     // of a type that was named
};

// The path need not exist: it may be a prefix or a pattern. Reads are made on demand, and kept.
class Input {
 public:
  static constexpr size_t kHeadSize = 64 * kKiB;

  // `position` counts the verb's sources from 0.
  Input(FileSystemPtr files, std::string path, int position = 0);

  const FileSystemPtr& files() const { return files_; }
  const std::string& path() const { return path_; }
  // For messages: the path, or "standard input".
  const std::string& name() const { return name_; }
  int position() const { return position_; }
  PathType type() const { return type_; }
  bool is_folder() const { return type_ == PathType::kFolder; }
  // A file or a pipe.
  bool has_content() const { return type_ == PathType::kFile || type_ == PathType::kPipe; }

  // The first kHeadSize bytes; none without content.
  std::string_view head();
  // The same of the content without gzip, if that wraps it.
  std::string inflated_head();
  // And then as UTF-8, if it is marked as other text.
  std::string text_head() { return DecodeHead(inflated_head()); }
  // The content from its start. A pipe gives it only once, unless source() came first.
  StreamPtr OpenStream();
  // The content at any offset. A pipe is first copied to a scratch file.
  SourcePtr source();

 private:
  FileSystemPtr files_;
  std::string path_;
  std::string name_;
  int position_;
  PathType type_;
  std::optional<Bytes> head_;
  SourcePtr source_;
  std::unique_ptr<StreamReader> pipe_;
};

}  // namespace tfdig
