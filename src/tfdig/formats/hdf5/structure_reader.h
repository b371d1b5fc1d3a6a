// Bounded reading of the structures of an HDF5 file.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tfdig/formats/hdf5/hdf5.h"

namespace tfdig::hdf5 {

enum MessageType : uint16_t {
  kDataspace = 0x01,
  kLinkInfo = 0x02,
  kDatatype = 0x03,
  kFillValue = 0x05,
  kLink = 0x06,
  kExternalStorage = 0x07,
  kLayout = 0x08,
  kFilters = 0x0b,
  kAttribute = 0x0c,
  kContinuation = 0x10,
  kSymbolTable = 0x11,
  kAttributeInfo = 0x15,
};

constexpr uint64_t PaddedTo8(uint64_t size) { return (size + 7) / 8 * 8; }

[[nodiscard]] Error Malformed(std::string_view what);
// For a feature that Keras never writes.
[[nodiscard]] Error Lacking(std::string_view feature);

// Takes the fields of a structure from its front, and throws damage past its end.
class Fields {
 public:
  Fields(std::string_view bytes, std::string_view what) : rest_(bytes), what_(what) {}

  std::string_view Take(uint64_t n);
  template <typename T>
  T Take() {
    return Load<T>(Take(sizeof(T)).data());
  }
  void Expect(std::string_view mark);
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  std::string_view what_;
};

struct HeaderMessage {
  uint16_t type;
  std::string body;
};

// Everything that is read or kept is paid for from a budget that the file's size sets, so
// structures that point at each other can cost neither endless time nor memory.
class StructureReader {
 public:
  explicit StructureReader(const Source& file);

  void Spend(uint64_t bytes);
  std::string Read(uint64_t address, uint64_t n, std::string_view what);

  std::vector<HeaderMessage> ReadHeader(uint64_t address);
  // The text area of a local heap.
  std::string ReadLocalHeap(uint64_t address);
  // `reference` is the 16 bytes that stand for a string of variable length.
  std::string ReadHeapText(std::string_view reference);

  using OnLeaf = std::function<void(std::string_view key, uint64_t child)>;
  void WalkTree(uint64_t address, uint8_t node_type, size_t key_size, const OnLeaf& on_leaf);

 private:
  const std::map<uint16_t, std::string>& Collection(uint64_t address);

  const Source& file_;
  uint64_t budget_;
  uint64_t spent_ = 0;
  std::map<uint64_t, Bytes> pages_;
  std::map<uint64_t, std::map<uint16_t, std::string>> collections_;
};

}  // namespace tfdig::hdf5
