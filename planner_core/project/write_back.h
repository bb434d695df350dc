#pragma once

#include <string>
#include <vector>

#include "planner_core/dialects/dialect.h"

namespace tileplan {

/// A write to the source that is worked out and checked, but not made. replaceSource(before, after) makes it.
struct PreparedWrite {
    SourceFile before;
    SourceFile after;
    /// What the user should know first: computed pins that are replaced, the values for which alone the plan holds.
    std::vector<std::string> notes;
    /// Why it must not be made, which includes a new text that does not read back as the plan, or breaks a known use.
    std::vector<std::string> obstacles;
    bool spellingIsOpen = false;
    /// The given values that `after` holds, each with the one that `before` has in its place.
    Defines replacedValues;
    /// With WriteOptions::symbolic, for each storage: the text of its offset in `after`, if it has one of its own.
    std::vector<std::string> offsets;
};

/// Takes the first WriteForm that holds the plan and breaks no known use of the source. A value that stands for
/// a count is always written.
/// `kernel` is what `program` read for `request`. Throws InputError if the program has no source, or Cancelled.
PreparedWrite prepareWrite(const Program& program, const ReadRequest& request, const Kernel& kernel, const Plan& plan,
                           const WriteOptions& options, const std::stop_token& stop = {});

/// For a whole kernel that Dialect::code gave: the same text with its offsets as expressions, as `after`. Throws
/// InputError or Cancelled.
PreparedWrite withSymbolicOffsets(std::string code, const Dialect& dialect, const std::string& target,
                                  const std::stop_token& stop = {});

}  // namespace tileplan
