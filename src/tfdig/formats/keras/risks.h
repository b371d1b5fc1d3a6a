// What loading a model could do besides computing. Nothing is run or unmarshalled to find it.
#pragma once

#include <set>
#include <string>

#include "tfdig/io/json.h"

namespace tfdig {

// Phrases for people, such as "Lambda layer 'double'".
struct Risks {
  std::set<std::string> python;
  std::set<std::string> files;
  std::set<std::string> network;
  std::set<std::string> custom;  // code that is not in the file, or that is not looked into
};

namespace keras {

// Looks at every object of a config, at any depth.
void AddConfigRisks(Json config, Risks& risks);
// Of the content of a SavedModel's keras_metadata.pb. Throws damage if it cannot be read whole.
void AddSavedMetadataRisks(std::string_view message, Risks& risks);

}  // namespace keras
}  // namespace tfdig
