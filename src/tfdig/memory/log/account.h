// What the messages outside a BFC report tell of one failure.
#pragma once

#include "tfdig/heap.h"
#include "tfdig/memory/log/pattern.h"

namespace tfdig::memory {

// Whether two rounded requests can be the same one.
bool AreAlike(Amount a, Amount b);

// Whether a BFC report tells of failures of this origin.
constexpr bool IsPool(Origin origin) { return origin == Origin::kPool || origin == Origin::kCopy; }

// The failure that an error's message describes.
Heap HeapOfError(const Mention& error);
// Whether `error` can be `failure` over again.
bool Repeats(const Heap& error, const Heap& failure);
// Fills the gaps in `failure`.
void Merge(const Heap& error, Heap& failure);

// "GPU:0" of "/job:localhost/replica:0/task:0/device:GPU:0".
std::string ShortDevice(std::string_view device);

// Adds the messages that follow an error to its heap.
class Sequel {
 public:
  // Of no heap, it ignores them.
  Sequel() = default;
  // `error` is the text of the error's own message.
  Sequel(Heap& heap, std::string_view error)
      : heap_(&heap), error_end_(error.data() + error.size()) {}

  Heap* heap() const { return heap_; }
  void Add(const Mention& mention);
  void OpenList() { listing_ = heap_->buffers.empty(); }
  // The text that was given so far is gone.
  void EndPassage() { error_end_ = nullptr; }

 private:
  void AddRequester(const Mention& mention);
  void AddToList(const Mention& mention);

  Heap* heap_ = nullptr;
  const char* error_end_ = nullptr;
  bool listing_ = false;
};

// Sorts them, and drops the small ones.
void KeepLargestBuffers(Heap& heap);

}  // namespace tfdig::memory
