#include <algorithm>

#include <fmt/core.h>

#include "planner_core/frontend/python/library/library.h"

// The import statements, and the names that they bind.
namespace tileplan::py {
namespace {

void importAll(In in, Value from) {
    State& state = in.state();
    if (auto* module = from.as<Module>()) {
        initialisePackage(in, *module);
        const auto listed = module->scope.variables.find("__all__");
        const auto exported = listed ? in.elements(*listed) : std::nullopt;
        for (const auto& [name, value] : std::vector(module->scope.variables.entries())) {
            const auto isThis = [text = name.text](Value entry) { return entry.asString() == text; };
            if (value && (exported ? std::ranges::any_of(*exported, isThis) : !name.text.starts_with('_'))) {
                bindName(in, name, value);
            }
        }
        if (module == state.scope().module || (module->tree != nullptr && !state.starImports.contains(module))) {
            return;
        }
    }
    state.starImports.emplace(state.scope().module, from);
}

void bindImported(In in, const Node& alias, Value value) {
    State& state = in.state();
    const Name name = boundName(alias);
    if (alias.parent->kind == NodeKind::ImportFrom) {
        if (state.scope().module == state.mainModule && state.scope().parent == nullptr) {
            value = nameConstant(in, alias, value);
        }
        value = nameValue(in, name.text, value, true);
    }
    bindName(in, name, value);
}

Value noteIfMissing(In in, Value module) {
    if (module.isUnknown()) {
        notePossibleError(in, module, builtinClass(in, "ModuleNotFoundError"));
    }
    return module;
}

}  // namespace

void execImport(In in, const Node& node) {
    if (node.kind == NodeKind::Import) {
        for (const Node* alias : node.items) {
            const Value module = noteIfMissing(in, importModule(in, alias->name.text));
            bindImported(in, *alias, alias->target != nullptr ? module : importModule(in, boundName(*alias).text));
        }
        return;
    }
    const Value from =
        noteIfMissing(in, node.constant.asInt() > 0 ? importRelative(in, node) : importModule(in, node.name.text));
    for (const Node* alias : node.items) {
        in.state().node = alias;
        const std::string path = fmt::format("{}.{}", node.name.text, alias->name.text);
        if (alias->name == "*") {
            importAll(in, from);
        } else if (const auto value = from.isOpaque() ? std::nullopt : in.findAttribute(from, alias->name)) {
            bindImported(in, *alias, *value);
        } else {
            bindImported(in, *alias, importedUnknown(in, path, path));
        }
    }
}

}  // namespace tileplan::py
