// Ending by a signal without leaving staged files behind.
#pragma once

#include <initializer_list>

namespace tfdig {

// While one lives, those of `signals` that would end the process first remove what it has staged.
// A signal that is ignored or has a handler stays as it is. SIGBUS, which a mapped file raises if
// it shrinks, becomes a message and exit status 2. Any thread may make one.
class CleanTermination {
 public:
  explicit CleanTermination(std::initializer_list<int> signals);
  CleanTermination(const CleanTermination&) = delete;
  CleanTermination& operator=(const CleanTermination&) = delete;
  ~CleanTermination();
};

[[noreturn]] void DieBy(int signal_number);

}  // namespace tfdig
