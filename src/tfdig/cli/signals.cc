#include "signals.h"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <thread>

#include "tfdig/io/output.h"

namespace tfdig::cli {
namespace {

sem_t signalled;
std::atomic<int> caught = 0;

// Removing files is not safe within a handler, so a thread waits to do it.
void CleanUpWhenSignalled() {
  while (sem_wait(&signalled) != 0) continue;
  AbandonOutputs();
  if (caught != SIGBUS) DieBy(caught);
  std::fputs(
      "tfdig: an input shrank or became unreadable while it was being read; try again when nothing "
      "is writing it\n",
      stderr);
  _exit(2);
}

void OnSignal(int signal_number) {
  const int saved_errno = errno;
  caught = signal_number;
  sem_post(&signalled);
  // Returning would only run the faulting instruction again.
  if (signal_number == SIGBUS) {
    for (;;) pause();
  }
  errno = saved_errno;
}

}  // namespace

void HandleSignals() {
  sem_init(&signalled, 0, 0);
  std::thread(CleanUpWhenSignalled).detach();
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP, SIGBUS}) {
    // What nohup or a shell has turned off stays off.
    if (std::signal(signal_number, OnSignal) == SIG_IGN) std::signal(signal_number, SIG_IGN);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void DieBy(int signal_number) {
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
  _exit(128 + signal_number);
}

}  // namespace tfdig::cli
