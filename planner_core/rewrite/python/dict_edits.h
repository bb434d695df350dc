#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "planner_core/frontend/python/syntax.h"
#include "planner_core/source/source_file.h"

namespace tileplan::annotations {

struct NewItem {
    /// `key: value`
    std::string text;
    /// The item to follow, if that stays and has a line to itself. Otherwise it follows the last keyed item.
    std::optional<std::size_t> after;
    /// It must follow every `**` too, to override what those bring.
    bool last = false;
};

struct DictChange {
    /// Indices into the dict's items.
    std::set<std::size_t> removed;
    std::vector<NewItem> added;
};

/// The edits that change a dict display in its own layout. They touch no item that stays, and keep every comment.
std::vector<TextEdit> dictEdits(const py::Node& dict, DictChange change, std::size_t width);

}  // namespace tileplan::annotations
