#include "tfdig/verbs/parquet.h"

#include <unistd.h>

#include <algorithm>
#include <future>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/dataset/artifact.h"
#include "tfdig/dataset/family.h"
#include "tfdig/dataset/open.h"
#include "tfdig/verbs/element_frames.h"
#include "tfdig/verbs/python_process.h"

namespace tfdig {
namespace {

constexpr std::string_view kParquetMagic = "PAR1";

ParquetEngine parquet_engine{};

// A schema's frame, and then those of its rows.
dataset::DatasetPtr ReceiveRows(StreamPtr stream, const std::string& name) {
  auto reader = std::make_shared<StreamReader>(std::move(stream));
  const Bytes schema = TakeFrame(*reader).value_or(Bytes());
  return FromFrames(name, UnpackSchema(schema.view), [reader] { return reader; });
}

uint64_t SendRows(dataset::Datasets sources, const dataset::Schema& schema, Sink& out,
                  const dataset::WriteOptions& options) {
  WriteFrame(out, PackSchema(schema));
  return WriteFrames(sources, schema, out, options);
}

// The rows of one reading, which keep it alive.
class ReadingRows final : public dataset::RowReader {
 public:
  ReadingRows(dataset::DatasetPtr reading, const dataset::Origin& origin)
      : reading_(std::move(reading)), rows_(reading_->Rows()), origin_(origin) {}

  bool Next(dataset::Chunk& chunk) override {
    const bool has_more = rows_->Next(chunk);
    for (dataset::Row& row : chunk.rows) row.origin = &origin_;
    return has_more;
  }

 private:
  dataset::DatasetPtr reading_;
  dataset::RowReaderPtr rows_;
  const dataset::Origin& origin_;
};

class ParquetDataset final : public dataset::Dataset {
 public:
  ParquetDataset(std::string path, std::function<dataset::DatasetPtr()> read)
      : Dataset(std::move(path)), read_(std::move(read)), first_(read_()) {}

  dataset::RowReaderPtr Rows() const override {
    return std::make_unique<ReadingRows>(is_first_taken_.exchange(true) ? read_() : first_,
                                         origin_);
  }
  std::unique_ptr<dataset::Decoder> NewDecoder() const override { return first_->NewDecoder(); }

 private:
  dataset::Schema FindSchema() const override { return first_->schema(); }

  std::function<dataset::DatasetPtr()> read_;
  dataset::DatasetPtr first_;
  mutable std::atomic<bool> is_first_taken_ = false;
  dataset::Origin origin_{path(), "row", false};
};

class ParquetArtifact final : public dataset::DatasetArtifact {
 public:
  ParquetArtifact(dataset::DatasetPtr rows, Context& context)
      : DatasetArtifact("parquet", std::move(rows), context) {}

  Findings Show() override {
    const uint64_t count = CountIntact(*dataset(), nullptr);
    const dataset::Schema& schema = dataset()->schema();
    Findings findings{Value::Object({{"elements", count}, {"columns", schema.fields.size()}})};
    findings.Add(Facts{path(), {{"kind", "Parquet"}, {"elements", count, Unit::kCount}}});
    findings.Add(ComponentTable(schema, {}));
    return findings;
  }

  Findings Verify(const OnDamage& on_damage) override {
    const uint64_t count = CountIntact(*dataset(), on_damage);
    Findings findings{Value::Object({{"elements", count}})};
    findings.Say(Counted(count, "row") + " read, and the checksum of each page that has one.");
    return findings;
  }

