#include "tfdig/message/reader.h"

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/proto/delimited.h"
#include "tfdig/proto/readers.h"

namespace tfdig::message {
namespace {

bool IsBlankOrComment(std::string_view line) {
  line = Trim(line);
  return line.empty() || line.starts_with('#');
}

}  // namespace

Encoding DetectStreamEncoding(std::string_view head) {
  LineReader lines(StreamOf(Bytes{head}));
  std::string_view line;
  const auto find_first_line = [&] {
    while (lines.Next(line) && IsBlankOrComment(line)) line = {};
  };
  const bool is_readable = Intact(find_first_line, [](const Problem&) {});
  return is_readable && Trim(line) == kTextSeparator ? Encoding::kText : DetectEncoding(head);
}

MessageReader::MessageReader(SourcePtr source, const FileFormat& format)
    : source_(std::move(source)),
      format_(format),
      progress_("reading", source_->size()),
      message_(NewMessage(*format.type)) {
  if (!format.is_delimited) return;
  if (format.encoding == Encoding::kBinary) {
    bytes_.emplace(StreamOf(source_));
  } else {
    lines_.emplace(StreamOf(source_));
  }
}

bool MessageReader::Next() {
  try {
    return ReadNext();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kDamaged || format_.encoding != Encoding::kBinary ||
        format_.is_encoding_given) {
      throw;
    }
    // Text that opens with something else than a message was taken for binary.
    const Bytes head = DecodeText(source_->Read(0, kKiB));
    if (HasControlByte(head.view)) throw;
    has_ended_ = true;
    const std::string_view opening = Trim(head.view).substr(0, 20);
    throw Damaged(
        {.file = source_->name(),
         .cause = fmt::format("it is text, but '{}' starts no message in text format or JSON",
                              opening.substr(0, opening.find_first_of("\r\n"))),
         .way_out = "if it is binary after all, pass --encoding binary"});
  }
}

bool MessageReader::ReadNext() {
  if (has_ended_) return false;
  // Past damage to the framing, nothing tells where a message starts.
  has_ended_ = true;
  const std::optional<Bytes> piece = NextPiece();
  if (!piece) return false;
  has_ended_ = !format_.is_delimited;
  ++count_;
  progress_.Advance(piece->size());
  format_.is_delimited ? ParseStreamPiece(*piece) : ParsePiece(*piece);
  return true;
}

std::optional<Bytes> MessageReader::NextPiece() {
  if (!format_.is_delimited) return source_->ReadAll();
  try {
    if (format_.encoding == Encoding::kBinary) return NextBinaryPiece();
    return format_.encoding == Encoding::kText ? NextTextPiece() : NextJsonPiece();
  } catch (const Error& error) {
    const std::string offset = bytes_ ? fmt::format(" at offset {}", start_) : "";
    RethrowAt(error, source_->name(), fmt::format("message {}{}", count_, offset));
  }
}

std::optional<Bytes> MessageReader::NextBinaryPiece() {
  StreamReader& bytes = bytes_.value();
  start_ = bytes.offset();
  return TakeDelimited([&](uint64_t n) { return bytes.Take(n); });
}

std::optional<Bytes> MessageReader::NextTextPiece() {
  LineReader& lines = lines_.value();
  bool has_begun = std::exchange(is_after_separator_, false);
  start_ = lines.line_number() + 1;
  std::string text;
  for (std::string_view line; lines.Next(line);) {
    if (Trim(line) != kTextSeparator) {
      has_begun = has_begun || !IsBlankOrComment(line);
      text.append(line).append(1, '\n');
    } else if (has_begun) {
      is_after_separator_ = true;
      break;
    } else {
      has_begun = true;
      start_ = lines.line_number() + 1;
      text.clear();
    }
  }
  return has_begun ? std::optional(Bytes::Own(std::move(text))) : std::nullopt;
}

std::optional<Bytes> MessageReader::NextJsonPiece() {
  LineReader& lines = lines_.value();
  for (std::string_view line; lines.Next(line);) {
    start_ = lines.line_number();
    if (!Trim(line).empty()) return Bytes{line};
  }
  return std::nullopt;
}

void MessageReader::ParsePiece(const Bytes& piece) {
  std::vector<std::string> dropped;
  try {
    ParseMessage(piece, format_.encoding, *message_, source_->name(),
                 format_.drops_unknown_names ? &dropped : nullptr);
  } catch (const Error& error) {
    Problem problem = error.problem();
    if (problem.cause.find("has no field named") != std::string::npos) {
      problem.way_out = "check --type, or pass --drop-unknown to go on without that field";
    } else if (problem.way_out.empty() && format_.encoding == Encoding::kBinary &&
               !format_.is_delimited) {
      problem.way_out = "check --type, or pass --delimited if this is a stream of messages";
    }
    throw Error(error.code(), std::move(problem));
  }
  dropped_names_.insert(dropped.begin(), dropped.end());
}

void MessageReader::ParseStreamPiece(const Bytes& piece) {
  try {
    ParsePiece(piece);
  } catch (const Error& error) {
    if (bytes_) RethrowAt(error, "", fmt::format("message {} at offset {}", index(), start_));
    // The parser counted lines from the start of the piece.
    constexpr std::string_view kLine = "line ";
    Problem problem = error.problem();
    if (problem.place.starts_with(kLine)) {
      const int64_t line = ParseInt(problem.place.substr(kLine.size())).value_or(1);
      problem.place = fmt::format("line {}", start_ + line - 1);
    }
    if (format_.encoding == Encoding::kJson && problem.way_out.empty()) {
      problem.way_out = "with --delimited, each line must be one whole message";
    }
    RethrowAt(Error(error.code(), std::move(problem)), "", fmt::format("message {}", index()));
  }
}

}  // namespace tfdig::message
