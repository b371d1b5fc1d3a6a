#include "tfdig/memory/log/passages.h"

#include <algorithm>
#include <array>
#include <bit>
#include <string>

namespace tfdig::memory {
namespace {

// A clue's text starts with "llocat" or "f size", which MayStartClue relies on. What must come
// before it keeps a program's own talk of sizes and allocations from slowing the search.
struct Clue {
  std::string_view before;
  std::string_view text;
};
constexpr std::array kClues = {
    Clue{"", "llocator.c"},      Clue{"", "llocator ("},       Clue{"BFCA", "llocator"},
    Clue{"to a", "llocate "},    Clue{"", "llocating tensor"}, Clue{"", "llocated for chunks"},
    Clue{"", "llocated_bytes_"}, Clue{"", "llocation_bytes_"}, Clue{"una", "llocated bytes"},
    Clue{"Chunks o", "f size "}, Clue{"region o", "f size "},
};
constexpr size_t kLongestClue = 32;

constexpr size_t kLead = 1 * kKiB;   // kept before a clue
constexpr size_t kTrail = 8 * kKiB;  // and after it
constexpr size_t kLongestPassage = 4 * kMiB;

using Lanes = char __attribute__((vector_size(16)));

// Tests a few letters at each of the next places. It reads 5 bytes beyond them.
Lanes MayStartClue(const char* first) {
  const auto at = [first](size_t offset) { return Load<Lanes>(first + offset); };
  return ((at(0) == 'l') & (at(3) == 'c') & (at(5) == 't')) | ((at(0) == 'f') & (at(4) == 'z'));
}

bool Any(Lanes lanes) {
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(lanes);
  return (halves[0] | halves[1]) != 0;
}

// The first place that may start a clue, or else one near the end.
size_t SkipToCandidate(std::string_view text, size_t from) {
  constexpr size_t kWidth = sizeof(Lanes);
  for (; text.size() - from > 4 * kWidth + 5; from += 4 * kWidth) {
    const char* at = text.data() + from;
    const std::array hits = {MayStartClue(at), MayStartClue(at + kWidth),
                             MayStartClue(at + 2 * kWidth), MayStartClue(at + 3 * kWidth)};
    if (!Any(hits[0] | hits[1] | hits[2] | hits[3])) continue;
    for (const uint64_t word : std::bit_cast<std::array<uint64_t, 8>>(hits)) {
      from += std::countr_zero(word) / 8;
      if (word != 0) return from;
    }
  }
  return from;
}

bool IsClueAt(std::string_view text, size_t at) {
  const std::string_view rest = text.substr(at);
  if (!rest.starts_with("ll") && !rest.starts_with("f ")) return false;
  const std::string_view before = text.substr(0, at);
  // In a chunk's line, an address or a handle comes before the size.
  const bool follows_number = at >= 3 && text[at - 3] >= '0' && text[at - 3] <= '9';
  if (follows_number && rest.starts_with("f size ")) return true;
  return std::ranges::any_of(kClues, [&](const Clue& clue) {
    return rest.starts_with(clue.text) && before.ends_with(clue.before);
  });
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
  for (; from < text.size(); ++from) {
    from = SkipToCandidate(text, from);
    if (IsClueAt(text, from)) return from;
  }
  return std::string_view::npos;
}

void ForEachPassage(Stream& text, const std::function<void(std::string_view)>& take) {
  PassageCutter cutter(take);
  for (Bytes piece = text.Next(); !piece.empty(); piece = text.Next()) cutter.Feed(piece.view);
  cutter.Flush();
}

}  // namespace tfdig::memory
