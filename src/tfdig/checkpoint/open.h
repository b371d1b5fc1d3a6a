// Opening a checkpoint from other code than its own kind.
#pragma once

#include <memory>
#include <string>

#include "tfdig/io/file_system.h"
#include "tfdig/tensor/store.h"

namespace tfdig::checkpoint {

// `path` is any name that people give a checkpoint (docs/formats/checkpoint.md). Only the index is
// read. Throws kNotFound if there is no such checkpoint.
std::unique_ptr<TensorStore> OpenStore(const FileSystemPtr& files, const std::string& path);

}  // namespace tfdig::checkpoint
