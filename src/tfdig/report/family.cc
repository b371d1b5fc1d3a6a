#include "tfdig/report/family.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/report/page.h"

namespace tfdig::report {
namespace {

// Whoever reads the page did not see the terminal, so the page repeats what was said there.
class NoteRecorder {
 public:
  explicit NoteRecorder(Context& context) : context_(context), tell_(context.note) {
    context.note = [notes = notes_, tell = tell_](const std::string& note) {
      notes->push_back(note);
      tell(note);
    };
  }
  NoteRecorder(const NoteRecorder&) = delete;
  NoteRecorder& operator=(const NoteRecorder&) = delete;
  ~NoteRecorder() { context_.note = std::move(tell_); }

  // A note that opens with the path of a later source waits for that one.
  void MoveTo(Section& section, Sources later) {
    std::erase_if(*notes_, [&](const std::string& note) {
      const auto opens = [&](const ArtifactPtr& source) {
        return note.starts_with(source->path() + ":");
      };
      if (std::ranges::any_of(later, opens)) return false;
      section.Note(note);
      return true;
    });
  }

 private:
  Context& context_;
  std::function<void(const std::string&)> tell_;
  // Shared, since an artifact may keep a copy of the context's function.
  std::shared_ptr<std::vector<std::string>> notes_ = std::make_shared<std::vector<std::string>>();
};

Findings Outcome(const std::vector<Section>& sections, const std::string& path, uint64_t bytes) {
  Findings findings;
  Value::Array rows;
  for (const Section& section : sections) {
    rows.push_back(Value::Object({{"kind", section.kind()},
                                  {"title", section.title()},
                                  {"damaged", section.is_damaged()},
                                  {"notes", section.notes()}}));
    if (!section.is_damaged()) continue;
    findings.exit_status = 1;
    findings.Say(section.title() + " is damaged; the page says how.", Tone::kBad);
  }
  if (path == "-") return {.exit_status = findings.exit_status};
  findings.data =
      Value::Object({{"path", path}, {"size_bytes", bytes}, {"sections", std::move(rows)}});
  return findings.Say(fmt::format("Wrote {} ({}).", path, HumanBytes(bytes)));
}

Findings RunReport(Call& call) {
  Context& context = call.context();
  const std::optional<std::string> path = context.options[kOutputFlag];
  if (!path) throw Usage("`report` needs the name of the page to write", "add -o FILE.html");
  NoteRecorder notes(context);
  const std::vector<ArtifactPtr> sources = call.Open(0, call.arguments().size());
  Output output(*path, context.output_options());
  Sink& out = output.Stream();
  size_t drawn = 0;
  const std::vector<Section> sections = DrawSections(
      sources, [&](Section& section) { notes.MoveTo(section, Sources(sources).subspan(++drawn)); });
  const std::string page = PageHtml(sections);
  out.Write(page);
  output.Commit();
  return Outcome(sections, output.path(), page.size());
}

}  // namespace

Family MakeFamily() {
  const std::vector<Flag> flags = {kOutputFlag};
  return {.verbs = {{"report",
                     "PATH... -o FILE.html",
                     "draw one page that opens offline",
                     {"tfdig report run_metadata.pb -o step.html",
                      "tfdig report before.pb after.pb -o changes.html",
                      "tfdig report train.log model.ckpt-100 -o bug.html"},
                     RunReport,
                     flags + OutputFlags()}}};
}

}  // namespace tfdig::report
