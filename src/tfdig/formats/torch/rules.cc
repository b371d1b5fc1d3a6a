// How the weights of each kind of layer become those of PyTorch's module.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "tfdig/base/strings.h"
#include "tfdig/formats/keras/layers.h"
#include "tfdig/formats/torch/module.h"

namespace tfdig::torch {
namespace {

int64_t RankOf(const Edit* edit) { return edit == nullptr ? -1 : std::ssize(edit->result.shape); }

// The last two axes come first, in this order or swapped, and then those of space.
std::vector<int64_t> ChannelsFirst(int64_t rank, bool swapped) {
  std::vector<int64_t> axes(rank);
  std::iota(axes.begin() + 2, axes.end(), 0);
  axes[0] = swapped ? rank - 1 : rank - 2;
  axes[1] = swapped ? rank - 2 : rank - 1;
  return axes;
}

// [space..., in, out] becomes [out, in, space...]. Both frameworks swap the two for a transposed
// convolution, so it needs no rule of its own.
void TakeKernel(Module& module, std::string_view role, std::string_view leaf) {
  Edit* kernel = module.Take(role, leaf);
  kernel->Transpose(ChannelsFirst(RankOf(kernel), true));
}

// [space..., in, multiplier] becomes [in * multiplier, 1, space...].
void TakeDepthwise(Module& module, std::string_view role, std::string_view leaf) {
  Edit* kernel = module.Take(role, leaf);
  kernel->Transpose(ChannelsFirst(RankOf(kernel), false));
  Shape shape = kernel->result.shape;
  module.Advise("set groups to the number of input channels");
  shape[0] = static_cast<int64_t>(ElementCount({shape[0], shape[1]}));
  shape[1] = 1;
  kernel->Reshape(shape);
}

// Whether a kernel that is called just that is depthwise. Nothing if there is no telling.
std::optional<bool> IsDepthwise(const Module& module, const Shape& shape) {
  if (!module.class_key.empty()) return module.class_key.starts_with("depthwise");
  static const Pattern telling_name("(?i)(depthwise|(^|[._])dw([_0-9]|$))[^.]*$", "");
  if (telling_name.Matches(module.name)) return true;
  const int64_t in = shape[shape.size() - 2];
  const int64_t out = shape.back();
  const Edit* bias = module.Find("bias");
  if (in == 1 || shape.size() > 4) return false;  // with one input, both give the same
  if (RankOf(bias) != 1) return out == 1 ? std::nullopt : std::optional(false);
  if (static_cast<uint64_t>(bias->result.shape[0]) != ElementCount({in, out})) return false;
  // A transposed convolution of one input has just these shapes.
  return out > 1 || Lower(module.name).find("transpose") == std::string::npos;
}

void Convolution(Module& module) {
  if (RankOf(module.Find("depthwise_kernel")) >= 3 &&
      RankOf(module.Find("pointwise_kernel")) >= 3) {
    TakeDepthwise(module, "depthwise_kernel", "depthwise.weight");
    TakeKernel(module, "pointwise_kernel", "pointwise.weight");
    module.Take("bias", "pointwise.bias");
  } else if (RankOf(module.Find("depthwise_kernel")) >= 3) {
    TakeDepthwise(module, "depthwise_kernel", "weight");
  } else if (const Edit* kernel = module.Find("kernel"); RankOf(kernel) >= 3) {
    const std::optional<bool> is_depthwise = IsDepthwise(module, kernel->result.shape);
    if (!is_depthwise) {
      module.why_unsure = "a depthwise convolution, or one with a single output";
      return;
    }
    *is_depthwise ? TakeDepthwise(module, "kernel", "weight")
                  : TakeKernel(module, "kernel", "weight");
  } else {
    return;
  }
  module.additions->has_convolutions = true;
  AdviseOnConvolution(module);
}

// Of an equation such as "abc,cd->abd", whose kernel has two axes: whether it sums over the first.
bool IsPlainProduct(std::string_view equation) {
  const size_t comma = equation.find(',');
  const size_t arrow = equation.find("->");
  return comma != equation.npos && comma > 0 && arrow == comma + 3 &&
         equation[comma - 1] == equation[comma + 1] && equation.back() == equation[comma + 2];
}

void Dense(Module& module) {
  if (module.class_key == "einsum_dense" &&
      !IsPlainProduct(keras::TextOf(module.settings["equation"]))) {
    module.why_unsure = "an EinsumDense, whose equation decides";
  } else if (RankOf(module.Find("kernel")) == 2) {
    module.Take("kernel", "weight")->Transpose();
  }
}

void Normalization(Module& module) {
  const bool is_batch = module.Find("moving_mean") != nullptr;
  const Edit* scale = module.Take("gamma", "weight");
  const Edit* shift = module.Take("beta", "bias");
  if (module.class_key == "rms_normalization") module.Take("scale", "weight");
  // PyTorch has both or neither, except that its layer normalization may lack the bias.
  if (scale == nullptr && shift != nullptr)
    module.Add(*shift, "weight", Filled(shift->lazy()->dtype(), shift->result.shape, 1), "ones");
  if (scale != nullptr && shift == nullptr && (is_batch || module.class_key.starts_with("group")))
    module.Add(*scale, "bias", Filled(scale->lazy()->dtype(), scale->result.shape, 0), "zeros");
  if (is_batch) {
    const Edit* mean = module.Take("moving_mean", "running_mean");
    module.Take("moving_variance", "running_var");
    module.Add(*mean, "num_batches_tracked", Filled(DTypeOf("int64"), {}, 0), "zeros");
  }
  AdviseOnNorm(module, is_batch);
}

// Keras orders the gates of a GRU as update, reset, new; PyTorch has the reset gate first.
void SwapFirstGates(Edit& edit) {
  const std::vector<LazyTensorPtr> gates = SplitAlong(edit.lazy(), -1, {-1, -1, -1});
  edit.Become(JoinedAlong({gates[1], gates[0], gates[2]}, -1), "swap the first two gates");
}

void Recurrent(Module& module) {
  const Edit* input = module.Find("kernel");
  const Edit* state = module.Find("recurrent_kernel");
  const Edit* bias = module.Find("bias");
  module.why_unsure = "a recurrent layer that PyTorch lacks";
  if (RankOf(input) != 2 || RankOf(state) != 2 || state->result.shape[0] == 0) return;
  const int64_t width = state->result.shape[1];
  const int64_t gates = width / state->result.shape[0];
  if (input->result.shape[1] != width || gates * state->result.shape[0] != width) return;
  if (gates != 1 && gates != 3 && gates != 4) return;
  const bool is_gru = gates == 3;
  if (is_gru && (RankOf(bias) == 1 || module.settings["reset_after"].truth() == false)) {
    module.why_unsure = "a GRU with reset_after=False, which PyTorch's does not compute";
    return;
  }
  if (bias != nullptr && bias->result.shape != (is_gru ? Shape{2, width} : Shape{width})) return;

  const auto leaf = [&](const char* start) { return fmt::format("{}_l0{}", start, module.suffix); };
  for (Edit* kernel : {module.Take("kernel", leaf("weight_ih")),
                       module.Take("recurrent_kernel", leaf("weight_hh"))}) {
    if (is_gru) SwapFirstGates(*kernel);
    kernel->Transpose();
  }
  if (Edit* first = module.Take("bias", leaf("bias_ih")); first != nullptr && is_gru) {
    SwapFirstGates(*first);
    const std::vector<LazyTensorPtr> rows = SplitAlong(first->lazy(), 0, {1, 1});
    module.Add(*first, leaf("bias_hh"), Reshaped(rows[1], {width}),
               "swap the first two gates, then row 1");
    first->Become(Reshaped(rows[0], {width}), "row 0");
  } else if (first != nullptr) {
    module.Add(*first, leaf("bias_hh"), Filled(first->lazy()->dtype(), {width}, 0), "zeros");
  }
  AdviseOnRecurrence(module);
}

void Attention(Module& module) {
  std::vector<Edit*> kernels;
  std::vector<Edit*> biases;
  for (const char* part : {"query", "key", "value"}) {
    const auto leaf = [&](const char* end) { return fmt::format("{}_proj.{}", part[0], end); };
    Edit* kernel =
        kernels.emplace_back(module.Take(fmt::format("{}/kernel", part), leaf("weight")));
    kernel->Reshape({kernel->result.shape[0], -1});
    kernel->Transpose();
    if (Edit* bias = module.Take(fmt::format("{}/bias", part), leaf("bias")))
      biases.emplace_back(bias)->Reshape({-1});
  }
  Edit* output = module.Take("attention_output/kernel", "out_proj.weight");
  const int64_t heads = output->result.shape[0];
  output->Reshape({-1, output->result.shape[2]});
  output->Transpose();
  module.Take("attention_output/bias", "out_proj.bias");

  const int64_t size = kernels[0]->result.shape[1];
  const auto keeps_size = [&](const Edit* kernel) { return kernel->result.shape[0] == size; };
  if (!std::ranges::all_of(kernels, keeps_size) || output->result.shape != Shape{size, size}) {
    module.Advise(
        "nn.MultiheadAttention cannot have these sizes, so use the four Linear layers q_proj, "
        "k_proj, v_proj and out_proj");
    return;
  }
  module.Advise(fmt::format("set num_heads={} and batch_first=True", heads));
  if (biases.size() == 3) JoinEdits(biases, 0).result.name = module.NameOf("in_proj_bias");
  if (kernels[1]->result.shape[1] == size && kernels[2]->result.shape[1] == size) {
    JoinEdits(kernels, 0).result.name = module.NameOf("in_proj_weight");
    return;
  }
  for (size_t i = 0; i < 3; ++i)
    kernels[i]->result.name = module.NameOf(fmt::format("{}_proj_weight", "qkv"[i]));
}

// PyTorch has a slope for each channel, or one for all.
void Slopes(Module& module) {
  const Edit* slopes = module.Find("alpha");
  if (RankOf(slopes) < 1) return;
  const Shape& shape = slopes->result.shape;
  if (std::ranges::count(shape, 1) + 1 >= std::ssize(shape))
    module.Take("alpha", "weight")->Reshape({-1});
}

bool IsKind(const Module& module, std::initializer_list<std::string_view> starts) {
  const std::string& key = module.class_key;
  return key.empty() || std::ranges::any_of(
                            starts, [&](std::string_view start) { return key.starts_with(start); });
}

}  // namespace

void ApplyRules(Module& module) {
  const std::string& key = module.class_key;
  const auto is_float = [](const auto& weight) {
    return weight.second->result.dtype->type_class == TypeClass::kFloat;
  };
  if (!std::ranges::all_of(module.weights, is_float)) {
    module.why_unsure = "its layer has weights that are not floating, as a quantized one has";
  } else if (module.is_attention) {
    Attention(module);
  } else if (module.Find("recurrent_kernel") != nullptr &&
             IsKind(module, {"lstm", "gru", "simple_rnn", "conv_lstm"})) {
    Recurrent(module);
  } else if (module.Find("embeddings") != nullptr && IsKind(module, {"embedding"})) {
    module.Take("embeddings", "weight");
  } else if (key == "p_re_lu") {
    Slopes(module);
  } else if (key.empty() ? module.Find("gamma") != nullptr || module.Find("beta") != nullptr ||
                               module.Find("moving_mean") != nullptr
                         : key.ends_with("_normalization") && keras::HasKnownWeights(key)) {
    Normalization(module);
  } else if (key.empty() && module.name.ends_with("cell")) {
    module.why_unsure = "a cell of TensorFlow 1, which has one kernel for input and state";
  } else if (key == "dense" || key == "einsum_dense" ||
             (key.empty() && RankOf(module.Find("kernel")) == 2)) {
    Dense(module);
  } else if (RankOf(module.Find("bias")) < 2 &&
             IsKind(module, {"conv1d", "conv2d", "conv3d", "depthwise_conv", "separable_conv"})) {
    Convolution(module);
  }
}

}  // namespace tfdig::torch
