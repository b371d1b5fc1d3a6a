// split_rows SOURCE NAME DESTINATION
// Writes a checkpoint that holds one tensor of another, cut in two along its first axis.

#include <tfdig/checkpoint.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 4) return 2;
  const tfdig::CheckpointReader reader(argv[1]);
  const tfdig::CheckpointEntry& tensor = reader.Find(argv[2]);
  if (tensor.shape.empty() || tensor.shape[0] < 2) return 2;
  const int64_t rows = tensor.shape[0];

  tensorflow::SaveSliceInfoDef slice;
  slice.set_full_name(tensor.name);
  for (const int64_t size : tensor.shape) {
    slice.add_full_shape(size);
    slice.add_var_offset(0);
    slice.add_var_shape(size);
  }

  tfdig::CheckpointWriter writer(argv[3]);
  for (const auto& [first, count] :
       {std::pair<int64_t, int64_t>{0, rows / 2}, {rows / 2, rows - rows / 2}}) {
    slice.set_var_offset(0, first);
    slice.set_var_shape(0, count);
    std::vector<std::byte> values(tensor.size_bytes / rows * count);
    reader.ReadSlice(slice, values);
    writer.WriteSlice(slice, tensor.dtype, values);
  }
  writer.Commit();
} catch (const tfdig::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
