#include "tfdig/report/elements.h"

#include "tfdig/base/strings.h"
#include "tfdig/report/picture.h"
#include "tfdig/rows/access.h"
#include "tfdig/rows/print.h"

namespace tfdig::report {
namespace {

constexpr size_t kMostPicturesInCell = 4;

class CellPainter {
 public:
  explicit CellPainter(Section& section)
      : section_(section), room_(section.is_full() ? 4 * kMiB : 256 * kKiB) {}

  Html Paint(const dataset::Cell& cell) {
    if (!cell.present) return Html("<small>absent</small>");
    const std::vector<Picture> pictures = cell.layout == dataset::Layout::kDense
                                              ? PicturesIn(cell.values(), kMostPicturesInCell)
                                              : std::vector<Picture>();
    Html html;
    for (const Picture& picture : pictures) html += Image(picture);
    if (pictures.size() == kMostPicturesInCell) {
      section_.Note(fmt::format("At most {} images of one value are shown.", kMostPicturesInCell));
    }
    if (!html.empty()) return html;
    std::string text;
    dataset::AppendCellJson(text, cell);
    dataset::Abbreviate(text);
    return Html("{}", text);
  }

 private:
  Html Image(const Picture& picture) {
    const std::string size = HumanBytes(picture.content.size());
    if (picture.content.size() > room_) {
      section_.Note("Some images would make the page too large; `tfdig extract` writes them out.");
      return Html("<small>an image of {}</small> ", size);
    }
    room_ -= picture.content.size();
    if (picture.is_reduced)
      section_.Note("Large arrays of pixels are shown at a lower resolution.");
    return Html("<img src='data:image/{};base64,{}' alt='an image of {}'>", picture.format,
                Html::Base64(picture.content), size);
  }

  Section& section_;
  size_t room_;  // for images, in bytes
};

}  // namespace

void DrawFirstElements(const dataset::RowSourcePtr& data, const std::vector<size_t>& columns,
                       Section& section) {
  const auto decoder = data->NewDecoder();
  dataset::RowCursor rows(
      *data, {.range = {.limit = section.is_full() ? 8U : 3U}, .on_damage = [](const Problem&) {}});
  CellPainter painter(section);
  Html cards;
  size_t count = 0;
  while (const dataset::Row* row = rows.Next()) {
    const dataset::Element& element = decoder->Decode(*row);
    cards.Add("<dl class='element'>");
    for (const size_t column : columns) {
      cards.Add("<dt>{}</dt><dd>{}</dd>", data->schema().fields[column].name,
                painter.Paint(element[column]));
    }
    cards.Add("</dl>\n");
    ++count;
  }
  if (count == 0) return;
  section.AddPanel(count == 1 ? "The first element" : "The first " + Counted(count, "element"),
                   Html("<div class='gallery'>{}</div>", cards), Width::kWhole);
}

}  // namespace tfdig::report
