#include <algorithm>

#include <fmt/core.h>

#include "planner_core/frontend/python/library/library.h"

// Finds and runs modules.
namespace tileplan::py {
namespace fs = std::filesystem;

namespace {

fs::path resolved(const fs::path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

fs::file_type typeOf(In in, const fs::path& path) {
    constexpr int kCostOfASystemCall = 50;
    spend(in, kCostOfASystemCall);
    std::error_code ignored;
    return fs::status(path, ignored).type();
}

bool isFile(In in, const fs::path& path) {
    return typeOf(in, path) == fs::file_type::regular;
}

void runIn(In in, Module& module, Nodes block, Errors errors) {
    Activation frame;
    frame.scope = &module.scope;
    frame.errors = errors;
    const FrameEntry entry(in, frame);
    const Setting running(in.state().modulesRunning, in.state().modulesRunning + 1);
    orOpaque(in, [&] {
        landForks(in, frame.forkDepth, Flow::Return, execBlock(in, block));
        return Value();
    });
}

void execute(In in, Module& module, std::shared_ptr<const Tree> tree, Errors errors, Nodes only = {}) {
    module.tree = tree.get();
    module.scope.node = tree->root;
    module.scope.variables.set("__file__", in.string(resolved(tree->path).string()));
    module.scope.variables.set("__doc__", Value());
    module.scope.variables.set("__package__", Value());
    in.state().trees.push_back(std::move(tree));
    runIn(in, module, only.empty() ? module.tree->root->body : only, errors);
}

/// A module is run once, whoever imports it: so not under the importer's conditions, and exactly.
void load(In in, Module& module, const fs::path& file) {
    State& state = in.state();
    std::shared_ptr<const Tree> tree;
    try {
        tree = state.options.modules->load(file);
    } catch (const InputError& error) {
        module.provide = [reason = std::string(error.what())](In inner, std::string_view) {
            return importedUnknown(inner, "", reason);
        };
        return;
    }
    constexpr int kStepsPerNode = 20;
    spend(in, static_cast<std::int64_t>(tree->nodes.size()) * kStepsPerNode);
    reserve(in, tree->nodes.size() * sizeof(Node));
    const Setting unguarded(state.forks, {});
    const Setting exact(state.pace, Pace::Exact);
    const Setting untried(state.tryDepth, 0);
    execute(in, module, std::move(tree), Errors::Tolerate);
}

/// A package's `__init__.py` is run only when one of its attributes is wanted.
Module* packageAt(In in, const fs::path& folder) {
    Module*& package = in.state().moduleFiles[folder];
    if (package == nullptr) {
        package = in.module(folder.filename().string());
        in.state().packageFolders[package] = folder;
    }
    return package;
}

/// A folder with no `__init__.py` counts only if `bare` is set.
Module* findIn(In in, const fs::path& folder, std::string_view name, bool bare) {
    const fs::path base = folder / name;
    if (isFile(in, base / "__init__.py")) {
        return packageAt(in, resolved(base));
    }
    if (const fs::path file = base.string() + ".py"; isFile(in, file)) {
        const auto [entry, added] = in.state().moduleFiles.try_emplace(resolved(file));
        if (added) {
            entry->second = in.module(std::string(name));
            load(in, *entry->second, entry->first);
        }
        return entry->second;
    }
    return bare && typeOf(in, base) == fs::file_type::directory ? packageAt(in, resolved(base)) : nullptr;
}

fs::path folderOf(const Module* module) {
    return module != nullptr && module->tree != nullptr && !module->tree->path.empty()
               ? resolved(module->tree->path).parent_path()
               : fs::path();
}

/// Beside the first file and the importing one, where they add to sys.path, and above the packages that they lie in.
Module* findTopLevel(In in, std::string_view name) {
    std::vector<fs::path> roots;
    const Value added = in.attribute(importModule(in, "sys"), "path");
    for (const Value entry : added.as<Sequence>() != nullptr ? added.as<Sequence>()->items : std::vector<Value>()) {
        if (const auto text = entry.asString(); text && text->starts_with('/')) {
            roots.emplace_back(*text);
        }
    }
    for (const fs::path& folder : {folderOf(in.state().mainModule), folderOf(in.state().scope().module)}) {
        if (!folder.empty()) {
            roots.push_back(folder);
        }
        for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
            if (above.filename() == name || isFile(in, above / "__init__.py")) {
                roots.push_back(above.parent_path());
            }
        }
    }
    for (const bool bare : {false, true}) {
        for (const fs::path& root : roots) {
            if (Module* module = findIn(in, root, name, bare)) {
                return module;
            }
        }
    }
    return nullptr;
}

Value submodule(In in, Value parent, std::string_view name, std::string_view fullName) {
    auto& folders = in.state().packageFolders;
    if (const auto folder = folders.find(parent.as<Module>()); folder != folders.end()) {
        if (Module* found = findIn(in, folder->second, name, true)) {
            return found;
        }
    } else if (parent.is(Type::Module) || parent.is(Type::Native)) {
        if (const auto found = in.findAttribute(parent, in.keep(name))) {
            return *found;
        }
    }
    return importedUnknown(in, std::string(fullName), std::string(fullName));
}

/// Whether the `__init__.py` in `folder` could give `name` a meaning other than the submodule of that name.
bool mayRebind(In in, const fs::path& folder, const Name& name) {
    if (!isFile(in, folder / "__init__.py")) {
        return false;
    }
    std::shared_ptr<const Tree> tree;
    try {
        tree = in.state().options.modules->load(folder / "__init__.py");
    } catch (const InputError&) {
        return false;
    }
    spend(in, static_cast<std::int64_t>(tree->nodes.size()));
    return std::ranges::any_of(boundNames(*tree->root), [&](const Node* binder) { return boundName(*binder) == name; });
}

}  // namespace

Value importRelative(In in, const Node& node) {
    fs::path folder = folderOf(in.state().scope().module);
    if (folder.empty()) {
        return importedUnknown(in, std::string(node.name.text), abridged(node.source()));
    }
    for (Integer level = 1; level < node.constant.wide(); ++level) {
        folder = folder.parent_path();
    }
    Value module = packageAt(in, folder);
    for (std::string_view rest = node.name.text; !rest.empty();) {
        const std::string_view part = rest.substr(0, rest.find('.'));
        module = submodule(in, module, part, node.name.text);
        rest.remove_prefix(std::min(rest.size(), part.size() + 1));
    }
    return module;
}

void initialisePackage(In in, Module& module) {
    State& state = in.state();
    const auto folder = state.packageFolders.find(&module);
    if (folder != state.packageFolders.end() && !module.scope.variables.find("__path__")) {
        module.scope.variables.set("__path__", in.list({in.string(folder->second.string())}));
        if (const fs::path file = folder->second / "__init__.py"; isFile(in, file)) {
            load(in, module, file);
        }
    }
}

std::optional<Value> starImported(In in, const Module& module, const Name& name) {
    State& state = in.state();
    if (std::ranges::count(state.searching, &module) > 0) {
        return std::nullopt;
    }
    spend(in, 1);
    state.searching.push_back(&module);
    const AtExit done([&] { state.searching.pop_back(); });
    std::optional<Value> value;
    for (auto [entry, end] = state.starImports.equal_range(&module); entry != end; ++entry) {
        const auto found = descend(in, [&, from = entry->second] { return in.findAttribute(from, name); });
        value = found && (!value || !found->isUnknown()) ? found : value;
    }
    return value;
}

Value importModule(In in, std::string_view name) {
    State& state = in.state();
    if (const auto known = state.modules.find(name); known != state.modules.end()) {
        return known->second;
    }
    std::optional<Value> module = state.host.importModule(in, name);
    if (!module) {
        module = libraryModule(in, name);
    }
    if (const std::size_t dot = name.rfind('.'); !module && dot != std::string_view::npos) {
        const Value parent = descend(in, [&] { return importModule(in, name.substr(0, dot)); });
        module = submodule(in, parent, name.substr(dot + 1), name);
    } else if (Module* own = module ? nullptr : findTopLevel(in, name)) {
        module = own;
    } else if (!module) {
        // Not remembered: another importer may find it beside itself.
        return importedUnknown(in, std::string(name), std::string(name));
    }
    state.modules.emplace(name, *module);
    return *module;
}

std::optional<Value> moduleAttribute(In in, Module& module, const Name& name) {
    State& state = in.state();
    const auto folder = state.packageFolders.find(&module);
    if (folder != state.packageFolders.end() && !module.scope.variables.find("__path__") &&
        !mayRebind(in, folder->second, name)) {
        if (Module* found = findIn(in, folder->second, name.text, false)) {
            return found;
        }
    }
    initialisePackage(in, module);
    std::optional<Value> value = module.scope.variables.find(name);
    if (value) {
        return value;
    }
    if (folder != state.packageFolders.end()) {
        if (Module* found = findIn(in, folder->second, name.text, true)) {
            return found;
        }
    }
    value = starImported(in, module, name);
    if (value || module.tree != nullptr) {
        return value;
    }
    const std::string path = fmt::format("{}.{}", module.name, name.text);
    value = module.provide ? module.provide(in, name.text) : std::nullopt;
    if (const auto known = state.modules.find(path); !value && known != state.modules.end()) {
        value = known->second;
    }
    value = value ? value : state.host.importModule(in, path);
    value = value ? value : libraryModule(in, path);
    if (!value) {
        return nameValue(in, path, importedUnknown(in, path, path), true);
    }
    if (value->is(Type::Module)) {
        state.modules.emplace(path, *value);
    }
    module.scope.variables.set(in.keep(name.text), value);
    return value;
}

Module& Interpreter::run(std::shared_ptr<const Tree> tree, Errors errors, Nodes only) {
    const std::string stem = tree->path.stem().string();
    Module& made = *module(stem == "__main__" ? "main" : stem);
    if (state_->mainModule == nullptr) {
        state_->mainModule = &made;
    }
    if (!tree->path.empty()) {
        state_->moduleFiles[resolved(tree->path)] = &made;
    }
    execute(*this, made, std::move(tree), errors, only);
    return made;
}

void Interpreter::runMainBlocks(Module& module) {
    module.scope.variables.set("__name__", string("__main__"));
    for (const Node* const& statement : module.tree->root->body) {
        const std::string_view test = statement->kind == NodeKind::If ? statement->test->source() : "";
        if (test.find("__name__") != std::string_view::npos && test.find("__main__") != std::string_view::npos) {
            runIn(*this, module, {&statement, 1}, Errors::Tolerate);
        }
    }
}

}  // namespace tileplan::py
