#pragma once

#include "tfdig/verbs/family.h"

namespace tfdig::dataset {

Family MakeFamily();

}  // namespace tfdig::dataset
