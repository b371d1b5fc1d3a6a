// How this layer reaches checkpoints, which another layer reads.
#pragma once

#include <memory>
#include <string>

#include "tfdig/io/file_system.h"
#include "tfdig/tensor/store.h"

namespace tfdig::graph {

// Throws kNotFound if there is no checkpoint at `path`.
using StoreOpener = std::unique_ptr<TensorStore> (*)(const FileSystemPtr& files,
                                                     const std::string& path);

}  // namespace tfdig::graph
