#include "tfdig/rows/riegeli/reader.h"

#include "tfdig/rows/riegeli/codec.h"

namespace tfdig::riegeli {
namespace {

void AppendPlain(const StoredChunk& chunk, Records& records) {
  const std::string_view data = chunk.data.view;
  std::string_view rest = data.substr(std::min<size_t>(data.size(), 1));
  uint64_t size = 0;
  if (!TakeVarint(rest, size) || size > rest.size())
    throw Broken("its chunk's list of sizes is malformed");
  AppendExpanded(records.sizes, data[0], rest.substr(0, size));
  AppendExpanded(records.bytes, data[0], rest.substr(size));
}

void CheckSizes(const StoredChunk& chunk, std::string_view sizes, uint64_t bytes) {
  const bool is_of_its_size = bytes == chunk.expanded_size;
  uint64_t count = 0;
  for (uint64_t size = 0; TakeVarint(sizes, size); ++count) {
    if (size > bytes) throw Broken("the records of its chunk are shorter than their sizes");
    bytes -= size;
  }
  if (!is_of_its_size || count != chunk.count || bytes != 0 || !sizes.empty())
    throw Broken("the records of its chunk do not fit their sizes");
}

}  // namespace

void AppendRecords(const StoredChunk& chunk, Records& records) {
  if (chunk.type != 'r' && chunk.type != 't') {
    if (chunk.count == 0) return;
    throw Unsupported({.cause = "it has records in a chunk of a type that tfdig does not know"});
  }
  const size_t sizes = records.sizes.size();
  const size_t bytes = records.bytes.size();
  try {
    chunk.type == 'r' ? AppendPlain(chunk, records) : AppendTransposed(chunk, records);
    CheckSizes(chunk, std::string_view(records.sizes).substr(sizes), records.bytes.size() - bytes);
  } catch (const Error&) {
    records.sizes.resize(sizes);
    records.bytes.resize(bytes);
    throw;
  }
}

void ForEachRecord(std::string_view file, const std::function<void(std::string_view)>& visit) {
  if (!HasSignature(file)) throw Broken("it does not start like a Riegeli file");
  for (ChunkReader reader(MemorySource({file}, ""), 0, file.size()); !reader.AtEnd();) {
    At("", ChunkPlace(reader.offset()), [&] {
      const StoredChunk chunk = reader.Next();
      if (chunk.has_bad_block) throw Broken("the checksum of a block header fails");
      chunk.CheckHash();
      Records records;
      AppendRecords(chunk, records);
      records.ForEach(visit);
    });
  }
}

std::optional<StoredChunk> FirstChunk(const SourcePtr& source) {
  std::optional<StoredChunk> first;
  const auto find = [&] {
    for (ChunkReader reader(source, 0, 4 * kKiB); !first && !reader.AtEnd();) {
      StoredChunk chunk = reader.Next();
      chunk.CheckHash();
      if (chunk.count > 0 && !chunk.data.empty()) first = std::move(chunk);
    }
  };
  Intact(find, [](const Problem&) {});
  return first;
}

std::string FirstRecord(const SourcePtr& source) {
  const std::optional<StoredChunk> chunk = FirstChunk(source);
  Records records;
  if (chunk) Intact([&] { AppendRecords(*chunk, records); }, [](const Problem&) {});
  std::string_view first;
  records.ForEach([&](std::string_view record) { first = first.empty() ? record : first; });
  return std::string(first);
}

}  // namespace tfdig::riegeli
