// The section of each kind.
#pragma once

#include <string>
#include <vector>

#include "tfdig/report/section.h"
#include "tfdig/verbs/artifact.h"

namespace tfdig::report {

// The operations that have a colour, in order. The profiles of a page share one.
using OpColours = std::vector<std::string>;
OpColours ChooseOpColours(const std::vector<Artifact*>& artifacts);

// Each needs an artifact of its kind.
void DrawProfile(Artifact& artifact, const OpColours& colours, Section& section);
// It has the timelines of both, so their own sections have none.
void DrawProfileChanges(Artifact& a, Artifact& b, const OpColours& colours, Section& section);
void DrawEvents(Artifact& artifact, Section& section);
void DrawHeap(Artifact& artifact, Section& section);
void DrawHeapChanges(Artifact& a, Artifact& b, Section& section);
void DrawCheckpoint(Artifact& artifact, Section& section);
void DrawDataset(Artifact& artifact, Section& section);
void DrawModel(Artifact& artifact, Section& section);
void DrawKeras(Artifact& artifact, Section& section);
void DrawLite(Artifact& artifact, Section& section);
void DrawTransfer(Artifact& artifact, Section& section);

// The treemap, the values and the partitions of any artifact that has tensors.
void DrawTensors(Artifact& artifact, Section& section);

}  // namespace tfdig::report
