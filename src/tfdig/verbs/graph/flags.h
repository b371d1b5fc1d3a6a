// The flags of graphs.
#pragma once

#include "tfdig/verbs/common_flags.h"

namespace tfdig::graph {

constexpr TextFlag kSignatureFlag{
    {"signature", "KEY", "", "the signature to keep (default: serving_default, or the only one)"}};
constexpr TextFlag kCheckpointFlag{
    {"checkpoint", "PREFIX", "", "where the variables are (default: the model's own)"}};
constexpr ListFlag kOutputFlag{
    {"output", "NODE", "", "a node to keep, in place of a signature", true}};
constexpr ListFlag kInputFlag{
    {"input", "NAME=SHAPE", "", "an input and its shape, such as image=1,224,224,3", true}};
constexpr Switch kLoseAttributesFlag{
    {"lose-attributes", "", "",
     "go on although the transfer loses attributes such as transpose_b"}};
constexpr TextFlag kOpsFlag{{"ops", "TABLE.csv", "",
                             "the columns op and soc_op_id (default: the Hexagon DSP's)", false,
                             true}};
constexpr TextFlag kWeightsFlag{{"weights", "PATH", "",
                                 "put in the weights of this file, by their variables' names",
                                 false, true}};
constexpr Switch kKeepMissingFlag{
    {"keep-missing", "", "", "let a variable that --weights lacks keep its value"}};
constexpr TextFlag kTagsFlag{
    {"tags", "A,B", "", "the meta graph to use (default: serve, or else the first)"}};
constexpr Switch kNodesFlag{{"nodes", "", "ls cat stats convert",
                             "the nodes and constants of its graph, not its variables"}};
constexpr ListFlag kLoweredOutputFlag{
    {"output", "NAME[:PORT]", "", "an output (default: those of the signature)", true}};

}  // namespace tfdig::graph
