// Reading and writing TensorFlow's checkpoints. Failures throw tfdig::Error.
//
// Numbers are in C order and little-endian. A part of a tensor is described by a SaveSliceInfoDef.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tfdig/error.h"
#include "tfdig/messages/tensor.pb.h"
#include "tfdig/messages/variable.pb.h"

namespace tfdig {

struct CheckpointEntry {
  std::string name;
  tensorflow::DataType dtype = tensorflow::DT_INVALID;
  std::vector<int64_t> shape;
  uint64_t size_bytes = 0;  // what Read fills; 0 for strings and variants
  std::string variable;     // its own name in the object graph; may be empty
  std::vector<tensorflow::SaveSliceInfoDef> slices;  // by offset; none unless it is partitioned
};

// Reads V2 and V1 checkpoints. Thread-safe; copies share the open files. Every read checks the
// checksums of the pieces that it touches, and after a failure the buffer's content means nothing.
class CheckpointReader {
 public:
  // `path` is a prefix, any file of the checkpoint, a state file or a folder. Reads the index
  // alone.
  explicit CheckpointReader(const std::string& path);

  // Sorted bytewise by name.
  const std::vector<CheckpointEntry>& entries() const;
  // By key, by a key less "/.ATTRIBUTES/VARIABLE_VALUE", or by a variable's own name if it is
  // unique.
  const CheckpointEntry& Find(std::string_view name) const;

  // `out` must be of exactly the right size.
  void Read(std::string_view name, std::span<std::byte> out) const;
  // Any part, however the tensor was cut when it was saved. An empty full_shape is not compared.
  void ReadSlice(const tensorflow::SaveSliceInfoDef& slice, std::span<std::byte> out) const;
  // For strings, and for variants, which come as serialized VariantTensorDataProto.
  std::vector<std::string> ReadStrings(std::string_view name) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

// Writes a V2 checkpoint. Values go to the disk at once, so the caller's buffers are not kept.
// Nothing appears unless Commit succeeds. Use it from one thread at a time.
class CheckpointWriter {
 public:
  enum class IfExists { kFail, kReplace };

  explicit CheckpointWriter(const std::string& prefix, IfExists if_exists = IfExists::kFail);
  CheckpointWriter(CheckpointWriter&&) noexcept;
  CheckpointWriter& operator=(CheckpointWriter&&) noexcept;
  ~CheckpointWriter();

  void Write(const std::string& name, tensorflow::DataType dtype, const std::vector<int64_t>& shape,
             std::span<const std::byte> values);
  // The slices of one name may come in any order, and must cover it exactly once by Commit.
  void WriteSlice(const tensorflow::SaveSliceInfoDef& slice, tensorflow::DataType dtype,
                  std::span<const std::byte> values);
  void WriteStrings(const std::string& name, const std::vector<int64_t>& shape,
                    std::span<const std::string> values);

  void Commit();

 private:
  class State;
  State& state() const;

  std::unique_ptr<State> state_;
};

}  // namespace tfdig
