// What one value of a tag holds.
#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/io/json_writer.h"
#include "tfdig/messages/event.pb.h"
#include "tfdig/profile/events/event_log.h"
#include "tfdig/profile/events/hparams.h"
#include "tfdig/tensor/numbers.h"
#include "tfdig/tensor/tensor_proto.h"
#include "tfdig/tensor/value_text.h"

namespace tfdig::profile {
namespace {

// As TensorFlow 2 stores it: a row of left edge, right edge and count for each bucket.
Value::Array HistogramRows(const tensorflow::HistogramProto& histogram) {
  Value::Array rows;
  double left = histogram.min();
  for (int i = 0; i < std::min(histogram.bucket_size(), histogram.bucket_limit_size()); ++i) {
    const double right = std::min(histogram.bucket_limit(i), histogram.max());
    if (histogram.bucket(i) != 0) rows.emplace_back(Value::Array{left, right, histogram.bucket(i)});
    left = std::max(left, right);
  }
  return rows;
}

void AppendTensorMembers(std::string& out, const tensorflow::TensorProto& tensor, TagType type) {
  const DType& dtype = DTypeOf(tensor.dtype());
  const Shape shape = ShapeOf(tensor.tensor_shape()).value_or(Shape());
  if (type == TagType::kTensor) {
    out += fmt::format(R"(,"dtype":"{}","shape":{})", dtype.name, ToJson(shape));
  }
  const Bytes canonical = DecodeTensor(tensor);
  if (type == TagType::kImage || type == TagType::kAudio) {
    out += fmt::format(R"(,"size_bytes":{})", canonical.size());
    return;
  }
  // Even a tensor without elements takes a pair of brackets for each row.
  uint64_t cells = 1;
  for (const int64_t size : shape) cells = CheckedMultiply(cells, std::max<int64_t>(size, 1));
  CheckItemSize(cells, "a value");
  std::string_view rest = canonical.view;
  out += R"(,"value":)";
  AppendNested(out, dtype, shape, rest);
}

}  // namespace

std::string_view TagTypeName(TagType type) {
  constexpr std::string_view kNames[] = {"scalar", "histogram", "image",  "audio",
                                         "text",   "profile",   "tensor", "hparams"};
  return kNames[static_cast<int>(type)];
}

void Point::Check() const {
  if (value != nullptr && value->has_tensor()) CheckTensor(value->tensor());
}

std::optional<double> Point::Scalar() const {
  if (value == nullptr) return number;
  if (value->has_simple_value()) return value->simple_value();
  const DType* dtype = FindDType(value->tensor().dtype());
  if (dtype == nullptr || !dtype->is_real()) return {};
  for (const auto& dim : value->tensor().tensor_shape().dim()) {
    if (dim.size() != 1) return {};
  }
  double only = 0;
  ToDoubles(*dtype, DecodeTensor(value->tensor()).data(), 1, &only);
  return only;
}

void Point::AppendJsonMembers(std::string& out) const {
  const bool is_number = type != TagType::kTensor && type != TagType::kHparams;
  if (const std::optional<double> scalar = is_number ? Scalar() : std::nullopt) {
    AppendJsonNumber(out += R"(,"value":)", *scalar);
  } else if (value == nullptr) {
    out += fmt::format(R"(,"size_bytes":{})", run_metadata.size());
  } else if (type == TagType::kHparams) {
    out += R"(,"value":)" + ToJson(DescribeHparams(value->metadata().plugin_data().content()));
  } else if (value->has_simple_value()) {
    AppendJsonNumber(out += R"(,"value":)", static_cast<double>(value->simple_value()));
  } else if (value->has_tensor()) {
    AppendTensorMembers(out, value->tensor(), type);
  } else if (value->has_histo()) {
    out += R"(,"value":)" + ToJson(HistogramRows(value->histo()));
  } else if (value->has_image()) {
    out += fmt::format(R"(,"size_bytes":{})", value->image().encoded_image_string().size());
  } else if (value->has_audio()) {
    out += fmt::format(R"(,"size_bytes":{})", value->audio().encoded_audio_string().size());
  }
}

}  // namespace tfdig::profile
