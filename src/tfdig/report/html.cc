#include "tfdig/report/html.h"

#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/io/base64.h"
#include "tfdig/verbs/terminal.h"

namespace tfdig::report {

Html Html::Base64(std::string_view bytes) {
  Html html;
  AppendBase64(html.text_, bytes);
  return html;
}

void Html::CopyToHole(std::string_view& rest) {
  const size_t hole = rest.find("{}");
  text_ += rest.substr(0, hole);
  rest = rest.substr(hole).substr(2);
}

void Html::Put(std::string_view text) {
  constexpr std::string_view kSpecial = "&<>\"'";
  constexpr std::string_view kEntities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  for (const char c : Legible(text)) {
    const size_t special = kSpecial.find(c);
    text_ += special == std::string_view::npos ? std::string_view(&c, 1) : kEntities[special];
  }
}

void Html::Put(double number) { text_ += fmt::format("{:.5g}", number); }

std::string Legible(std::string_view text) {
  constexpr size_t kLongest = 2000;
  return text.size() <= kLongest ? Printable(text) : Printable(text.substr(0, kLongest)) + "…";
}

Html Prose(std::string_view sentence) {
  const std::vector<std::string_view> parts = Split(sentence, '`');
  if (parts.size() % 2 == 0) return Html("{}", sentence);
  Html html;
  for (size_t i = 0; i < parts.size(); ++i) {
    html += i % 2 == 0 ? Html("{}", parts[i]) : Html("<code>{}</code>", parts[i]);
  }
  return html;
}

}  // namespace tfdig::report
