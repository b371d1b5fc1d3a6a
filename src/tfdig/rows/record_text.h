// Records that are messages of other types than Example.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace tfdig::dataset {

// Appends indented lines of field numbers and values. False if `record` is no message.
bool AppendUnknownFields(std::string& out, std::string_view record);

// A message type from the user's own .proto files. Thread-safe.
class RecordSchema {
 public:
  // `descriptors` is the FileDescriptorSet in `file`.
  RecordSchema(std::string_view descriptors, const std::string& file, const std::string& type);
  ~RecordSchema();

  // One line of JSON, or indented lines of text format. Throws damage for another type of record.
  void Append(std::string& out, std::string_view record, bool as_json) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tfdig::dataset
