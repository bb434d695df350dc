#include <algorithm>

#include <fmt/format.h>

#include "planner_core/frontend/python/library/library.h"
#include "planner_core/frontend/python/packages.h"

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
    try {
        landForks(in, frame.forkDepth, Flow::Return, execBlock(in, block));
    } catch (const Stuck& stop) {
        const Value whole = &module;
        expose(in, {&whole, 1}, Reach::Changes, Until::Now, stop.cause);
    }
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

/// A module that is not found, or cannot be read, may import the user's modules and change them.
void importUnread(In in) {
    expose(in, finishedModules(in), Reach::Changes, Until::Now);
}

/// A module is run once, whoever imports it, and so exactly.
void load(In in, Module& module, const fs::path& file) {
    State& state = in.state();
    std::shared_ptr<const Tree> tree;
    try {
        tree = state.options.modules->load(file);
    } catch (const InputError& error) {
        module.provide = [reason = error.line()](In inner, std::string_view) {
            return importedUnknown(inner, "", reason);
        };
        module.scope.variables.doubt = in.unknown(error.line()).as<Opaque>();
        importUnread(in);
        return;
    }
    constexpr int kStepsPerNode = 2;
    spend(in, static_cast<std::int64_t>(tree->nodes.size()) * kStepsPerNode);
    reserve(in, tree->nodes.size() * sizeof(Node));
    const Setting exact(state.pace, Pace::Exact);
    const Setting importing(state.isImporting, true);
    const Setting importer(state.node, state.node);
    const std::size_t firstObject = state.objects.size();
    const Node* earlier = state.importForEffect;
    execute(in, module, std::move(tree), Errors::Tolerate);
    // It outlives the condition under which it was first imported, so a change to it there is conditional.
    if (!state.forks.empty()) {
        module.serial = module.scope.serial = 0;
        for (const auto& object : std::span(state.objects).subspan(firstObject)) {
            object->serial = object->type == Type::List || Dict::holds(object->type) ? 0 : object->serial;
        }
    }
    if (earlier != nullptr) {
        const Value whole = &module;
        state.node = earlier;
        expose(in, {&whole, 1}, Reach::Changes, Until::Now);
    }
}

Module* packageAt(In in, const fs::path& folder) {
    Module*& package = in.state().moduleFiles[folder];
    if (package == nullptr) {
        package = in.module(folder.filename().string());
        in.state().packageFolders[package] = folder;
        package->scope.variables.set("__path__", in.list({in.string(folder.string())}));
        const fs::path file = folder / "__init__.py";
        if (const auto own = in.state().moduleFiles.find(file); own != in.state().moduleFiles.end()) {
            package = own->second;
            in.state().packageFolders[package] = folder;
        } else if (isFile(in, file)) {
            load(in, *package, file);
        }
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

bool holdsModule(In in, const fs::path& folder, std::string_view name) {
    return isFile(in, folder / name / "__init__.py") || isFile(in, (folder / name).string() + ".py");
}

/// The folders of sys.path, then that of the importing file, and those above the packages that it and the first file
/// lie in. Nothing if it is not known which of two places the module comes from.
std::optional<std::vector<fs::path>> searchPath(In in, std::string_view name) {
    const fs::path home = folderOf(in.state().mainModule);
    const Value path = in.attribute(importModule(in, "sys"), "path");
    const auto* entries = (path.isOpaque() ? path.as<Opaque>()->candidates : path).as<Sequence>();
    if (entries == nullptr || (path.isOpaque() && (entries->escaped || entries->type != Type::List))) {
        return std::nullopt;
    }
    std::vector<fs::path> roots;
    bool found = false;
    for (const Value entry : entries->items) {
        const fs::path root = entry.asString().value_or("");
        const bool holds = entry.asString() && holdsModule(in, home / root, name);
        // A relative entry depends on the working directory, and the order of a list in doubt is not known.
        const bool unsure = entry.isOpaque() || (holds && root.is_relative() && resolved(home / root) != home);
        if (found ? holds && path.isOpaque() && resolved(root) != resolved(roots.back()) : unsure) {
            return std::nullopt;
        }
        if (!found && root.is_absolute()) {
            roots.push_back(root);
            found = holds;
        }
    }
    for (const fs::path& folder : {home, folderOf(in.state().scope().module)}) {
        if (!folder.empty()) {
            roots.push_back(folder);
        }
        for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
            if (above.filename() == name || isFile(in, above / "__init__.py")) {
                roots.push_back(above.parent_path());
            }
        }
    }
    return roots;
}

Module* findTopLevel(In in, std::string_view name) {
    const std::vector<fs::path> roots = searchPath(in, name).value_or(std::vector<fs::path>());
    for (const bool bare : {false, true}) {
        for (const fs::path& root : roots) {
            // A plain folder does not hide an installed package.
            if (Module* module = findIn(in, root, name, bare && !isListedPackage(name))) {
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
        importUnread(in);
    } else if (parent.is(Type::Module) || parent.is(Type::Native)) {
        if (const auto found = in.findAttribute(parent, in.keep(name))) {
            return *found;
        }
    }
    return importedUnknown(in, std::string(fullName));
}

}  // namespace

Value importRelative(In in, const Node& node) {
    fs::path folder = folderOf(in.state().scope().module);
    if (folder.empty()) {
        return importedUnknown(in, std::string(node.name.text), Message::verbatim(abridged(node.source())));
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

std::vector<Value> finishedModules(In in) {
    const State& state = in.state();
    std::vector<Value> modules;
    for (const auto& [path, module] : state.moduleFiles) {
        const auto isRunning = [own = module](const Frame* frame) { return frame->scope == &own->scope; };
        if (module != state.mainModule && std::ranges::none_of(state.frames, isRunning)) {
            modules.emplace_back(module);
        }
    }
    spend(in, static_cast<std::int64_t>(state.moduleFiles.size()));
    return modules;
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
        if (!isListedPackage(name) && state.unreadModules.emplace(name).second) {
            importUnread(in);
        }
        // Not remembered: another importer may find it beside itself.
        return importedUnknown(in, std::string(name));
    }
    state.modules.emplace(name, *module);
    return *module;
}

std::optional<Value> moduleAttribute(In in, Module& module, const Name& name) {
    State& state = in.state();
    const auto folder = state.packageFolders.find(&module);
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
    if (const auto hook = value || module.tree == nullptr ? std::nullopt : module.scope.variables.find("__getattr__")) {
        return callWith(in, *hook, {in.string(std::string(name.text))});
    }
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
        return nameValue(in, path, importedUnknown(in, path), true);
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
