#include "tfdig/proto/wire_fault.h"

#include <map>

#include "tfdig/base/sizes.h"
#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"

namespace tfdig {
namespace {

enum WireType { kVarint, kFixed64, kSized, kGroupStart, kGroupEnd, kFixed32 };

// Of one number in a packed list; 0 for a varint.
size_t PackedWidth(const FieldDescriptor& field) {
  switch (field.type()) {
    case FieldDescriptor::TYPE_FLOAT:
    case FieldDescriptor::TYPE_FIXED32:
    case FieldDescriptor::TYPE_SFIXED32:
      return 4;
    case FieldDescriptor::TYPE_DOUBLE:
    case FieldDescriptor::TYPE_FIXED64:
    case FieldDescriptor::TYPE_SFIXED64:
      return 8;
    default:
      return 0;
  }
}

bool IsWholeList(std::string_view list, const FieldDescriptor& field) {
  if (const size_t width = PackedWidth(field)) return list.size() % width == 0;
  for (uint64_t number = 0; !list.empty();) {
    if (!TakeVarint(list, number)) return false;
  }
  return true;
}

// Each step returns false once it has met the fault, and leaves the path as it was there.
class WireChecker {
 public:
  explicit WireChecker(std::string_view whole) : whole_(whole) {}

  Problem Check(const Descriptor& type) {
    std::string_view rest = whole_;
    if (Fields(rest, &type, 0)) return {.cause = fmt::format("not a valid {}", type.full_name())};
    const std::string offset = fmt::format("offset {}", field_start_ - whole_.data());
    const bool has_path = !path_.empty() && path_.size() <= kLongestPath;
    fault_.place = has_path ? fmt::format("{} at {}", Join(path_, "."), offset) : offset;
    return fault_;
  }

 private:
  static constexpr size_t kLongestPath = 16;

  // `type` is null within a group, which ends at the number `group`.
  bool Fields(std::string_view& in, const Descriptor* type, uint64_t group) {
    if (std::ssize(path_) > MaxNesting()) {
      fault_ = NestedTooDeeply("messages");
      return false;
    }
    std::map<uint64_t, int> seen;
    while (!in.empty()) {
      field_start_ = in.data();
      uint64_t tag = 0;
      if (!Varint(in, tag)) return false;
      const uint64_t number = tag >> 3;
      if (number == 0 || tag > UINT32_MAX) return Fail("no field starts here");
      if ((tag & 7) == kGroupEnd) return number == group || Fail("a group ends that never began");
      const FieldDescriptor* field = type ? type->FindFieldByNumber(number) : nullptr;
      path_.push_back(field ? std::string(field->name()) : fmt::format("(field {})", number));
      if (field && field->is_repeated()) path_.back() += fmt::format("[{}]", seen[number]++);
      if (!Content(in, tag, field)) return false;
      path_.pop_back();
    }
    return group == 0 || Short();
  }

  bool Content(std::string_view& in, uint64_t tag, const FieldDescriptor* field) {
    uint64_t number = 0;
    switch (tag & 7) {
      case kVarint:
        return Varint(in, number);
      case kFixed64:
        return Skip(in, 8);
      case kFixed32:
        return Skip(in, 4);
      case kGroupStart:
        return Fields(in, nullptr, tag >> 3);
      case kSized:
        return Varint(in, number) && Sized(in, number, field);
      default:
        return Fail(fmt::format("{} is no wire type", tag & 7));
    }
  }

  bool Sized(std::string_view& in, uint64_t size, const FieldDescriptor* field) {
    std::string_view content = in.substr(0, size);
    if (size > in.size() && enclosing_ == 0) {
      return Fail(fmt::format("truncated: the field has {} of its {}", WithCommas(in.size()),
                              Counted(size, "byte")));
    }
    if (!Skip(in, size)) return false;
    if (field == nullptr) return true;
    if (field->message_type() != nullptr) {
      ++enclosing_;
      const bool intact = Fields(content, field->message_type(), 0);
      --enclosing_;
      return intact;
    }
    if (field->type() == FieldDescriptor::TYPE_STRING) {
      return IsUtf8(content) || Fail("the string is not valid UTF-8");
    }
    return !field->is_packable() || IsWholeList(content, *field) ||
           Fail("the list ends within a number");
  }

  bool Varint(std::string_view& in, uint64_t& number) {
    if (TakeVarint(in, number)) return true;
    return in.size() < 10 ? Short() : Fail("a number is longer than 10 bytes");
  }

  bool Skip(std::string_view& in, uint64_t size) {
    if (size > in.size()) return Short();
    in.remove_prefix(size);
    return true;
  }

  bool Short() {
    return Fail(enclosing_ == 0 ? "truncated within a field"
                                : "the field runs past the end of the message that holds it");
  }

  bool Fail(std::string cause) {
    fault_.cause = std::move(cause);
    return false;
  }

  std::string_view whole_;
  const char* field_start_ = nullptr;
  int enclosing_ = 0;  // messages of stated size around the present field
  std::vector<std::string> path_;
  Problem fault_;
};

}  // namespace

Problem FindWireFault(std::string_view bytes, const Descriptor& type) {
  return WireChecker(bytes).Check(type);
}

}  // namespace tfdig
