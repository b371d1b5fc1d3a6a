// A profile that was written in pieces, as the records of a .xplane.riegeli file.
#pragma once

#include <string>

#include "tfdig/base/bytes.h"

namespace tfdig::profile {

// One binary XSpace, in which planes of one name and lines of one id are joined.
Bytes JoinSpaceChunks(std::string_view riegeli, const std::string& file);

}  // namespace tfdig::profile
