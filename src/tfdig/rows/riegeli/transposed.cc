// Transposed chunks, which keep the values of each field together. A state machine says in which
// order they go back, from the last byte of the last record to the first of the first.
#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "tfdig/proto/wire.h"
#include "tfdig/rows/riegeli/codec.h"
#include "tfdig/rows/riegeli/reader.h"

namespace tfdig::riegeli {
namespace {

// Tags below 8 name no field, and stand for these.
enum Marker : uint32_t {
  kNothing = 0,
  kNoMessage = 1,
  kSubmessageStart = 2,
  kMessageStart = 3,
  kFirstTag = 8
};
enum WireType : uint32_t {
  kVarint = 0,
  kFixed64 = 1,
  kDelimited = 2,
  kGroupStart = 3,
  kGroupEnd = 4,
  kFixed32 = 5,
  kSubmessageEnd = 6
};
// A subtype from this on is the varint itself.
constexpr uint8_t kFirstInlineVarint = 10;

Error BadTransposition() { return Broken("its transposed chunk is malformed"); }

uint64_t TakeBelow(std::string_view& in, uint64_t limit) {
  uint64_t number = 0;
  if (!TakeVarint(in, number) || number >= limit) throw BadTransposition();
  return number;
}

std::string_view TakeBytes(std::string_view& in, uint64_t size) {
  if (size > in.size()) throw BadTransposition();
  const std::string_view taken = in.substr(0, size);
  in.remove_prefix(size);
  return taken;
}

class Untransposer {
 public:
  explicit Untransposer(const StoredChunk& chunk) : count_(chunk.count) {
    std::string_view data = chunk.data.view;
    const char codec = TakeBytes(data, 1)[0];
    std::string header;
    AppendExpanded(header, codec, TakeBytes(data, TakeBelow(data, UINT64_MAX)));
    std::string_view rest = header;
    ReadBuffers(rest, codec, data);
    ReadStates(rest);
    AppendExpanded(transitions_, codec, data);
  }

  // Fills all of `out`, and returns where each record starts, the last first.
  std::vector<uint64_t> Run(std::span<char> out) {
    out_ = out;
    at_ = out.size();
    std::string_view transitions = transitions_;
    uint64_t state = first_state_;
    unsigned owed = states_[state].is_implicit ? 1 : 0;  // steps before the next transition is read
    // Each byte of output takes a few steps at most, so more than this is a loop.
    for (uint64_t budget = 16 * (out.size() + count_ + 4); budget > 0; --budget) {
      Act(states_[state]);
      state = states_[state].next;
      if (owed > 0) {
        owed -= states_[state].is_implicit ? 0 : 1;
        continue;
      }
      if (transitions.empty()) {
        if (at_ != 0 || !open_.empty() || starts_.size() != count_) break;
        return std::move(starts_);
      }
      const auto transition = static_cast<uint8_t>(TakeBytes(transitions, 1)[0]);
      state += transition >> 2;
      if (state >= states_.size()) break;
      owed = (transition & 3U) + (states_[state].is_implicit ? 1 : 0);
    }
    throw BadTransposition();
  }

 private:
  struct State {
    uint32_t tag = 0;
    uint32_t next = 0;
    uint32_t buffer = 0;
    uint8_t subtype = 0;
    bool is_implicit = false;

    bool is_varint() const { return tag >= kFirstTag && tag % 8 == kVarint; }
    bool has_buffer() const {
      if (tag < kFirstTag) return tag == kNoMessage;
      return is_varint() ? subtype < kFirstInlineVarint
                         : tag % 8 == kFixed64 || tag % 8 == kDelimited || tag % 8 == kFixed32;
    }
  };
  struct OpenMessage {
    uint64_t end;
    uint32_t tag;
  };

  void ReadBuffers(std::string_view& header, char codec, std::string_view& data) {
    const uint64_t buckets = TakeBelow(header, header.size());
    const uint64_t buffers = TakeBelow(header, header.size());
    CheckItemSize(buffers * sizeof(std::string_view), "a chunk");
    for (uint64_t i = 0; i < buckets; ++i) {
      AppendExpanded(values_, codec, TakeBytes(data, TakeBelow(header, UINT64_MAX)));
      CheckItemSize(values_.size(), "a chunk");
    }
    std::string_view rest = values_;
    for (uint64_t i = 0; i < buffers; ++i)
      buffers_.push_back(TakeBytes(rest, TakeBelow(header, UINT64_MAX)));
  }

