#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/placement/outcome.h"

// The parts of Dialect::code that the Python dialects share. No text of a user's gets into the code unless it is
// checked to be a name, a number or arithmetic on those, or is escaped.
namespace tileplan::annotations {

/// A storage as the code states it.
struct CodeBuffer {
    StorageId storage = kNoStorage;
    /// Unique. An identifier where the code declares it; otherwise it may be like `parts[0][1]`.
    std::string name;
    std::optional<Bytes> offset;
    std::optional<int> versions;
    /// The expression that stands for `offset`; empty for the number.
    std::string offsetText;
};

/// All but hidden storage, with the plan's pins and counts. If the kernel is not of `dialect`, each is pinned where
/// the outcome has it, with the count that it is drawn with. `declared` says that the code will allocate them, and
/// `offsets` are those of CodeOptions.
std::vector<CodeBuffer> codeBuffers(const Kernel& kernel, const Plan& plan, const Outcome& outcome,
                                    std::string_view dialect, bool declared, const std::vector<std::string>& offsets);

/// What a kernel's allocations are written with.
struct Declarations {
    /// A line `name = value` for each parameter that the shapes use, then an empty line; or nothing.
    std::string parameters;
    /// For each CodeBuffer, the source of each extent. All are empty for a scale-factor handle.
    std::vector<std::vector<std::string>> shapes;
    /// The same of its dtype, and of its count if it has one.
    std::vector<std::string> dtypes;
    std::vector<std::string> counts;
};

/// With `asKernel`, counts and dtypes are spelled by the parameters too, and wholeKernel() declares those. Throws
/// InputError for a buffer whose shape or dtype is not known.
Declarations declarations(const Kernel& kernel, const std::vector<CodeBuffer>& buffers, bool asKernel);

/// What a dialect puts around the body of a launch.
struct KernelFrame {
    /// Whole lines, before the factory.
    std::string head;
    std::string decorator;
    /// `T.Kernel(1) as core`
    std::string launch;
    /// The name of its one tensor in global memory.
    std::string tensor;
};

/// A file with a factory that takes the kernel's parameters, and whose launch holds `body`.
std::string wholeKernel(const Kernel& kernel, const KernelFrame& frame, std::string_view body);
/// `wanted`, made longer if a parameter or a buffer has that name.
std::string unusedName(const Kernel& kernel, const std::vector<CodeBuffer>& buffers, std::string wanted);
/// `tile[0, 0]`
std::string firstElement(const std::string& name, std::size_t axes);
/// Each line four spaces further in.
std::string indented(std::string_view lines);

/// `(64, 128)`, `(64,)`
std::string tupleCode(const std::vector<std::string>& items);
/// `callee({…})` with a line for each entry, and a line end. Empty if there are no entries.
std::string mapCallCode(std::string_view callee, const std::vector<std::string>& entries);
/// The call that pins the buffers that have an offset, pool by pool in the order of their addresses.
std::string offsetsCode(std::string_view callee, const Kernel& kernel, std::vector<CodeBuffer> buffers);
/// The value of a versions entry: `2`, `(2, "counter")`, `"counter"`, or `(1, "auto")` for one version of a storage
/// that a loop could own. Empty if there is nothing to state.
std::string versionsValue(const Storage& storage, std::optional<int> count, std::string_view mode, char quote = '"');

}  // namespace tileplan::annotations
