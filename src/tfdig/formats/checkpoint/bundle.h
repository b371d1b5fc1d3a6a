// V2 checkpoints: an index, and data files.
#pragma once

#include "tfdig/formats/checkpoint/checkpoint.h"

namespace tfdig::checkpoint {

std::unique_ptr<Checkpoint> OpenBundle(const FileSystemPtr& files, const Location& location,
                                       const OnDamage& on_damage);

}  // namespace tfdig::checkpoint
