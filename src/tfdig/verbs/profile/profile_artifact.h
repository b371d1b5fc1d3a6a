// The kind "profile".
#pragma once

#include <memory>
#include <optional>

#include "tfdig/io/input.h"
#include "tfdig/profile.h"
#include "tfdig/profile/read/recording.h"
#include "tfdig/verbs/artifact.h"

namespace tfdig::profile {

class ProfileArtifact final : public Artifact {
 public:
  // `choice` holds only what applies to `input`.
  ProfileArtifact(Input& input, Choice choice, Context& context);
  ~ProfileArtifact() override;

  Findings Show() override;
  Table List() override;
  void Cat(const std::optional<std::string>& name, Sink& out) override;
  Findings Verify(const OnDamage& on_damage) override;
  Findings Stats() override;
  // The StepStats, RunMetadata or XSpace. It refuses several steps or hosts.
  const Message* message() override;

  const Choice& choice() const { return choice_; }
  Format format() const { return recording_.format; }
  // Like message(), these hold what the filters keep.
  const Timeline& timeline();
  const Part& OnlyPart();

 private:
  const Recording& kept_recording();
  void NoteFiltering(const Timeline& whole, const Timeline& kept, const Filter& filter) const;
  void CatMessages(Sink& out);
  void CatEvents(const std::optional<std::string>& node, Sink& out);
  size_t RowsWanted(size_t rows) const;

  Choice choice_;
  Recording recording_;
  std::optional<Recording> kept_recording_;
  std::optional<Timeline> timeline_;
  std::unique_ptr<Message> message_;
};

}  // namespace tfdig::profile
