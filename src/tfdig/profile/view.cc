#include "tfdig/profile/view.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "tfdig/base/strings.h"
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
  if (const auto number = view->recording().marked_step) view->KeepMarkedStep(*number);
  return Timeline(std::move(view));
}

bool View::Keeps(const MarkedStep& marked) const {
  const std::optional<size_t>& number = recording().marked_step;
  return (!number || std::cmp_equal(*number, marked.number)) && marked.end > window_start_ &&
         marked.start < window_end_;
}

void View::KeepMarkedStep(size_t number) {
  const Step& step = steps().front();
  if (step.marked.empty() && number == 0) return;
  std::vector<std::string> numbers;
  int64_t start = INT64_MAX;
  int64_t end = INT64_MIN;
  for (const MarkedStep& marked : step.marked) {
    numbers.push_back(std::to_string(marked.number));
    if (!Keeps(marked)) continue;
    start = std::min(start, marked.start);
    end = std::max(end, marked.end);
  }
  if (start > end) {
    throw NotFound({.file = recording().name,
                    .cause = fmt::format("there is no step '{}'", number),
                    .way_out = numbers.empty() ? "it marks no steps, and so is all step 0"
                                               : "its steps are " + JoinSome(numbers)});
  }
  window_start_ = start;
  window_end_ = end;
  dropped_ = {std::vector<bool>(step.records, true)};
  for (const std::vector<Run>* runs : {&step.runs, &step.others}) {
    for (const Run& run : *runs) {
      if (run.marked_step != kNone)
        dropped_[0][run.position] = !Keeps(step.marked[run.marked_step]);
    }
  }
}

Timeline View::Filtered(const Filter& filter) const {
  NameTest select(filter.select, "--select");
  NameTest exclude(filter.exclude, "--exclude");
  NameTest devices(filter.devices, "--device");
  auto view = std::make_shared<View>(*this);
  view->window_start_ = std::max(window_start_, filter.start_ps);
  view->window_end_ = std::min(window_end_, filter.end_ps);
  view->keeps_whole_step_ &= Selection(filter.select, filter.exclude).Keeps(kWholeStep);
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
