#pragma once

#include "tfdig/artifact/family.h"

namespace tfdig::dataset {

Family MakeFamily();

}  // namespace tfdig::dataset
