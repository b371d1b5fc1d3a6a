// Writing messages, without losing a field unnoticed.
#pragma once

#include <set>
#include <string>

#include "tfdig/verbs/family.h"

namespace tfdig::message {

// One message of a stream: after its length, after a separator line, or on one line of JSON.
void WriteInStream(const Message& message, Encoding encoding, Sink& out);

// The fields that the schema lacks, over several messages.
class UnknownFieldTally {
 public:
  void Add(const Message& message);
  bool empty() const { return names_.empty(); }
  std::vector<std::string> names() const { return {names_.begin(), names_.end()}; }

 private:
  std::set<std::string> names_;
};

// The sources are one artifact with a message(), or any number of streams of one type.
Findings Convert(Sources sources, Encoding encoding, const std::string& destination,
                 Context& context);

}  // namespace tfdig::message
