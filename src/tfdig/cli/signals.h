// Ending on a signal without leaving a partial output.
#pragma once

namespace tfdig::cli {

// After this, an interrupt removes what is staged before the process dies, a mapped input that
// shrinks gives an error, and a closed pipe or a file size limit shows as a failed write.
void HandleSignals();

// Ends the process as that signal would, which is what a shell expects to see.
[[noreturn]] void DieBy(int signal_number);

}  // namespace tfdig::cli
