// How reading, the critical path and the trace grow with the number of records.
#include <benchmark/benchmark.h>

#include "tfdig/base/strings.h"
#include "tfdig/messages/step_stats.pb.h"
#include "tfdig/profile.h"
#include "tfdig/profile/export/exports.h"

namespace tfdig::profile {
namespace {

struct Discard final : Sink {
  void Write(std::string_view /*data*/) override {}
};

// One chain, so the critical path holds every record.
std::string Chain(int64_t records) {
  tensorflow::StepStats stats;
  tensorflow::DeviceStepStats& device = *stats.add_dev_stats();
  device.set_device("/job:worker/device:CPU:0");
  for (int64_t i = 0; i < records; ++i) {
    tensorflow::NodeExecStats& node = *device.add_node_stats();
    node.set_node_name(fmt::format("node{}", i));
    node.set_timeline_label(fmt::format("node{} = Tanh(node{})", i, i - 1));
    node.set_all_start_micros(1 + 10 * i);
    node.set_all_end_rel_micros(9);
  }
  return stats.SerializeAsString();
}

void CriticalPath(benchmark::State& state) {
  const std::string step = Chain(state.range(0));
  for ([[maybe_unused]] auto round : state) {
    benchmark::DoNotOptimize(Timeline::Parse(step).CriticalPath());
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

void Trace(benchmark::State& state) {
  const std::string step = Chain(state.range(0));
  Discard out;
  for ([[maybe_unused]] auto round : state) WriteTrace(Timeline::Parse(step), {}, out);
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

BENCHMARK(CriticalPath)->Arg(200'000)->Arg(2'000'000)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(Trace)->Arg(200'000)->Arg(2'000'000)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace tfdig::profile

BENCHMARK_MAIN();
