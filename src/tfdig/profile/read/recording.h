// A profile as it is stored: the binary message of each step, whatever the file's encoding.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tfdig/base/bytes.h"
#include "tfdig/profile/step.h"
#include "tfdig/proto/encoding.h"

namespace tfdig::profile {

// A step of a series, or one host's share of the only step.
struct Part {
  Bytes message;
  std::string file;
  std::string place;  // for errors
  size_t step = 0;
  std::string host;
};

struct Recording {
  std::string name;
  Format format = Format::kStepStats;
  std::vector<Part> parts;
  std::vector<std::string> skipped_fields;  // of a text that has some which tfdig does not know
  std::optional<size_t> marked_step;        // the number of the only one wanted, of an XSpace
};

// Undoes gzip, text and the framing of a series.
Recording Unpack(Bytes content, const std::string& file, const OnNote& note);
void KeepStep(Recording& recording, size_t step);

// The steps point into the recording's bytes.
std::vector<Step> ReadSteps(const Recording& recording);

// The generated class of `format`.
std::unique_ptr<Message> ParsePart(const Part& part, Format format);

// `message` less the records for which `keeps`, asked about each in file order, says no.
std::string DropRecords(std::string_view message, Format format,
                        const std::function<bool()>& keeps);

// Checks the structure, and returns the number of records.
size_t VerifyRecording(const Recording& recording, const OnDamage& on_damage);

}  // namespace tfdig::profile
