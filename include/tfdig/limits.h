// Limits that keep a damaged or hostile file from taking the machine.
//
// Each holds for the whole process. Set them before the work starts; reading them is thread-safe.
// An error that names a flag such as --max-item-size means the setter of that name.
#pragma once

#include <cstdint>

namespace tfdig {

// How many cores to use. 0 means all that the process may use, and is the default.
void SetThreadCount(int threads);
int ThreadCount();

// The most memory that one record, block, message or constant may take on a file's word alone, as
// when it is decompressed or expanded.
constexpr uint64_t kDefaultMaxItemSize = uint64_t{512} << 20;
uint64_t MaxItemSize();
void SetMaxItemSize(uint64_t bytes);

// The largest header or index that is parsed as one piece of text. The default is that of the
// safetensors library.
constexpr uint64_t kDefaultMaxHeaderSize = 100'000'000;
uint64_t MaxHeaderSize();
void SetMaxHeaderSize(uint64_t bytes);

// The deepest nesting of messages, structures and calls that is followed. The default is
// protobuf's, and the highest is what the stack of any thread can hold.
constexpr int kDefaultMaxNesting = 100;
constexpr int kHighestMaxNesting = 1000;
int MaxNesting();
void SetMaxNesting(int depth);

}  // namespace tfdig
