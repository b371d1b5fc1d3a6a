// Moving weights between frameworks: more views of the tensors of tensors.h, and SavedModels with
// new weights. Failures throw tfdig::Error.
//
// The views read nothing until they are read, and own their sources. One that moves values throws
// a usage error if it matches no tensor. A negative axis counts from the last.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfdig/tensors.h"

namespace tfdig {

// Axis i of each result is axes[i] of its source. With no axes, they are reversed. Reading a result
// of more than 64 MiB takes a scratch file of its size, in $TMPDIR.
TensorsPtr Transpose(TensorsPtr tensors, const Selection& which, std::vector<int64_t> axes = {});
// One size may be -1, for what is left.
TensorsPtr Reshape(TensorsPtr tensors, const Selection& which, Shape shape);
// Each part's name is its source's, with the match of the regular expression replaced by one of
// `names`. Parts with no size, or with -1, share what is left equally.
TensorsPtr SplitTensors(TensorsPtr tensors, const std::string& expression,
                        std::vector<std::string> names, int64_t axis = 0, Shape sizes = {});
// Joins the tensors that get one name when the match of each expression is replaced by `name`.
TensorsPtr JoinTensors(TensorsPtr tensors, const std::vector<std::string>& expressions,
                       std::string name, int64_t axis = 0);
// Replaces every match of the regular expression `from`. `to` may use \1.
TensorsPtr RenameAll(TensorsPtr tensors, const std::string& from, std::string to);
// As the Cast of tensors.h, but only for some.
TensorsPtr Cast(TensorsPtr tensors, const Selection& which, const DType& dtype);
// Takes the steps of a recipe, whose text is that of the file of `convert --recipe`.
TensorsPtr ApplyRecipe(TensorsPtr tensors, std::string_view recipe, OnNote on_note = IgnoreNote);

struct TorchOptions {
  // A regular expression for the paths of layers, and their Keras class, such as "Dense".
  std::vector<std::pair<std::string, std::string>> layer_classes;
  // Regular expressions for tensors that are in PyTorch's layout already.
  std::vector<std::string> as_is;
  // Hears of what is left out, and of settings that weights cannot carry.
  OnNote on_note = IgnoreNote;
};

// A PyTorch state dict. Throws kUnsupported if the layout of a tensor cannot be known.
TensorsPtr ToTorchLayout(TensorsPtr tensors, const TorchOptions& options = {});

struct SavedModelOptions {
  TensorsPtr weights;         // matched by variable name; if null, the model keeps its own
  bool keep_missing = false;  // a variable that `weights` lacks keeps its value, and is no error
  bool drop_optimizer = false;
  bool replace = false;  // an earlier output
  OnNote on_note = IgnoreNote;
};

// Writes a copy of the SavedModel at `source`. It appears whole or not at all.
void CopySavedModel(const std::string& source, const std::string& destination,
                    const SavedModelOptions& options = {});

// Makes the checkpoint at `prefix` the one that tf.train.latest_checkpoint finds in its folder.
void MarkLatest(const std::string& prefix);

}  // namespace tfdig
