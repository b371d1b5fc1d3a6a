#include "tfdig/rows/loader/parts.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tfdig/base/strings.h"
#include "tfdig/rows/loader/order.h"
#include "tfdig/rows/views.h"

namespace tfdig::dataset {

std::vector<Share> ParseShares(std::string_view text) {
  static const Pattern plain_name(R"(^\w[\w.-]*$)", "");
  const auto wrong = [](const std::string& cause) {
    return Usage("--split-into: " + cause, "write it as train=0.9,test=0.1");
  };
  std::vector<Share> shares;
  double total = 0;
  for (const std::string_view entry : Split(text, ',')) {
    const std::vector<std::string_view> sides = Split(entry, '=');
    if (sides.size() != 2 || !plain_name.Matches(Trim(sides[0])))
      throw wrong(fmt::format("'{}' is not NAME=SHARE", entry));
    const std::string_view number = Trim(sides[1]);
    Share share{std::string(Trim(sides[0])), ParseDouble(WithoutSuffix(number, "%")).value_or(0) /
                                                 (number.ends_with('%') ? 100 : 1)};
    if (!std::isfinite(share.fraction) || share.fraction <= 0)
      throw wrong(fmt::format("'{}' is no share above 0", number));
    if (std::ranges::count(shares, share.name, &Share::name) > 0)
      throw wrong(fmt::format("'{}' comes twice", share.name));
    total += share.fraction;
    shares.push_back(std::move(share));
  }
  if (std::abs(total - 1) > 1e-6)
    throw wrong(fmt::format("the shares add up to {:g}, and not to 1", total));
  return shares;
}

std::vector<std::vector<RowSourcePtr>> DealIntoParts(RowSources sources,
                                                     const std::vector<Share>& shares,
                                                     RowRange range, std::optional<uint64_t> seed) {
  std::vector<uint64_t> starts = {0};
  for (const RowSourcePtr& source : sources) starts.push_back(starts.back() + source->Count());
  const uint64_t skip = std::min(range.skip, starts.back());
  const uint64_t count = std::min(range.limit, starts.back() - skip);
  std::optional<Permutation> order;
  if (seed) order.emplace(count, *seed, 0);

  std::vector<std::vector<RowSourcePtr>> parts;
  double so_far = 0;
  uint64_t end = 0;
  for (const Share& share : shares) {
    so_far += share.fraction;
    const auto rounded = static_cast<uint64_t>(std::llround(so_far * static_cast<double>(count)));
    const uint64_t begin =
        std::exchange(end, &share == &shares.back() ? count : std::min(rounded, count));
    std::vector<RowSourcePtr>& part = parts.emplace_back();
    for (size_t i = 0; i < sources.size(); ++i) {
      part.push_back(FilterRows(sources[i], [=, start = starts[i]](uint64_t row) {
        if (start + row < skip || start + row - skip >= count) return false;
        const uint64_t place = order ? (*order)(start + row - skip) : start + row - skip;
        return place >= begin && place < end;
      }));
    }
  }
  return parts;
}

}  // namespace tfdig::dataset
