// Whether a model is safe to load: what `show` says of it, and what `verify --deny` refuses.
#pragma once

#include "tfdig/formats/keras/risks.h"
#include "tfdig/verbs/findings.h"
#include "tfdig/verbs/options.h"

namespace tfdig {

constexpr ListFlag kDenyFlag{{"deny", "RISK,...", "",
                              "fail if loading could use any of python, files, network, custom",
                              true}};

// An artifact that can hold code.
class Screened {
 public:
  virtual ~Screened() = default;
  // Throws if some part could not be looked at.
  virtual Risks FindRisks() = 0;
};

// The names that --deny gives. Throws a usage error for an unknown one.
std::vector<std::string> DeniedRisks(const Options& options);
// An object with "risk" and "what" for each finding of those kinds.
Value::Array RisksAmong(const Risks& risks, const std::vector<std::string>& names);
// Sets the key "risks", and warns people of each. Returns whether there is any.
bool AddRisks(const Risks& risks, Findings& findings);

}  // namespace tfdig
