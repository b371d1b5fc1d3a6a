// JSON text, parsed into a form that takes at most five times the memory of the text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "tfdig/base/bytes.h"

namespace tfdig {

// One value of a JsonDocument, which must outlive it. A value of another type has no items.
class Json {
 public:
  enum class Type : char {
    kNull,
    kFalse,
    kTrue,
    kShortInteger,  // within int32
    kInteger,       // beyond that, within int64
    kUnsigned,      // beyond that, within uint64
    kHugeInteger,   // beyond both, so only its nearest double is kept
    kReal,          // also the bare NaN and Infinity that Python writes
    kString,
    kEscapedString,  // one that was written with a backslash
    kArray,
    kObject,
  };

  // What all the items of an array are, where the parser noticed.
  enum class Run : char { kUnknown, kShortNaturals, kShortIntegers, kReals };

  Json() = default;

  Type type() const { return static_cast<Type>(*at_); }
  bool is_null() const { return type() == Type::kNull; }
  bool is_array() const { return type() == Type::kArray; }
  bool is_object() const { return type() == Type::kObject; }

  std::optional<bool> truth() const;
  std::optional<int64_t> integer() const;
  // Of an integer within int64 or uint64.
  uint64_t bits() const;
  // Of any number.
  std::optional<double> number() const;
  std::optional<std::string_view> text() const;

  // The number of an array's items, or of an object's members.
  size_t size() const;
  // The first member of that name, in time linear in their number. Null if there is none.
  Json operator[](std::string_view key) const;

  Run run() const { return is_array() ? static_cast<Run>(at_[kHeaderSize - 1]) : Run::kUnknown; }
  // Stores the items of a known run, one after another.
  template <typename Number>
  void StoreRun(char* out) const {
    const auto store = [&]<typename Item>(Item) {
      const char* item = at_ + kHeaderSize + 1;
      for (size_t i = 0, count = size(); i < count; ++i, item += 1 + sizeof(Item)) {
        Store(out + i * sizeof(Number), static_cast<Number>(Load<Item>(item)));
      }
    };
    run() == Run::kReals ? store(double{}) : store(int32_t{});
  }

  template <typename Visit>
  void ForEachItem(const Visit& visit) const {
    if (!is_array()) return;
    for (Json item(at_ + kHeaderSize), end = Next(); item.at_ != end.at_; item = item.Next()) {
      visit(item);
    }
  }

  // Calls `visit(key, value)`, in the order of the text.
  template <typename Visit>
  void ForEachMember(const Visit& visit) const {
    if (!is_object()) return;
    for (Json key(at_ + kHeaderSize), end = Next(); key.at_ != end.at_;) {
      const Json value = key.Next();
      visit(key.text().value_or(""), value);
      key = value.Next();
    }
  }

 private:
  friend class JsonDocument;
  friend class JsonPacker;
  // Of an array or object: its type, its size in bytes, its count and its run.
  static constexpr size_t kHeaderSize = 2 + 2 * sizeof(uint32_t);

  explicit Json(const char* at) : at_(at) {}
  Json Next() const;

  const char* at_ = "";
};

// It can be reused, which spares allocations.
class JsonDocument {
 public:
  // The result lasts until the next call. Throws damage, which names no file.
  Json Parse(std::string_view text);

 private:
  std::string packed_;
};

bool IsJson(std::string_view text);

}  // namespace tfdig
