// Compression. Errors name no file: callers add it with At.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "tfdig/io/sink.h"
#include "tfdig/io/source.h"

namespace tfdig {

enum class DeflateWrapper { kGzip, kZlib };

bool StartsLikeGzip(std::string_view head);

// Reads on through every gzip member. It first yields all that can be decompressed, and then throws
// damage for a stream that is cut ("truncated") or fails its checksum ("checksum").
StreamPtr Inflate(StreamPtr compressed, DeflateWrapper wrapper);
// Up to `n` bytes that the start of a stream expands to, for sniffing. It never throws damage.
std::string InflateHead(std::string_view compressed, DeflateWrapper wrapper, size_t n);

// Compresses into another sink, which must outlive it.
class Compressor : public Sink {
 public:
  // Ends the stream. Nothing is complete without it.
  virtual void Finish() = 0;
};
std::unique_ptr<Compressor> Deflate(Sink& out, DeflateWrapper wrapper);

// `stream` itself, unless it starts like gzip.
StreamPtr InflateIfGzip(StreamPtr stream);

}  // namespace tfdig
