#pragma once

#include <vector>

#include "planner_core/frontend/python_kernel/annotations/annotation_map.h"

// Where a new call must stand to become a part of the kernel. In a plain Python helper it would only make a value.
namespace tileplan::annotations {

/// The outermost node that starts there; null if there is none in this file.
const py::Node* nodeAt(const py::Tree& tree, const SourcePos& where);
/// The statements of a launch or a macro that run `node`: its own, or else those that call its helper. Empty if they
/// cannot all be told.
std::vector<const py::Node*> deviceStatementsFor(const AnnotationMap& map, const py::Node& node);
/// Whether `node` is in a macro that another launch of the file may call.
bool servesOtherLaunch(const AnnotationMap& map, const py::Node& node);

}  // namespace tileplan::annotations