  Findings Repair(const std::string& /*destination*/) override { throw Lacks("repair"); }
};

Match SniffParquet(Input& input, const Options& /*options*/) {
  return input.head().starts_with(kParquetMagic) ? Match::kLikely : Match::kNo;
}

std::function<dataset::DatasetPtr()> ReaderByProcess(Input& input, const Options& options) {
  if (input.type() == PathType::kPipe) {
    throw Unsupported({.cause = "Parquet is read from its end, which a pipe does not allow",
                       .way_out = "save it as a file first"});
  }
  std::vector<std::string> arguments = {"read", input.path()};
  for (const char* flag : {"select", "exclude"}) {
    for (const std::string& pattern : options.All(flag)) {
      arguments.insert(arguments.end(), {flag, pattern});
    }
  }
  return [arguments, name = input.name()] {
    return ReceiveRows(PythonProcess::Start(arguments, name), name);
  };
}

ArtifactPtr OpenParquet(Input& input, Context& context) {
  const Selection columns = dataset::SelectionOf(context.options);
  std::function<dataset::DatasetPtr()> read;
  if (parquet_engine.read) {
    read = [source = input.source(), columns] { return parquet_engine.read(source, columns); };
  } else {
    if (input.type() != PathType::kPipe) input.source();  // a missing file needs no Python
    read = ReaderByProcess(input, context.options);
  }
  return std::make_unique<ParquetArtifact>(std::make_shared<ParquetDataset>(input.name(), read),
                                           context);
}

// What is to be written.
struct ParquetJob {
  std::vector<dataset::DatasetPtr> sources;
  dataset::WriteOptions options;
  std::string compression;
  std::string destination;
  dataset::Schema schema;
  bool is_retyped = false;
};

// Not every pyarrow reads a null back from a list of fixed size.
void LoosenNullableLists(ParquetJob& job) {
  for (dataset::Field& field : job.schema.fields) {
    if (!field.nullable || field.role != dataset::Role::kComponent ||
        field.layout == dataset::Layout::kSparse || !field.shape || field.shape->empty()) {
      continue;
    }
    job.is_retyped |= std::exchange(field.shape->front(), -1) > 0;
  }
}

uint64_t WriteByEngine(const ParquetJob& job, Sink& out) {
  std::unique_ptr<dataset::BatchReader> batches;
  if (job.sources.size() == 1 && !job.options.shuffle_seed && !job.is_retyped) {
    batches = std::make_unique<dataset::BatchReader>(
        job.sources[0], dataset::ReadOptions{.range = job.options.range}, job.options.columns);
  } else {
    ScratchFile scratch;
    SendRows(job.sources, job.schema, scratch, job.options);
    const std::string& name = job.sources[0]->path();
    batches =
        std::make_unique<dataset::BatchReader>(ReceiveRows(StreamOf(scratch.AsSource(name)), name));
  }
  return parquet_engine.write(std::move(batches), job.compression, out, job.destination);
}

uint64_t WriteByProcess(const ParquetJob& job, Sink& out) {
  const auto process = PythonProcess::Start(
      {"write", job.sources[0]->path(), job.destination, job.compression}, job.destination);
  std::future<void> copying = std::async(std::launch::async, [&] {
    try {
      out.WriteAll(*process);
    } catch (...) {
      process->Kill();
      throw;
    }
  });
  uint64_t count = 0;
  try {
    count = SendRows(job.sources, job.schema, process->input(), job.options);
  } catch (const PipeClosed&) {
    copying.get();  // it knows why
    throw;
  } catch (...) {
    process->Kill();
    throw;
  }
  process->CloseInput();
  copying.get();
  return count;
}

Findings WriteParquet(Sources sources, const std::string& destination, Context& context) {
  const Options& flags = context.options;
  ParquetJob job{
      .options = {.shuffle_seed = flags.Integer("shuffle"),
                  .range = dataset::RangeOf(flags),
                  .columns = dataset::SelectionOf(flags)},
      .compression =
          flags.Choice("compression", {"none", "snappy", "gzip", "zstd"}).value_or("none"),
      .destination = destination};
  if (flags.Has("descriptors")) throw Usage("--descriptors applies only when converting to jsonl");
  Output output(destination, context.output_options());
  Sink& out = output.Stream();
  job.sources = dataset::DatasetsOf(sources);
  job.schema = MergedSchema(job.sources, job.options.columns);
  RefuseUnfit(job.schema, sources[0]->path(), "Parquet", [](const dataset::Field& field) {
    if (!IsUtf8(field.name) || field.name.find('\0') != std::string::npos) {
      return "its name is not text";
    }
    return field.shape || field.layout == dataset::Layout::kSparse ? "" : "its rank is unknown";
  });
  if (std::ranges::any_of(sources, [](const auto& s) { return s->kind() != "parquet"; })) {
    LoosenNullableLists(job);
  }
  const uint64_t count = parquet_engine.write ? WriteByEngine(job, out) : WriteByProcess(job, out);
  output.Commit();
  Findings findings{Value::Object({{"path", destination},
                                   {"elements", count},
                                   {"shards", 1},
                                   {"compression", job.compression}})};
  findings.Say(fmt::format("Wrote {} to {}.", Counted(count, "row"), destination));
  return findings;
}

void ServeRequest(const std::vector<std::string>& arguments, Sink& out) {
  const FileSystemPtr files = LocalFileSystem();
  if (arguments.at(0) == "write") {
    const dataset::DatasetPtr rows = ReceiveRows(files->OpenStream("-"), arguments.at(1));
    parquet_engine.write(std::make_unique<dataset::BatchReader>(rows), arguments.at(3), out,
                         arguments.at(2));
    return;
  }
  Options options;
  for (size_t i = 2; i < arguments.size(); i += 2) options.Add(arguments[i], arguments.at(i + 1));
  const dataset::DatasetPtr rows =
      parquet_engine.read(files->Open(arguments.at(1)), dataset::SelectionOf(options));
  SendRows({&rows, 1}, rows->schema(), out, {});
}

}  // namespace

void SetParquetEngine(ParquetEngine engine) { parquet_engine = engine; }

int ServeParquet(const std::vector<std::string>& arguments) {
  FileSink out(STDOUT_FILENO, "the pipe to tfdig");
  out.Write(kPythonGreeting);
  out.Flush();
  int status = 0;
  try {
    ServeRequest(arguments, out);
  } catch (const Error& error) {
    FileSink errors(STDERR_FILENO, "standard error");
    errors.Write(PackError(error));
    errors.Flush();
    status = 1;
  }
  out.Flush();
  return status;
}

Family ParquetFamily() {
  // As for JSON Lines, but a column that no tensor can hold must be left out for any verb.
  const std::vector<Kind> others = dataset::MakeFamily().kinds;
  std::vector<Flag> reading = std::ranges::find(others, "jsonl", &Kind::name)->flags;
  for (Flag& flag : reading) {
    if (flag.name == "select" || flag.name == "exclude")
      flag.verbs = "show ls cat verify stats diff extract";
  }
  const std::vector<Flag> compression = {
      {"compression", "none|snappy|gzip|zstd", "convert", "how to compress pages (default: none)"}};
  return {.kinds = {{"parquet", SniffParquet, OpenParquet, reading}},
          .targets = {{"parquet",
                       {".parquet"},
                       dataset::HoldsDataset,
                       WriteParquet,
                       dataset::RowFlags() + compression,
                       true}}};
}

}  // namespace tfdig
