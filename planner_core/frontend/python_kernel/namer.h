#pragma once

#include <limits>
#include <string>
#include <unordered_map>
#include <vector>

#include "planner_core/frontend/python/interpreter.h"
#include "planner_core/frontend/python_kernel/values.h"

namespace tileplan::pykernel {

/// Gives the buffers of one launch the names by which its source refers to them. A name in the launch's own function
/// beats one in a helper, and a variable beats a place in a container, unless a loop reuses that variable.
class Namer {
public:
    /// In the frame that starts the launch.
    explicit Namer(py::Interpreter& in);

    /// In the call that makes a buffer or a view.
    void created(Buffer& buffer);
    void assigned(const py::Node& target, py::Value value);
    /// Looks through containers for the buffers that still lack a good name.
    void finish();

private:
    static constexpr std::size_t kNowhere = std::numeric_limits<std::size_t>::max();

    /// Where a name comes from.
    struct Claim {
        /// How many calls deep.
        std::size_t depth = kNowhere;
        /// Null for a name that finish() found.
        const py::Node* target = nullptr;
    };

    bool isReused(const Claim& claim) const;
    void offer(py::Value value, const std::string& name, Claim claim, int levels);

    py::Interpreter& in_;
    std::unordered_map<Buffer*, Claim> claims_;
    /// How often each target was assigned a buffer.
    std::unordered_map<const py::Node*, int> assignments_;
    /// The scopes in which buffers were made, the launch's first, each with its depth.
    std::vector<std::pair<const py::Scope*, std::size_t>> scopes_;
    /// The least depth at which a container was searched since the last buffer was made.
    std::size_t searched_ = 0;
    int offers_ = 0;
    /// How many more elements of containers may be looked at.
    int budget_ = 2'000'000;
};

}  // namespace tileplan::pykernel
