#include "tfdig/report/details.h"

#include "tfdig/io/codec.h"

namespace tfdig::report {

Html Details(std::string_view heading, const std::vector<Detail>& details) {
  Html html(" title='{}", heading);
  for (const auto& [label, value] : details) {
    if (!value.empty()) html.Add("\n{}\t{}", label, value);
  }
  return html.Add("'");
}

Html ItemDetails(std::string_view heading, std::vector<Detail> names,
                 const std::vector<Detail>& details) {
  std::erase_if(names, [](const Detail& name) { return name.value.empty(); });
  const size_t lines_searched = names.size() + 1;
  names.insert(names.end(), details.begin(), details.end());
  return Html(" data-item='{}'{}", lines_searched, Details(heading, names));
}

Html Focusable(std::string_view name) {
  return Html(" tabindex='0' role='group' aria-label='{}'", name);
}

Html HoldsMarks(std::string_view name) { return Html(" data-marks{}", Focusable(name)); }

Html ZoomButtons() {
  return Html(
      "<span class='zooms'><button data-key='-' aria-label='Zoom out'>&minus;</button>"
      "<button data-key='+' aria-label='Zoom in'>+</button><button "
      "data-key='0'>Fit</button></span>");
}

Html ZoomHint() {
  return Html(
      "Click, tap or use the arrow keys for details. Drag to pan. To zoom, pinch, double-click, or "
      "turn the wheel with <kbd>Ctrl</kbd>.");
}

std::string Gzipped(std::string_view json) {
  StringSink packed;
  const auto compressor = Deflate(packed, DeflateWrapper::kGzip);
  compressor->Write(json);
  compressor->Finish();
  return std::move(packed.text);
}

}  // namespace tfdig::report
