// Dealing the rows of datasets into parts, such as for training and for testing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tfdig/rows/write.h"

namespace tfdig::dataset {

struct Share {
  std::string name;
  double fraction;
};

// Reads "train=0.9,test=10%". Throws a usage error unless they add up to 1.
std::vector<Share> ParseShares(std::string_view text);

// For each share, a view of each source. Together they hold each row of `range` once: consecutive
// runs, or with a seed, rows at random. The sources are counted first.
std::vector<std::vector<RowSourcePtr>> DealIntoParts(RowSources sources,
                                                     const std::vector<Share>& shares,
                                                     RowRange range, std::optional<uint64_t> seed);

}  // namespace tfdig::dataset
