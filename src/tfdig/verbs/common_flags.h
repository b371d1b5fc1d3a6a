// The flags that several families share.
#pragma once

#include "tfdig/limits.h"
#include "tfdig/verbs/options.h"

namespace tfdig {

constexpr Switch kDropUnknownFlag{
    {"drop-unknown", "", "", "go on without the fields of a message that tfdig does not know"}};
constexpr Switch kForceFlag{{"force", "", "", "replace an existing output"}};
constexpr Switch kSyncFlag{{"sync", "", "", "wait until a new output is on the disk"}};
constexpr ListFlag kSelectFlag{
    {"select", "REGEX", "ls cat stats report", "only the tensors whose name matches", true}};
constexpr ListFlag kExcludeFlag{
    {"exclude", "REGEX", "ls cat stats report", "not the tensors whose name matches", true}};
constexpr TextFlag kSliceFlag{{"slice", "RANGES", "cat", "only this part, such as '2:5,:'"}};
constexpr Switch kCheckFiniteFlag{
    {"check-finite", "", "stats", "exit 1 if there is a NaN or an infinity, and say where"}};
constexpr TextFlag kToFlag{
    {"to", "FORMAT", "", "the format to write (default: by the extension of DST)"}};
constexpr Switch kRawFlag{{"raw", "", "", "write the bytes themselves, not text"}};
constexpr Switch kJsonFlag{{"json", "", "", "print JSON, for programs"}};
constexpr TextFlag kAsFlag{
    {"as", "KIND", "", "read the input as this kind, whatever it looks like"}};
constexpr IntegerFlag kThreadsFlag{
    {"threads", "N", "", "use at most N cores (default: all)"}, 1, 4096};
constexpr SizeFlag kMaxItemSizeFlag{
    {"max-item-size", "SIZE", "",
     "let one record, block or constant take this much memory (default: 512MiB)"}};
constexpr SizeFlag kMaxHeaderSizeFlag{
    {"max-header-size", "SIZE", "", "read a header or index this large (default: 100MB)"}};
constexpr IntegerFlag kMaxNestingFlag{
    {"max-nesting", "N", "", "follow messages and calls this deep (default: 100)"},
    1,
    kHighestMaxNesting};
constexpr IntegerFlag kProfileStepFlag{
    {"profile-step", "N", "", "which step of a series of profiles, from 0"}};
constexpr IntegerFlag kTopFlag{{"top", "N", "diff", "list only the first N"}};

}  // namespace tfdig
