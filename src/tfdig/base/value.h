// A result in the shape of JSON.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace tfdig {

// Numbers stay raw; renderers add the units. Text may be any bytes. Objects keep their order.
class Value {
 public:
  using Array = std::vector<Value>;
  using Member = std::pair<std::string, Value>;
  using Members = std::vector<Member>;
  using Variant =
      std::variant<std::monostate, bool, int64_t, uint64_t, double, std::string, Array, Members>;

  Value();
  Value(std::nullptr_t);
  Value(double number);
  Value(const char* text);
  Value(std::string_view text);
  Value(std::string text);
  Value(Array items);
  Value(Members members);
  template <std::integral T>
  Value(T number) {
    if constexpr (std::same_as<T, bool>) {
      data_ = number;
    } else if constexpr (std::signed_integral<T>) {
      data_ = static_cast<int64_t>(number);
    } else {
      data_ = static_cast<uint64_t>(number);
    }
  }
  template <typename T>
  Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value()) {}
  template <typename T>
  Value(const std::vector<T>& items) : Value(Array(items.begin(), items.end())) {}

  // Out of line, because inline they would be compiled again at every use.
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  static Value Object(std::initializer_list<Member> members = {});

  // Sets or replaces a member, in time linear in their number. Null becomes an object.
  Value& Set(std::string_view key, Value value);
  // Sets each member of `object`, which may be null.
  Value& SetAll(const Value& object);
  // Null becomes an array.
  Value& Push(Value item);
  // The member, or null if there is none.
  const Value& operator[](std::string_view key) const;

  bool is_null() const { return data_.index() == 0; }
  template <typename T>
  const T* get_if() const {
    return std::get_if<T>(&data_);
  }
  // Any kind of number.
  std::optional<double> number() const;
  const Variant& variant() const { return data_; }

 private:
  Variant data_;
};

}  // namespace tfdig
