#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/frontend/python_kernel/annotations/annotation_map.h"

// How a file spells things, so that new text looks like its author's.
namespace tileplan::annotations {

struct NumberStyle {
    enum class Form {
        Decimal,
        /// `65_536`
        Grouped,
        Hex,
        /// `48 * 1024`, `48 * KB`, `48 << 10`
        Scaled,
    };

    Form form = Form::Decimal;
    /// Hex: the digits that it is padded to, and their case.
    std::size_t digits = 0;
    bool lowerCase = false;
    /// Scaled: what stands before and after the multiple, and the bytes that one stands for.
    std::string prefix;
    std::string suffix;
    Bytes unit = 1;

    std::string spell(Bytes value) const;
};

/// The style of the entry's own value. Nothing where that tells none, as with `0` or a name.
std::optional<NumberStyle> numberStyleOf(const MapEntry& entry);
/// The commonest among the kernel's pins.
NumberStyle numberStyleOf(const AnnotationMap& map);

/// The quotation mark of most of the file's strings.
char quoteOf(const py::Tree& tree);
/// The longest line that new text may make.
std::size_t widthOf(const py::Tree& tree);
/// What the file calls the module that has the annotations, with its dot: "T.". Empty if it imports the names.
std::string modulePrefix(const AnnotationMap& map);
/// The last name of the `from … import` to which `function` must be added before it can be called bare; else null.
const py::Node* importLacking(const py::Tree& tree, std::string_view function);
/// The first of `functions` that the file calls, whether or not that call runs; empty for none.
std::string_view calledIn(const py::Tree& tree, const std::vector<std::string_view>& functions);

/// `callee({…})` for a statement beside `neighbour`: on one line if it is short, else as the file lays out its maps.
/// Lines after the first lack the statement's own indentation. `deeper` is for one that will stand a level further in.
std::string mapCallText(const py::Node& neighbour, std::string_view callee, const std::vector<std::string>& entries,
                        bool deeper = false);
/// `{…}` alone, in the same way.
std::string mapText(const py::Node& neighbour, const std::vector<std::string>& entries, std::size_t column);

}  // namespace tileplan::annotations
