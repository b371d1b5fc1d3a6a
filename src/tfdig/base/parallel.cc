#include "tfdig/base/parallel.h"

#include <pthread.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <memory>
#include <mutex>
#include <utility>

namespace tfdig {
namespace {

std::atomic<int> requested_threads = 0;
// A forked child has none of its parent's workers, but has whatever locks they held.
std::atomic<bool> has_lost_workers = false;

// Whether this thread works for the `next` of a pipeline.
thread_local bool is_feeding = false;

class Feeding {
 public:
  explicit Feeding(bool now) : before_(std::exchange(is_feeding, now)) {}
  Feeding(const Feeding&) = delete;
  Feeding& operator=(const Feeding&) = delete;
  ~Feeding() { is_feeding = before_; }

 private:
  bool before_;
};

struct PipelineItem {
  Work work;
  Finish finish;
  std::exception_ptr error;
};

void RunInTurn(const std::function<Work()>& next) {
  while (const Work work = next()) {
    if (const Finish finish = work()) finish();
  }
}

}  // namespace

void SetThreadCount(int threads) {
  if (has_lost_workers) return;
  static std::mutex mutex;
  static tbb::global_control* limit = nullptr;  // never destroyed: workers may outlive statics
  const std::lock_guard lock(mutex);
  requested_threads = threads;
  delete limit;
  limit = threads > 0
              ? new tbb::global_control(tbb::global_control::max_allowed_parallelism, threads)
              : nullptr;
}

int ThreadCount() {
  if (has_lost_workers) return 1;
  static const int cores = [] {
    pthread_atfork(nullptr, nullptr, [] { has_lost_workers = true; });
    return tbb::this_task_arena::max_concurrency();
  }();
  const int requested = requested_threads;
  return requested > 0 ? std::min(requested, cores) : cores;
}

void ParallelFor(size_t count, const std::function<void(size_t)>& work) {
  if (count <= 1 || ThreadCount() == 1) {
    for (size_t i = 0; i < count; ++i) work(i);
    return;
  }
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr error;
  size_t error_index = count;  // the lowest wins, so that the error is the same on every run
  const bool feeds = is_feeding;
  const auto take_turns = [&](size_t /*worker*/) {
    const Feeding feeding(feeds);
    for (size_t i = 0; (i = next++) < count;) {
      try {
        work(i);
      } catch (...) {
        next = count;
        const std::lock_guard lock(mutex);
        if (i < error_index) error = std::current_exception();
        error_index = std::min(error_index, i);
      }
    }
  };
  const auto run = [&] {
    tbb::parallel_for(size_t{0}, std::min<size_t>(count, ThreadCount()), take_turns,
                      tbb::simple_partitioner());
  };
  // Isolated, or a caller that waits here under a lock could steal work that wants the same lock.
  // But the thread that started a pipeline could then not help to feed it, and would stand idle.
  feeds ? run() : tbb::this_task_arena::isolate(run);
  if (error) std::rethrow_exception(error);
}

void OrderedPipeline(const std::function<Work()>& next, size_t in_flight) {
  if (ThreadCount() == 1) return RunInTurn(next);
  using Item = std::shared_ptr<PipelineItem>;
  std::atomic<bool> stopping = false;
  std::exception_ptr error;
  const auto guarded = [&stopping](PipelineItem& item, const auto& stage) {
    try {
      stage();
    } catch (...) {
      item.error = std::current_exception();
      stopping = true;
    }
  };
  const auto produce = [&](tbb::flow_control& flow) {
    const Feeding feeding(true);
    Item item = std::make_shared<PipelineItem>();
    if (!stopping) guarded(*item, [&] { item->work = next(); });
    if (!item->work && !item->error) flow.stop();
    return item;
  };
  const auto process = [&](Item item) {
    const Feeding feeding(false);
    if (item->work) guarded(*item, [&] { item->finish = item->work(); });
    return item;
  };
  const auto finish = [&](const Item& item) {
    const Feeding feeding(false);
    if (error) return;
    if (item->finish) guarded(*item, item->finish);
    error = item->error;
  };
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_pipeline(
        in_flight != 0 ? in_flight : 2 * ThreadCount(),
        tbb::make_filter<void, Item>(tbb::filter_mode::serial_in_order, produce) &
            tbb::make_filter<Item, Item>(tbb::filter_mode::parallel, process) &
            tbb::make_filter<Item, void>(tbb::filter_mode::serial_in_order, finish));
  });
  if (error) std::rethrow_exception(error);
}

}  // namespace tfdig
