// The part of HDF5 that h5py writes by default, which is all that Keras uses.
//
// It is ours and not libhdf5, which crashes or hangs on some damaged files, opens the other files
// that a file names, and hides where a dataset's bytes lie.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tfdig/tensor/pieced_store.h"

namespace tfdig::hdf5 {

constexpr std::string_view kSignature = "\x89HDF\r\n\x1a\n";
constexpr uint64_t kNoAddress = UINT64_MAX;

struct Attribute {
  std::vector<std::string> texts;  // none if it holds numbers
  // As it is stored, so that it can be written again. If `texts` go to the heap, it ends before
  // their addresses. Empty if it refers to other parts of its file.
  std::string message;
  bool uses_heap = false;
};
using Attributes = std::map<std::string, Attribute, std::less<>>;

// The bytes of a dataset, or of one chunk of it.
struct Extent {
  uint64_t address = 0;
  uint64_t size = 0;
  uint32_t skipped_filters = 0;  // a bit for each
};

enum class Filter { kDeflate, kShuffle };

struct Dataset {
  const DType* dtype = nullptr;
  Shape shape;
  bool big_endian = false;
  Extent whole;
  Shape chunk_shape;               // empty unless it is chunked
  std::map<Shape, Extent> chunks;  // by their first element
  std::vector<Filter> filters;     // in the order of writing
  std::optional<Error> unreadable;
};

struct Object {
  Attributes attributes;
  std::optional<Dataset> dataset;  // else it is a group

  // Of an attribute that is one string.
  std::optional<std::string_view> Text(std::string_view name) const;
};

// By path, without the first slash. The root is "".
using Objects = std::map<std::string, Object, std::less<>>;

// A name that stands for something elsewhere. It is never followed.
struct Link {
  std::string path;
  std::string what;  // such as "an external link to 'other.h5'"
  bool leaves_file = true;
};

struct Contents {
  Objects objects;
  std::vector<Link> links;
};

// Reads all but the values. After damage to one object, it goes on with the others.
Contents ReadContents(const Source& file, const OnDamage& on_damage);

// The dataset must outlive the reader.
PieceReaderPtr OpenDataset(SourcePtr file, const Dataset& dataset);

std::string ChildPath(std::string_view group, std::string_view name);
// The names of a group's own members, in byte order.
std::vector<std::string> ChildrenOf(const Objects& objects, std::string_view group);

bool HoldsDType(const DType& dtype);
Attribute TextAttribute(std::string_view name, std::string text);
Attribute TextListAttribute(std::string_view name, std::vector<std::string> texts);
// The start of a file. The values of the datasets must follow it with no gaps, in the order of
// their paths. Of a Dataset, only the dtype and the shape count. Every parent must be in `objects`.
std::string EncodeStructure(const Objects& objects);

}  // namespace tfdig::hdf5
