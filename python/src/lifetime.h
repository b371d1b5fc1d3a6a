// The core's work among Python's threads, forks and exit.
#pragma once

#include <cxxabi.h>
#include <nanobind/nanobind.h>

namespace tfdig::python {

// Marks work of the core on this thread, which must not hold the GIL. A fork waits a few seconds
// for all such work to pause, since a child would inherit its locks and never see them released.
class CoreWork {
 public:
  CoreWork();
  CoreWork(const CoreWork&) = delete;
  CoreWork& operator=(const CoreWork&) = delete;
  ~CoreWork();

  static int count();
};

// Marks a call from that work back into Python, on any thread.
class Callback {
 public:
  Callback();
  Callback(const Callback&) = delete;
  Callback& operator=(const Callback&) = delete;
  ~Callback();
};

// Why this process cannot use the core; null if it can.
const char* WhyUnusable();
bool IsExiting();

[[noreturn]] void WaitForExit();

// Runs `work`, which may wait for the GIL. An exiting interpreter ends such a thread by unwinding
// it, which C++ frames do not survive, so it waits here instead.
template <typename Work>
auto OutlastingPython(const Work& work) {
  try {
    return work();
  } catch (const abi::__forced_unwind&) {
    WaitForExit();
  }
}

void WatchForksAndExit();

}  // namespace tfdig::python
