// Datasets as the verbs see them.
#pragma once

#include <string>
#include <vector>

#include "tfdig/rows/source.h"
#include "tfdig/rows/write.h"
#include "tfdig/verbs/family.h"
#include "tfdig/verbs/problem_log.h"

namespace tfdig::dataset {

// As it is, it serves JSON Lines. The other kinds add what they know.
class DatasetArtifact : public Artifact {
 public:
  DatasetArtifact(std::string_view kind, RowSourcePtr dataset, Context& context);

  const RowSourcePtr& dataset() const { return dataset_; }

  // Those as --explode makes them.
  RowSourcePtr Rows() const;

  Findings Show() override;
  Table List() override;
  void Cat(const std::optional<std::string>& name, Sink& out) override;
  Findings Verify(const OnDamage& on_damage) override;
  Findings Stats() override;
  Findings Repair(const std::string& destination) override;

 protected:
  // Writes one file or shard like the source. It may change `options` to make it so.
  virtual uint64_t WriteLikeSource(Output& output, WritePlan& options, Findings& findings);
  // `observed` is empty if the elements were not read.
  Table ComponentTable(const Schema& schema, const std::vector<Observed>& observed) const;

 private:
  RowSourcePtr dataset_;
};

// `records` is a RecordSet.
ArtifactPtr NewRecordArtifact(const RowSourcePtr& records, Context& context);
ArtifactPtr OpenCacheArtifact(Input& input, Context& context);
ArtifactPtr OpenParquetArtifact(Input& input, Context& context);
ArtifactPtr OpenSnapshotArtifact(Input& input, Context& context);

// These read the flags of the same names.
RowOptions RowOptionsOf(const Context& context);
WritePlan WritePlanOf(const Context& context);
// WritePlanOf leaves --compression to these, since formats differ in what it may say.
std::optional<Compression> CompressionOf(const Options& options);
std::optional<ChunkCodec> ChunkCodecOf(const Options& options);

// --select, --exclude, --skip, --limit and --shuffle.
std::vector<Flag> RowFlags();

// The rows of an artifact that has some, or whose tensors are columns; null for any other. They
// must not outlive the artifact.
RowSourcePtr DatasetOf(Artifact& artifact);
std::vector<RowSourcePtr> DatasetsOf(Sources sources);
// Whether that would give some.
bool HoldsDataset(Artifact& artifact);

// From --skip and --limit.
RowRange RangeOf(const Options& options);

Findings ColumnStats(const RowSource& dataset, const Context& context);
Findings CompareDatasets(Artifact& a, Artifact& b, Context& context);
// The targets of datasets.
std::vector<Target> DatasetTargets();

Findings RunIndex(Call& call);
Findings RunExtract(Call& call);

}  // namespace tfdig::dataset
