// The kinds checkpoint, safetensors and npz, as the verbs see them.
#pragma once

#include "tfdig/artifact/family.h"

namespace tfdig::checkpoint {

ArtifactPtr OpenCheckpointArtifact(Input& input, Context& context);
ArtifactPtr OpenSafetensorsArtifact(Input& input, Context& context);
ArtifactPtr OpenNpzArtifact(Input& input, Context& context);

}  // namespace tfdig::checkpoint
