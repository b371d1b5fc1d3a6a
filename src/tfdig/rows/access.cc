#include "tfdig/rows/access.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/io/record.h"
#include "tfdig/io/sink.h"
#include "tfdig/io/text.h"
#include "tfdig/rows/example/records.h"

namespace tfdig::dataset {
namespace {

constexpr size_t kMostOpenFiles = 256;

bool IsPlain(const RowSource& dataset) {
  const auto* files = dynamic_cast<const FileDataset*>(&dataset);
  return files && std::ranges::all_of(files->members(), [&](const FileDataset::Member& member) {
           return !member.file->open_pipe &&
                  Identify(ReadHead(*files->set().files, *member.file).view).compression ==
                      Compression::kNone;
         });
}

std::string IndexBeside(const FileSystem& files, const std::string& path) {
  for (const char* suffix : {".idx", ".index"}) {
    if (files.IsFile(path + suffix)) return path + suffix;
  }
  return {};
}

Error StaleIndex(std::string file, std::string place) {
  return Damaged({std::move(file), std::move(place), "the index does not fit its TFRecord file",
                  "make it again with `tfdig index`, or delete it"});
}

}  // namespace

RowCursor::RowCursor(RowSourcePtr dataset, ReadOptions options)
    : dataset_(std::move(dataset)), options_(std::move(options)) {
  dataset_->NewChecker();
  const auto task = [this](RowSpan& rows) -> Finish {
    auto intact = std::make_shared<Chunk>(Chunk{.owners = rows.chunk().owners});
    const auto check = dataset_->NewChecker();
    rows.ForEach([&](const Row& row) {
      check(row);
      intact->Add(row);
    });
    return [this, intact] {
      ready_ = std::move(*intact);
      next_ = 0;
    };
  };
  pass_.emplace(RowsFor(*dataset_, options_), task, options_.on_damage);
}

const Row* RowCursor::Next() {
  while (next_ == ready_.rows.size()) {
    if (error_) throw Error(*error_);
    try {
      if (!pass_->Step()) return nullptr;
    } catch (const Error& error) {
      error_ = error;
    }
  }
  return &ready_.rows[next_++];
}

RandomAccess::RandomAccess(RowSourcePtr dataset)
    : dataset_(std::move(dataset)), copied_origin_{dataset_->path(), "element", false} {
  const bool is_plain = IsPlain(*dataset_);
  is_indexed_ = is_plain && ReadIndexes();
  if (!is_indexed_) ReadRows(is_plain);
}

bool RandomAccess::ReadIndexes() {
  const RecordDataset* records = AsRecords(*dataset_);
  if (!records) return false;
  const FileSystem& files = *records->set().files;
  for (const auto& member : records->members()) {
    if (IndexBeside(files, member.file->path).empty()) return false;
  }
  records->Rows();  // it refuses to join the splits of a folder
  for (const auto& member : records->members()) {
    const std::string index = IndexBeside(files, member.file->path);
    const uint64_t file_size = files.Open(member.file->path)->size();
    LineReader lines(files.OpenStream(index));
    uint64_t end = 0;
    uint64_t count = 0;
    for (std::string_view line; lines.Next(line);) {
      line = Trim(line);
      if (line.empty()) continue;
      const size_t gap = std::min(line.find_first_of(" \t"), line.size());
      const int64_t size = ParseInt(Trim(line.substr(gap))).value_or(0);
      if (ParseInt(line.substr(0, gap)) != static_cast<int64_t>(end) || size <= 0 ||
          !Within(end, size, file_size)) {
        throw StaleIndex(index, fmt::format("line {}", lines.line_number()));
      }
      places_.push_back({end, static_cast<uint64_t>(size), count++, &member.origin});
      end += size;
    }
    if (end != file_size) throw StaleIndex(index, "its end");
  }
  return true;
}

void RandomAccess::ReadRows(bool in_place) {
  std::optional<ScratchFile> scratch;
  if (!in_place) scratch.emplace();
  RowCursor cursor(dataset_);
  while (const Row* row = cursor.Next()) {
    if (scratch) {
      places_.push_back({scratch->size(), row->bytes.size(), places_.size(), &copied_origin_});
      scratch->Write(row->bytes);
    } else {
      places_.push_back({row->offset, row->bytes.size(), row->index, row->origin});
    }
  }
  if (scratch) scratch_ = scratch->AsSource(dataset_->path());
}

SourcePtr RandomAccess::SourceOf(const Origin& origin) const {
  if (scratch_) return scratch_;
  const std::lock_guard lock(mutex_);
  if (const auto found = open_.find(&origin); found != open_.end()) return found->second;
  if (open_.size() == kMostOpenFiles) open_.clear();
  return open_[&origin] = static_cast<const FileDataset&>(*dataset_).set().files->Open(origin.file);
}

Chunk RandomAccess::At(uint64_t number) const {
  if (number >= size()) {
    throw NotFound({dataset_->path(), "", fmt::format("it has no row {}, but {}", number, size())});
  }
  const Place& place = places_[number];
  Bytes bytes = SourceOf(*place.origin)->ReadExactly(place.offset, place.size);
  Chunk chunk;
  if (scratch_) {
    chunk.Add({bytes.view, place.origin, place.index, place.offset});
    chunk.owners.push_back(std::move(bytes.owner));
    return chunk;
  }
  // Decoders trust the framing, and the file may have changed since it was read or indexed.
  const RowFormat& format = static_cast<const FileDataset&>(*dataset_).set().format;
  Scanner(StreamOf(std::move(bytes)), format, *place.origin, place.offset).Scan(chunk, SIZE_MAX);
  if (chunk.rows.size() != 1 || chunk.rows[0].damage) {
    const Row row{.origin = place.origin, .index = place.index, .offset = place.offset};
    if (is_indexed_) throw StaleIndex(place.origin->file, row.Place());
    throw Damaged({place.origin->file, row.Place(), "the file has changed since it was opened"});
  }
  chunk.rows[0].index = place.index;
  return chunk;
}

}  // namespace tfdig::dataset
