// Linked into a program in place of its threads, this computes its time on 16 cores.
//
// All work runs on one thread, cut up as for 16, and each part is timed. A loop is then charged its
// longest part or a sixteenth of the whole, and a pipeline also its slowest ordered stage. That
// leaves out memory's bandwidth and the cost of waking threads, so it is a limit and no forecast.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "tfdig/base/parallel.h"

namespace {

constexpr int kCores = 16;

double Seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double saved = 0;     // by 16 cores, so far
double in_loops = 0;  // the time that more than one thread could share

// The time of some work on one core, on 16, and the part of the first that cannot be shared.
struct Cost {
  double one = 0;
  double many = 0;
  double serial = 0;

  template <typename Work>
  static Cost Of(const Work& work) {
    const double start = Seconds();
    const double saved_before = saved;
    const double shared_before = in_loops;
    work();
    const double one = Seconds() - start;
    const Cost cost{one, one - (saved - saved_before), one - (in_loops - shared_before)};
    saved = saved_before;
    in_loops = shared_before;
    return cost;
  }
  void Add(const Cost& other) {
    one += other.one;
    many += other.many;
    serial += other.serial;
  }
};

void Charge(double whole, double longest, double serial) {
  saved += whole - std::max(whole / kCores, longest);
  in_loops += whole - serial;
}

const struct Report {
  double start = Seconds();
  ~Report() {
    const double whole = Seconds() - start;
    std::fprintf(stderr, "%.0f %.1f\n", 100 * (1 - in_loops / whole), whole / (whole - saved));
  }
} report;

}  // namespace

// The linker's --wrap sends the calls of these three here.
int Cores() asm("__wrap__ZN5tfdig11ThreadCountEv");
void Loop(size_t count, const std::function<void(size_t)>& work) asm(
    "__wrap__ZN5tfdig11ParallelForEmRKSt8functionIFvmEE");
void Pipeline(const std::function<tfdig::Work()>& next, size_t in_flight) asm(
    "__wrap__ZN5tfdig15OrderedPipelineERKSt8functionIFS0_IFS0_IFvvEEvEEvEEm");

int Cores() { return kCores; }

void Loop(size_t count, const std::function<void(size_t)>& work) {
  Cost all;
  double longest = 0;
  for (size_t i = 0; i < count; ++i) {
    const Cost part = Cost::Of([&] { work(i); });
    all.Add(part);
    longest = std::max(longest, part.many);
  }
  Charge(all.one, longest, count == 1 ? all.serial : 0);
}

void Pipeline(const std::function<tfdig::Work()>& next, size_t /*in_flight*/) {
  Cost feeding;
  Cost working;
  Cost finishing;
  double longest = 0;
  for (tfdig::Work work; feeding.Add(Cost::Of([&] { work = next(); })), work;) {
    tfdig::Finish finish;
    const Cost part = Cost::Of([&] { finish = work(); });
    working.Add(part);
    longest = std::max(longest, part.many);
    if (finish) finishing.Add(Cost::Of(finish));
  }
  Charge(feeding.one + working.one + finishing.one,
         std::max({feeding.many, finishing.many, longest}),
         std::max(feeding.serial, finishing.serial));
}
