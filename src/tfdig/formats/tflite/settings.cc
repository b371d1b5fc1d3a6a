#include "tfdig/formats/tflite/settings.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "tfdig/base/strings.h"

namespace tfdig::tflite {
namespace {

// The slots in order, each as "LETTER:name". The letters are those of SettingText, and "-" is a
// slot that is passed over.
struct OptionsSchema {
  int type;
  std::string_view slots;
};

constexpr OptionsSchema kOptionsSchemas[] = {
    {1,
     "p:padding i:stride_w i:stride_h a:fused_activation_function 1:dilation_w_factor "
     "1:dilation_h_factor"},
    {2,
     "p:padding i:stride_w i:stride_h i:depth_multiplier a:fused_activation_function "
     "1:dilation_w_factor 1:dilation_h_factor"},
    {5,
     "p:padding i:stride_w i:stride_h i:filter_width i:filter_height a:fused_activation_function"},
    {8, "a:fused_activation_function - b:keep_num_dims"},
    {9, "f:beta"},
    {10, "i:axis a:fused_activation_function"},
    {11, "a:fused_activation_function"},
    {12, "a:fused_activation_function"},
    {13, "i:radius f:bias f:alpha f:beta"},
    {15, "- - b:align_corners b:half_pixel_centers"},
    {17, "l:new_shape"},
    {19, "i:block_size"},
    {21, "a:fused_activation_function"},
    {23, "i:axis i:batch_dims"},
    {27, "b:keep_dims"},
    {28, "a:fused_activation_function"},
    {29, "a:fused_activation_function"},
    {30, "l:squeeze_dims"},
    {32, "i:begin_mask i:end_mask i:ellipsis_mask i:new_axis_mask i:shrink_axis_mask"},
    {35, "i:num_splits"},
    {49, "p:padding i:stride_w i:stride_h a:fused_activation_function"},
    {59, "i:values_count i:axis"},
    {64, "i:num i:axis"},
    {74, "b:align_corners b:half_pixel_centers"},
    {75, "f:alpha"},
    {79, "i:num_splits"},
    {92, "g:then_subgraph_index g:else_subgraph_index"},
    {93, "g:cond_subgraph_index g:body_subgraph_index"},
    {94, "i:block_size"},
    {101, "b:adj_x b:adj_y"},
    {102, "b:exclusive b:reverse"},
    {103, "g:init_subgraph_index"},
    {106,
     "p:padding i:stride_d i:stride_w i:stride_h a:fused_activation_function 1:dilation_d_factor "
     "1:dilation_w_factor 1:dilation_h_factor"},
    {116, "b:approximate"},
};

std::string NameAmong(std::string_view names, size_t number) {
  const std::vector<std::string_view> all = Split(names, ' ');
  return number < all.size() ? std::string(all[number]) : std::to_string(number);
}

std::string SettingText(char letter, int32_t bits) {
  const auto byte = static_cast<uint8_t>(bits);
  switch (letter) {
    case 'p':
      return NameAmong("SAME VALID", byte);
    case 'a':
      return NameAmong("NONE RELU RELU_N1_TO_1 RELU6 TANH SIGN_BIT", byte);
    case 'b':
      return byte != 0 ? "true" : "false";
    case 'f':
      return fmt::format("{}", std::bit_cast<float>(bits));
    default:  // "i", "1" if that is its default, "g" if it is a subgraph; "l" is a list
      return std::to_string(bits);
  }
}

}  // namespace

std::vector<Setting> ReadSettings(int type, const FlatTable& options) {
  const auto* schema = std::ranges::find(kOptionsSchemas, type, &OptionsSchema::type);
  if (schema == std::end(kOptionsSchemas) || !options.is_present()) return {};
  const std::vector<std::pair<int, std::string_view>> stored = options.RawSlots();
  const std::vector<std::string_view> slots = Split(schema->slots, ' ');
  std::vector<Setting> settings;
  for (int slot = 0; slot < std::ssize(slots); ++slot) {
    const char letter = slots[slot].front();
    if (letter == '-') continue;
    int32_t bits = letter == '1' ? 1 : 0;
    for (const auto& [number, raw] : stored) {
      if (number == slot) std::memcpy(&bits, raw.data(), std::min(raw.size(), sizeof bits));
    }
    settings.push_back({slots[slot].substr(2),
                        letter == 'l' ? ShapeText(options.Numbers<int32_t, int64_t>(slot))
                                      : SettingText(letter, bits),
                        letter == 'g' ? bits : -1});
  }
  return settings;
}

}  // namespace tfdig::tflite
