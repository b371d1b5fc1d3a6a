// A plan of edits as a store that keeps its sources alive.
#pragma once

#include <span>

#include "tfdig/tensor/views/edits.h"

namespace tfdig {

TensorsPtr EditedView(std::span<const TensorsPtr> sources, const EditRequest& request);

}  // namespace tfdig
