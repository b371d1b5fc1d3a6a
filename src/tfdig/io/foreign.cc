#include "tfdig/io/foreign.h"

#include <algorithm>

#include "tfdig/base/errors.h"
#include "tfdig/base/strings.h"
#include "tfdig/base/utf8.h"
#include "tfdig/io/codec.h"
#include "tfdig/io/json.h"
#include "tfdig/io/snappy_block.h"
#include "tfdig/io/text.h"

namespace tfdig {
namespace {

using namespace std::string_view_literals;

constexpr size_t kForeignHeadSize = 64 * kKiB;

struct Magic {
  size_t offset;
  std::string_view bytes;
  std::string_view name;
  std::string_view way_out;
};

constexpr Magic kCodecMagics[] = {
    {4, "1AY&SY", "bzip2 in a pipe", "save it as a file, or expand it with `bzip2 -d`"},
    {0, "\xfd\x37zXZ\0"sv, "xz in a pipe", "save it as a file, or expand it with `xz -d`"},
    {0, "\x28\xb5\x2f\xfd", "zstd in a pipe", "save it as a file, or expand it with `zstd -d`"},
    {0, "\x04\x22\x4d\x18", "LZ4", "expand it with `lz4 -d`"},
    {0, "\xff\x06\0\0sNaPpY"sv, "snappy's framing format", "expand it first"},
};

constexpr Magic kFormatMagics[] = {
    {0, "GGUF", "a GGUF model", ""},
    {0, "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46", "a PyTorch file", "save it as safetensors"},
    {0, "\x80\x04\x95", "a Python pickle", ""},
    {0, "\x80\x05\x95", "a Python pickle", ""},
    {0, "ARROW1", "an Arrow file", "save it as Parquet"},
    {257, "ustar", "a tar archive in a pipe", "save it as a file"},
};

Problem NotRead(std::string_view what, std::string_view way_out) {
  return {.cause = fmt::format("it is {}, which tfdig does not read", what),
          .way_out = std::string(way_out)};
}

const Magic* FindMagic(std::span<const Magic> magics, std::string_view head) {
  const auto found = std::ranges::find_if(magics, [&](const Magic& magic) {
    return head.size() > magic.offset && head.substr(magic.offset).starts_with(magic.bytes);
  });
  return found == magics.end() ? nullptr : &*found;
}

bool Holds(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// A block's expanded size, a chunk's stored size, and then snappy's own account of that chunk.
bool IsHadoopSnappy(std::string_view head) {
  if (head.size() < 16) return false;
  const uint32_t expanded = __builtin_bswap32(Load<uint32_t>(head.data()));
  const uint32_t stored = __builtin_bswap32(Load<uint32_t>(head.data() + 4));
  std::string_view chunk = head.substr(8, stored);
  uint64_t claimed = 0;
  return !UnsnappyStart(chunk, 16).empty() && TakeVarint(chunk, claimed) && claimed <= expanded &&
         (claimed == expanded || claimed >= 32 * kKiB) && stored <= 32 + claimed + claimed / 6;
}

bool IsServerError(std::string_view text) {
  constexpr std::string_view kTelling = "error errors message detail msg error_description";
  constexpr std::string_view kUsual =
      "code status statuscode status_code success type title path timestamp documentation_url "
      "request_id requestid";
  if (!text.starts_with('{') || !IsJson(text)) return false;
  bool has_telling = false;
  bool has_other = false;
  JsonDocument document;
  document.Parse(text).ForEachMember([&](std::string_view key, Json value) {
    const bool tells = HasWord(kTelling, Lower(key)) && !value.number();
    has_telling |= tells;
    has_other |= !tells && !HasWord(kUsual, Lower(key));
  });
  return has_telling && !has_other;
}

// The version of the IR, and then the producer's name or the graph.
bool IsOnnx(std::string_view head, std::string_view name) {
  if (head.size() < 4 || head[0] != '\x08') return false;
  const std::string_view start = head.substr(0, 48);
  return name.ends_with(".onnx") ||
         (head[2] == '\x12' && (Holds(start, "onnx") || Holds(start, "pytorch")));
}

// A row of short names, and rows with as many cells.
bool IsTable(std::string_view text, std::string_view name) {
  if (name.ends_with(".csv") || name.ends_with(".tsv")) return true;
  // A long log may start with rows of figures, and has to be read to its end.
  constexpr size_t kSurelyWhole = 16 * kKiB;
  if (text.size() > kSurelyWhole) return false;
  const std::vector<std::string_view> lines = Split(text, '\n');
  const auto is_name = [](std::string_view cell) {
    return cell.size() <= 40 && cell.find_first_of(":[{=") == cell.npos;
  };
  return lines.size() >= 2 && std::ranges::any_of(",;\t"sv, [&](char separator) {
           const std::vector<std::string_view> header = Split(lines[0], separator);
           return header.size() > 1 && std::ranges::all_of(header, is_name) &&
                  Split(lines[1], separator).size() == header.size() &&
                  Split(lines[lines.size() / 2], separator).size() == header.size();
         });
}

std::optional<Problem> FindForeignJson(std::string_view text, std::string_view name) {
  const bool is_whole = IsJson(text);
  if (!text.starts_with('{') && !text.starts_with("[{") && !text.starts_with("[\n") &&
      !(is_whole && text.starts_with('['))) {
    return std::nullopt;
  }
  const std::string_view start = text.substr(0, 4 * kKiB);
  if (Holds(start, "\"traceEvents\"") || (text[0] == '[' && Holds(start, "\"ph\""))) {
    return NotRead("a Chrome trace",
                   "open it in Perfetto, or give tfdig the .xplane.pb that it was made from");
  }
  if (Holds(start, "\"modelTopology\"") || Holds(start, "\"weightsManifest\"")) {
    return NotRead("a TensorFlow.js model", "give tfdig the model that it was converted from");
  }
  const std::string_view first_line = Trim(text.substr(0, text.find('\n')));
  const bool is_one_row = is_whole && first_line == text && text[0] == '{';
  const bool may_be_rows = !Holds(name, ".") || Holds(name, ".json") || name.ends_with(".ndjson") ||
                           name.ends_with(".txt");
  if (is_one_row ? may_be_rows : !is_whole && first_line.size() > 1) return std::nullopt;
  return NotRead("one JSON document", text[0] == '['
                                          ? "`jq -c '.[]'` turns a list of rows into JSON Lines"
                                          : "if it is a protobuf message, name it with --type");
}

}  // namespace

bool IsLfsPointer(std::string_view head) { return head.starts_with("version https://git-lfs"); }

std::optional<Problem> FindStandIn(std::string_view head) {
  if (IsLfsPointer(head)) {
    return Problem{.cause = "it is a Git LFS pointer, not the file itself",
                   .way_out = "fetch the file with `git lfs pull`"};
  }
  if (head.starts_with("\xef\xbb\xbf")) head.remove_prefix(3);
  const std::string_view text = Trim(head);
  const std::string start = Lower(text.substr(0, 256));
  const bool is_markup = start.starts_with('<');
  std::string_view what;
  if (is_markup && (Holds(start, "<!doctype html") || Holds(start, "<html"))) {
    what = "an HTML page";
  } else if (is_markup && Holds(start, "<error>")) {
    what = "a server's error in XML";
  } else if (text.size() < 4 * kKiB && IsServerError(text)) {
    what = "a server's error in JSON";
  } else {
    return std::nullopt;
  }
  return Problem{.cause = fmt::format("it is {}, probably saved in place of a download", what),
                 .way_out = "read what it says, and download the file itself"};
}

std::optional<Problem> FindForeignCodec(std::string_view head) {
  if (const Magic* codec = FindMagic(kCodecMagics, head)) {
    return NotRead(fmt::format("compressed with {}", codec->name), codec->way_out);
  }
  if (!IsHadoopSnappy(head)) return std::nullopt;
  return NotRead("compressed with Hadoop's snappy codec",
                 "have the job write it with gzip, or with no compression");
}

std::optional<Problem> FindForeignFormat(std::string_view head, std::string_view path) {
  if (auto codec = FindForeignCodec(head)) return codec;
  const std::string name = WithoutSuffix(Lower(BaseName(path)), ".gz");
  const Bytes content = StartsLikeGzip(head)
                            ? Bytes::Own(InflateHead(head, DeflateWrapper::kGzip, kForeignHeadSize))
                            : Bytes{head};
  if (const Magic* format = FindMagic(kFormatMagics, content.view)) {
    return NotRead(format->name, format->way_out);
  }
  if (head.starts_with("PK\3\4")) {
    const std::string_view start = head.substr(0, 512);
    if (Holds(start, "data.pkl")) return NotRead("a PyTorch file", "save it as safetensors");
    return NotRead("a zip archive in a pipe", "save it as a file");
  }
  if (IsOnnx(content.view, name)) return NotRead("an ONNX model", "");
  const Bytes decoded = DecodeText(content);
  const std::string_view text = Trim(decoded.view);
  if (Holds(text, "\0"sv)) return std::nullopt;
  if (auto stand_in = FindStandIn(text)) return stand_in;
  if (auto json = FindForeignJson(text, name)) return json;
  if (text.empty() || !IsTable(text, name)) return std::nullopt;
  return NotRead("a CSV table",
                 "for a dataset, save it as JSON Lines or Parquet; a trace for `replay` needs the "
                 "columns op, id, bytes");
}

void RefuseStandIn(std::string_view head, std::string_view file) {
  std::optional<Problem> problem = FindStandIn(head);
  if (!problem) return;
  problem->file = file;
  throw Damaged(std::move(*problem));
}

std::string_view HowCopiedAsText(std::string_view head) {
  const auto count = [&](std::string_view part) {
    size_t found = 0;
    for (size_t at = head.find(part); at != head.npos; at = head.find(part, at + 1)) ++found;
    return found;
  };
  const bool is_wide = head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff");
  const Bytes text = is_wide ? DecodeText(Bytes{head}) : Bytes{head};
  const size_t controls = std::ranges::count_if(
      text.view, [](uint8_t byte) { return byte < '\a' || (byte > '\r' && byte < '\x1b'); });
  if (controls * 100 <= text.size()) return {};
  if (is_wide) return count("\0"sv) * 3 > head.size() ? "it was turned into UTF-16" : "";
  // The head may end within a character.
  size_t end = head.size();
  while (end > 0 && head.size() - end < 4 && (head[end - 1] & 0x80) != 0) --end;
  if (count("\xef\xbf\xbd") > 0 && IsUtf8(head.substr(0, end))) {
    return "its high bytes were replaced with U+FFFD";
  }
  const size_t line_ends = count("\n");
  return line_ends > 0 && count("\r\n") == line_ends ? "a CR was put before each LF" : "";
}

Problem BlameTextCopy(Problem damage, const FileSystem& files) {
  if (damage.file.empty() || !files.IsFile(damage.file)) return damage;
  const Bytes head = files.Open(damage.file)->Read(0, kForeignHeadSize);
  if (const std::string_view how = HowCopiedAsText(head.view); !how.empty()) {
    damage.way_out = fmt::format("it was copied as text ({}), so copy it again as binary", how);
  }
  return damage;
}

}  // namespace tfdig
