#include "tfdig/memory/log/passages.h"

#include <algorithm>
#include <string>

#include "tfdig/memory/log/clues.h"

namespace tfdig::memory {
namespace {

constexpr size_t kLead = 1 * kKiB;   // kept before a clue
constexpr size_t kTrail = 8 * kKiB;  // and after it
constexpr size_t kLongestPassage = 4 * kMiB;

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

void ForEachPassage(Stream& text, const std::function<void(std::string_view)>& take) {
  PassageCutter cutter(take);
  for (Bytes piece = text.Next(); !piece.empty(); piece = text.Next()) cutter.Feed(piece.view);
  cutter.Flush();
}

}  // namespace tfdig::memory
