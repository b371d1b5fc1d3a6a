#include "tfdig/io/base64.h"

#include <google/protobuf/stubs/common.h>

// These functions moved to Abseil in protobuf 22.
#if GOOGLE_PROTOBUF_VERSION >= 4022000
#include <absl/strings/escaping.h>
namespace codec = absl;
#else
#include <google/protobuf/stubs/strutil.h>
namespace codec = google::protobuf;
#endif

namespace tfdig {

void AppendBase64(std::string& out, std::string_view bytes) {
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  out += codec::Base64Escape(bytes);
#else
  std::string digits;
  codec::Base64Escape({bytes.data(), bytes.size()}, &digits);
  out += digits;
#endif
}

std::optional<std::string> DecodeBase64(std::string_view digits) {
  std::string bytes;
  if (codec::Base64Unescape({digits.data(), digits.size()}, &bytes) ||
      codec::WebSafeBase64Unescape({digits.data(), digits.size()}, &bytes)) {
    return bytes;
  }
  return std::nullopt;
}

}  // namespace tfdig
