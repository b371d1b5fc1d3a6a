// The flags of datasets.
#pragma once

#include "tfdig/io/shard_name.h"
#include "tfdig/verbs/common_flags.h"

namespace tfdig::dataset {

constexpr TextFlag kCompressionFlag{{"compression", "none|gzip|zlib|snappy", "convert",
                                     "how to compress (default: none, or gzip for a name in .gz)"}};
constexpr IntegerFlag kShardsFlag{
    {"shards", "N", "convert", "how many shards to write"}, 1, kMostShardsWritten};
constexpr IntegerFlag kSkipFlag{
    {"skip", "N", "cat stats diff extract", "pass over the first N elements or records"}};
constexpr IntegerFlag kLimitFlag{
    {"limit", "N", "cat stats diff extract", "stop after N elements or records"}};
constexpr TextFlag kCountsFlag{
    {"counts", "COLUMN", "stats", "count each value of this column of text or integers"}};
constexpr ListFlag kDtypesFlag{
    {"dtypes", "LIST", "", "the components of a file that has no metadata, as float32,string"}};
constexpr IntegerFlag kCycleLengthFlag{
    {"cycle-length", "C", "cat convert diff repair extract stats",
     "interleave C shards at a time, as TensorFlow does with C cores"},
    1};
constexpr TextFlag kRunFlag{
    {"run", "ID", "", "read this run, and not the one that the metadata names"}};
constexpr ChoiceFlag kRecordTypeFlag{{"record-type", "example|sequence_example|tensor|bytes", "",
                                      "what the records are (default: judged on the first 100)"}};
constexpr TextFlag kSplitFlag{
    {"split", "NAME", "", "a split of a TensorFlow Datasets folder, as train or train[:90%]"}};
constexpr ListFlag kFeaturesFlag{
    {"features", "LIST", "", "the columns of Examples, as label=int64[],tokens=int64[?]", true}};
constexpr TextFlag kExplodeFlag{{"explode", "NAME", "cat stats diff extract convert",
                                 "give a row for each item of this sequence"}};
constexpr ListFlag kSplitIntoFlag{{"split-into", "LIST", "convert",
                                   "write parts, as train=0.9,test=0.1; with --shuffle, at random",
                                   true}};
constexpr ChoiceFlag kChunkCodecFlag{
    {"compression", "none|snappy|zstd", "convert", "how to compress chunks (default: zstd)"}};
constexpr IntegerFlag kGroupSizeFlag{
    {"group-size", "N", "convert", "the records in each chunk (default: 1, as Grain wants)"},
    1,
    INT32_MAX};
constexpr TextFlag kDescriptorsFlag{{"descriptors", "FILE", "cat convert",
                                     "a FileDescriptorSet that defines the records' --type", false,
                                     true}};
constexpr TextFlag kTypeFlag{
    {"type", "NAME", "cat convert", "the message that each record is, with --descriptors"}};
constexpr IntegerFlag kSnapshotVersionFlag{
    {"snapshot-version", "1|2", "convert", "2 for Dataset.load (default), 1 for the legacy op"},
    1,
    2};
constexpr TextFlag kSnapshotNameFlag{
    {"snapshot-name", "NAME", "convert", "the name of a version 1 snapshot (default: tfdig)"}};
constexpr IntegerFlag kShuffleFlag{
    {"shuffle", "SEED", "convert", "shuffle all rows; a seed gives one order on any machine"}};
constexpr Switch kValuesFlag{
    {"values", "", "diff", "compare Examples by their values, not their bytes"}};
constexpr ChoiceFlag kPageCompressionFlag{
    {"compression", "none|snappy|gzip|zstd", "convert", "how to compress pages (default: zstd)"}};
constexpr ChoiceFlag kFloat32Flag{
    {"cast", "float32", "convert",
     "round to an Example's float32 even where a whole number changes"}};

}  // namespace tfdig::dataset
