// What the name of a file in a dataset's folder tells about it.
#pragma once

#include <string>
#include <string_view>

namespace tfdig::dataset {

// Such as "train.tfrecord-00000-of-00002" or "val.record".
bool IsNamedLikeRecords(std::string_view name);
// The same for the other formats of shards. A profile's .xplane.riegeli is none.
bool IsNamedLikeArrayRecord(std::string_view name);
bool IsNamedLikeRiegeli(std::string_view name);
bool IsNamedLikeParquet(std::string_view name);

// What lies beside data and is none, such as an index, a checksum or a job's marker.
bool IsSideFile(std::string_view name);
// A backup, or a file that a program has not finished. It may hold records that another has too.
bool IsStrayCopy(std::string_view name);

// Spark's "day=2024-01-31".
bool IsPartitionFolder(std::string_view name);

// Equal for files that are named alike, as "part-r-00000" and "part-r-00001" or "a.bin" and
// "b.bin".
std::string NamePattern(std::string_view name);

// Equal for files that would hold the same rows or parts of them: "train.tfrecord" for that file,
// for its gzip, and for the shards of any count.
std::string SetName(std::string_view name);

}  // namespace tfdig::dataset
