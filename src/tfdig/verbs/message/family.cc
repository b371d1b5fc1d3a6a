#include "tfdig/verbs/message/family.h"

#include "tfdig/base/strings.h"
#include "tfdig/message/compare.h"
#include "tfdig/verbs/message/file.h"
#include "tfdig/verbs/message/flags.h"
#include "tfdig/verbs/message/writer.h"

namespace tfdig::message {
namespace {

constexpr int64_t kDefaultDifferencesShown = 50;

Kind MessageKind() {
  return {"message",
          [](Input& input, Context& context) -> ArtifactPtr {
            return std::make_unique<MessageFile>(input, context);
          },
          {kTypeFlag, kDelimitedFlag, kEncodingFlag,
           kRawFlag.For("cat", "print the canonical bytes"), kDropUnknownFlag}};
}

template <Encoding kEncoding>
void AddTargets(std::string_view name, const std::vector<std::string_view>& extensions,
                Family& family) {
  const auto write = [](Sources sources, const std::string& destination, Context& context) {
    return Convert(sources, kEncoding, destination, context);
  };
  const std::vector<Flag> flags = {kDropUnknownFlag};
  family.targets.push_back({name, extensions,
                            [](Artifact& source) { return AsStream(source) != nullptr; }, write,
                            flags, /*merges=*/true});
  family.targets.push_back({name, extensions,
                            [](Artifact& source) { return source.message() != nullptr; }, write,
                            flags});
}

bool AreComparable(Artifact& a, Artifact& b) {
  if (AsStream(a) != nullptr && AsStream(b) != nullptr) return true;
  return a.message() != nullptr && b.message() != nullptr &&
         a.message()->GetDescriptor() == b.message()->GetDescriptor();
}

void CompareStreams(const MessageFile& a, const MessageFile& b, Differences& differences) {
  MessageReader a_reader = a.Read();
  MessageReader b_reader = b.Read();
  for (uint64_t index = 0;; ++index) {
    const Message* in_a = a_reader.Next() ? &a_reader.message() : nullptr;
    const Message* in_b = b_reader.Next() ? &b_reader.message() : nullptr;
    if (in_a == nullptr && in_b == nullptr) break;
    differences.Compare(in_a, in_b, fmt::format("[{}]", index));
  }
  a.NoteDropped(a_reader);
  b.NoteDropped(b_reader);
}

Findings CompareMessages(Artifact& a, Artifact& b, Context& context) {
  Differences differences(context.options[kTopFlag].value_or(kDefaultDifferencesShown));
  if (AsStream(a) != nullptr) {
    CompareStreams(*AsStream(a), *AsStream(b), differences);
  } else {
    differences.Compare(a.message(), b.message(), "");
  }
  Table table{"", {{"place"}, {"a"}, {"b"}}};
  for (const Difference& found : differences.first()) {
    table.rows.push_back(Value::Object({{"place", found.path}, {"a", found.a}, {"b", found.b}}));
  }
  const uint64_t count = differences.count();
  const size_t shown = table.rows.size();
  Findings findings;
  findings.data =
      Value::Object({{"equal", count == 0}, {"differing", count}, {"changes", table.rows}});
  if (count == 0) return findings.Say("The messages are equal.", Tone::kGood);
  findings.Add(std::move(table));
  const std::string rest = shown < count ? fmt::format("; --top {} shows all", count) : "";
  return findings.Say(Counted(count, "difference") + rest, Tone::kBad);
}

}  // namespace

Family MakeFamily() {
  Family family{.kinds = {MessageKind()}};
  AddTargets<Encoding::kBinary>("pb", {".pb"}, family);
  AddTargets<Encoding::kText>("pbtxt", {".pbtxt", ".txtpb", ".textproto"}, family);
  AddTargets<Encoding::kJson>("json", {".json"}, family);
  family.comparers.push_back({AreComparable, CompareMessages, {kTopFlag}});
  return family;
}

}  // namespace tfdig::message
