#include "planner_core/frontend/python_kernel/annotations/annotation_map.h"

#include <algorithm>
#include <map>

#include "planner_core/frontend/python_kernel/annotations/statements.h"

namespace tileplan::annotations {

std::vector<StorageText> AnnotationMap::texts(std::size_t storages) const {
    std::vector<StorageText> all(storages);
    std::map<const py::Node*, int> served;
    for (const MapEntry& entry : entries) {
        ++served[entry.value];
    }
    for (const MapEntry& entry : entries) {
        if (entry.storage == kNoStorage) {
            continue;
        }
        StorageText& text = all[entry.storage];
        const py::Node* value = entry.value;
        if (calls[entry.call].subject == AnnotationKind::Offsets) {
            const bool isOwn = value != nullptr && served[value] == 1;
            text.pinBegin = isOwn ? value->begin : 0;
            text.pinEnd = isOwn ? value->end : 0;
            text.isPinComputed = value == nullptr || holdsKind(*value, py::NodeKind::Name);
        } else if (value != nullptr && !entry.modeOnly) {
            const bool hasMode = value->kind == py::NodeKind::Tuple && !value->items.empty();
            text.count = (hasMode ? value->items.front() : value)->source();
        }
    }
    return all;
}

bool AnnotationMap::offsetMayName(std::string_view variable) const {
    const auto context =
        std::ranges::find(contexts, launch != nullptr ? &functionOf(*launch) : nullptr, &Context::function);
    if (context == contexts.end()) {
        return false;
    }
    // What a `prim_func` assigns is no plain number to the compiler.
    const auto value = std::ranges::find(context->values, variable, &VisibleValue::expression);
    return value != context->values.end() && (value->owner == nullptr || !isDeviceFunction(*value->owner));
}

}  // namespace tileplan::annotations
