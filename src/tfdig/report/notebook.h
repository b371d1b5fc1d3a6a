// The compact form of a report.
#pragma once

#include <string>

#include "tfdig/verbs/artifact.h"

namespace tfdig::report {

// A fragment for a notebook's cell. It has no script and no id, and its style reaches nothing
// outside it, so a page may hold any number. It reads no tensor's values, and no large dataset.
std::string NotebookHtml(Artifact& artifact);

}  // namespace tfdig::report
