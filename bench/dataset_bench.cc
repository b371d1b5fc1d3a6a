// Reads datasets to their end as Arrow streams, from opening them on, as the Python package does.
//
//   dataset_bench [--benchmark_filter=...] PATH...
#include <benchmark/benchmark.h>

#include "tfdig/io/local_files.h"
#include "tfdig/open.h"

namespace tfdig::dataset {
namespace {

int64_t CountArrowRows(const std::string& path, ReadMethod method) {
  const std::optional<Dataset> dataset =
      File::Open(path, {.files = LocalFileSystem(method)}).dataset();
  if (!dataset) throw std::runtime_error(path + " is no dataset");
  ArrowArrayStream stream{};
  dataset->ExportArrow(&stream);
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

void Register(const std::string& name, const std::string& path, ReadMethod method) {
  const auto run = [=](benchmark::State& state) {
    for (auto _ : state) state.counters["rows"] = CountArrowRows(path, method);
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
  }
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 1;
}
