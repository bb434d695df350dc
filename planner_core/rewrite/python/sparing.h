#pragma once

#include <map>
#include <optional>
#include <string>

#include "planner_core/frontend/python_kernel/annotations/annotation_map.h"
#include "planner_core/kernel/program.h"
#include "planner_core/rewrite/python/source_editor.h"

namespace tileplan::annotations {

/// Finds the conditions that hold for one kernel and for none of WriteOptions::spared.
class Sparing {
public:
    Sparing(const AnnotationMap& map, const WriteOptions& options, Usage& usage, SourceEditor& editor);

    /// For code at `site`: `block_M == 128`. Empty if no spared kernel gets there, or if the form is not Conditional.
    /// Where no value tells them apart, a helper gets a parameter that does. Nothing if that cannot be either.
    std::optional<std::string> conditionAt(const py::Node& site);
    /// Says where the new layout holds; empty if no condition was given out.
    std::string note() const;

private:
    std::optional<std::string> find(const Context& context);
    /// Those that mean the same all through the function, the likeliest cause of a layout first.
    std::vector<const VisibleValue*> candidates(const Context& context);

    const AnnotationMap& map_;
    std::vector<const AnnotationMap*> spared_;
    Usage& usage_;
    SourceEditor& editor_;
    /// By function.
    std::map<const py::Node*, std::optional<std::string>> conditions_;
};

}  // namespace tileplan::annotations
