// The operating system's files, for what must know that a source is one.
#pragma once

#include <string>

#include "tfdig/io/file_system.h"

namespace tfdig {

// Takes over `descriptor`, which is a regular file's.
SourcePtr SourceOfDescriptor(int descriptor, std::string name, ReadMethod method);

}  // namespace tfdig
