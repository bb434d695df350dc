#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "planner_core/frontend/python_kernel/launch.h"
#include "planner_core/kernel/kernel.h"

// The steps from a Launch to a Kernel that every Python dialect takes. Positions keep their file; the Program clears
// the kernel's own afterwards.
namespace tileplan::pykernel {

/// The Kernel's id for each of Launch::allocations; kNoStorage for one that is left out.
using StorageIds = std::vector<StorageId>;

std::vector<Extent> extentsOf(const Buffer& buffer);
/// The names to give with -D so that these values, or those within them, become known.
std::vector<std::string> needsOf(std::span<const py::Value> values);
/// "vendor.width() on line 9 cannot be evaluated: give -D lanes=VALUE"
Message explainUnknown(std::span<const py::Value> values);

/// A storage with its name (not yet unique), place, shape, dtype, views and needs. `needs` includes those of
/// Allocation::doubts: a storage that may not exist should get an Unknown footprint.
Storage describeStorage(const Allocation& allocation);
/// Renames the later storages of one name to "tmp#2", "tmp#3". Do it before any message is made.
void makeNamesUnique(std::vector<Storage>& storages);

class TermMaker;

/// What a dialect knows of where its operations run.
struct Units {
    /// Asked about those in no scope that has a core.
    std::function<Core(const Operation&)> coreOf;
    /// Asked about all but copies and unread code.
    std::function<Pipe(const Operation&)> pipeOf;
    /// Adds what else the dialect knows of an operand, whose access is the step's last so far. May be empty.
    std::function<void(const Operation&, const Operand&, TermMaker&, Step&)> finishAccess;
    /// The same for a step that has all its operands.
    std::function<void(const Operation&, Terms&, Step&)> finishStep;
};
/// Its steps are the operations that touch a storage. `kernel` has its pools and storages.
Trace makeTrace(const Launch& launch, const StorageIds& ids, const Kernel& kernel, const Units& units);

/// Adds a finding to `kernel`, with the pool of the first storage.
void addFinding(Kernel& kernel, Diagnostic diagnostic, Finding::Holds holds = Finding::Holds::Always);
/// Adds an `unknown-value` finding for each of the launch's gaps, and for each gap before it that its layout depends
/// on.
void reportGaps(const Launch& launch, const StorageIds& ids, Kernel& kernel);

/// Puts the pins of the annotations with one of these words into kernel.sourcePlan, which has a Choice for each
/// storage, and sets MapEntries::offsetWhere. Adds `invalid-offset`, `conflicting-annotation` and `unknown-value`
/// findings.
void readOffsets(const Launch& launch, std::span<const std::string_view> words, const StorageIds& ids,
                 py::Interpreter& in, Kernel& kernel);

}  // namespace tileplan::pykernel
