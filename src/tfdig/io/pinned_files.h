// A view of files as they were when they were first looked at.
#pragma once

#include <functional>

#include "tfdig/io/file_system.h"

namespace tfdig {

// For objects that stay open while the disk changes. Each question has the answer that it had the
// first time. A file that was replaced or rewritten since gives its old bytes or an error, and one
// that was only added to is read up to its old size.
FileSystemPtr PinFiles(FileSystemPtr files);

// Each read of a pinned file asks the system whether the file has changed. This asks once, after
// all that `read` reads from the source that it is given, so use none of those bytes before then.
void ReadWithOneCheck(const SourcePtr& source, const std::function<void(const SourcePtr&)>& read);

}  // namespace tfdig
