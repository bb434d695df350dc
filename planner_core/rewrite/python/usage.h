#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "planner_core/frontend/python/syntax.h"

namespace tileplan::annotations {

/// What the text of a file tells of its code at all parameter values, branches that did not run included.
class Usage {
public:
    using NodeList = std::vector<const py::Node*>;

    explicit Usage(const py::Tree& tree) : tree_(tree) {}

    /// Whether nothing but its value, or the layout, would be missed if it were not evaluated.
    bool isPure(const py::Node& code);
    /// Whether the map that an expression gives, or that `map[key] = value` fills, is read by annotation calls alone.
    bool servesOnlyLayout(const py::Node& site);

    /// The Names that stand for the same variable as a Name or a Parameter. For an Attribute, all of its name.
    NodeList sameAs(const py::Node& holder);
    /// The `def`s and classes of this name.
    NodeList definitionsOf(std::string_view name);
    /// The function that has the variable for its own, or else the module.
    const py::Node& ownerOf(std::string_view name, const py::Node& from);
    /// `wanted`, with a number if the file has that name or if it was given out before.
    std::string freshName(const std::string& wanted);
    /// Whether the file gives a name, such as a built-in's, a meaning of its own for code at `from`.
    bool rebinds(std::string_view name, const py::Node& from);
    bool mentions(std::string_view name) { return !named(name).empty(); }

private:
    const NodeList& named(std::string_view name);
    bool acts(const py::Node& node);
    bool isPureCall(const py::Node& call);
    bool isOwnContainer(const py::Node& holder, const py::Node& from);
    bool holdsIterator(const py::Node& name);
    bool flowsOnlyToLayout(const py::Node& map);
    bool argumentServes(const py::Node& call, const py::Node& argument);
    bool holderServes(const py::Node& holder);

    const py::Tree& tree_;
    std::unordered_map<std::string_view, NodeList> named_;
    std::map<std::pair<const py::Node*, std::string_view>, bool> owns_;
    std::unordered_map<const py::Node*, bool> pure_;
    std::unordered_map<const py::Node*, bool> serves_;
    std::set<std::string> given_;
};

/// Whether it is a built-in, or a method or a function of a library, that only computes.
bool onlyComputes(const py::Node& callee);

}  // namespace tileplan::annotations
