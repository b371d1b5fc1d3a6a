// The order in which Keras's own layers store their weights.
#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/formats/keras/layers.h"

namespace tfdig::keras {
namespace {

struct WeightOrder {
  std::string_view classes;
  std::string_view weights;  // a last "bias" may be absent
};

constexpr WeightOrder kWeightOrders[] = {
    {"dense einsum_dense conv1d conv2d conv3d conv1d_transpose conv2d_transpose conv3d_transpose "
     "locally_connected1d locally_connected2d depthwise_conv1d depthwise_conv2d",
     "kernel bias"},
    {"separable_conv1d separable_conv2d", "depthwise_kernel pointwise_kernel bias"},
    {"lstm_cell gru_cell simple_rnn_cell conv_lstm_cell", "kernel recurrent_kernel bias"},
    {"embedding", "embeddings"},
    {"p_re_lu", "alpha"},
    {"normalization", "mean variance count"},
    {"rms_normalization", "scale"},
    {"additive_attention", "scale"},
};

constexpr std::string_view kNorms = "batch_normalization layer_normalization group_normalization";

std::vector<std::string_view> NormWeightNames(bool has_moments, Json settings, size_t count) {
  const size_t moments = has_moments ? 2 : 0;
  if (count < moments || count > moments + 2) return {};
  std::vector<std::string_view> names;
  if (count == moments + 2) names = {"gamma", "beta"};
  if (count == moments + 1) {
    // Without the config, nothing tells which of the two is left.
    const bool lacks_beta =
        settings["center"].truth() == false || settings["rms_scaling"].truth() == true;
    names = {lacks_beta ? "gamma" : settings["scale"].truth() == false ? "beta" : ""};
  }
  if (has_moments) names.insert(names.end(), {"moving_mean", "moving_variance"});
  return names;
}

}  // namespace

bool HasKnownWeights(std::string_view class_key) {
  return HasWord(kNorms, class_key) || std::ranges::any_of(kWeightOrders, [&](const auto& order) {
           return HasWord(order.classes, class_key);
         });
}

std::vector<std::string_view> WeightNames(std::string_view class_key, Json settings, size_t count,
                                          bool is_from_keras2) {
  std::vector<std::string_view> names;
  if (HasWord(kNorms, class_key))
    names = NormWeightNames(class_key == "batch_normalization", settings, count);
  for (const WeightOrder& order : kWeightOrders) {
    if (!HasWord(order.classes, class_key)) continue;
    names = Split(order.weights, ' ');
    if (names.back() == "bias" && count == names.size() - 1) names.pop_back();
    if (class_key.starts_with("depthwise") && is_from_keras2) names[0] = "depthwise_kernel";
  }
  if (names.size() != count) names.assign(count, "");
  return names;
}

}  // namespace tfdig::keras
