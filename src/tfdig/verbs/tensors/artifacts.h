// The kinds that hold nothing but tensors, as the verbs see them.
#pragma once

#include "tfdig/verbs/artifact.h"

namespace tfdig {

ArtifactPtr OpenCheckpointArtifact(Input& input, Context& context);
ArtifactPtr OpenTensorArtifact(const Format& format, Input& input, Context& context);

}  // namespace tfdig
