// Markup in which text from a file can only ever be text.
#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

namespace tfdig::report {

class Html {
 public:
  // Only the program's own source can be markup.
  struct Markup {
    consteval Markup(const char* literal) : text(literal) {}
    std::string_view text;
  };

  Html() = default;
  template <typename... Parts>
  explicit Html(Markup markup, const Parts&... parts) {
    Add(markup, parts...);
  }

  // Each "{}" takes a part: a number, other Html, or text, which is escaped to suit an element or a
  // quoted attribute.
  template <typename... Parts>
  Html& Add(Markup markup, const Parts&... parts) {
    std::string_view rest = markup.text;
    ((CopyToHole(rest), Put(parts)), ...);
    text_ += rest;
    return *this;
  }
  Html& operator+=(const Html& more) { return Add("{}", more); }

  static Html Base64(std::string_view bytes);

  bool empty() const { return text_.empty(); }
  const std::string& text() const { return text_; }

 private:
  void CopyToHole(std::string_view& rest);
  void Put(const Html& html) { text_ += html.text_; }
  void Put(std::string_view text);
  void Put(double number);
  void Put(std::integral auto number) { text_ += std::to_string(number); }

  std::string text_;
};

// Printable, and ending in an ellipsis if it is longer than any real name.
std::string Legible(std::string_view text);
// Escaped, with `this` shown as code.
Html Prose(std::string_view sentence);

// 0 if the whole is.
inline double Share(double part, double whole) { return whole > 0 ? part / whole : 0; }
inline double Percent(double part, double whole) { return 100 * Share(part, whole); }

}  // namespace tfdig::report
