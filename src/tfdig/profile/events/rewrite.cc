#include "tfdig/profile/events/rewrite.h"

#include <map>

#include "tfdig/base/strings.h"
#include "tfdig/messages/event.pb.h"

namespace tfdig::profile {
namespace {

// A record's points come after it, so it is written when the next one starts.
class RunRewriter {
 public:
  RunRewriter(const TagRule& rule, Sink& out) : rule_(rule), out_(out) {}

  void StartRecord(const Record& record, const tensorflow::Event& event) {
    Flush();
    if (event.has_file_version() && records_ > 0) return;
    if (!event.has_file_version() && records_ == 0) WriteVersion(event.wall_time());
    if (!event.has_summary() && !event.has_tagged_run_metadata()) return Write(record.data);
    pending_ = event;
    if (!event.has_summary()) return;
    pending_.mutable_summary()->clear_value();
    for (const auto& value : event.summary().value()) {
      if (!value.has_metadata()) continue;
      metadata_.try_emplace(value.tag().empty() ? value.node_name() : value.tag(),
                            value.metadata());
    }
  }

  void Add(const Point& point) {
    const bool is_first = point.tag_index == names_.size();
    if (is_first) NameTag(point.tag);
    const std::optional<std::string>& name = names_[point.tag_index];
    if (!name) return;
    has_pending_ = true;
    if (point.value == nullptr) return pending_.mutable_tagged_run_metadata()->set_tag(*name);
    auto& value = *pending_.mutable_summary()->add_value() = *point.value;
    if (*name != point.tag) value.set_tag(*name);
    // The value that named the tag's plugin may have been void.
    const auto metadata = is_first ? metadata_.find(point.tag) : metadata_.end();
    if (metadata != metadata_.end()) *value.mutable_metadata() = metadata->second;
  }

  uint64_t Finish() {
    Flush();
    if (records_ == 0) WriteVersion(0);
    return records_;
  }

 private:
  void NameTag(std::string_view tag) {
    const std::optional<std::string>& name = names_.emplace_back(rule_(tag));
    if (!name) return;
    if (name->empty()) throw Usage(fmt::format("--rename leaves the tag '{}' no name", tag));
    const auto [holder, is_free] = sources_.try_emplace(*name, tag);
    if (is_free) return;
    throw Usage(
        fmt::format("--rename makes both '{}' and '{}' the tag '{}'", holder->second, tag, *name),
        "leave one out with --exclude");
  }

  void Flush() {
    if (has_pending_) Write(SerializeBinary(pending_));
    has_pending_ = false;
  }

  void WriteVersion(double wall_time_s) {
    tensorflow::Event version;
    version.set_wall_time(wall_time_s);
    version.set_file_version("brain.Event:2");
    Write(SerializeBinary(version));
  }

  void Write(std::string_view record) {
    framed_.clear();
    AppendRecord(framed_, record);
    out_.Write(framed_);
    ++records_;
  }

  const TagRule& rule_;
  Sink& out_;
  std::vector<std::optional<std::string>> names_;  // by tag
  std::map<std::string, std::string> sources_;     // the tag that each name comes from
  std::map<std::string, tensorflow::SummaryMetadata, std::less<>> metadata_;
  tensorflow::Event pending_;
  bool has_pending_ = false;
  std::string framed_;
  uint64_t records_ = 0;
};

}  // namespace

uint64_t RewriteRun(const EventLog& log, const LogRun& run, const TagRule& rule, Sink& out) {
  RunRewriter rewriter(rule, out);
  const auto start = [&](const Record& record, const Message& event) {
    rewriter.StartRecord(record, dynamic_cast<const tensorflow::Event&>(event));
  };
  log.Scan(run, {.event = start, .point = [&](const Point& point) { rewriter.Add(point); }});
  return rewriter.Finish();
}

}  // namespace tfdig::profile
