// The operating system's files, for what must know that a source is one.
#pragma once

#include <string>

#include "tfdig/io/file_system.h"

namespace tfdig {

// Takes over `descriptor`, which is a regular file's.
SourcePtr SourceOfDescriptor(int descriptor, std::string name, ReadMethod method);

// The size of read for bytes that are looked at once and dropped. A local file is best copied
// through a buffer that stays in the processor's cache: mapping it costs more when the system holds
// it in small pages, and saves only a fifth otherwise.
size_t GlanceSize(const Source& source);

}  // namespace tfdig
