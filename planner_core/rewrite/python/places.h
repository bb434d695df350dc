#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "planner_core/frontend/python_kernel/annotations/annotation_map.h"
#include "planner_core/rewrite/python/usage.h"

namespace tileplan::annotations {

/// The name by which a new entry should refer to the storage. Null if it has none.
const Binding* bestBinding(const AnnotationMap& map, StorageId storage);
/// Whether the key holds a new buffer each time that its statement runs.
bool isSteady(const Binding& binding);

/// Decides where in the source a name may be used.
class Places {
public:
    /// With `oneCall`, as many entries as can be are to share one call.
    Places(const AnnotationMap& map, Usage& usage, bool oneCall);

    /// Whether an entry in `statement` would find the buffer under this name, and run exactly when it is allocated.
    bool fits(const Binding& binding, const py::Node& statement);
    /// The name for an entry that takes over from one in `call`. Where each arm of an `if` before the call binds that
    /// name, the old entry held for all of them, so the name counts from the end of the `if`. Null if there is none.
    const Binding* bindingFor(StorageId storage, const py::Node* call);
    /// The binding, with a guard that also tests whether its key gives a buffer at `site`. bindingFor() gives such
    /// ones.
    const Binding& guarded(const Binding& binding, const py::Node& site);
    /// The binding, with `condition` before its guard.
    const Binding& under(const std::string& condition, const Binding& binding);
    /// Under what condition `statement` finds the buffer by this name; empty for always. Nothing if it cannot.
    std::optional<std::string> conditionFor(const Binding& binding, const py::Node& statement);
    /// The last statement of the binding's block after which its name still holds the buffer.
    const py::Node& lastValid(const Binding& binding);
    /// The statement to put a new call after, from `first` to `last` of one block.
    const py::Node& anchor(AnnotationKind subject, const py::Node& first, const py::Node& last) const;
    /// The statements of a function that assign `variable`, in source order.
    const std::vector<const py::Node*>& assignments(const py::Node& function, std::string_view variable);

private:
    /// The first statement after the binding's that assigns its variable; null if none does.
    const py::Node* rebinding(const Binding& binding);

    const AnnotationMap& map_;
    Usage& usage_;
    bool oneCall_;
    std::deque<Binding> changed_;
    std::unordered_map<const py::Node*, AnnotationKind> annotations_;
    std::unordered_set<const py::Node*> allocations_;
    std::map<const py::Node*, std::unordered_map<std::string_view, std::vector<const py::Node*>>> assignments_;
};

}  // namespace tileplan::annotations
