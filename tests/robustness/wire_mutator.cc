// Changes one field deep within a protobuf message, and mends the lengths around it. Most changes
// of raw bytes would only be refused by protobuf, and never reach the code that uses the message.

#include <array>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "tfdig/base/bytes.h"
#include "wrapping.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace tfdig::robustness {
namespace {

enum WireType { kVarint = 0, kFixed64 = 1, kSized = 2, kFixed32 = 5 };

struct WireField {
  uint64_t tag = 0;
  std::string content;  // less the tag and any length
};

// Empty if it is no message.
std::vector<WireField> SplitFields(std::string_view message) {
  std::vector<WireField> fields;
  while (!message.empty()) {
    uint64_t tag = 0;
    uint64_t size = 0;
    if (!TakeVarint(message, tag) || tag < 8) return {};
    std::string_view rest = message;
    if (tag % 8 == kFixed64 || tag % 8 == kFixed32) {
      size = tag % 8 == kFixed64 ? 8 : 4;
    } else if (tag % 8 == kVarint && TakeVarint(rest, size)) {
      size = message.size() - rest.size();
    } else if (tag % 8 != kSized || !TakeVarint(message, size)) {
      return {};
    }
    if (size > message.size()) return {};
    fields.push_back({tag, std::string(message.substr(0, size))});
    message.remove_prefix(size);
  }
  return fields;
}

std::string JoinFields(const std::vector<WireField>& fields) {
  std::string message;
  for (const WireField& field : fields) {
    AppendVarint(message, field.tag);
    if (field.tag % 8 == kSized) AppendVarint(message, field.content.size());
    message += field.content;
  }
  return message;
}

class WireMutator {
 public:
  WireMutator(std::string_view whole, unsigned seed) : whole_(whole), random_(seed) {}

  size_t Below(size_t n) { return random_() % n; }

  std::string Mutate(const std::string& message) {
    std::vector<WireField> fields = SplitFields(message);
    if (fields.empty()) return Below(2) == 0 ? AnyLeaf() : MutateBytes(message);
    const auto chosen = fields.begin() + static_cast<ptrdiff_t>(Pick(fields));
    if (chosen->tag % 8 == kSized && Below(10) != 0) {
      chosen->content = Mutate(chosen->content);
    } else if (chosen->tag % 8 == kVarint && Below(4) != 0) {
      chosen->content = AwkwardNumber();
    } else if (const size_t way = Below(3); way == 0) {
      fields.erase(chosen);
    } else if (way == 1) {
      fields.push_back(WireField(*chosen));
    } else {
      fields.push_back({(1 + Below(12)) * 8 + kVarint, AwkwardNumber()});
    }
    return JoinFields(fields);
  }

 private:
  // The larger of two, since large fields hold more to change.
  size_t Pick(const std::vector<WireField>& fields) {
    const size_t a = Below(fields.size());
    const size_t b = Below(fields.size());
    return fields[a].content.size() > fields[b].content.size() ? a : b;
  }

  std::string AwkwardNumber() {
    constexpr std::array kBits = {0, 1, 2, 3, 4, 8, 16, 24, 31, 32, 40, 62, 63};
    const uint64_t number = (uint64_t{1} << kBits[Below(kBits.size())]) + Below(3) - 1;
    std::string bytes;
    AppendVarint(bytes, Below(4) == 0 ? -number : Below(4) == 0 ? Below(34) : number);
    return bytes;
  }

  // Such as the name of another node.
  std::string AnyLeaf() {
    std::string part(whole_);
    for (auto fields = SplitFields(part); !fields.empty(); fields = SplitFields(part)) {
      part = fields[Pick(fields)].content;
    }
    return part;
  }

  static std::string MutateBytes(std::string bytes) {
    const size_t size = bytes.size();
    bytes.resize(size + 16);
    bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), size, bytes.size()));
    return bytes;
  }

  std::string_view whole_;
  std::minstd_rand random_;
};

// After the byte that chooses the call, an input may be several records.
std::optional<std::string> MutateAsMessage(std::string input, unsigned seed) {
  if (input.size() < 2 || seed % 4 == 0) return std::nullopt;
  const size_t before = input.rfind(kBetweenRecords, seed % input.size());
  const size_t start = before == input.npos ? 1 : before + kBetweenRecords.size();
  const std::string message = input.substr(start, input.find(kBetweenRecords, start) - start);
  if (SplitFields(message).empty()) return std::nullopt;
  return input.replace(start, message.size(), WireMutator(message, seed).Mutate(message));
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  char* const bytes = reinterpret_cast<char*>(data);
  const std::optional<std::string> mutated = MutateAsMessage({bytes, size}, seed);
  if (!mutated || mutated->size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  return mutated->copy(bytes, max_size);
}

}  // namespace tfdig::robustness
