#pragma once

#include <memory>
#include <string>
#include <vector>

#include "planner_core/kernel/program.h"

namespace tileplan {

/// So many literals are tried as the source of one value, and in so many calls it is changed.
inline constexpr std::size_t kMostValuePlaces = 100;

/// A source that has given values in place of its own.
struct ValuedSource {
    /// Null if the text stays as it is.
    std::shared_ptr<const Program> program;
    /// Without those values. It reads `kernel` from the new text.
    ReadRequest request;
    std::shared_ptr<const Kernel> kernel;
    /// For each name that the text now holds: the value that it had before, or the same if that is not known.
    Defines earlier;
    std::vector<std::string> notes;
    std::vector<std::string> obstacles;
};

/// Puts each of these values of the request where the source has its own. An edit counts only if the new text, read
/// with no value for that name, gives the same kernel. Unless the request names a call, every call that had the same
/// value gets the new one. `kernel` is what `program` read for `request`. Throws Cancelled.
ValuedSource writeValues(const Program& program, const ReadRequest& request, const Kernel& kernel,
                         const std::vector<std::string>& names, const std::stop_token& stop);

/// A kernel that the file's own values do not leave rejected in `before`, and that is so in `after`, as a sentence.
/// Empty if there is none. Throws Cancelled.
std::string newRejection(const Program& before, const Program& after, ReadRequest request, const std::stop_token& stop);

}  // namespace tileplan
