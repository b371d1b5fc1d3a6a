#include "tfdig/report/page.h"

#include "tfdig/base/strings.h"
#include "tfdig/report/assets.h"
#include "tfdig/report/kinds.h"
#include "tfdig/report/notebook.h"
#include "tfdig/verbs/profile/profile_artifact.h"

namespace tfdig::report {
namespace {

using Drawer = void (*)(Artifact&, Section&);

// By kind, or else by family.
constexpr std::pair<std::string_view, Drawer> kDrawers[] = {
    {"events", DrawEvents},      {"memory", DrawHeap},  {"transfer", DrawTransfer},
    {"tflite", DrawLite},        {"graph", DrawModel},  {"keras", DrawKeras},
    {"tensors", DrawCheckpoint}, {"rows", DrawDataset},
};

void DrawAnyKind(Artifact& artifact, const OpColours& colours, Section& section) {
  if (artifact.kind() == "profile") return DrawProfile(artifact, colours, section);
  // A CSV trace is of the family of heaps, but has none.
  const std::string_view family = artifact.kind() == "allocations" ? "" : artifact.format()->family;
  for (const auto& [name, draw] : kDrawers) {
    if (name == artifact.kind() || name == family) return draw(artifact, section);
  }
  section.AddAll(artifact.Show());
}

// With what picks it out, where a path holds several.
std::string NameOfInput(const Artifact& artifact) {
  std::string name = artifact.path();
  const auto* source = dynamic_cast<const profile::ProfileArtifact*>(&artifact);
  if (source == nullptr) return name;
  const profile::Choice& choice = source->choice();
  if (choice.run) name += ", run " + *choice.run;
  if (choice.host) name += ", host " + *choice.host;
  if (choice.tag) name += ", tag " + *choice.tag;
  if (choice.step) name += fmt::format(", step {}", *choice.step);
  return name;
}

Section SectionOf(Artifact& artifact, const OpColours& colours, Form form,
                  std::string_view side = {}) {
  Section section(artifact.kind(), NameOfInput(artifact), form, side);
  At(artifact.path(), "", [&] { DrawAnyKind(artifact, colours, section); });
  return section;
}

bool AreTwoOf(Sources sources, std::string_view kind) {
  return sources.size() == 2 && sources[0]->kind() == kind && sources[1]->kind() == kind;
}

Html Masthead(const std::vector<Section>& sections) {
  Html html("<header><h1>tfdig report</h1><nav aria-label='Sections'>");
  for (size_t i = 0; sections.size() > 1 && i < sections.size(); ++i) {
    html.Add("<a href='#section{}'>{}</a>", i + 1, sections[i].title());
  }
  return html.Add("</nav><button id='theme'>Switch theme</button></header>\n");
}

}  // namespace

std::vector<Section> DrawSections(Sources sources,
                                  const std::function<void(Section&)>& after_each) {
  std::vector<Artifact*> artifacts;
  for (const ArtifactPtr& source : sources) artifacts.push_back(source.get());
  const bool compares = AreTwoOf(sources, "profile") || AreTwoOf(sources, "memory");
  const OpColours colours = ChooseOpColours(artifacts);
  std::vector<Section> sections;
  for (Artifact* artifact : artifacts) {
    const std::string_view side = !compares ? "" : sections.empty() ? "A" : "B";
    sections.push_back(SectionOf(*artifact, colours, Form::kFull, side));
    after_each(sections.back());
  }
  if (!compares) return sections;
  Section changes("changes", "From A to B", Form::kFull);
  changes.Add(Text{"", {sections[0].title(), sections[1].title()}});
  if (AreTwoOf(sources, "profile")) {
    DrawProfileChanges(*sources[0], *sources[1], colours, changes);
  } else {
    DrawHeapChanges(*sources[0], *sources[1], changes);
  }
  sections.insert(sections.begin(), std::move(changes));
  return sections;
}

std::string PageHtml(const std::vector<Section>& sections) {
  std::vector<std::string> titles;
  Html body = Masthead(sections);
  body.Add("<main>");
  for (const Section& section : sections) {
    titles.push_back(section.title());
    body.Add("<section id='section{}'>{}</section>\n", titles.size(), section.Finish());
  }
  body.Add(
      "</main><div id='tip' class='details' role='tooltip' hidden></div><aside id='pinned' "
      "aria-label='Details'><button aria-label='Close the details' hidden>&times;</button>"
      "<div class='details' aria-live='polite'></div></aside>");
  const Html head(
      "<meta charset='utf-8'><meta name='viewport' content='width=device-width'>\n"
      "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; img-src data:; "
      "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
      "<link rel='icon' href='data:,'><title>{} - tfdig</title>\n",
      JoinSome(titles, 3));
  return fmt::format(
      "<!doctype html>\n<html lang='en'><head>{}<style>{}{}</style></head>\n"
      "<body class='tfdig'>{}\n<script type='module'>{}</script></body></html>\n",
      head.text(), SectionStyle(), PageStyle(), body.text(), PageScript());
}

std::string NotebookHtml(Artifact& artifact) {
  const Section section = SectionOf(artifact, ChooseOpColours({&artifact}), Form::kCompact);
  // The last two classes keep MathJax away from a name with dollar signs.
  return fmt::format(
      "<div class='tfdig compact tex2jax_ignore mathjax_ignore'><style>{}</style>{}</div>",
      SectionStyle(), section.Finish().text());
}

}  // namespace tfdig::report
