#include "tfdig/profile/view.h"

#include <algorithm>
#include <optional>

#include "tfdig/selection.h"

namespace tfdig::profile {
namespace {

// Whether any of some patterns matches a name, asked once for each name.
class NameTest {
 public:
  NameTest(const std::vector<std::string>& texts, std::string_view flag) {
    for (const std::string& text : texts) patterns_.emplace_back(text, flag);
  }

  bool empty() const { return patterns_.empty(); }

  bool Matches(const Names& names, NameId id) {
    if (&names != names_) answers_.assign(names.size(), std::nullopt);
    names_ = &names;
    std::optional<bool>& answer = answers_[id];
    if (answer) return *answer;
    return answer.emplace(std::ranges::any_of(
        patterns_, [&](const Pattern& pattern) { return pattern.Matches(names[id]); }));
  }

  bool Matches(const Step& step, const Run& run) {
    return Matches(step.names, run.node) || Matches(step.names, run.op);
  }

 private:
  std::vector<Pattern> patterns_;
  const Names* names_ = nullptr;
  std::vector<std::optional<bool>> answers_;
};

bool PassesInTime(const Run& run, const Filter& filter) {
  // The second test lets in an instant at the window's start.
  const bool reaches = run.end() > filter.start_ps || run.start >= filter.start_ps;
  return reaches && run.start < filter.end_ps && run.duration >= filter.min_duration_ps;
}

}  // namespace

Timeline View::Read(Recording recording) {
  std::vector<Step> steps = ReadSteps(recording);
  auto view = std::make_shared<View>();
  view->content_ = std::make_shared<Content>(Content{std::move(recording), std::move(steps)});
  return Timeline(std::move(view));
}

Timeline View::Filtered(const Filter& filter) const {
  NameTest select(filter.select, "--select");
  NameTest exclude(filter.exclude, "--exclude");
  NameTest devices(filter.devices, "--device");
  auto view = std::make_shared<View>(*this);
  view->window_start_ = std::max(window_start_, filter.start_ps);
  view->window_end_ = std::min(window_end_, filter.end_ps);
  view->dropped_.resize(steps().size());
  for (size_t i = 0; i < steps().size(); ++i) {
    const Step& step = steps()[i];
    view->dropped_[i].resize(step.records);
    for (const std::vector<Run>* runs : {&step.runs, &step.others}) {
      for (const Run& run : *runs) {
        const bool passes =
            PassesInTime(run, filter) && (select.empty() || select.Matches(step, run)) &&
            !exclude.Matches(step, run) &&
            (devices.empty() || devices.Matches(step.names, step.tracks[run.track].device));
        if (!passes) view->dropped_[i][run.position] = true;
      }
    }
  }
  return Timeline(std::move(view));
}

Recording View::KeptRecording() const {
  Recording kept = recording();
  size_t position = 0;
  const Step* step = steps().data();
  for (Part& part : kept.parts) {
    if (part.step != step->number) {
      ++step;
      position = 0;
    }
    part.message = Bytes::Own(DropRecords(part.message.view, kept.format,
                                          [&] { return KeepsRecord(*step, position++); }));
  }
  return kept;
}

}  // namespace tfdig::profile
