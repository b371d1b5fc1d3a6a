#pragma once

#include "tfdig/verbs/family.h"

namespace tfdig::report {

constexpr TextFlag kOutputFlag{{"o", "FILE.html", "", "the page to write"}};

Family MakeFamily();

}  // namespace tfdig::report
