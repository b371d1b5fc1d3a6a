// The kind "events".
#pragma once

#include <vector>

#include "tfdig/profile/events/event_log.h"
#include "tfdig/selection.h"
#include "tfdig/verbs/artifact.h"

namespace tfdig::profile {

class EventsArtifact final : public Artifact {
 public:
  EventsArtifact(Input& input, const std::optional<std::string>& run, Context& context);

  Findings Show() override;
  Table List() override;
  void Cat(const std::optional<std::string>& name, Sink& out) override;
  Findings Verify(const OnDamage& on_damage) override;
  Findings Stats() override;
  Findings Repair(const std::string& destination) override;

  const EventLog& log() const { return log_; }
  // With the selected tags only.
  std::vector<RunSummary> Summarize() const;
  // Run by run, for the selected tags. Returns the names of all tags.
  std::vector<std::string> ForEachPoint(
      const std::function<void(const LogRun&, const Point&)>& visit) const;
  // Throws kNotFound unless `name` is among `tags`, as ForEachPoint returns them.
  void RequireTag(const std::string& name, const std::vector<std::string>& tags) const;
  const Selection& selection() const { return selection_; }
  // Returns the number of rows.
  uint64_t WriteScalarsCsv(Sink& out) const;
  // The error for what only a profile can do.
  [[nodiscard]] Error NeedsProfile(std::string_view what) const;

 private:
  void CatRecords(Sink& out) const;
  Table TagTable(const std::vector<RunSummary>& runs) const;
  void KeepTopRows(Table& table, size_t otherwise) const;

  EventLog log_;
  Selection selection_;
};

}  // namespace tfdig::profile
