// From a path to the recording that the user means.
#pragma once

#include <string_view>

#include "tfdig/artifact/input.h"
#include "tfdig/profile.h"
#include "tfdig/profile/recording.h"

namespace tfdig::profile {

bool IsRiegeli(Input& input);

// With a tag, `input` holds events. The run and the host are heeded only for a folder.
Recording OpenRecording(Input& input, const Choice& choice, const Note& note);

}  // namespace tfdig::profile
