// Long runs of packed varints, such as the tokens of a text.
//
// Their lengths vary at random, so a loop over bytes mispredicts at most values. These find the
// ends of many values at once.
#pragma once

#include <cstdint>
#include <string_view>

namespace tfdig {

// False if the last is cut, or if one has more than ten bytes.
bool CountPackedVarints(std::string_view packed, uint32_t& count);

// Stores, as int64, those that have been counted. Returns the end of what it stored.
char* UnpackVarints(std::string_view packed, char* out);
// The same on any processor. It is public so that tests reach it on all.
char* UnpackVarintsPortably(std::string_view packed, char* out);

}  // namespace tfdig
