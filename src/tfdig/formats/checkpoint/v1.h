// V1 checkpoints: tables that hold the values themselves. They are only read.
#pragma once

#include "tfdig/formats/checkpoint/checkpoint.h"

namespace tfdig::checkpoint {

std::unique_ptr<Checkpoint> OpenV1(const FileSystemPtr& files, const Location& location,
                                   const OnDamage& on_damage);

}  // namespace tfdig::checkpoint
