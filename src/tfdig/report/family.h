#pragma once

#include "tfdig/artifact/family.h"

namespace tfdig::report {

Family MakeFamily();

}  // namespace tfdig::report
