// Laying a timeline out as a Chrome trace.
#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include "tfdig/base/errors.h"
#include "tfdig/base/parallel.h"
#include "tfdig/base/strings.h"
#include "tfdig/profile/dataflow.h"
#include "tfdig/profile/export/exports.h"
#include "tfdig/profile/export/lanes.h"
#include "tfdig/profile/export/trace_text.h"
#include "tfdig/profile/levels.h"
#include "tfdig/profile/view.h"

namespace tfdig::profile {
namespace {

class TraceWriter {
 public:
  TraceWriter(const View& view, const TraceOptions& options, Sink& out)
      : view_(view),
        options_(options),
        out_(out),
        is_xspace_(view.recording().format == Format::kXSpace),
        draws_others_(is_xspace_ || options.all_lists) {}

  TraceCounts Write() {
    out_.Write(R"({"displayTimeUnit":"ns","traceEvents":[)");
    // Steps follow each other without the time between them, which may be hours.
    int64_t offset = 0;
    for (const Step& step : view_.steps()) {
      begin_ = draws_others_ ? step.first : 0;
      end_ = draws_others_ ? step.last : 0;
      for (const Run& run : step.runs) end_ = std::max(end_, run.end());
      shift_ = offset - begin_;
      WriteStep(step);
      offset = end_ + shift_;
    }
    out_.Write("\n]}\n");
    return counts_;
  }

 private:
  void WriteStep(const Step& step) {
    counts_.unplaced += step.unplaced;
    rows_of_records_.assign(step.records, {});
    std::vector<Edge> edges;
    Counters counters;
    // The analysis has one core's work, so it goes beside the slices.
    ParallelFor(
        2, [&](size_t task) { task == 0 ? WriteSlices(step) : Analyse(step, edges, counters); });
    if (options_.arrows) WriteArrows(step, std::move(edges));
    for (const auto& [name, levels] : counters) WriteCounter(name, LevelsInWindow(levels, view_));
  }

  void Analyse(const Step& step, std::vector<Edge>& edges, Counters& counters) const {
    const bool estimates = options_.memory && !is_xspace_ && step.allocators.empty();
    if (options_.arrows || estimates) edges = FindEdges(step);
    if (options_.memory) counters = estimates ? EstimatedLevels(step, edges) : RecordedLevels(step);
  }

  void WriteSlices(const Step& step) {
    const std::vector<std::vector<const Run*>> tracks = SlicesByTrack(step);
    for (uint32_t track = 0; track < tracks.size(); ++track) WriteTrack(step, track, tracks[track]);
  }

  std::vector<std::vector<const Run*>> SlicesByTrack(const Step& step) {
    std::vector<std::vector<const Run*>> tracks(step.tracks.size());
    for (const std::vector<Run>* runs : {&step.runs, &step.others}) {
      for (const Run& run : *runs) {
        if (!view_.Keeps(step, run)) continue;
        if (run.counted || draws_others_) {
          tracks[run.track].push_back(&run);
        } else {
          ++counts_.repeats;
        }
      }
    }
    if (is_xspace_) {
      for (std::vector<const Run*>& runs : tracks) std::sort(runs.begin(), runs.end(), NestsBefore);
    }
    return tracks;
  }

  void WriteTrack(const Step& step, uint32_t index, const std::vector<const Run*>& runs) {
    const std::vector<uint32_t> lanes = DealLanes(runs, step.tracks[index].nests);
    std::vector<TraceRow> rows;
    for (size_t i = 0; i < runs.size(); ++i) {
      while (rows.size() <= lanes[i]) rows.push_back(RowOf(step, index, rows.size()));
      rows_of_records_[runs[i]->position] = rows[lanes[i]];
    }
    const bool with_step = view_.steps().size() > 1;
    counts_.slices += runs.size();
    const auto append = [&](std::string& text, size_t i) {
      AppendSlice(text, step, *runs[i], rows[lanes[i]], shift_, with_step);
    };
    WriteEach(runs.size(), append, out_);
  }

  void WriteArrows(const Step& step, std::vector<Edge> edges) {
    const auto row = [&](uint32_t run) { return rows_of_records_[step.runs[run].position]; };
    const auto end = [&](uint32_t run) {
      return ArrowEnd{row(run), step.runs[run].start + shift_};
    };
    // An arrow along one lane would only clutter it.
    std::erase_if(edges, [&](const Edge& edge) {
      const uint32_t from = row(edge.from).tid;
      const uint32_t to = row(edge.to).tid;
      return from == 0 || to == 0 || from == to;
    });
    const auto append = [&](std::string& text, size_t i) {
      AppendArrow(text, counts_.arrows + i + 1, edges[i].is_control, end(edges[i].from),
                  end(edges[i].to));
    };
    WriteEach(edges.size(), append, out_);
    counts_.arrows += edges.size();
  }

  void WriteCounter(const std::string& name, std::span<const Level> levels) {
    if (levels.empty()) return;
    const uint32_t pid = ProcessOf("Allocators");
    const auto append = [&](std::string& text, size_t i) {
      const Level& level = levels[i];
      const int64_t time = std::clamp(std::max(level.time, view_.window_start()), begin_, end_);
      AppendCounter(text, pid, name, time + shift_, level.bytes);
    };
    WriteEach(levels.size(), append, out_);
    counts_.counters += levels.size();
  }

  uint32_t ProcessOf(std::string_view name) {
    const auto [entry, is_new] = pids_.try_emplace(name, pids_.size() + 1);
    if (is_new) WriteRowName({entry->second, 0}, name);
    return entry->second;
  }

  // The steps of a series share the lanes of a device.
  TraceRow RowOf(const Step& step, uint32_t index, size_t lane) {
    const Track& track = step.tracks[index];
    const uint32_t pid = ProcessOf(step.names[track.device]);
    const auto [entry, is_new] =
        tids_.try_emplace({pid, is_xspace_ ? index : 0, lane}, tids_.size() + 1);
    const TraceRow row{pid, entry->second};
    if (is_new && !is_xspace_) WriteRowName(row, fmt::format("lane {}", lane + 1));
    if (is_new && is_xspace_) {
      WriteRowName(row, lane == 0 ? track.line : fmt::format("{} ({})", track.line, lane + 1));
    }
    return row;
  }

  void WriteRowName(TraceRow row, std::string_view name) {
    std::string text;
    AppendRowName(text, row, name);
    // The first process's name opens the list, and so needs no comma.
    out_.Write(std::string_view(text).substr(row.pid == 1 && row.tid == 0 ? 1 : 0));
  }

  const View& view_;
  TraceOptions options_;
  Sink& out_;
  bool is_xspace_;
  bool draws_others_;
  TraceCounts counts_;
  std::map<std::string_view, uint32_t> pids_;
  std::map<std::tuple<uint32_t, uint32_t, size_t>, uint32_t> tids_;
  // Of the current step:
  int64_t begin_ = 0;
  int64_t end_ = 0;
  int64_t shift_ = 0;
  std::vector<TraceRow> rows_of_records_;  // a tid of 0 where none is drawn
};

}  // namespace

TraceCounts WriteTrace(const Timeline& timeline, const TraceOptions& options, Sink& out) {
  const View& view = View::Of(timeline);
  return At(view.recording().name, "", [&] { return TraceWriter(view, options, out).Write(); });
}

}  // namespace tfdig::profile
