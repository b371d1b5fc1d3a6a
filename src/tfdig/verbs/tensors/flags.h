// The flags of tensors.
#pragma once

#include "tfdig/io/shard_name.h"
#include "tfdig/verbs/common_flags.h"

namespace tfdig {

constexpr Switch kDropOptimizerFlag{{"drop-optimizer", "", "", "leave out the optimizer's state"}};
constexpr Switch kVariableNamesFlag{
    {"variable-names", "", "", "name tensors as their variables are: dense/kernel"}};
constexpr TextFlag kRenameFileFlag{
    {"rename-file", "CSV", "", "rename by a table of old and new names", false, true}};
constexpr ListFlag kRenameFlag{
    {"rename", "FROM=TO", "", "replace the first match of the regex FROM; TO may use \\1", true}};
constexpr ListFlag kRenameAllFlag{
    {"rename-all", "FROM=TO", "", "replace every match of the regex FROM", true}};
constexpr ListFlag kCastFlag{
    {"cast", "[REGEX=]DTYPE", "", "turn floats into float16, bfloat16, float32 or float64", true}};
constexpr ChoiceFlag kLayoutFlag{
    {"layout", "torch", "", "name and arrange the weights as PyTorch's state dict has them"}};
constexpr ListFlag kLayerClassFlag{{"layer-class", "REGEX=CLASS", "",
                                    "for --layout: the Keras class of the matching layers", true}};
constexpr ListFlag kAsIsFlag{
    {"as-is", "REGEX", "", "for --layout: leave the matching tensors' values as they lie", true}};
constexpr ListFlag kTransposeFlag{
    {"transpose", "REGEX[=AXES]", "", "put the axes in this order (default: reversed)", true}};
constexpr ListFlag kReshapeFlag{
    {"reshape", "REGEX=SHAPE", "", "give another shape, in which one size may be -1", true}};
constexpr ListFlag kSplitIntoFlag{
    {"split-into", "REGEX=A,B[@AXIS]", "", "split, naming the parts; A:64 gives a size", true}};
constexpr ListFlag kJoinFlag{
    {"join", "A,B=NAME[@AXIS]", "", "join the tensors whose names differ by these regexes", true}};
constexpr TextFlag kRecipeFlag{
    {"recipe", "FILE", "", "take the edits in this file, one to a line, in order", false, true}};
constexpr Switch kLatestFlag{
    {"latest", "", "", "write the state file, so that tf.train.latest_checkpoint finds it"}};
constexpr Switch kSkipUnsupportedFlag{
    {"skip-unsupported", "", "", "leave out, and name, what the format cannot hold"}};
constexpr Switch kDryRunFlag{
    {"dry-run", "", "", "write nothing, and print what would become of each tensor"}};
constexpr IntegerFlag kShardsFlag{
    {"shards", "N", "", "write exactly N data files"}, 1, kMostShardsWritten};
constexpr SizeFlag kMaxShardSizeFlag{
    {"max-shard-size", "SIZE", "", "write as many data files as this takes"}};
constexpr ListFlag kMetadataFlag{
    {"metadata", "KEY=VALUE", "", "add to the header's metadata", true}};
constexpr ListFlag kPartitionFlag{
    {"partition", "REGEX=N[@AXIS]", "", "cut the matching tensors into N parts; 1 joins", true}};
constexpr NumberFlag kAtolFlag{
    {"atol", "X", "", "tensors: values are equal if |a - b| <= atol + rtol * |b|"}};
constexpr NumberFlag kRtolFlag{{"rtol", "X", "", "tensors: see --atol"}};
constexpr Switch kIgnoreDtypeFlag{
    {"ignore-dtype", "", "", "tensors: compare values alone, as after --cast"}};
constexpr Switch kVariablesFlag{
    {"variables", "", "ls", "the variables of the .meta file, with their slices"}};

}  // namespace tfdig
