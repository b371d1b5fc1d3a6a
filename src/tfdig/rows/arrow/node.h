// Reading the values of an Arrow array that another library made. Its offsets are trusted.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tfdig/arrow_abi.h"
#include "tfdig/rows/element.h"

namespace tfdig::dataset {

// A type, and the array of it in the current batch.
struct ArrowNode {
  enum class Kind {
    kUnknown,
    kNull,
    kNumber,
    kString,
    kStringView,
    kFixedString,
    kDictionary,  // its one child is the dictionary
    kList,
    kFixedList,
    kStruct,
  };

  explicit ArrowNode(const ArrowSchema& schema, int depth = 0);

  void Bind(const ArrowArray& bound);
  bool is_list() const { return kind == Kind::kList || kind == Kind::kFixedList; }
  bool is_text() const {
    return kind == Kind::kDictionary ? children[0].is_text()
                                     : format == "u" || format == "U" || format == "vu";
  }
  // Empty if it has no such key.
  std::string_view Metadata(std::string_view key) const {
    const auto found = metadata.find(key);
    return found == metadata.end() ? std::string_view() : found->second;
  }

  // Positions do not count the array's own offset.
  bool IsNull(int64_t position) const;
  // The positions in its child of the items of a list, or in its data of the bytes of a string.
  std::pair<int64_t, int64_t> RangeOf(int64_t position) const;
  // The canonical bytes of values [begin, end) of a node that is neither a list nor a struct.
  void AppendValues(int64_t begin, int64_t end, std::string& out) const;

  Kind kind = Kind::kUnknown;
  std::string name;
  std::string format;
  std::map<std::string, std::string, std::less<>> metadata;
  const DType* dtype = nullptr;        // of its values, if it has any
  const DType* index_dtype = nullptr;  // of a dictionary
  bool is_time = false;                // its integers count days or parts of a second
  bool is_large = false;               // has 64-bit offsets
  int64_t fixed_size = 0;
  std::vector<ArrowNode> children;
  const ArrowArray* array = nullptr;

 private:
  const char* BufferAt(size_t i) const { return static_cast<const char*>(array->buffers[i]); }
  bool BitAt(size_t buffer, int64_t position) const;
  int64_t IndexAt(int64_t position) const;
  std::string_view StringAt(int64_t position) const;
};

}  // namespace tfdig::dataset
