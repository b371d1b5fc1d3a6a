// What weights cannot carry: the settings that a module of PyTorch must be given to match.
#include <fmt/format.h>

#include "tfdig/base/strings.h"
#include "tfdig/formats/keras/layers.h"
#include "tfdig/formats/torch/module.h"

namespace tfdig::torch {

using keras::TextOf;

void AdviseOnNorm(const Module& module, bool is_batch_norm) {
  constexpr double kTorchEpsilon = 1e-5;
  const Json settings = module.settings;
  const std::optional<double> epsilon = settings["epsilon"].number();
  if (!epsilon) {
    module.Advise("the file does not tell the epsilon (Keras's default is 0.001, PyTorch's 1e-05)");
  } else if (*epsilon != kTorchEpsilon || module.class_key == "rms_normalization") {
    module.Advise(fmt::format("set eps={:g}", *epsilon));
  }
  if (const auto momentum = settings["momentum"].number(); momentum && is_batch_norm)
    module.Advise(fmt::format("to train on, set momentum={:g}", 1 - *momentum));
}

void AdviseOnConvolution(const Module& module) {
  bool has_strides = false;
  module.settings["strides"].ForEachItem([&](Json step) { has_strides |= step.integer() > 1; });
  // A SavedModel wraps its tuples.
  module.settings["strides"]["items"].ForEachItem(
      [&](Json step) { has_strides |= step.integer() > 1; });
  const std::string padding = TextOf(module.settings["padding"]);
  if (padding == "same" && has_strides) {
    module.Advise(module.class_key.ends_with("transpose")
                      ? "'same' with strides crops more at the end than at the start"
                      : "'same' with strides pads more at the end than at the start, so use F.pad");
  }
  if (padding == "causal") module.Advise("'causal' pads only the start, so use F.pad");
}

void AdviseOnRecurrence(const Module& module) {
  module.Advise(module.is_two_way ? "set batch_first=True and bidirectional=True"
                                  : "set batch_first=True");
  for (const auto& [setting, usual] :
       {std::pair{"activation", "tanh"}, std::pair{"recurrent_activation", "sigmoid"}}) {
    if (const std::string name = TextOf(module.settings[setting]); !name.empty() && name != usual)
      module.Advise(fmt::format("the {} is {}, where PyTorch uses {}", setting, name, usual));
  }
  if (!module.is_two_way && module.settings["go_backwards"].truth() == true)
    module.Advise("reverse the input in time, as go_backwards does");
}

}  // namespace tfdig::torch
