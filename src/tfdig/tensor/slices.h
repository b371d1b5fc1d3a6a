// How the parts of a partitioned variable are named, described and chosen.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tfdig/base/value.h"
#include "tfdig/tensor/store.h"

namespace tensorflow {
class SaveSliceInfoDef;
class TensorSliceProto;
}  // namespace tensorflow

namespace tfdig {

// A whole axis may be stored without a length, and the key follows what is stored.
std::string SliceKey(std::string_view name, const tensorflow::TensorSliceProto& slice);
bool IsSliceKey(std::string_view key);
std::string NameInSliceKey(std::string_view key);

// Throws damage if the slice does not lie within `full`.
Region RegionOf(const tensorflow::TensorSliceProto& slice, const Shape& full);
void SetSlice(const Region& region, tensorflow::TensorSliceProto& slice);

tensorflow::SaveSliceInfoDef SliceInfoOf(const TensorInfo& tensor, const Region& region);

// As fixed_size_partitioner cuts. None if that leaves one piece, or there is nothing to cut.
std::vector<Region> Partition(const Shape& shape, int64_t parts, size_t axis);
// Cuts `region` along its leading axes, into parts of at most `most_elements`.
std::vector<Region> CutToFit(const Region& region, uint64_t most_elements);
// Whether TensorFlow can restore this dtype in other pieces than it was saved in.
bool TensorFlowCanJoin(const DType& dtype);

}  // namespace tfdig
