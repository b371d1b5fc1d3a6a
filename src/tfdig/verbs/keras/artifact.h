// The kind `keras`, as the verbs see it.
#pragma once

#include "tfdig/verbs/artifact.h"

namespace tfdig::keras {

ArtifactPtr OpenArtifact(Input& input, Context& context);

}  // namespace tfdig::keras
