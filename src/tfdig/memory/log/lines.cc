#include "tfdig/memory/log/lines.h"

#include <algorithm>
#include <array>
#include <bit>

#include "tfdig/base/strings.h"
#include "tfdig/memory/log/cursor.h"

namespace tfdig::memory {
namespace {

using Parsed = std::optional<LogLine::Content>;

// What ends a name inside JSON, quotes or a sentence.
constexpr std::string_view kNameStops = "\"'\\,;()[]";

std::string_view TakeAllocator(Cursor& in) {
  std::string_view name = in.TakeWord(kNameStops);
  if (name.ends_with('.')) name.remove_suffix(1);
  return name;
}

// The name may be empty, and then a line of advice follows.
std::string_view TakeRequester(Cursor& in) {
  if (in.Take("from the") && (in.TakeWord().empty() || !in.Take("end"))) return {};
  if (!in.Take("requested by op") || Trim(in.RestOfLine()).empty()) return {};
  const std::string_view op = in.TakeWord("\"\\");
  return op == "If" || op == "Current" ? std::string_view() : op;
}

// A heading, a warning and an error all begin alike.
Parsed ParseRefusal(Cursor& in) {
  const std::string_view allocator = in.TakeWord(")");
  Amount request;
  if (!in.Take(") ran out of memory trying to allocate") || !in.TakeAmount(request)) return {};
  if (in.Take("(rounded to")) {
    Amount rounded;
    if (!in.TakeAmount(rounded) || !in.Take(")")) return HeadingLine{allocator, request};
    return HeadingLine{allocator, rounded, TakeRequester(in)};
  }
  if (in.Take(". Current allocation")) return HeadingLine{allocator, request};
  if (in.Take("from the") && !in.TakeWord().empty()) in.Take("end");
  if (uint64_t count = 0; in.Take("with freed_by_count=")) in.TakeInteger(count);
  if (in.Take(". The caller") || in.RestOfLine().find("not a failure") != std::string_view::npos) {
    return WarningLine{allocator, request};
  }
  return ErrorLine{allocator, request};
}

Parsed ParseDumpFor(Cursor& in) { return DumpForLine{TakeAllocator(in)}; }

Parsed ParseBin(Cursor& in) {
  uint64_t size = 0;
  BinLine line;
  if (!in.TakeInteger(size) || !in.Take("): Total Chunks:") || !in.TakeInteger(line.chunks) ||
      !in.Take(", Chunks in use:") || !in.TakeInteger(line.chunks_in_use)) {
    return {};
  }
  line.bin = BinOf(size);
  return size == kGranule << line.bin ? Parsed(line) : Parsed();
}

Parsed ParseBinFor(Cursor& in) {
  BinForLine line;
  return in.TakeAmount(line.request) && in.Take("was") ? Parsed(line) : Parsed();
}

template <bool kInUse>
Parsed ParseChunk(Cursor& in) {
  ChunkLine line{.in_use = kInUse};
  uint64_t next = 0;
  in.Take("0x");
  if (!in.TakeInteger(line.address, 16) || (in.Take("next") && !in.TakeInteger(next)) ||
      !in.Take("of size") || !in.TakeInteger(line.size)) {
    return {};
  }
  if (line.size == 0 || line.size % kGranule != 0 || line.size > kMaxBytes) return {};
  if (in.Take("tag ")) line.tag = in.TakeWord(kNameStops);
  if (kInUse && in.Take("by op")) {
    if (!in.Take("action_count")) {
      line.op = in.TakeWord();
      in.Take("action_count");
    }
    if (in.TakeInteger(line.action_count) && in.Take("step")) in.TakeInteger(line.step_id);
  }
  return line;
}

// A message whose first number only shows that it is no lookalike.
template <typename Line>
Parsed ParseNumbered(Cursor& in) {
  Amount number;
  return in.TakeAmount(number) ? Parsed(Line{}) : Parsed();
}

template <typename Line>
Parsed ParseBare(Cursor& /*in*/) {
  return Line{};
}

Parsed ParsePool(Cursor& in) {
  PoolLine line;
  if (!in.TakeAmount(line.pool) || !in.Take("memory_limit_:") || !in.TakeAmount(line.limit) ||
      !in.Take("available")) {
    return {};
  }
  line.unclaimed = {Excess(line.limit.bytes, line.pool.bytes), line.limit.slack + line.pool.slack};
  return line;
}

Parsed ParseRoundedPool(Cursor& in) {
  PoolLine line;
  const bool whole = in.TakeAmount(line.unclaimed) && in.Take(", pool size") &&
                     in.TakeAmount(line.pool) && in.Take(", pool limit") &&
                     in.TakeAmount(line.limit);
  return whole ? Parsed(line) : Parsed();
}

template <Figure kFigure>
Parsed ParseFigure(Cursor& in) {
  FigureLine line{kFigure};
  return in.TakeAmount(line.amount) ? Parsed(line) : Parsed();
}

// The two messages that only their source file tells from other programs' output.
Parsed ParseSigned(Cursor& in) {
  constexpr size_t kBarLength = 100;
  if (uint64_t line = 0; !in.TakeInteger(line) || !in.Take("]")) return {};
  if (in.Take("Stats:")) return StatsLine{};
  if (in.Take("<allocator contains no memory>")) return BarLine{};
  const std::string_view word = in.TakeWord(kNameStops);
  const std::string_view bar = word.substr(0, word.find_first_not_of("*x_"));
  return bar.size() == kBarLength ? Parsed(BarLine{bar}) : Parsed();
}

Parsed ParseClosing(Cursor& in) {
  ClosingLine line;
  if (!in.TakeAmount(line.request) || !in.Take(".")) return {};
  in.Take("**");  // Markdown's emphasis
  return in.Take("See logs") ? Parsed(line) : Parsed();
}

struct Rule {
  std::string_view opening;
  Parsed (*parse)(Cursor& in);
};

constexpr std::array kRules = {
    Rule{"InUse at", ParseChunk<true>},
    Rule{"Chunk at", ParseChunk<true>},
    Rule{"Free at", ParseChunk<false>},
    Rule{"bfc_allocator.cc:", ParseSigned},
    Rule{"Allocator (", ParseRefusal},
    Rule{"BFCAllocator dump for", ParseDumpFor},
    Rule{"Bin (", ParseBin},
    Rule{"Bin for", ParseBinFor},
    Rule{"Next region of size", ParseNumbered<RegionLine>},
    Rule{"Summary of in-use Chunks", ParseBare<SummaryLine>},
    Rule{"Chunks of size", ParseNumbered<SummaryLine>},
    Rule{"Sum Total of in-use chunks:", ParseBare<SummaryLine>},
    Rule{"total_region_allocated_bytes_:", ParsePool},
    Rule{"Total bytes in pool:", ParsePool},
    Rule{"unallocated bytes", ParseRoundedPool},
    Rule{"Limit:", ParseFigure<Figure::kLimit>},
    Rule{"InUse:", ParseFigure<Figure::kInUse>},
    Rule{"MaxInUse:", ParseFigure<Figure::kPeak>},
    Rule{"NumAllocs:", ParseFigure<Figure::kAllocations>},
    Rule{"MaxAllocSize:", ParseFigure<Figure::kLargestAllocation>},
    Rule{"Ran out of memory trying to allocate", ParseClosing},
    Rule{"Garbage collection: deallocate free memory regions", ParseBare<WarningLine>},
};

// For each character, a bit for each rule whose opening has it at `place`.
constexpr std::array<uint32_t, 256> RulesByLetter(size_t place) {
  std::array<uint32_t, 256> rules{};
  for (size_t i = 0; i < kRules.size(); ++i) {
    rules[static_cast<uint8_t>(kRules[i].opening[place])] |= uint32_t{1} << i;
  }
  return rules;
}

// `text` has at least two characters.
std::optional<LogLine> ParseLogLine(std::string_view text) {
  static constexpr auto kFirst = RulesByLetter(0);
  static constexpr auto kSecond = RulesByLetter(1);
  uint32_t rules = kFirst[static_cast<uint8_t>(text[0])] & kSecond[static_cast<uint8_t>(text[1])];
  for (; rules != 0; rules &= rules - 1) {
    const Rule& rule = kRules[std::countr_zero(rules)];
    Cursor in(text);
    if (!in.Take(rule.opening)) continue;
    if (Parsed content = rule.parse(in)) {
      return LogLine{std::move(*content), {}, text.size() - in.rest().size()};
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<LogLine> ParseLogLines(std::string_view text) {
  std::vector<LogLine> lines;
  size_t line_start = 0;
  for (size_t at = 0; at + 1 < text.size();) {
    auto line = ParseLogLine(text.substr(at));
    if (auto mention = line ? std::nullopt : MatchMention(text, at)) {
      const size_t length = mention->whole.size();
      line = LogLine{MentionLine{std::move(*mention)}, {}, length};
    }
    if (line) {
      line->prefix = text.substr(line_start, at - line_start);
      at += line->length;
      line_start = at;
      lines.push_back(std::move(*line));
    } else if (text[at++] == '\n') {
      line_start = at;
    }
  }
  return lines;
}

}  // namespace tfdig::memory
