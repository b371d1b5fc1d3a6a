// The files of page/, as embed.cmake joins them.
#pragma once

#include <string_view>

namespace tfdig::report {

// It touches nothing outside an element of the class "tfdig", and so suits a notebook.
std::string_view SectionStyle();
// What a whole page needs besides.
std::string_view PageStyle();
std::string_view PageScript();

}  // namespace tfdig::report
