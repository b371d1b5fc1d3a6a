// The table of formats. A new one is a folder under formats/, and a row in formats.cc.
#pragma once

#include <span>

#include "tfdig/io/input.h"
#include "tfdig/open.h"
#include "tfdig/rows/write.h"
#include "tfdig/tensor/writer.h"

namespace tfdig {

// A function that is null stands for a form that the format lacks. With --as, an opener is called
// without a sniff, so its input may be anything, or missing.
struct Format {
  std::string_view name;
  // Which verbs and pages serve it: tensors, rows, profile, memory, graph or message.
  std::string_view family;
  // Cheap, and silent about damage: a cut file is still its kind.
  Match (*sniff)(Input& input, const Hints& hints);

  // After damage to the list of tensors, it goes on with those that it can still list.
  TensorsPtr (*open_tensors)(Input& input, const OpenOptions& options, const OnDamage& on_damage);
  dataset::RowSourcePtr (*open_rows)(Input& input, const OpenOptions& options);
  // If null, the tensors or the rows are checked.
  void (*verify)(Input& input, const OpenOptions& options, const OnDamage& on_damage);

  const TensorWriter* tensor_writer;
  dataset::RowWriter row_writer;
  std::vector<std::string_view> row_extensions;  // with the dot

  bool lacks_checksums;  // of a format of tensors
  bool holds_columns;    // its tensors may be a table, with rows along their first dimension
};

std::span<const Format> Formats();
// Null if there is none.
const Format* FindFormat(std::string_view name);
// Sorted.
std::vector<std::string> KindNames();

// The writer that `name` asks for. If that is empty, it is the one with the extension of `path`,
// or else that of checkpoints.
const TensorWriter& ChooseTensorWriter(std::string_view name, const std::string& path);
bool HasExtension(const std::string& path, const std::vector<std::string_view>& extensions);

}  // namespace tfdig
