// Named tensors: what checkpoints, safetensors, npz and a graph's constants have in common.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/base/errors.h"
#include "tfdig/base/pattern.h"
#include "tfdig/base/value.h"
#include "tfdig/io/source.h"
#include "tfdig/tensor/dtype.h"
#include "tfdig/tensor/shape.h"

namespace tfdig {

// The scalar string in which TensorFlow 2 describes a checkpoint's objects.
constexpr std::string_view kObjectGraphName = "_CHECKPOINTABLE_OBJECT_GRAPH";

struct TensorInfo {
  std::string name;
  const DType* dtype = nullptr;
  Shape shape;
  std::vector<Region> slices;  // how it is partitioned, by offset; none if one piece is the whole

  // 0 for strings and variants.
  uint64_t fixed_bytes() const { return CheckedMultiply(ElementCount(shape), dtype->width); }
};

// Values travel as canonical bytes: numbers in C order and little-endian, and each string or
// variant as a 64-bit length and then its bytes. Thread-safe.
class TensorStore {
 public:
  virtual ~TensorStore() = default;

  // For messages.
  virtual const std::string& path() const = 0;
  // Sorted bytewise by name.
  virtual const std::vector<TensorInfo>& List() const = 0;
  // The canonical bytes of a region that fits `tensor`, a row of List(). Pieces are a few MiB at
  // most, or one string, and hold whole elements. Checksums are settled before the last piece
  // comes. The stream must not outlive the store.
  virtual StreamPtr Read(const TensorInfo& tensor, const Region& region) const = 0;

  // Throws what Read would for damage that shows without reading values, such as a gap or a short
  // file. Call it before setting room aside for a tensor, whose shape may be a lie.
  virtual void CheckStructure(const TensorInfo& /*tensor*/) const {}
  // Throws damage unless the tensor can be read whole.
  virtual void Check(const TensorInfo& tensor) const;
  // Reports files that are missing or too short, without reading values.
  virtual void CheckFiles(const OnDamage& /*on_damage*/) const {}
  // The files of the checkpoint that it reads, if it reads one.
  virtual std::vector<std::string> CheckpointFiles() const { return {}; }

  // Text that is stored beside the tensors.
  using Metadata = std::map<std::string, std::string>;
  virtual Metadata metadata() const { return {}; }
  // The variable's own name, such as "dense/kernel". It may be empty or repeated.
  virtual std::string_view VariableName(const TensorInfo& /*tensor*/) const { return {}; }
  // By its key or by that name.
  bool IsSelected(const TensorInfo& tensor, const Selection& selection) const {
    return selection.keeps_all() || selection.Keeps(tensor.name, VariableName(tensor));
  }

  // The row of `ls`.
  virtual Value Describe(const TensorInfo& tensor) const;
  // The tensor that a person means by `name`. Throws kNotFound, with near names.
  virtual const TensorInfo& Resolve(std::string_view name) const;

  // By exact name; null if there is none.
  const TensorInfo* Find(std::string_view name) const;
  StreamPtr ReadWhole(const TensorInfo& tensor) const {
    return Read(tensor, Region::Whole(tensor.shape));
  }
};

// "tensor 'w'", the place in a message.
std::string TensorPlace(std::string_view name);

// Removes a string from the front of canonical bytes.
std::string_view TakeCanonicalString(std::string_view& bytes);
void AppendCanonicalString(std::string& out, std::string_view text);

}  // namespace tfdig
