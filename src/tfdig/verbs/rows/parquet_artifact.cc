// The kind `parquet`.
#include "tfdig/base/strings.h"
#include "tfdig/formats/parquet/parquet.h"
#include "tfdig/rows/example/records.h"
#include "tfdig/verbs/rows/artifact.h"
#include "tfdig/verbs/rows/flags.h"

namespace tfdig::dataset {
namespace {

class ParquetArtifact final : public DatasetArtifact {
 public:
  ParquetArtifact(RowSourcePtr rows, Context& context)
      : DatasetArtifact("parquet", std::move(rows), context) {}

  Findings Show() override {
    const uint64_t count = CountIntact(*dataset(), nullptr);
    const Schema& schema = dataset()->schema();
    const size_t shards = dataset()->Files().size();
    Findings findings{Value::Object(
        {{"elements", count}, {"columns", schema.fields.size()}, {"shards", shards}})};
    findings.Add(Facts{path(),
                       {{"kind", "Parquet"},
                        {"elements", count, Unit::kCount},
                        {"shards", shards, Unit::kCount}}});
    findings.Add(ComponentTable(schema, {}));
    return findings;
  }

  Findings Verify(const OnDamage& on_damage) override {
    const uint64_t count = CountIntact(*dataset(), on_damage);
    Findings findings{Value::Object({{"elements", count}})};
    findings.Say(Counted(count, "row") + " read, and the checksum of each page that has one.");
    return findings;
  }

  Findings Repair(const std::string& /*destination*/) override { throw Lacks("repair"); }
};

}  // namespace

ArtifactPtr OpenParquetArtifact(Input& input, Context& context) {
  // What --explode names must be read even if it is not shown.
  const Selection columns = context.options.Has(kExplodeFlag) ? Selection() : context.selection();
  RowSourcePtr rows = OpenParquet(input, columns, RowOptionsOf(context), context.note);
  if (StoredRecords(*rows) != nullptr) return NewRecordArtifact(rows, context);
  return std::make_unique<ParquetArtifact>(std::move(rows), context);
}

}  // namespace tfdig::dataset
