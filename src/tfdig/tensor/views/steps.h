// The edits that a person spells out: by flags, in a recipe, or through porting.h.
#pragma once

#include <string>
#include <vector>

#include "tfdig/tensor/views/edits.h"

namespace tfdig {

// Those that move values throw a usage error if they match nothing, since a kernel that was meant
// and missed may load without complaint. The others tell the plan's note.
EditStep TransposeStep(Selection which, std::vector<int64_t> axes);
EditStep ReshapeStep(Selection which, Shape shape);
// Says that these tensors need no other layout.
EditStep AsIsStep(Selection which);
// Each part's name is the tensor's, with the match replaced by one of `names`.
EditStep SplitStep(Pattern which, std::vector<std::string> names, Shape sizes, int64_t axis);
// Joins the tensors that get one name when the match of each of `parts` is replaced by `name`.
EditStep JoinStep(std::vector<Pattern> parts, std::string name, int64_t axis);
EditStep RenameStep(Pattern from, std::string to, bool every_match);
// It goes by a tensor's first name as well as by its present one.
EditStep CastStep(Selection which, const DType& dtype);
EditStep ExcludeStep(Selection which);

}  // namespace tfdig
