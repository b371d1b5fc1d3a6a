#include <gtest/gtest.h>

#include <filesystem>
#include <random>

#include "tfdig/io/codec.h"
#include "tfdig/io/crc.h"
#include "tfdig/io/csv.h"
#include "tfdig/io/file_system.h"
#include "tfdig/io/output.h"
#include "tfdig/io/record.h"
#include "tfdig/testing/files.h"

namespace tfdig {
namespace {

using namespace std::string_literals;
using testing::MessageOf;
using Names = std::vector<std::string>;

StreamPtr InPieces(const std::string& bytes, size_t size) {
  return StreamOf(MemorySource(Bytes::Own(bytes), "f"), 0, UINT64_MAX, size);
}

std::string Drained(const StreamPtr& stream) { return std::string(ReadToEnd(*stream, "it").view); }

std::string Noise(size_t size) {
  std::mt19937 random(1);
  std::string text(size, ' ');
  for (char& c : text) c = static_cast<char>('a' + random() % 9);
  return text;
}

std::string Deflated(const std::string& text, DeflateWrapper wrapper) {
  StringSink out;
  const auto compressor = Deflate(out, wrapper);
  compressor->Write(text);
  compressor->Finish();
  return out.text;
}

TEST(Crc, MatchesTheCheckValueAndCombines) {
  EXPECT_EQ(Crc32c("123456789"), 0xe3069283);
  const std::string text = Noise(70'001);
  for (const size_t cut : {0, 1, 4096, 70'001}) {
    EXPECT_EQ(
        CombineCrc32c(Crc32c(text.substr(0, cut)), Crc32c(text.substr(cut)), text.size() - cut),
        Crc32c(text));
  }
}

TEST(StreamReader, JoinsWhatStraddlesPieces) {
  StreamReader reader(InPieces("0123456789", 3));
  EXPECT_EQ(reader.Peek(5), "01234");
  const Bytes first = reader.Take(4);
  EXPECT_EQ(reader.Skip(3), 3U);
  EXPECT_EQ(reader.Take(SIZE_MAX).view, "789");
  EXPECT_EQ(first.view, "0123");
  EXPECT_TRUE(reader.AtEnd());
}

TEST(Inflate, ReadsEveryMemberInAnyPieces) {
  const std::string text = Noise(1'200'000);
  const std::string members = Deflated(text, DeflateWrapper::kGzip) +
                              Deflated("", DeflateWrapper::kGzip) +
                              Deflated("end", DeflateWrapper::kGzip);
  for (const size_t size : {7, 100'000, 10'000'000})
    EXPECT_EQ(Drained(Inflate(InPieces(members, size), DeflateWrapper::kGzip)), text + "end");
}

TEST(Inflate, NoticesEveryCutAndABadChecksum) {
  for (const DeflateWrapper wrapper : {DeflateWrapper::kGzip, DeflateWrapper::kZlib}) {
    std::string whole = Deflated(Noise(300), wrapper);
    for (size_t size = 0; size < whole.size(); ++size) {
      EXPECT_NE(MessageOf([&] {
                  Drained(Inflate(InPieces(whole.substr(0, size), 50), wrapper));
                }).find("truncated"),
                std::string::npos)
          << size;
    }
    whole.back() ^= 1;
    EXPECT_NE(MessageOf([&] { Drained(Inflate(InPieces(whole, 50), wrapper)); }).find("checksum"),
              std::string::npos);
  }
}

TEST(LineReader, TakesEveryEncodingAndLineEnd) {
  for (const std::string& text : {"é\n\nb"s, "\xef\xbb\xbfé\r\n\r\nb\r\n"s, "é\r\rb\r"s,
                                  "\xff\xfe\xe9\0\r\0\n\0\n\0b\0"s, "\xfe\xff\0\xe9\0\n\0\n\0b"s}) {
    LineReader reader(InPieces(text, 1));
    Names lines;
    for (std::string_view line; reader.Next(line);) lines.emplace_back(line);
    EXPECT_EQ(lines, (Names{"é", "", "b"}));
  }
}

TEST(Csv, ReadsWhatSpreadsheetsSave) {
  CsvReader csv(
      InPieces("A title, with a comma\r\n\"ID\" ; Op\r\n;\r\n\"a;\"\"b\"\"\nc\"; x \r\n", 9), "f");
  EXPECT_EQ(csv.ReadHeader({"op", "id"}), (std::vector<size_t>{1, 0}));
  CsvReader in_words(StreamOf(Bytes{"SoC Op-Id,Op\n"}), "ops.csv");
  EXPECT_EQ(in_words.ReadHeader({"op", "soc_op_id"}), (std::vector<size_t>{1, 0}));
  Names cells;
  ASSERT_TRUE(csv.Next(cells));
  EXPECT_EQ(cells, (Names{"a;\"b\"\nc", "x"}));
  EXPECT_FALSE(csv.Next(cells));
}

TEST(Csv, TextStaysText) {
  std::string out;
  for (const char* cell : {"plain", "=1+1", "-a,\"b\""}) AppendCsvText(out += '|', cell);
  EXPECT_EQ(out, "|plain|'=1+1|\"'-a,\"\"b\"\"\"");
}

TEST(Output, AppearsOnlyOnCommitAndReplacesOnlyWithForce) {
  const testing::TempFolder folder;
  Output(folder / "x", {}).File().Write("abandoned");
  EXPECT_TRUE(LocalFileSystem()->List(folder.path()).empty());
  testing::WriteFile(folder / "x", "old");
  EXPECT_NE(MessageOf([&] { Output(folder / "x", {}).File(); }).find("--force"), std::string::npos);
  Output output(folder / "x", {.force = true});
  output.File().Write("new");
  EXPECT_EQ(testing::ReadFile(folder / "x"), "old");
  output.Commit();
  EXPECT_EQ(testing::ReadFile(folder / "x"), "new");
}

TEST(Output, AFolderIsReplacedWholeAndKeepsItsFilesIn) {
  const testing::TempFolder folder;
  std::filesystem::create_directory(folder / "d");
  testing::WriteFile(folder / "d/old", "");
  const auto is_old = [](const std::string& name) { return name == "old"; };
  EXPECT_THROW(
      Output(folder / "d", {.force = true, .inputs = {folder / "d/old"}}).MakeFolder(is_old),
      Error);
  {
    Output output(folder / "d", {.force = true});
    output.MakeFolder(is_old);
    for (const char* escape : {"../x", "/x", "a/../../x", ""})
      EXPECT_THROW(output.Inside(escape), Error);
    output.Inside("a/b/new").Write("1");
    output.Commit();
  }
  EXPECT_EQ(LocalFileSystem()->List(folder.path()), Names{"d"});
  EXPECT_EQ(LocalFileSystem()->List(folder / "d"), Names{"a"});
  EXPECT_EQ(testing::ReadFile(folder / "d/a/b/new"), "1");
}

TEST(LocalFiles, AFileThatShrinksIsAnError) {
  const testing::TempFolder folder;
  for (const ReadMethod method : {ReadMethod::kCopy, ReadMethod::kMap}) {
    testing::WriteFile(folder / "f", std::string(kMiB, 'x'));
    const SourcePtr source = LocalFileSystem(method)->Open(folder / "f");
    std::filesystem::resize_file(folder / "f", kMiB - 1);
    EXPECT_NE(MessageOf([&] { source->ReadAll(); }).find("shrank"), std::string::npos);
  }
}

}  // namespace
}  // namespace tfdig
