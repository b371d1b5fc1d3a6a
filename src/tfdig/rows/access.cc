#include "tfdig/rows/access.h"

#include <deque>

#include "tfdig/io/sink.h"

namespace tfdig::dataset {
namespace {

// For rows that no offset into their own files leads to.
class ScratchIndex final : public RowIndex {
 public:
  explicit ScratchIndex(const RowSource& dataset) : origin_{dataset.path(), "element", false} {
    ScratchFile scratch;
    RowCursor cursor(dataset);
    while (const Row* row = cursor.Next()) {
      scratch.Write(row->bytes);
      offsets_.push_back(scratch.size());
      origin_.is_bare = row->origin->is_bare;
    }
    copy_ = scratch.AsSource(dataset.path());
  }

  uint64_t size() const override { return offsets_.size() - 1; }

  void Read(uint64_t first, uint64_t count, Chunk& chunk) const override {
    const uint64_t start = offsets_[first];
    Bytes bytes = copy_->ReadExactly(start, offsets_[first + count] - start);
    for (uint64_t i = first; i < first + count; ++i)
      chunk.Add(
          {bytes.view.substr(offsets_[i] - start, offsets_[i + 1] - offsets_[i]), &origin_, i});
    chunk.owners.push_back(std::move(bytes.owner));
  }

 private:
  Origin origin_;
  std::deque<uint64_t> offsets_{0};
  SourcePtr copy_;
};

}  // namespace

void RowIndex::ReadRuns(std::span<const RowRun> runs,
                        const std::function<void(const Row&)>& visit) const {
  Chunk chunk;
  for (const RowRun& run : runs) {
    Read(run.first, run.count, chunk);
    chunk.Drain(visit);
  }
}

std::unique_ptr<RowIndex> RowSource::NewIndex() const {
  return std::make_unique<ScratchIndex>(*this);
}

RowCursor::RowCursor(const RowSource& dataset, ReadOptions options)
    : dataset_(dataset), options_(std::move(options)) {
  dataset_.NewChecker();
  const auto task = [this](RowSpan& rows) -> Finish {
    auto intact = std::make_shared<Chunk>(Chunk{.owners = rows.chunk().owners});
    const auto check = dataset_.NewChecker();
    rows.ForEach([&](const Row& row) {
      check(row);
      intact->Add(row);
    });
    return [this, intact] {
      ready_ = std::move(*intact);
      next_ = 0;
    };
  };
  pass_.emplace(RowsFor(dataset_, options_), task, options_.on_damage);
}

const Row* RowCursor::Next() {
  while (next_ == ready_.rows.size()) {
    if (error_) throw Error(*error_);
    try {
      if (!pass_->Step()) return nullptr;
    } catch (const Error& error) {
      error_ = error;
    }
  }
  return &ready_.rows[next_++];
}

}  // namespace tfdig::dataset
