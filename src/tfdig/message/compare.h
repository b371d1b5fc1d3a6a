// Where two messages of one type differ.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tfdig/proto/fields.h"

namespace tfdig::message {

struct Difference {
  std::string path;
  // Shortened text format. A side that lacks the element has nothing.
  std::optional<std::string> a;
  std::optional<std::string> b;
};

// It finds none exactly if Equal holds.
class Differences {
 public:
  explicit Differences(size_t most_kept) : most_kept_(most_kept) {}

  // Either may be null, for a message that one side lacks.
  void Compare(const Message* a, const Message* b, const std::string& path);

  uint64_t count() const { return count_; }
  const std::vector<Difference>& first() const { return first_; }

 private:
  void Messages(const Message& a, const Message& b, const std::string& path);
  void Lists(const Message& a, const Message& b, const FieldDescriptor& field,
             const std::string& prefix);
  void Maps(const Message& a, const Message& b, const FieldDescriptor& map,
            const std::string& prefix);
  // `path` is called only if they differ.
  template <typename Path>
  void Values(const std::optional<FieldValue>& a, const std::optional<FieldValue>& b,
              const Path& path);
  // Counts a difference, and tells whether there is room to keep it.
  bool Count() { return ++count_ <= most_kept_; }

  size_t most_kept_;
  uint64_t count_ = 0;
  std::vector<Difference> first_;
};

}  // namespace tfdig::message
