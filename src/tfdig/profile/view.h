// What a Timeline is inside: the steps of a recording, and which of their records are kept.
#pragma once

#include <memory>
#include <vector>

#include "tfdig/profile.h"
#include "tfdig/profile/read/recording.h"
#include "tfdig/profile/step.h"

namespace tfdig::profile {

// The name of the group that `event` falls in.
std::string_view GroupNameOf(const Event& event, const Grouping& grouping);

class View {
 public:
  static Timeline Read(Recording recording);
  static const View& Of(const Timeline& timeline) { return *timeline.view_; }

  Timeline Filtered(const Filter& filter) const;

  const Recording& recording() const { return content_->recording; }
  const std::vector<Step>& steps() const { return content_->steps; }
  int64_t window_start() const { return window_start_; }
  int64_t window_end() const { return window_end_; }

  // Whether a marked step is the chosen one, if any is, and overlaps the window.
  bool Keeps(const MarkedStep& marked) const;
  // Whether --select and --exclude keep kWholeStep.
  bool keeps_whole_step() const { return keeps_whole_step_; }

  // `step` is one of steps().
  bool Keeps(const Step& step, const Run& run) const { return KeepsRecord(step, run.position); }
  // Calls visit(step, run) for each kept event, in event order.
  template <typename Visit>
  void ForEachEvent(const Visit& visit) const {
    for (const Step& step : steps()) {
      for (const Run& run : step.runs) {
        if (Keeps(step, run)) visit(step, run);
      }
    }
  }
  // The recording, with the kept records only.
  Recording KeptRecording() const;

 private:
  struct Content {
    Recording recording;
    std::vector<Step> steps;
  };

  void KeepMarkedStep(size_t number);
  bool KeepsRecord(const Step& step, size_t position) const {
    return dropped_.empty() || !dropped_[&step - steps().data()][position];
  }

  std::shared_ptr<const Content> content_;
  std::vector<std::vector<bool>> dropped_;  // by step and position; empty without a filter
  int64_t window_start_ = INT64_MIN;
  int64_t window_end_ = INT64_MAX;
  bool keeps_whole_step_ = true;
};

}  // namespace tfdig::profile
