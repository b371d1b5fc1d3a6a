// Reads datasets to their end as Arrow streams, from opening them on, as the Python package does.
// "shuffled" reads ArrayRecord files of tokens and labels as shuffled and padded batches instead.
//
//   dataset_bench [--benchmark_filter=...] PATH...
#include <benchmark/benchmark.h>

#include "tfdig/io/local_files.h"
#include "tfdig/loader.h"
#include "tfdig/open.h"

namespace tfdig::dataset {
namespace {

Dataset DatasetAt(const std::string& path, ReadMethod method, const RowOptions& rows = {}) {
  const std::optional<Dataset> dataset =
      File::Open(path, {.files = LocalFileSystem(method), .rows = rows}).dataset();
  if (!dataset) throw std::runtime_error(path + " is no dataset");
  return *dataset;
}

int64_t CountArrowRows(const std::string& path, ReadMethod method) {
  ArrowArrayStream stream{};
  DatasetAt(path, method).ExportArrow(&stream);
  int64_t rows = 0;
  ArrowArray batch{};
  while (true) {
    if (stream.get_next(&stream, &batch) != 0)
      throw std::runtime_error(stream.get_last_error(&stream));
    if (!batch.release) break;
    rows += batch.length;
    batch.release(&batch);
  }
  stream.release(&stream);
  return rows;
}

int64_t CountShuffledRows(const std::string& path, ReadMethod method) {
  Loader loader(DatasetAt(path, method, {.features = {"tokens=int64[?],label=int64[]"}}),
                {.rows = 256, .shuffle_seed = 1, .pad = {{"tokens", int64_t{0}}}});
  int64_t rows = 0;
  while (const LoadedBatch* batch = loader.Next()) rows += static_cast<int64_t>(batch->rows);
  return rows;
}

void Register(const std::string& name, const std::string& path, ReadMethod method,
              int64_t (*count)(const std::string&, ReadMethod) = CountArrowRows) {
  const auto run = [=](benchmark::State& state) {
    for (auto _ : state) state.counters["rows"] = count(path, method);
  };
  benchmark::RegisterBenchmark((name + "/" + path).c_str(), run)
      ->Iterations(1)
      ->UseRealTime()
      ->MeasureProcessCPUTime()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace
}  // namespace tfdig::dataset

int main(int argc, char** argv) {
  using tfdig::ReadMethod;
  benchmark::Initialize(&argc, argv);
  for (int i = 1; i < argc; ++i) {
    tfdig::dataset::Register("copied", argv[i], ReadMethod::kCopy);
    tfdig::dataset::Register("mapped", argv[i], ReadMethod::kMap);
    tfdig::dataset::Register("shuffled", argv[i], ReadMethod::kCopy,
                             tfdig::dataset::CountShuffledRows);
  }
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 1;
}
