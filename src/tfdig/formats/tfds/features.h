// The features.json of TensorFlow Datasets, and the class names beside it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "tfdig/io/file_system.h"
#include "tfdig/rows/example/feature_spec.h"

namespace tfdig::dataset {

// The keys that the first records have, and the dtype of each.
using StoredKinds = std::map<std::string, const DType*>;

// Nothing if the folder has no such file. A feature of a class that tfdig does not know stays as it
// is stored, with a note; only then is `stored_kinds` called.
std::optional<FeatureSpec> ReadTfdsFeatures(const FileSystem& files, const std::string& folder,
                                            const std::function<StoredKinds()>& stored_kinds,
                                            const OnNote& note);

}  // namespace tfdig::dataset
