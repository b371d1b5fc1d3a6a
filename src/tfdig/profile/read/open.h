// From a path to the recording that the user means.
#pragma once

#include <string_view>

#include "tfdig/io/input.h"
#include "tfdig/profile.h"
#include "tfdig/profile/read/recording.h"

namespace tfdig::profile {

// With a tag, `input` holds events. The run and the host are heeded only for a folder.
Recording OpenRecording(Input& input, const Choice& choice, const OnNote& note);

Match SniffProfile(Input& input, const Hints& hints);
Match SniffEvents(Input& input, const Hints& hints);

// The file itself, or every log under a folder.
std::vector<std::string> LogFilesOf(Input& input);

}  // namespace tfdig::profile
