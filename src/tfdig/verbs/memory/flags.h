// The flags of heaps and replays.
#pragma once

#include "tfdig/verbs/common_flags.h"

namespace tfdig::memory {

constexpr ListFlag kFailureFlag{{"failure", "N", "show ls convert diff report",
                                 "which failure of a log, from 1; for diff, once for each log",
                                 true}};
constexpr SizeFlag kRequestFlag{
    {"request", "SIZE", "show report", "the request that failed, which a dump does not record"}};
constexpr SizeFlag kLimitFlag{
    {"limit", "SIZE", "show report", "the allocator's limit, which a dump does not record"}};
constexpr ChoiceFlag kSortFlag{{"sort", "KEY", "ls", "order chunks by address, size or age"},
                               "address|size|age"};
constexpr Switch kFindLimitFlag{{"find-limit", "", "", "find the smallest limit that fits"}};
constexpr SizeFlag kStepFlag{{"step", "SIZE", "", "try multiples of this as the limit (1MiB)"}};
constexpr TextFlag kFailureLogFlag{
    {"failure-log", "FILE", "", "add the request that failed in this log of the traced run"}};
constexpr Switch kAllowGrowthFlag{
    {"allow-growth", "", "", "take memory in regions that double, not all at once"}};
constexpr SizeFlag kFirstRegionFlag{
    {"first-region", "SIZE", "", "the first of those regions (2MiB)"}};
constexpr Switch kGarbageCollectionFlag{
    {"garbage-collection", "", "", "give free regions back to make room for a larger one"}};
constexpr NumberFlag kFragmentationFractionFlag{
    {"fragmentation-fraction", "F", "", "split a chunk if that spares this share of the limit"}};
constexpr SizeFlag kDeviceMemoryFlag{
    {"device-memory", "SIZE", "", "the device refuses memory beyond this"}};
constexpr TextFlag kAllocatorFlag{
    {"allocator", "NAME", "", "which of a profile's allocators (the one that allocated most)"}};
constexpr Switch kPlacementsFlag{
    {"placements", "", "", "print where each chunk was placed, as CSV"}};
constexpr TextFlag kDumpFlag{
    {"dump", "FILE", "", "write the heap at the failure, or else the peak, as a MemoryDump"}};

}  // namespace tfdig::memory
