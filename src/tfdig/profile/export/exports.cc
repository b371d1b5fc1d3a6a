#include "tfdig/profile/export/exports.h"

#include <protozero/pbf_writer.hpp>

#include <algorithm>
#include <map>
#include <tuple>

#include "tfdig/base/parallel.h"
#include "tfdig/base/progress.h"
#include "tfdig/io/codec.h"
#include "tfdig/io/csv.h"
#include "tfdig/io/json_writer.h"
#include "tfdig/profile/view.h"

namespace tfdig::profile {
namespace {

void AppendCsvRow(std::string& out, const Event& event) {
  AppendJsonNumber(out, uint64_t{event.step});
  for (const std::string_view name : {event.device, event.node, event.op}) {
    out += ',';
    AppendCsvText(out, name);
  }
  for (const int64_t picos : {event.start_ps, event.duration_ps}) {
    out += ',';
    AppendJsonNumber(out, picos / kPicosPerNano);
  }
  out += '\n';
}

// A perftools.profiles.Profile. Each name is a function with one location, both of the name's id.
class PprofBuilder {
 public:
  PprofBuilder() {
    strings_.Add("");
    AddSampleType("count", "count");
    AddSampleType("self", "nanoseconds");
  }

  void AddSample(std::string_view device, std::string_view node, std::string_view op, int64_t count,
                 int64_t self_ps) {
    std::vector<uint64_t> stack = {Frame(device)};
    for (size_t slash = node.find('/', 1);
         slash != std::string_view::npos && std::ssize(stack) < MaxNesting();
         slash = node.find('/', slash + 1)) {
      stack.push_back(Frame(node.substr(0, slash)));
    }
    stack.push_back(Frame(node));
    stack.push_back(Frame(op));
    const int64_t values[] = {count, self_ps / kPicosPerNano};
    protozero::pbf_writer sample(profile_, 2);
    sample.add_packed_uint64(1, stack.rbegin(), stack.rend());
    sample.add_packed_int64(2, std::begin(values), std::end(values));
  }

  std::string Finish(int64_t wall_ps) && {
    for (NameId id = 1; id < strings_.size(); ++id) AddFunction(id);
    for (NameId id = 0; id < strings_.size(); ++id) {
      profile_.add_string(6, strings_[id].data(), strings_[id].size());
    }
    profile_.add_int64(10, wall_ps / kPicosPerNano);
    return std::move(bytes_);
  }

 private:
  uint64_t Frame(std::string_view name) { return strings_.Add(name.empty() ? "(none)" : name); }

  void AddSampleType(std::string_view type, std::string_view unit) {
    protozero::pbf_writer value_type(profile_, 1);
    value_type.add_int64(1, strings_.Add(type));
    value_type.add_int64(2, strings_.Add(unit));
  }

  void AddFunction(NameId id) {
    {
      protozero::pbf_writer location(profile_, 4);
      location.add_uint64(1, id);
      protozero::pbf_writer(location, 4).add_uint64(1, id);
    }
    // Without a system name, pprof does not take "Iterator::Map<x>" for C++ and shorten it.
    protozero::pbf_writer function(profile_, 5);
    function.add_uint64(1, id);
    function.add_int64(2, id);
  }

  std::string bytes_;
  protozero::pbf_writer profile_{bytes_};
  Names strings_;
};

}  // namespace

void WriteEach(size_t count, const std::function<void(std::string&, size_t)>& append, Sink& out) {
  constexpr size_t kBatch = 2048;
  constexpr size_t kUsualSize = 256;
  Progress progress("writing", 0);
  size_t next = 0;
  OrderedPipeline([&]() -> Work {
    if (next == count) return nullptr;
    const size_t begin = next;
    next = std::min(count, begin + kBatch);
    return [&, begin, end = next]() -> Finish {
      std::string text;
      text.reserve((end - begin) * kUsualSize);
      for (size_t i = begin; i < end; ++i) append(text, i);
      progress.Advance(text.size());
      return [&, text = std::move(text)] { out.Write(text); };
    };
  });
}

size_t WriteEventsCsv(const Timeline& timeline, Sink& out) {
  const std::vector<Event> events = timeline.Events();
  out.Write("step,device,node,op,start_ns,duration_ns\n");
  WriteEach(
      events.size(), [&](std::string& text, size_t i) { AppendCsvRow(text, events[i]); }, out);
  return events.size();
}

size_t WritePprof(const Timeline& timeline, Sink& out) {
  struct Totals {
    int64_t count = 0;
    int64_t self_ps = 0;
  };
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, Totals> samples;
  View::Of(timeline).ForEachEvent([&](const Step& step, const Run& run) {
    Totals& totals = samples[{step.names[run.node], step.names[run.op], step.DeviceOf(run)}];
    ++totals.count;
    totals.self_ps += run.self;
  });
  PprofBuilder builder;
  for (const auto& [key, totals] : samples) {
    const auto& [node, op, device] = key;
    builder.AddSample(device, node, op, totals.count, totals.self_ps);
  }
  const auto gzip = Deflate(out, DeflateWrapper::kGzip);
  gzip->Write(std::move(builder).Finish(timeline.Summarize().wall_ps));
  gzip->Finish();
  return samples.size();
}

}  // namespace tfdig::profile
