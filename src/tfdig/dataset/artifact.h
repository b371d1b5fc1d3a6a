// Datasets as the verbs see them.
#pragma once

#include <string>
#include <vector>

#include "tfdig/artifact/family.h"
#include "tfdig/base/problem_log.h"
#include "tfdig/dataset/dataset.h"
#include "tfdig/dataset/write.h"

namespace tfdig::dataset {

// As it is, it serves JSON Lines. The other kinds add what they know.
class DatasetArtifact : public Artifact {
 public:
  DatasetArtifact(std::string_view kind, DatasetPtr dataset, Context& context);

  const DatasetPtr& dataset() const { return dataset_; }

  Findings Show() override;
  Table List() override;
  void Cat(const std::optional<std::string>& name, Sink& out) override;
  Findings Verify(const OnDamage& on_damage) override;
  Findings Stats() override;
  Findings Repair(const std::string& destination) override;

 protected:
  // Writes one file or shard like the source. It may change `options` to make it so.
  virtual uint64_t WriteLikeSource(Output& output, WriteOptions& options, Findings& findings);
  // `observed` is empty if the elements were not read.
  Table ComponentTable(const Schema& schema, const std::vector<Observed>& observed) const;

 private:
  DatasetPtr dataset_;
};

ArtifactPtr OpenRecordArtifact(Input& input, Context& context);
ArtifactPtr OpenSnapshotArtifact(Input& input, Context& context);

// From --select and --exclude.
Selection SelectionOf(const Options& options);
// From --skip and --limit.
RowRange RangeOf(const Options& options);

Findings ColumnStats(const Dataset& dataset, const Context& context);
Findings CompareDatasets(Artifact& a, Artifact& b, Context& context);
Findings RunIndex(Call& call);
Findings RunExtract(Call& call);

}  // namespace tfdig::dataset