  void ReadStates(std::string_view& header) {
    const uint64_t count = TakeBelow(header, std::min<uint64_t>(header.size(), INT32_MAX));
    CheckItemSize(count * sizeof(State), "a chunk");
    states_.resize(count);
    for (State& state : states_) state.tag = TakeBelow(header, uint64_t{1} << 32);
    for (State& state : states_) {
      const uint64_t next = TakeBelow(header, 2 * count);
      state.is_implicit = next >= count;
      state.next = next % count;
    }
    for (State& state : states_) {
      if (state.is_varint()) state.subtype = TakeBytes(header, 1)[0];
    }
    for (State& state : states_) {
      if (state.has_buffer()) state.buffer = TakeBelow(header, buffers_.size());
    }
    first_state_ = TakeBelow(header, count);
  }

  char* Room(uint64_t size) {
    if (size > at_) throw BadTransposition();
    return out_.data() + (at_ -= size);
  }

  void Prepend(std::string_view bytes) { bytes.copy(Room(bytes.size()), bytes.size()); }

  void PrependVarint(uint64_t number) {
    char* at = Room(VarintSize(number));
    for (; number >= 0x80; number >>= 7) *at++ = static_cast<char>(number | 0x80);
    *at = static_cast<char>(number);
  }

  void EndRecord() {
    if (!open_.empty() || starts_.size() == count_) throw BadTransposition();
    starts_.push_back(at_);
  }

  void Act(const State& state) {
    if (state.tag >= kFirstTag) return PrependField(state);
    switch (state.tag) {
      case kNothing:
        return;
      case kNoMessage:
        Prepend(TakeBytes(buffers_[state.buffer], TakeBelow(buffers_.back(), UINT64_MAX)));
        return EndRecord();
      case kMessageStart:
        return EndRecord();
      case kSubmessageStart:
        if (open_.empty()) break;
        PrependVarint(open_.back().end - at_);
        PrependVarint(open_.back().tag);
        return open_.pop_back();
      default:
        break;
    }
    throw BadTransposition();
  }

  void PrependField(const State& state) {
    switch (state.tag % 8) {
      case kVarint:
        if (state.has_buffer()) {
          Prepend(TakeBytes(buffers_[state.buffer], state.subtype + 1));
          for (char& byte : out_.subspan(at_, state.subtype)) byte = static_cast<char>(byte | 0x80);
        } else {
          *Room(1) = static_cast<char>(state.subtype - kFirstInlineVarint);
        }
        break;
      case kFixed64:
      case kFixed32:
        Prepend(TakeBytes(buffers_[state.buffer], state.tag % 8 == kFixed64 ? 8 : 4));
        break;
      case kDelimited: {
        std::string_view& buffer = buffers_[state.buffer];
        const char* const start = buffer.data();
        TakeBytes(buffer, TakeBelow(buffer, UINT64_MAX));
        Prepend({start, buffer.data()});
        break;
      }
      case kSubmessageEnd:
        if (open_.size() > kHighestMaxNesting) throw BadTransposition();
        return open_.push_back({at_, state.tag - kSubmessageEnd + kDelimited});
      case kGroupStart:
      case kGroupEnd:
        break;
      default:
        throw BadTransposition();
    }
    PrependVarint(state.tag);
  }

  uint64_t count_;
  std::string values_;
  std::vector<std::string_view> buffers_;  // what is left of each
  std::vector<State> states_;
  uint64_t first_state_ = 0;
  std::string transitions_;
  std::span<char> out_;
  uint64_t at_ = 0;
  std::vector<OpenMessage> open_;
  std::vector<uint64_t> starts_;
};

}  // namespace

void AppendTransposed(const StoredChunk& chunk, Records& records) {
  if (chunk.count == 0) return;
  CheckItemSize(chunk.expanded_size, "a chunk");
  CheckItemSize(chunk.count * sizeof(uint64_t), "a chunk");
  Untransposer machine(chunk);
  records.bytes.resize(records.bytes.size() + chunk.expanded_size);
  const std::vector<uint64_t> starts =
      machine.Run(std::span(records.bytes).last(chunk.expanded_size));
  for (size_t i = starts.size(); i-- > 0;)
    AppendVarint(records.sizes, (i > 0 ? starts[i - 1] : chunk.expanded_size) - starts[i]);
}

}  // namespace tfdig::riegeli
