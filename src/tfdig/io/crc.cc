#include "tfdig/io/crc.h"

#include <isa-l/crc.h>

#include <algorithm>

#include "tfdig/base/bytes.h"
#include "tfdig/base/sizes.h"

namespace tfdig {
namespace {

// Multiplies two polynomials modulo Castagnoli's. The top bit stands for x^0.
uint32_t MultiplyModulo(uint32_t a, uint32_t b) {
  constexpr uint32_t kPolynomial = 0x82f63b78;
  uint32_t product = 0;
  for (; a != 0; a <<= 1) {
    if ((a >> 31) != 0) product ^= b;
    b = (b >> 1) ^ ((b & 1) * kPolynomial);
  }
  return product;
}

#ifdef __x86_64__
// ISA-L takes longer to start than a record's header, or a small record, takes to sum.
constexpr size_t kShortInput = 256;

[[gnu::target("sse4.2")]] uint32_t SumShortInput(std::string_view data, uint32_t crc) {
  for (; data.size() >= 8; data.remove_prefix(8)) {
    crc = __builtin_ia32_crc32di(crc, Load<uint64_t>(data.data()));
  }
  for (const char byte : data) crc = __builtin_ia32_crc32qi(crc, byte);
  return crc;
}
#endif

}  // namespace

uint32_t Crc32c(std::string_view data, uint32_t crc) {
#ifdef __x86_64__
  if (data.size() < kShortInput && __builtin_cpu_supports("sse4.2")) {
    return ~SumShortInput(data, ~crc);
  }
#endif
  // ISA-L takes an int for the length, and inverts neither end.
  crc = ~crc;
  while (!data.empty()) {
    const size_t n = std::min<size_t>(data.size(), kGiB);
    crc = crc32_iscsi(reinterpret_cast<unsigned char*>(const_cast<char*>(data.data())),
                      static_cast<int>(n), crc);
    data.remove_prefix(n);
  }
  return ~crc;
}

uint32_t CombineCrc32c(uint32_t first, uint32_t second, uint64_t second_size) {
  if (first == 0) return second;
  // Appending n bytes multiplies the first sum by x^(8n).
  for (uint32_t power = 0x80000000 >> 8; second_size != 0; second_size >>= 1) {
    if ((second_size & 1) != 0) first = MultiplyModulo(first, power);
    power = MultiplyModulo(power, power);
  }
  return first ^ second;
}

}  // namespace tfdig
