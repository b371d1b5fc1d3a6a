// Writing bytes.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "tfdig/io/source.h"

namespace tfdig {

class Sink {
 public:
  virtual ~Sink() = default;
  virtual void Write(std::string_view data) = 0;
  // Hands on what is buffered.
  virtual void Flush() {}

  void WriteAll(Stream& stream);
};

class StringSink final : public Sink {
 public:
  void Write(std::string_view data) override { text.append(data); }

  std::string text;
};

// Thrown when the reader of standard output has gone, so that the command can end quietly.
struct PipeClosed : std::exception {};

// A file or standard output. Small writes are buffered, and are lost without a Flush or Close.
class FileSink : public Sink {
 public:
  // Takes over `descriptor`, unless it is one of the standard three. `name` is for messages.
  FileSink(int descriptor, std::string name);
  FileSink(const FileSink&) = delete;
  FileSink& operator=(const FileSink&) = delete;
  ~FileSink() override;

  void Write(std::string_view data) override;
  void Flush() override;
  // How many bytes Write has been given.
  uint64_t size() const { return size_; }

  // For files only. Thread-safe and unbuffered; it does not move the place of Write.
  void WriteAt(uint64_t offset, std::string_view data);
  // Sets room aside for a file of known size, so that writing is faster and a full disk shows
  // early.
  void Reserve(uint64_t size);
  // Gives up the descriptor of a new file, which is at `path`, so that thousands can be written.
  void ReopenForEachWrite(std::string path);
  // Frees the descriptor and the buffer. Optional for the files of an Output.
  void Close();

 protected:
  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }

 private:
  void WriteThrough(std::string_view data);
  void WithDescriptor(int flags, const std::function<void(int)>& use) const;

  int descriptor_;
  std::string path_;  // set in place of the descriptor
  std::string name_;
  std::string buffer_;
  uint64_t size_ = 0;
};

// A nameless file in $TMPDIR (or /var/tmp, as /tmp is often memory) for what must not stay in
// memory.
class ScratchFile final : public FileSink {
 public:
  ScratchFile();
  // What has been written so far. It outlives this object.
  SourcePtr AsSource(std::string name);
};

}  // namespace tfdig
