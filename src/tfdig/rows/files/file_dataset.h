// What snapshots and TFRecord sets share: files of framed rows, in shards.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tfdig/base/progress.h"
#include "tfdig/io/file_system.h"
#include "tfdig/io/input.h"
#include "tfdig/rows/files/scanner.h"
#include "tfdig/rows/source.h"

namespace tfdig::dataset {

struct DataFile {
  std::string path;
  std::optional<uint64_t> count;  // of its rows, if that is recorded
  // Gives the content of a pipe from its start. Null for a file.
  std::function<StreamPtr()> open_pipe;
  bool is_deflated = false;  // by its name or its siblings, and so cannot be empty
  SourcePtr content;         // of a pipe that has been copied
  // Only the rows [first, end) are part of the dataset.
  uint64_t first = 0;
  uint64_t end = UINT64_MAX;

  bool is_sliced() const { return first != 0 || end != UINT64_MAX; }
};

// Of an input that has content. A pipe is copied to a scratch file, unless it `reads_once`.
DataFile DataFileOf(Input& input, bool reads_once);

// Files that follow one another.
using Shard = std::vector<DataFile>;

// How a file holds its rows.
enum class Container {
  kStream,  // framed, one after another
  kRiegeli,
  kArrayRecord,  // Riegeli that must end with an index
  kForeign,      // as FileSet::read_foreign knows
};

struct FileSet {
  FileSystemPtr files;
  std::vector<Shard> shards;
  RowFormat format;
  size_t cycle_length = 1;        // how many shards take turns
  std::optional<uint64_t> count;  // of all rows, if that is recorded
  std::vector<Problem> problems;  // of the whole, known without reading
  Container container = Container::kStream;
  // Gives the bare records of a file, which all have that origin.
  std::function<RowReaderPtr(SourcePtr, const Origin&)> read_foreign;

  bool is_riegeli() const {
    return container == Container::kRiegeli || container == Container::kArrayRecord;
  }
  // Throws damage if it is missing.
  SourcePtr Open(const DataFile& file) const;
};

// The first bytes of a file, or none if it is missing.
Bytes ReadHead(const FileSystem& files, const DataFile& file);

class FileDataset : public RowSource {
 public:
  FileDataset(std::string path, FileSet set, std::string_view noun);

  const FileSet& set() const { return set_; }
  // Of the first file that has content.
  Compression FileCompression() const;
  // The rows of one split, as files of their own.
  FileSet SetOf(const FileSplit& split) const;
  // On disk; 0 for a pipe.
  uint64_t StoredBytes() const;

  std::vector<std::string> Files() const override;
  RowReaderPtr Rows() const override;
  std::vector<FileSplit> Splits(uint64_t bytes) const override;
  RowReaderPtr RowsOf(const FileSplit& split) const override;
  void Survey(const ChunkTask& task, const OnDamage& on_damage) const override;

  uint64_t Count() const override;
  // Whether the bounds of a FileSplit count rows. Otherwise they count bytes.
  bool is_split_by_rows() const { return is_split_by_rows_; }

  // The first rows of the first files, within a modest size. Their data is not yet checked.
  Chunk FirstRows(size_t count) const;

  // All files, in the order of the shards.
  struct Member {
    const DataFile* file;
    Origin origin;
    Origin range_origin;
  };
  const std::vector<Member>& members() const { return members_; }
  // What is wrong with the whole, given how many rows its files had.
  std::vector<Problem> Conclude(uint64_t count) const;

  // Reads one file, or its rows within the bounds of a split. `readers` is how many run at once,
  // and share the memory. The reader adds the number of its rows to `count` when it ends.
  RowReaderPtr ReadMember(const Member& member, size_t readers, std::shared_ptr<Progress> progress,
                          std::atomic<uint64_t>* count, uint64_t begin = 0,
                          uint64_t end = UINT64_MAX) const;

 protected:
  std::unique_ptr<RowIndex> NewIndex() const override;

 private:
  uint64_t SizeOf(const DataFile& file) const;
  void SplitByRows(const DataFile& file, uint64_t bytes, std::vector<FileSplit>& splits) const;

  FileSet set_;
  std::vector<Member> members_;
  bool is_split_by_rows_;
};

// The rows of all shards, in the order in which TensorFlow interleaves them.
RowReaderPtr Interleave(const FileDataset& dataset, size_t cycle_length);

}  // namespace tfdig::dataset
