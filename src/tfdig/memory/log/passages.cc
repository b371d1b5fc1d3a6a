#include "tfdig/memory/log/passages.h"

#include <algorithm>
#include <array>
#include <string>

namespace tfdig::memory {
namespace {

// Each clue has "llocat" or "f size" at its start, which MayStartClue relies on.
constexpr std::array<std::string_view, 7> kClues = {
    "llocator",        "llocate ",         "llocating t", "llocated for c",
    "llocated_bytes_", "llocation_bytes_", "f size "};
constexpr size_t kLongestClue = 16;

constexpr size_t kLead = 1 * kKiB;   // kept before a clue
constexpr size_t kTrail = 8 * kKiB;  // and after it
constexpr size_t kLongestPassage = 4 * kMiB;

using Lanes = char __attribute__((vector_size(16)));
constexpr size_t kStride = 4 * sizeof(Lanes);

// Tests kStride places at once, by a few letters of each. It reads 5 bytes more.
bool MayStartClue(const char* block) {
  Lanes hits{};
#pragma GCC unroll 4
  for (size_t i = 0; i < kStride; i += sizeof(Lanes)) {
    const auto at = [&](size_t offset) { return Load<Lanes>(block + i + offset); };
    hits |= ((at(0) == 'l') & (at(3) == 'c') & (at(5) == 't')) | ((at(0) == 'f') & (at(4) == 'z'));
  }
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(hits);
  return (halves[0] | halves[1]) != 0;
}

bool StartsWithClue(std::string_view text) {
  if (!text.starts_with("ll") && !text.starts_with("f ")) return false;
  return std::ranges::any_of(kClues, [&](std::string_view clue) { return text.starts_with(clue); });
}

class PassageCutter {
 public:
  explicit PassageCutter(const std::function<void(std::string_view)>& take) : take_(take) {}

  void Feed(std::string_view piece) {
    piece_ = piece;
    taken_ = 0;
    if (ClueCrossesSeam()) MeetClue(0);
    for (size_t at = FindClue(piece); at != std::string_view::npos; at = FindClue(piece, at + 1)) {
      MeetClue(at);
    }
    CopyPassage();
    if (end_ <= piece.size()) Flush();
    end_ -= std::min(end_, piece.size());
    if (passage_.size() > kLongestPassage) FlushWholeLines();
    before_ += piece.substr(piece.size() - std::min(piece.size(), kLead));
    before_.erase(0, before_.size() - std::min(before_.size(), kLead));
  }

  void Flush() {
    if (!passage_.empty()) take_(passage_);
    passage_.clear();
  }

 private:
  bool ClueCrossesSeam() const {
    std::string seam = before_.substr(before_.size() - std::min(before_.size(), kLongestClue));
    seam += piece_.substr(0, kLongestClue);
    return FindClue(seam) != std::string_view::npos;
  }

  void MeetClue(size_t at) {
    if (at >= end_) {
      CopyPassage();
      Flush();
      if (at < kLead) passage_ = before_;
      taken_ = at - std::min(at, kLead);
    }
    end_ = at + kTrail;
  }

  void CopyPassage() {
    passage_ += piece_.substr(taken_, end_ - taken_);
    taken_ = std::min(end_, piece_.size());
  }

  void FlushWholeLines() {
    const size_t line_end = passage_.find_last_of("\r\n");
    const bool is_near = line_end != std::string::npos && passage_.size() - line_end < kTrail;
    const std::string rest = is_near ? passage_.substr(line_end + 1) : "";
    passage_.resize(passage_.size() - rest.size());
    Flush();
    passage_ = rest;
  }

  const std::function<void(std::string_view)>& take_;
  std::string before_;  // the text just before the piece
  std::string_view piece_;
  std::string passage_;
  // The part of the piece that the open passage has yet to copy.
  size_t taken_ = 0;
  size_t end_ = 0;
};

}  // namespace

size_t FindClue(std::string_view text, size_t from) {
  while (from < text.size()) {
    while (text.size() - from > kStride + 5 && !MayStartClue(text.data() + from)) from += kStride;
    for (const size_t end = std::min(from + kStride, text.size()); from < end; ++from) {
      if (StartsWithClue(text.substr(from))) return from;
    }
  }
  return std::string_view::npos;
}

void ForEachPassage(Stream& text, const std::function<void(std::string_view)>& take) {
  PassageCutter cutter(take);
  for (Bytes piece = text.Next(); !piece.empty(); piece = text.Next()) cutter.Feed(piece.view);
  cutter.Flush();
}

}  // namespace tfdig::memory
