#include "tfdig/memory/log/omens.h"

#include <algorithm>

#include "tfdig/base/sizes.h"
#include "tfdig/base/strings.h"
#include "tfdig/memory/log/account.h"

namespace tfdig::memory {

void Omens::Add(const WarningLine& line) {
  if (!harmless_) harmless_ = Heap{.warnings_only = true, .from_log = true};
  if (!line.request) return;
  ++warnings_;
  if (!harmless_->request || line.request->bytes > harmless_->request->bytes) {
    harmless_->request = line.request->Rounded();
    harmless_->allocator = line.allocator;
  }
}

void Omens::Add(const Mention& mention) {
  const Amount request = mention.amount("request").value_or(Amount());
  if (mention.form->role == Role::kLimit) {
    AddLimit(mention);
  } else if (mention.form->role == Role::kEstimate) {
    estimate_ = mention.amount("estimate");
    budget_ = mention.amount("budget").value_or(Amount());
  } else if (mention.form->role == Role::kRefusal) {
    Refusals& seen = mention.form->origin == Origin::kDriver ? refusals_ : pinned_refusals_;
    seen = {seen.count + 1, std::max(seen.largest, request.bytes), request.bytes};
  } else if (!host_request_ || request.bytes > host_request_->bytes) {
    host_request_ = request;
  }
}

void Omens::AddLimit(const Mention& mention) {
  constexpr size_t kMostDevices = 256;
  std::optional<Amount> limit = mention.amount("limit");
  std::string device = ShortDevice(mention.text("device"));
  if (const auto ordinal = mention.amount("ordinal"))
    device = fmt::format("GPU:{}", ordinal->bytes);
  if (const auto mebibytes = BytesOf(mention.amount("mebibytes"))) {
    if (*mebibytes >= kMaxBytes / kMiB) return;
    limit = Amount{*mebibytes * kMiB, kMiB};
  }
  if (limits_.size() >= kMostDevices) return;
  auto& known = limits_.emplace(device, limit).first->second;
  if (known != limit) known.reset();
}

Heap* Omens::BeginPlan(const Mention& mention) {
  if (plan_) return nullptr;
  plan_ =
      Heap{.from_log = true, .program = {.total = mention.amount("total")}, .lacks_error = true};
  return &*plan_;
}

std::optional<Amount> Omens::LimitOf(const Heap& failure) const {
  for (const auto& [device, limit] : limits_) {
    std::string allocator = device + "_bfc";
    std::ranges::replace(allocator, ':', '_');
    if (failure.allocator == allocator) return limit;
  }
  return std::nullopt;
}

void Omens::Explain(Heap& failure) const {
  if (!IsPool(failure.origin) && failure.origin != Origin::kAsyncPool &&
      failure.origin != Origin::kOutsidePool) {
    return;
  }
  failure.pinned_refusals = pinned_refusals_;
  if (KindOfMemory(failure) == MemoryKind::kHost) return;
  failure.refusals = refusals_;
  if (failure.origin == Origin::kOutsidePool) return;
  if (!failure.limit) failure.limit = LimitOf(failure);
  // The warning is about another program, unless the request is a good part of its estimate.
  const auto request = BytesOf(failure.request);
  if (estimate_ && request && *request >= estimate_->bytes / 4 &&
      *request / 2 <= estimate_->bytes) {
    failure.program.estimate = estimate_;
    failure.program.budget = budget_;
  }
}

std::optional<Heap> Omens::Summary() && {
  Heap heap{.from_log = true, .lacks_error = true};
  if (refusals_.count > 0) {
    heap.origin = Origin::kDriver;
    heap.refusals = refusals_;
    heap.request = Amount{RoundUp(refusals_.largest)};
  } else if (pinned_refusals_.count > 0) {
    heap.origin = Origin::kSystem;
    heap.pinned_refusals = pinned_refusals_;
    heap.request = Amount{RoundUp(pinned_refusals_.largest)};
  } else if (estimate_) {
    heap.program.estimate = estimate_;
    heap.program.budget = budget_;
  } else if (plan_ && plan_->program.total) {
    heap = std::move(*plan_);
    KeepLargestBuffers(heap);
  } else if (host_request_) {
    heap.origin = Origin::kSystem;
    heap.request = host_request_->Rounded();
  } else {
    return std::move(harmless_);
  }
  return heap;
}

}  // namespace tfdig::memory
