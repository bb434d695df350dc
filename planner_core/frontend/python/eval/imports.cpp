#include <algorithm>

#include <fmt/format.h>

#include "planner_core/frontend/python/library/library.h"
#include "planner_core/frontend/python/packages.h"
#include "planner_core/frontend/python/text.h"

// The import statements, and the names that they bind.
namespace tileplan::py {
namespace {

void importAll(In in, Value from) {
    State& state = in.state();
    auto* module = from.as<Module>();
    const auto listed = module != nullptr ? module->scope.variables.find("__all__") : std::nullopt;
    const auto exported = listed ? in.elements(*listed) : std::nullopt;
    Module& into = *state.scope().module;
    const bool incomplete = module == nullptr || (!exported && (listed || module->scope.variables.doubt != nullptr));
    if (incomplete) {
        forgetGlobals(in, into, in.unknown(Message::verbatim(abridged(state.frame().statement->source()))));
    }
    if (module != nullptr && (!listed || exported)) {
        for (const Value name : exported.value_or(std::vector<Value>())) {
            // It may be a submodule, which is imported now.
            if (const auto text = name.asString(); text && !module->scope.variables.find(*text)) {
                bindName(in, *text, in.findAttribute(from, *text));
            }
        }
        // The library makes its names on demand, but they replace those that are bound already.
        for (const auto& entry :
             module->name == "math" ? into.scope.variables.entries() : std::vector<Namespace::Entry>()) {
            in.findAttribute(from, entry.name);
        }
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

/// Notes an import of a module that is not found, if the file never uses what it binds.
void noteIfForEffect(In in, const Node& alias, Value module, std::string_view path) {
    if (!module.isUnknown() || isListedPackage(path) || alias.name == "*" ||
        alias.tree != in.state().mainModule->tree) {
        return;
    }
    spend(in, static_cast<std::int64_t>(alias.tree->nodes.size() / 16));
    const Name name = boundName(alias);
    if (std::ranges::none_of(alias.tree->nodes, [&](const Node& node) {
            return node.kind == NodeKind::Name && node.name == name && node.parent != &alias;
        })) {
        in.state().importForEffect = alias.parent;
    }
}

}  // namespace

void execImport(In in, const Node& node) {
    if (node.kind == NodeKind::Import) {
        for (const Node* alias : node.items) {
            const Value module = noteIfMissing(in, importModule(in, alias->name.text));
            noteIfForEffect(in, *alias, module, alias->name.text);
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
            const Value unknown = importedUnknown(in, path);
            notePossibleError(in, unknown, builtinClass(in, "ImportError"));
            bindImported(in, *alias, unknown);
        }
    }
}

}  // namespace tileplan::py
