#include "wrapping.h"

#include <filesystem>

#include "tfdig/checkpoint.h"
#include "tfdig/io/crc.h"
#include "tfdig/io/record.h"
#include "tfdig/rows/riegeli/chunks.h"
#include "tfdig/tensor/store.h"
#include "tfdig/testing/files.h"

namespace tfdig::robustness {
namespace {

// Ends a block that has one restart row.
constexpr std::string_view kRestarts("\0\0\0\0\1\0\0\0", 8);

std::string JoinedRecords(const std::string& file) {
  std::string joined;
  for (std::string_view rest = file; const auto length = RecordLength(rest);) {
    joined.append(rest.size() == file.size() ? "" : kBetweenRecords);
    joined.append(rest.substr(kRecordHeaderSize, *length));
    rest.remove_prefix(kRecordHeaderSize + *length + kRecordFooterSize);
  }
  return joined;
}

std::string AsRecords(std::string_view joined) {
  std::string file;
  for (size_t end = 0; end != joined.npos;
       joined.remove_prefix(std::min(joined.size(), end + kBetweenRecords.size()))) {
    end = joined.find(kBetweenRecords);
    AppendRecord(file, joined.substr(0, end));
  }
  return file;
}

// The fixtures have one data block, so it ends where the footer says that the next block starts.
std::string OnlyBlock(std::string_view table) {
  std::string_view footer = table.substr(table.size() - 48);
  uint64_t end = 0;
  TakeVarint(footer, end);
  return std::string(table.substr(0, end - 5));
}

// Returns the block's handle.
std::string AppendBlock(std::string& table, std::string_view block) {
  std::string handle;
  AppendVarint(handle, table.size());
  AppendVarint(handle, block.size());
  const std::string typed = std::string(block) + '\0';
  AppendFixed(table += typed, MaskCrc(Crc32c(typed)));
  return handle;
}

std::string AsTable(std::string_view block) {
  std::string table;
  const std::string data = AppendBlock(table, block);
  std::string footer = AppendBlock(table, kRestarts);
  footer += AppendBlock(table, std::string{'\0', '\1', static_cast<char>(data.size()), '\xff'} +
                                   data + std::string(kRestarts));
  footer.resize(40);
  return table + footer + "\x57\xfb\x80\x8b\x24\x75\x47\xdb";
}

void ReplaceObjectGraph(std::string_view graph, const std::string& prefix) {
  const CheckpointReader old(prefix);
  // Replacing would sync, which is slow.
  for (const char* suffix : {".index", ".data-00000-of-00001"})
    std::filesystem::remove(prefix + suffix);
  CheckpointWriter writer(prefix);
  for (const CheckpointEntry& entry : old.entries()) {
    if (entry.name != kObjectGraphName)
      writer.Write(entry.name, entry.dtype, entry.shape, std::vector<std::byte>(entry.size_bytes));
  }
  writer.WriteStrings(std::string(kObjectGraphName), {}, std::vector{std::string(graph)});
  writer.Commit();
}

// Each chunk of a Riegeli file, padding apart, as its type, its count, the size of its records, and
// its data.
std::string UnwrapChunks(const std::string& path) {
  std::string content;
  for (riegeli::ChunkReader reader(LocalFileSystem()->Open(path), 0, kChunkSize);
       !reader.AtEnd();) {
    const riegeli::StoredChunk chunk = reader.Next();
    if (chunk.count == 0) continue;
    AppendVarint(content += chunk.type, chunk.count);
    AppendVarint(content, chunk.expanded_size);
    content.append(chunk.data.view).append(kBetweenRecords);
  }
  return content;
}

// The last chunk gets a block of its own, as the postscript of ArrayRecord has.
void WrapChunks(std::string_view content, const std::string& path) {
  StringSink file;
  riegeli::ChunkWriter writer(file);
  while (!content.empty()) {
    std::string_view chunk = content.substr(0, content.find(kBetweenRecords));
    content.remove_prefix(std::min(content.size(), chunk.size() + kBetweenRecords.size()));
    if (chunk.empty()) continue;
    const char type = chunk.front();
    chunk.remove_prefix(1);
    uint64_t count = 0;
    uint64_t size = 0;
    if (!TakeVarint(chunk, count) || !TakeVarint(chunk, size)) continue;
    if (content.empty()) writer.PadToBlock();
    writer.Write(riegeli::FrameChunk(type, count % riegeli::kBlockSize, size, chunk));
  }
  writer.PadToBlock();
  testing::WriteFile(path, file.text);
}

}  // namespace

std::string ReadUnwrapped(Wrapping wrapping, const std::string& path) {
  if (wrapping == Wrapping::kRiegeliChunks) return UnwrapChunks(path);
  if (wrapping == Wrapping::kObjectGraph)
    return CheckpointReader(path).ReadStrings(kObjectGraphName).front();
  const std::string file = testing::ReadFile(path);
  return wrapping == Wrapping::kRecords      ? JoinedRecords(file)
         : wrapping == Wrapping::kTableBlock ? OnlyBlock(file)
                                             : file;
}

void WriteWrapped(Wrapping wrapping, std::string_view content, const std::string& path) {
  if (wrapping == Wrapping::kRiegeliChunks) return WrapChunks(content, path);
  if (wrapping == Wrapping::kObjectGraph) return ReplaceObjectGraph(content, path);
  // Truncating a file makes ext4 flush it.
  std::filesystem::remove(path);
  testing::WriteFile(path, wrapping == Wrapping::kRecords      ? AsRecords(content)
                           : wrapping == Wrapping::kTableBlock ? AsTable(content)
                                                               : std::string(content));
}

}  // namespace tfdig::robustness
