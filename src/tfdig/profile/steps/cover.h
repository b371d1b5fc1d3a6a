// The time that some spans cover.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <vector>

namespace tfdig::profile {

class Cover {
 public:
  // In order of start.
  void Add(int64_t start, int64_t end) {
    if (!spans_.empty() && start <= spans_.back().end) {
      spans_.back().end = std::max(spans_.back().end, end);
    } else if (start < end) {
      spans_.push_back({start, end, total()});
    }
  }

  Cover With(const Cover& other) const {
    std::vector<Span> all;
    std::ranges::merge(spans_, other.spans_, std::back_inserter(all), {}, &Span::start,
                       &Span::start);
    Cover both;
    for (const Span& span : all) both.Add(span.start, span.end);
    return both;
  }

  int64_t total() const {
    return spans_.empty() ? 0 : spans_.back().earlier + (spans_.back().end - spans_.back().start);
  }
  int64_t Within(int64_t start, int64_t end) const { return Before(end) - Before(start); }

 private:
  struct Span {
    int64_t start;
    int64_t end;
    int64_t earlier;  // the time of the spans before it
  };

  int64_t Before(int64_t time) const {
    const auto next = std::ranges::upper_bound(spans_, time, {}, &Span::start);
    if (next == spans_.begin()) return 0;
    const Span& span = *std::prev(next);
    return span.earlier + (std::min(time, span.end) - span.start);
  }

  std::vector<Span> spans_;
};

}  // namespace tfdig::profile
