// Telling profiles apart by their first bytes, so that a cut file is still recognised.
#pragma once

#include <optional>
#include <string_view>

#include "tfdig/profile.h"
#include "tfdig/proto/encoding.h"

namespace tfdig::profile {

struct Layout {
  Format format = Format::kStepStats;
  Encoding encoding = Encoding::kBinary;
  bool is_series = false;
};

// `head` is not compressed.
std::optional<Layout> DetectLayout(std::string_view head);

// Whether it was a binary profile before a tool took it for text and replaced its high bytes.
bool IsMangledProfile(std::string_view head);

// "step_stats", "run_metadata" or "xspace"
std::string_view FormatName(Format format);

}  // namespace tfdig::profile
