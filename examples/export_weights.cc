// export_weights SOURCE DESTINATION
// Writes a checkpoint's weights as bfloat16, without the optimizer, under names with dots.

#include <tfdig/open.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  tfdig::TensorsPtr weights = tfdig::File::Open(argv[1]).tensors();
  if (!weights) return 2;

  tfdig::Renames renames;
  renames.to_variable_names = true;
  renames.patterns = {{"/(kernel|bias)$", ".\\1"}};
  weights = Cast(Rename(DropOptimizer(weights), renames), tfdig::DTypeOf("bfloat16"));
  for (const std::string& path : Write(*weights, argv[2])) std::cout << path << '\n';
} catch (const tfdig::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
