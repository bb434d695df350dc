#pragma once

#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "planner_core/frontend/python_kernel/outline.h"

namespace tileplan::pykernel {

/// The Names within `root` that none of its functions or comprehensions binds.
std::vector<const py::Node*> freeNamesOf(const py::Node& root);

/// How the rest of a file relates to its entry points, by its syntax alone. Immutable.
class EntryIndex {
public:
    using Entries = std::vector<const EntryPoint*>;

    explicit EntryIndex(const Outline& outline);

    /// Null if there is none of that name.
    const EntryPoint* entryNamed(std::string_view name) const;
    /// Those that an outermost FunctionDef defines, or is the constructor of.
    const Entries& entriesOf(const py::Node* function) const;
    /// Those that a Name or an Attribute of this spelling may mean.
    const Entries& entriesSpelled(std::string_view name) const;
    /// The FunctionDef that comes last in the file among those of entry points.
    const py::Node* lastDefinition() const { return lastDefinition_; }

    /// Whether this FunctionDef or Lambda names an entry point, or anything that does.
    bool leadsToEntry(const py::Node* function) const { return leading_.contains(function); }
    /// Whether one of those has this name.
    bool isCallerName(std::string_view name) const { return callerNames_.contains(name); }
    /// Whether some function uses this name.
    bool isUsedInFunction(std::string_view name) const;

    /// The statements of the top level that `entry` seems to need. It is a guess, which the caller must verify.
    std::vector<const py::Node*> sliceFor(const EntryPoint& entry) const;

private:
    void findCallers(const Outline& outline);
    void sortStatements(const py::Node& root);

    using Statements = std::vector<const py::Node*>;

    std::unordered_map<std::string_view, const EntryPoint*> named_;
    std::unordered_map<const py::Node*, Entries> owners_;
    std::unordered_map<std::string_view, Entries> spelled_;
    const py::Node* lastDefinition_ = nullptr;
    /// By name, the functions and the top-level assignments that use it.
    std::unordered_map<std::string_view, Statements> users_;
    std::unordered_set<const py::Node*> leading_;
    std::unordered_set<std::string_view> callerNames_;
    std::unordered_set<std::string_view> leadingNames_;
    /// The top level: what only binds names, by those names; and all else that does not lead to an entry point.
    std::unordered_map<std::string_view, Statements> binders_;
    Statements common_;
};

}  // namespace tileplan::pykernel
