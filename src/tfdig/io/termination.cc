#include "tfdig/io/termination.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "tfdig/base/errors.h"
#include "tfdig/io/staging.h"

namespace tfdig {
namespace {

// Removing files is not safe within a handler, so a thread waits to do it.
struct Watch {
  pid_t process = getpid();
  std::array<int, 2> pipe_ends{};  // a byte in it wakes the waiter
  std::atomic<int> caught = 0;
  std::mutex mutex;
  int users = 0;
  std::vector<int> signals;
  std::thread waiter;

  void Wake() const {
    while (write(pipe_ends[1], "", 1) < 0 && errno == EINTR) continue;
  }
};

std::atomic<Watch*> current_watch = nullptr;

// A forked child has no waiter, and so needs a watch of its own.
Watch& WatchOfProcess() {
  Watch* watch = current_watch;
  if (watch != nullptr && watch->process == getpid()) return *watch;
  auto* fresh = new Watch;

  if (!current_watch.compare_exchange_strong(watch, fresh)) delete fresh;
  return *current_watch;
}

void CleanUpIfSignalled(Watch* watch) {
  for (char byte = 0; read(watch->pipe_ends[0], &byte, 1) < 0 && errno == EINTR;) continue;
  if (watch->caught == 0) return;
  AbandonStages();
  if (watch->caught != SIGBUS) DieBy(watch->caught);
  std::fputs(
      "tfdig: an input shrank or became unreadable while it was being read; try again when nothing "
      "is writing it\n",
      stderr);
  _exit(2);
}

void OnTerminatingSignal(int signal_number) {
  Watch& watch = *current_watch;
  if (watch.process != getpid()) DieBy(signal_number);
  const int saved_errno = errno;
  watch.caught = signal_number;
  watch.Wake();
  // Returning would only run the faulting instruction again.
  if (signal_number == SIGBUS) {
    for (;;) pause();
  }
  errno = saved_errno;
}

bool ChangeHandler(int signal_number, void (*from)(int), void (*to)(int)) {
  struct sigaction action {};
  sigaction(signal_number, nullptr, &action);
  if (action.sa_handler != from && action.sa_handler != to) return false;
  std::signal(signal_number, to);
  return true;
}

}  // namespace

CleanTermination::CleanTermination(std::initializer_list<int> signals) {
  Watch& watch = WatchOfProcess();
  const std::lock_guard lock(watch.mutex);
  if (watch.users == 0) {
    if (pipe(watch.pipe_ends.data()) != 0) throw SystemError("", "cannot make a pipe", errno);
    for (int& end : watch.pipe_ends) {
      // Never the number of a standard stream that the caller has closed.
      const int first = std::exchange(end, fcntl(end, F_DUPFD_CLOEXEC, 3));
      close(first);
    }
  }
  if (watch.users++ > 0) return;
  watch.waiter = std::thread(CleanUpIfSignalled, &watch);
  for (const int number : signals) {
    if (ChangeHandler(number, SIG_DFL, OnTerminatingSignal)) watch.signals.push_back(number);
  }
}

CleanTermination::~CleanTermination() {
  Watch& watch = WatchOfProcess();
  const std::lock_guard lock(watch.mutex);
  if (watch.users == 0 || --watch.users > 0) return;
  for (const int number : watch.signals) ChangeHandler(number, OnTerminatingSignal, SIG_DFL);
  watch.signals.clear();
  watch.Wake();
  watch.waiter.join();
  for (const int end : watch.pipe_ends) close(end);
  if (watch.caught != 0) DieBy(watch.caught);
}

void DieBy(int signal_number) {
  std::signal(signal_number, SIG_DFL);
  sigset_t only{};
  sigemptyset(&only);
  sigaddset(&only, signal_number);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(signal_number);
  _exit(128 + signal_number);
}

}  // namespace tfdig
