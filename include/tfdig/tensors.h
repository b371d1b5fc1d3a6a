// Named tensors of any format: reading, lazy views, comparing and writing. open.h opens them.
//
// Values travel as canonical bytes: numbers in C order and little-endian, and each string or
// variant as a 64-bit length and then its bytes. Failures throw tfdig::Error.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/dtype.h"
#include "tfdig/error.h"
#include "tfdig/files.h"
#include "tfdig/selection.h"

namespace tfdig {

// A box within a tensor.
struct Region {
  Shape offset;
  Shape shape;

  static Region Whole(const Shape& shape) { return {Shape(shape.size(), 0), shape}; }

  bool FitsIn(const Shape& full) const;
  // Nothing if they share no element. The ranks must be equal.
  std::optional<Region> Intersect(const Region& other) const;
  // "2:5,0:4"
  std::string ToString() const;
  bool operator==(const Region&) const = default;
};

struct TensorInfo {
  std::string name;
  const DType* dtype = nullptr;
  Shape shape;
  std::vector<Region> slices;  // how it is partitioned, by offset; none if one piece is the whole

  // 0 for strings and variants.
  uint64_t fixed_bytes() const;
};

// Immutable and thread-safe. A TensorInfo that is passed in must be a row of List().
class TensorStore {
 public:
  virtual ~TensorStore() = default;

  // For messages.
  virtual const std::string& path() const = 0;
  // Sorted bytewise by name.
  virtual const std::vector<TensorInfo>& List() const = 0;
  // The canonical bytes of a region that fits `tensor`. Pieces are a few MiB at most, or one
  // string, and hold whole elements. Checksums are settled before the last piece comes. The stream
  // must not outlive the store.
  virtual StreamPtr Read(const TensorInfo& tensor, const Region& region) const = 0;

  // Throws what Read would for damage that shows without reading values, such as a gap or a short
  // file. Call it before setting room aside for a tensor, whose shape may be a lie.
  virtual void CheckStructure(const TensorInfo& /*tensor*/) const {}
  // Throws damage unless the tensor can be read whole.
  virtual void Check(const TensorInfo& tensor) const;
  // Reports files that are missing or too short, without reading values.
  virtual void CheckFiles(const OnDamage& /*on_damage*/) const {}

  // The files that it reads, which a writer refuses to replace.
  virtual std::vector<std::string> Files() const { return {path()}; }
  // Those of them that are a checkpoint's, which a new checkpoint may replace.
  virtual std::vector<std::string> CheckpointFiles() const { return {}; }
  // Text that is stored beside the tensors.
  using Metadata = std::map<std::string, std::string>;
  virtual Metadata metadata() const { return {}; }
  // The variable's own name, such as "dense/kernel". It may be empty or repeated.
  virtual std::string_view VariableName(const TensorInfo& /*tensor*/) const { return {}; }
  // The tensor that a person means by `name`. Throws kNotFound, with near names.
  virtual const TensorInfo& Resolve(std::string_view name) const;

  // By exact name; null if there is none.
  const TensorInfo* Find(std::string_view name) const;
  // By its key or by its variable's name.
  bool IsSelected(const TensorInfo& tensor, const Selection& selection) const {
    return selection.keeps_all() || selection.Keeps(tensor.name, VariableName(tensor));
  }
  StreamPtr ReadWhole(const TensorInfo& tensor) const {
    return Read(tensor, Region::Whole(tensor.shape));
  }
  // All its canonical bytes at once.
  std::string ReadBytes(const TensorInfo& tensor) const;
};
using TensorsPtr = std::shared_ptr<const TensorStore>;

struct NamedTensor {
  std::string name;
  const DType* dtype = nullptr;
  Shape shape;
  Bytes values;  // canonical; without an owner, they must outlive the store
};
// Throws a usage error if a name repeats, or if values do not fill their shape.
TensorsPtr FromMemory(std::vector<NamedTensor> tensors, std::string name = "the tensors");

// The steps apply in this order.
struct Renames {
  bool to_variable_names = false;
  std::map<std::string, std::string> names;  // from old to new; an unknown old name is an error
  // The first match of each regular expression is replaced. The replacement may use \1.
  std::vector<std::pair<std::string, std::string>> patterns;
};

// Views read nothing until they are read. They own their sources and pass their metadata on, and a
// checkpoint's object graph follows them.
TensorsPtr Select(TensorsPtr tensors, const Selection& selection);
TensorsPtr Rename(TensorsPtr tensors, const Renames& renames);
// Among float16, bfloat16, float32 and float64. Reading a value that would overflow is an error.
TensorsPtr Cast(TensorsPtr tensors, const DType& dtype);
TensorsPtr DropOptimizer(TensorsPtr tensors);
// The tensors of all, whose names must differ.
TensorsPtr Merge(std::span<const TensorsPtr> sources);
// All must have the same tensors. What is not floating comes from the last.
TensorsPtr Mean(std::span<const TensorsPtr> sources, OnNote on_note = IgnoreNote);

// Without a tolerance, values of one dtype are equal if their bytes are. With one, they are if
// |a - b| <= absolute + relative * |b|.
struct Tolerance {
  std::optional<double> absolute;
  std::optional<double> relative;
  bool ignore_dtype = false;
};

struct ValueDifference {
  uint64_t count = 0;  // of the elements that differ
  Shape first_index;
  double max_absolute = 0;
  double max_relative = 0;
};

// It points into the two stores.
struct TensorChange {
  const TensorInfo* a = nullptr;
  const TensorInfo* b = nullptr;
  bool dtype_differs = false;
  std::optional<ValueDifference> values;  // nothing if shapes or dtypes rule a comparison out
};

struct TensorDiff {
  std::vector<std::string> only_a;
  std::vector<std::string> only_b;
  std::vector<TensorChange> changed;
  size_t compared = 0;
  // Over all that were compared, those within the tolerance too.
  double max_absolute = 0;
  double max_relative = 0;

  bool equal() const { return only_a.empty() && only_b.empty() && changed.empty(); }
};
// By name, whatever the formats and slicings. The object graph does not count.
TensorDiff Compare(const TensorStore& a, const TensorStore& b, const Tolerance& tolerance = {},
                   const Selection& selection = {});

struct TensorWriteOptions {
  std::string format;    // as for `convert --to`; if empty, by the extension, else a checkpoint
  bool replace = false;  // an earlier output
  std::optional<int> shards;               // exactly this many files, filled evenly
  std::optional<uint64_t> max_shard_size;  // or as many as this takes
  TensorStore::Metadata metadata;          // added to the store's own
  bool skip_unsupported = false;  // leaves out what the format cannot hold, and tells on_note
  OnNote on_note = IgnoreNote;
};
// The output appears whole or not at all. Returns the paths of its files.
std::vector<std::string> Write(const TensorStore& tensors, const std::string& path,
                               const TensorWriteOptions& options = {});

}  // namespace tfdig
