#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "planner_core/frontend/python/syntax.h"
#include "planner_core/kernel/kernel.h"

// What a Recorder leaves for rewrite(). Every node is of the file that may be written.
namespace tileplan::annotations {

/// What an annotation call maps buffers to.
enum class AnnotationKind { Offsets, Versions };

/// What a function of this name annotates, in any Python dialect; nothing if it states neither.
inline std::optional<AnnotationKind> subjectOf(std::string_view function) {
    if (function == "annotate_buffer_versions") {
        return AnnotationKind::Versions;
    }
    const bool pins = function.ends_with("_offsets") || function.find("_address") != std::string_view::npos;
    return function.starts_with("annotate_") && pins ? std::optional(AnnotationKind::Offsets) : std::nullopt;
}

/// One step from a container to what it holds.
struct KeyStep {
    enum class Kind { Index, Key, Attribute };

    Kind kind = Kind::Index;
    /// How much of the whole key names the container.
    std::size_t holderLength = 0;
    /// The source of the index or the key, or the attribute's name.
    std::string text;
};

/// A name that holds a buffer once a statement is done.
struct Binding {
    const py::Node* statement = nullptr;
    /// "parts[0][1]", and the variable that it starts from.
    std::string key;
    std::string variable;
    /// The key is a view, not the allocation's own object.
    bool isView = false;
    /// The condition under which it is a buffer at all, as in `T.alloc_l1(…) if wanted else None`. May be empty.
    std::string guard;
    /// What the key stood for each time that the statement ran.
    std::vector<StorageId> storages;
    /// How often the statement ran. More than `storages` has, if the key did not always hold a new buffer.
    int runs = 0;
    /// From `variable` to the buffer.
    std::vector<KeyStep> steps;
};

/// An annotation call in the text, however often it ran.
struct MapCall {
    AnnotationKind subject = AnnotationKind::Offsets;
    /// "annotate_buffer_offsets"
    std::string function;
    /// Null if it is in another file.
    const py::Node* node = nullptr;
    SourcePos where;
    int runs = 0;
    /// Its map could not be evaluated.
    bool opaque = false;
    /// Indices into AnnotationMap::entries.
    std::vector<int> entries;
    /// The names, in the call or in that of its helper, of numbers that a `prim_func` or a macro assigns.
    std::vector<const py::Node*> variables;
};

/// One buffer's entry in one run of a call.
struct MapEntry {
    int call = 0;
    /// A scale-factor handle stands for itself.
    StorageId storage = kNoStorage;
    bool keyIsView = false;
    /// What made it: a dict, a comprehension, an assignment or a call. Null if that is in another file.
    const py::Node* site = nullptr;
    /// The expression that gives its value, followed through a helper's parameter. Null if there is none to edit.
    const py::Node* value = nullptr;
    /// What takes it away when deleted: a key of a dict, or a statement. Null if nothing does.
    const py::Node* handle = nullptr;
    /// Where the call is in a helper: the call of that, if it is in this file.
    const py::Node* caller = nullptr;
    /// The offset or the count, if that is an integer.
    std::optional<std::int64_t> number;
    /// Empty for none.
    std::string mode;
    bool modeOnly = false;
};

/// A variable, or a part of one, that a condition could test.
struct VisibleValue {
    /// "config.rows", and the variable that it starts from.
    std::string expression;
    std::string variable;
    /// Source that equals it; empty if there is none.
    std::string literal;
    /// The function or the module that has the variable.
    const py::Node* owner = nullptr;
    bool isUnknown = false;

    bool operator==(const VisibleValue&) const = default;
};

/// A function that was under way when a buffer was allocated or annotated.
struct Context {
    const py::Node* function = nullptr;
    /// For a helper that the launch calls from one place, that call.
    const py::Node* caller = nullptr;
    /// What it could see from then on, and saw alike each time that it ran.
    std::vector<VisibleValue> values;
};

struct AnnotationMap final : SourceMap {
    std::vector<StorageText> texts(std::size_t storages) const override;
    bool offsetMayName(std::string_view variable) const override;

    std::shared_ptr<const py::Tree> tree;
    /// The statement that starts the launch; null if it is in another file.
    const py::Node* launch = nullptr;
    /// The statements that ran within the launch, those of macros and helpers too.
    std::unordered_set<const py::Node*> ran;
    std::vector<MapCall> calls;
    std::vector<MapEntry> entries;
    std::vector<Binding> bindings;
    /// For each storage, indices into `bindings`, from the allocation outwards. It may be shorter than the kernel's.
    std::vector<std::vector<int>> bindingsOf;
    std::vector<Context> contexts;
    /// What the file writes before `.alloc_…`: "T". May be empty.
    std::string module;
};

/// Null unless a Recorder made the kernel's source map.
inline const AnnotationMap* annotationMapOf(const Kernel& kernel) {
    return dynamic_cast<const AnnotationMap*>(kernel.sourceMap.get());
}

}  // namespace tileplan::annotations
