// diagnose PATH [REQUEST_BYTES LIMIT_BYTES]
// Says why an allocation failed. A log has the request and the limit, but a MemoryDump does not.

#include <tfdig/open.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 2 && argc != 4) return 2;
  std::optional<tfdig::memory::Heap> heap = tfdig::File::Open(argv[1]).heap();
  if (!heap) return 2;
  if (argc == 4) Suppose(*heap, std::stoull(argv[2]), std::stoull(argv[3]));

  const tfdig::memory::Diagnosis diagnosis = Diagnose(*heap, /*supposed=*/argc == 4);
  std::cout << VerdictName(diagnosis.verdict) << '\n' << diagnosis.headline << '\n';
  for (const std::string& advice : diagnosis.advice) std::cout << "- " << advice << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
