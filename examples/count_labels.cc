// count_labels PATH FEATURE
// Streams a TFRecord set, such as train@16, and counts the values of one int64 feature.

#include <tfdig/open.h>

#include <iostream>
#include <map>

int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  const auto dataset = tfdig::File::Open(argv[1]).dataset();
  if (!dataset) return 2;
  const size_t column = dataset->schema().Resolve(argv[2], argv[1]);
  if (dataset->schema().fields[column].dtype != &tfdig::DTypeOf("int64")) return 2;

  std::map<int64_t, uint64_t> counts;
  for (const auto rows = dataset->Elements(); rows->Next();) {
    const tfdig::dataset::Cell& cell = rows->element()[column];
    if (!cell.present) continue;
    const tfdig::dataset::Tensor& labels = cell.values();
    for (size_t i = 0; i < tfdig::ElementCount(labels.shape); ++i) ++counts[labels.IntegerAt(i)];
  }
  for (const auto& [label, count] : counts) std::cout << label << ' ' << count << '\n';
} catch (const tfdig::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
