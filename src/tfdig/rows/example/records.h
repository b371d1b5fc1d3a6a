// Files of records, and the Examples or other messages in them.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "tfdig/rows/example/example.h"
#include "tfdig/rows/example/feature_spec.h"
#include "tfdig/rows/files/file_dataset.h"
#include "tfdig/rows/source.h"

namespace tfdig::dataset {

// "example", "sequence_example", "tensor" or "bytes"
std::string_view RecordTypeName(RecordType type);

// Starts the column name of a feature list that has the name of a feature.
constexpr std::string_view kListPrefix = "feature_lists/";

// What one key has been, over all records.
struct FeatureSummary {
  ExampleKey key;
  uint8_t kinds = 0;  // as in ExampleEntry
  uint64_t records = 0;
  uint64_t without_kind = 0;
  uint32_t min_length = UINT32_MAX;  // values, or steps
  uint32_t max_length = 0;
  uint64_t bytes = 0;

  // "int64", "float" or "bytes", for each kind that occurs.
  std::vector<std::string> KindNames() const;
};

struct FeatureSurvey {
  uint64_t records = 0;
  std::vector<FeatureSummary> features;  // by name, feature lists last
};

// Its columns are those of its spec, or the features as stored, or the one column kRecordColumn.
class RecordDataset : public FileDataset {
 public:
  RecordDataset(std::string path, FileSet set, RowOptions options,
                std::optional<FeatureSpec> spec = {});

  // Null if the features are read as they are stored.
  const FeatureSpec* spec() const { return spec_ ? &*spec_ : nullptr; }

  RecordType record_type() const;
  bool has_examples() const { return record_type() <= RecordType::kSequenceExample; }
  const RowOptions& options() const { return options_; }

  // Checks the row, and parses it. Throws damage if it is no Example.
  void Parse(const Row& row, ExampleParser& parser) const;
  FeatureSurvey SurveyFeatures(const OnDamage& on_damage) const;
  const std::map<ExampleKey, size_t>& columns_by_key() const;

  Schema SchemaOf(const FileSplit& split) const override;
  std::unique_ptr<Decoder> NewDecoder() const override;
  // A record may hold anything, so its content is checked only against a type that was given.
  std::function<void(const Row&)> NewChecker() const override {
    if (spec_) return RowSource::NewChecker();
    return NewCheckerOf(options_.record_type.value_or(RecordType::kBytes));
  }
  std::function<void(const Row&)> NewCheckerOf(RecordType type) const;

 private:
  Schema FindSchema() const override;
  ChunkTask FeatureCounter(uint64_t& records, std::map<ExampleKey, FeatureSummary>& total) const;

  RowOptions options_;
  std::optional<FeatureSpec> spec_;
  mutable std::once_flag keyed_;
  mutable std::map<ExampleKey, size_t> columns_by_key_;
  mutable std::once_flag judged_;
  mutable RecordType record_type_ = RecordType::kBytes;
};

// The records that a dataset or a view has as its rows. Null if they are no records.
const RecordDataset* StoredRecords(const RowSource& dataset);
// The same, but null too if a spec makes other elements of them than they store.
const RecordDataset* AsRecords(const RowSource& dataset);
// Checks a row of a RecordDataset, and returns its data.
std::string_view RecordData(const Row& row);

// Finds the column of each key of one parser.
class FeatureColumns {
 public:
  FeatureColumns(const RecordDataset& dataset, const ExampleParser& parser)
      : schema_(dataset.schema()), parser_(parser), columns_(dataset.columns_by_key()) {}

  // Throws if the entry does not fit the schema, as when the file has changed.
  size_t Of(const ExampleEntry& entry) {
    const bool is_known =
        entry.key < known_.size() && ((entry.kinds | kKnownBit) & ~known_[entry.key].kinds) == 0;
    return is_known ? known_[entry.key].column : Find(entry);
  }

 private:
  static constexpr uint8_t kKnownBit = 1;  // which no kind has

  struct Known {
    size_t column;
    uint8_t kinds;
  };
  size_t Find(const ExampleEntry& entry);

  const Schema& schema_;
  const ExampleParser& parser_;
  const std::map<ExampleKey, size_t>& columns_;
  std::vector<Known> known_;
};

// The key under which a column is stored in an Example.
ExampleKey KeyOf(const Field& field, const Schema& schema);

}  // namespace tfdig::dataset
