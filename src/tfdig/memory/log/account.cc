#include "tfdig/memory/log/account.h"

#include <algorithm>

#include "tfdig/base/strings.h"
#include "tfdig/tensor/dtype.h"

namespace tfdig::memory {
namespace {

template <typename T>
void Fill(std::optional<T>& gap, const std::optional<T>& value) {
  if (!gap) gap = value;
}

void Fill(std::string& gap, std::string_view value) {
  if (gap.empty()) gap = value;
}

std::optional<std::vector<int64_t>> ParseDims(std::string_view text) {
  std::vector<int64_t> shape;
  if (Trim(text).empty()) return shape;
  for (const std::string_view part : Split(text, ',')) {
    std::string digits(part);
    std::erase_if(digits, [](char c) { return c == ' ' || c == '\n'; });
    const int64_t size = ParseInt(digits).value_or(-1);
    if (size < 0) return std::nullopt;
    shape.push_back(size);
  }
  return shape;
}

std::optional<Amount> TensorBytes(const std::vector<int64_t>& shape, const DType* dtype) {
  if (dtype == nullptr || !dtype->is_fixed_width()) return std::nullopt;
  uint64_t bytes = dtype->width;
  for (const int64_t size : shape) {
    if (__builtin_mul_overflow(bytes, size, &bytes) || bytes > kMaxBytes) return std::nullopt;
  }
  return Amount{bytes};
}

void FillFigures(const Mention& mention, Heap& heap) {
  Program& program = heap.program;
  Fill(heap.limit, mention.amount("limit"));
  Fill(heap.device_free, mention.amount("free"));
  Fill(heap.device_total, mention.amount("capacity"));
  Fill(program.total, mention.amount("total"));
  Fill(program.arguments, mention.amount("arguments"));
  Fill(program.outputs, mention.amount("outputs"));
  Fill(program.temporaries, mention.amount("temporaries"));
  Fill(program.constants, mention.amount("constants"));
  Fill(program.excess, mention.amount("excess"));
}

// Without the parameters that JAX appends in brackets.
std::string OpName(std::string_view quoted) {
  if (quoted.ends_with(']')) quoted = quoted.substr(0, quoted.rfind('['));
  std::string name(quoted);
  std::erase(name, '\n');
  return name;
}

// The first array of a tuple or a list.
std::string_view FirstShape(std::string_view layout) {
  if (layout.starts_with('(')) layout.remove_prefix(1);
  return layout.substr(0, layout.find(']') + 1);
}

void FillBuffer(const Mention& mention, Buffer& buffer) {
  Fill(buffer.op, OpName(mention.text("quoted_op")));
  Fill(buffer.shape, FirstShape(mention.text("layout")));
  Fill(buffer.unpadded_bytes, BytesOf(mention.amount("unpadded")));
  if (const auto layout = mention.text("argument_layout"); !layout.empty()) {
    Fill(buffer.op, "(an argument)");
    Fill(buffer.shape, FirstShape(layout));
  }
  const auto line = mention.amount("line");
  Fill(buffer.source, OpName(mention.text("file")) + (line ? fmt::format(":{}", line->bytes) : ""));
}

}  // namespace

bool AreAlike(Amount a, Amount b) {
  const uint64_t tolerance = std::max(std::max(a.bytes, b.bytes) / 100, a.slack + b.slack);
  return Amount{a.bytes, tolerance}.Allows(b.bytes);
}

std::string ShortDevice(std::string_view device) {
  device.remove_prefix(device.rfind('/') + 1);
  if (device.starts_with("device:")) device.remove_prefix(device.find(':') + 1);
  return std::string(device);
}

Heap HeapOfError(const Mention& error) {
  Heap heap{.allocator = WithoutSuffix(error.text("allocator"), "."),
            .request = error.amount("request"),
            .op = std::string(error.text("op")),
            .lacks_info = true,
            .from_log = true,
            .origin = error.form->origin,
            .device = ShortDevice(error.text("device"))};
  if (error.amount("dims")) heap.shape = ParseDims(error.text("dims"));
  if (heap.shape) {
    heap.dtype = WithoutSuffix(error.text("dtype"), ".");
    const DType* dtype = FindDType(heap.dtype);
    if (dtype != nullptr) heap.dtype = dtype->name;
    heap.request = TensorBytes(*heap.shape, dtype);
  }
  if (heap.request) heap.request = heap.request->Rounded();
  // TensorFlow's plain allocator has no pool, and asks the system each time.
  if (heap.allocator == "cpu") heap.origin = Origin::kSystem;
  if (heap.origin == Origin::kAsyncPool && !heap.allocator.starts_with("gpu_")) heap.allocator = "";
  heap.program.space = error.text("space");
  FillFigures(error, heap);
  if (const auto more = error.amount("more"); more && heap.program.total) {
    heap.program.total->bytes += more->bytes;
    heap.program.total->slack += more->slack;
  }
  return heap;
}

bool Repeats(const Heap& error, const Heap& failure) {
  const auto differ = [](const std::string& a, const std::string& b) {
    return !a.empty() && !b.empty() && a != b;
  };
  const auto unlike = [](const std::optional<Amount>& a, const std::optional<Amount>& b) {
    return a && b && !AreAlike(*a, *b);
  };
  // An exception reads the same whichever allocator refused.
  const bool same_origin =
      error.origin == failure.origin ||
      (IsPool(error.origin) && (IsPool(failure.origin) || failure.origin == Origin::kAsyncPool));
  return same_origin && !differ(error.allocator, failure.allocator) &&
         !differ(error.program.space, failure.program.space) &&
         !unlike(error.request, failure.request) &&
         !unlike(error.program.total, failure.program.total);
}

void Merge(const Heap& error, Heap& failure) {
  if (error.request && error.request->exact() && failure.request && !failure.request->exact()) {
    failure.request = error.request;
  }
  Fill(failure.request, error.request);
  Fill(failure.allocator, error.allocator);
  Fill(failure.device, error.device);
  Fill(failure.op, error.op);
  Fill(failure.shape, error.shape);
  if (failure.shape == error.shape) Fill(failure.dtype, error.dtype);
  Fill(failure.limit, error.limit);
  Fill(failure.program.total, error.program.total);
  Fill(failure.device_total, error.device_total);
  if (failure.origin == Origin::kPool) failure.origin = error.origin;
}

void Sequel::Add(const Mention& mention) {
  if (heap_ == nullptr) return;
  const MessageForm& form = *mention.form;
  if (form.role == Role::kRequester) {
    AddRequester(mention);
  } else if (form.role == Role::kDetail) {
    // The driver's free memory means something only beside a failure of its own.
    const bool is_stray = (mention.amount("free") && IsPool(heap_->origin)) ||
                          (form.origin != Origin::kPool && form.origin != heap_->origin);
    if (!is_stray) FillFigures(mention, *heap_);
  } else if (form.role == Role::kList) {
    const std::string_view allocator = mention.text("allocator");
    listing_ = false;
    if (allocator.empty() || heap_->allocator.empty() || allocator == heap_->allocator) OpenList();
  } else if (listing_) {
    AddToList(mention);
  }
}

void Sequel::AddRequester(const Mention& mention) {
  // A node that is named further on belongs to another error.
  constexpr ptrdiff_t kFarthest = 200;
  if (error_end_ == nullptr) return;
  const ptrdiff_t distance = mention.whole.data() - error_end_;
  const std::string_view op = mention.text("op");
  if (distance >= 0 && distance < kFarthest && !op.starts_with("__inference")) Fill(heap_->op, op);
}

void Sequel::AddToList(const Mention& mention) {
  constexpr size_t kMostHeld = 256;
  auto& buffers = heap_->buffers;
  const Role role = mention.form->role;
  const uint64_t bytes = BytesOf(mention.amount("size")).value_or(0);
  if (role != Role::kBufferDetail && buffers.size() >= kMostHeld) KeepLargestBuffers(*heap_);
  if (role == Role::kHolder) {
    // "Created 3 from x" has no unit, and so is no line of the list.
    if (mention.amount("size").value_or(Amount()).exact()) return;
    const std::string_view op = mention.text("op");
    auto same = std::ranges::find(buffers, op, &Buffer::op);
    if (same == buffers.end()) same = buffers.insert(same, {.op = std::string(op)});
    same->bytes = std::min(same->bytes + bytes, kMaxBytes);
    return;
  }
  if (role == Role::kBuffer) buffers.push_back({bytes});
  if (!buffers.empty()) FillBuffer(mention, buffers.back());
}

void KeepLargestBuffers(Heap& heap) {
  constexpr size_t kMostBuffers = 20;
  std::ranges::stable_sort(heap.buffers, std::greater(), &Buffer::bytes);
  heap.buffers.resize(std::min(heap.buffers.size(), kMostBuffers));
}

}  // namespace tfdig::memory
