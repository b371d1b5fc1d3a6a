#include "tfdig/memory/replay/trace.h"

#include <algorithm>
#include <unordered_map>

#include "tfdig/base/errors.h"
#include "tfdig/base/progress.h"
#include "tfdig/base/strings.h"
#include "tfdig/heap.h"
#include "tfdig/io/csv.h"

namespace tfdig::memory {
namespace {

std::vector<size_t> ReadTraceHeader(CsvReader& csv) {
  return csv.ReadHeader({"op", "id", "bytes"});
}

// Blank cells make pandas and spreadsheets write a column of integers as 1024.0. Three zeros may
// be a thousand, so they are not taken.
std::optional<uint64_t> ParseByteCount(std::string_view text) {
  for (const std::string_view zeros : {".0", ".00", ",0", ",00"}) {
    if (!text.ends_with(zeros)) continue;
    text.remove_suffix(zeros.size());
    break;
  }
  const int64_t bytes = ParseInt(text).value_or(-1);
  return static_cast<uint64_t>(bytes) <= kMaxBytes ? std::optional<uint64_t>(bytes) : std::nullopt;
}

class CsvTraceReader {
 public:
  CsvTraceReader(StreamPtr stream, const std::string& file)
      : csv_(std::move(stream), file), file_(file), columns_(ReadTraceHeader(csv_)) {}

  Trace Read() && {
    constexpr size_t kRowsPerUpdate = 1 << 16;
    Progress progress("reading", 0);
    while (csv_.Next(cells_)) {
      ReadRow();
      if (trace_.operations.size() % kRowsPerUpdate == 0) progress.Advance(0);
    }
    return std::move(trace_);
  }

 private:
  std::string_view Cell(size_t column) const {
    return columns_[column] < cells_.size() ? Trim(cells_[columns_[column]]) : "";
  }

  [[noreturn]] void Refuse(std::string cause, std::string way_out = {}) const {
    throw Damaged({file_, csv_.place(), std::move(cause), std::move(way_out)});
  }

  void ReadRow() {
    const std::string op = Lower(Cell(0));
    if (op != "alloc" && op != "free") {
      Refuse(fmt::format("the op is '{}', and not alloc or free", Cell(0)));
    }
    const std::string id(Cell(1));
    if (id.empty()) Refuse("the id is empty");
    op == "alloc" ? Allocate(id) : Free(id);
  }

  void Allocate(const std::string& id) {
    const auto bytes = ParseByteCount(Cell(2));
    if (!bytes) {
      Refuse(fmt::format("'{}' is not a number of bytes", Cell(2)),
             "write a whole number, without a sign, separators, an exponent or a unit");
    }
    if (!live_.emplace(id, trace_.allocations.size()).second) {
      Refuse(fmt::format("'{}' is allocated again before it is freed", id));
    }
    trace_.Allocate({id, *bytes});
  }

  void Free(const std::string& id) {
    const auto entry = live_.extract(id);
    if (entry.empty()) Refuse(fmt::format("'{}' is freed, but is not allocated at this point", id));
    trace_.Free(entry.mapped());
  }

  CsvReader csv_;
  const std::string& file_;
  std::vector<size_t> columns_;
  std::vector<std::string> cells_;
  std::unordered_map<std::string, size_t> live_;
  Trace trace_;
};

}  // namespace

size_t Trace::Allocate(Allocation allocation) {
  operations.push_back({allocations.size(), false});
  allocations.push_back(std::move(allocation));
  return allocations.size() - 1;
}

uint64_t Trace::PeakDemand() const {
  uint64_t live = 0;
  uint64_t peak = 0;
  for (const Operation& operation : operations) {
    const uint64_t bytes = RoundUp(allocations[operation.allocation].bytes);
    live = operation.frees ? live - bytes : live + bytes;
    peak = std::max(peak, live);
    if (peak > kMaxBytes) break;
  }
  return peak;
}

void Trace::AddRefused(uint64_t bytes, std::string op) {
  if (bytes > kMaxBytes) throw Usage("a size must not pass " + HumanBytes(kMaxBytes));
  const uint64_t peak = PeakDemand();
  uint64_t live = 0;
  size_t after_peak = 0;
  for (size_t i = 0; i < operations.size() && live <= kMaxBytes; ++i) {
    const uint64_t size = RoundUp(allocations[operations[i].allocation].bytes);
    live = operations[i].frees ? live - size : live + size;
    if (live == peak) after_peak = i + 1;
  }
  const size_t refused = allocations.size();
  allocations.push_back({"refused", bytes, std::move(op)});
  operations.insert(operations.begin() + static_cast<ptrdiff_t>(after_peak),
                    {{refused, false}, {refused, true}});
}

bool StartsLikeCsvTrace(std::string_view head) {
  try {
    CsvReader csv(StreamOf(Bytes{head}), "");
    ReadTraceHeader(csv);
    return true;
  } catch (const Error&) {
    return false;
  }
}

Trace ReadCsvTrace(StreamPtr stream, const std::string& file) {
  return CsvTraceReader(std::move(stream), file).Read();
}

}  // namespace tfdig::memory
