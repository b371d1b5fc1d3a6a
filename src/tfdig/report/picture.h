// The images within a dataset's values.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tfdig/rows/element.h"

namespace tfdig::report {

struct Picture {
  std::string_view format;  // as in a media type
  std::string content;
  bool is_reduced = false;
};

// Up to `most`: the strings that are PNG, JPEG, GIF, WebP or BMP files, or the numbers of a tensor
// of the shape [height, width, 1, 3 or 4], a batch of those, or uint8 [height, width].
std::vector<Picture> PicturesIn(const dataset::Tensor& tensor, size_t most);

}  // namespace tfdig::report
