#include "lifetime.h"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <exception>
#include <thread>

#include "bridge.h"
#include "tfdig/io/staging.h"

namespace tfdig::python {
namespace {

using namespace std::chrono_literals;

// Atomics and short sleeps, since a mutex could not be trusted in a forked child.
std::atomic<int> work_count = 0;
std::atomic<int> pending_forks = 0;
std::atomic<bool> has_endless_work = false;  // that an earlier fork gave up waiting for
std::atomic<bool> was_forked_amid_work = false;
std::atomic<bool> is_exiting = false;
thread_local int own_work = 0;
thread_local int exemptions = 0;  // above 0, a pending fork may be waiting for this thread

bool WaitForOthers(std::chrono::milliseconds most) {
  const auto end = std::chrono::steady_clock::now() + most;
  while (work_count > own_work && std::chrono::steady_clock::now() < end)
    std::this_thread::sleep_for(1ms);
  return work_count <= own_work;
}

void BeforeFork() {
  ++pending_forks;
  ++exemptions;
  if (work_count <= own_work || has_endless_work) return;
  PyThreadState* state = PyEval_SaveThread();
  has_endless_work = !WaitForOthers(5s);
  OutlastingPython([&] { PyEval_RestoreThread(state); });
}

void AfterForkInParent() {
  --pending_forks;
  --exemptions;
}

void AfterForkInChild() {
  was_forked_amid_work = was_forked_amid_work || (has_endless_work && work_count > own_work);
  work_count = own_work;
  pending_forks = 0;
  --exemptions;
}

std::terminate_handler earlier_terminate = nullptr;

// For the unwinding that OutlastingPython does not cover, which ends at a frame of the binding.
void OnTerminate() {
  if (Py_IsInitialized() == 0 && !OnMainThread()) WaitForExit();
  earlier_terminate();
}

// Static objects are destroyed next, so work on daemon threads has to stop.
void AtExit() {
  if (work_count == 0) return;
  is_exiting = true;
  WaitForOthers(1s);
  AbandonStages();
}

}  // namespace

CoreWork::CoreWork() {
  const bool may_wait = own_work++ == 0 && exemptions == 0;
  for (++work_count; may_wait && pending_forks > 0; ++work_count) {
    --work_count;
    while (pending_forks > 0) std::this_thread::sleep_for(1ms);
  }
}

CoreWork::~CoreWork() {
  --own_work;
  if (--work_count == 0) has_endless_work = false;
}

int CoreWork::count() { return work_count; }

Callback::Callback() { ++exemptions; }

Callback::~Callback() { --exemptions; }

const char* WhyUnusable() {
  return was_forked_amid_work
             ? "this process was forked while another thread was in a long call of tfdig; start "
               "workers with 'spawn', or before that call"
             : nullptr;
}

bool IsExiting() { return is_exiting; }

void WaitForExit() {
  for (;;) pause();
}

void WatchForksAndExit() {
  namespace nb = nanobind;
  nb::module_::import_("os").attr("register_at_fork")(
      nb::arg("before") = nb::cpp_function(BeforeFork),
      nb::arg("after_in_parent") = nb::cpp_function(AfterForkInParent),
      nb::arg("after_in_child") = nb::cpp_function(AfterForkInChild));
  Py_AtExit(AtExit);
  earlier_terminate = std::set_terminate(OnTerminate);
}

}  // namespace tfdig::python
