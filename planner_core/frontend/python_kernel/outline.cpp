#include "planner_core/frontend/python_kernel/outline.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "planner_core/frontend/python_kernel/contents.h"
#include "planner_core/frontend/python_kernel/foreign.h"
#include "planner_core/frontend/python_kernel/size_variables.h"

namespace tileplan::pykernel {
namespace {

using py::Node;
using py::NodeKind;

constexpr std::string_view kJit = "jit lazy_jit";

Mentions mentionsOf(const py::Tree& tree) {
    Mentions mentions;
    for (const Node& node : tree.nodes) {
        if (node.kind == NodeKind::Name || node.kind == NodeKind::Attribute || node.kind == NodeKind::Keyword) {
            mentions.names.insert(node.name.text);
        } else if (node.kind == NodeKind::Alias) {
            const bool from = node.parent->kind == NodeKind::ImportFrom;
            mentions.names.insert(node.name.text);
            mentions.imports.insert(
                fmt::format("{}{}{}", from ? node.parent->name.text : "", from ? "." : "", node.name.text));
        }
    }
    return mentions;
}

bool isTileLangJit(const Node& function, const Mentions& mentions) {
    const auto isOthers = [](const Node* decorator) {
        const std::string_view text = decorator->source();
        return text.starts_with("triton") || text.starts_with("numba") || text.starts_with("jax");
    };
    return mentions.hasImport("tilelang") && hasDecorator(function, kJit) &&
           std::ranges::none_of(function.extra, isOthers);
}

/// The other functions whose names it uses.
std::vector<const Contents*> namedBy(const Contents& one, const ContentsByName& all) {
    std::vector<const Contents*> named;
    for (auto use = one.uses.begin(); use != one.uses.end(); use = one.uses.upper_bound(use->first)) {
        for (auto [other, end] = all.equal_range(use->first); other != end; ++other) {
            named.insert(named.end(), other->second != &one ? 1 : 0, other->second);
        }
    }
    return named;
}

/// The public functions that come to a launch only by way of others of the file.
std::unordered_set<const Contents*> publicCallers(const std::vector<Contents>& all) {
    std::multimap<std::string_view, const Contents*> callers;
    std::vector<const Contents*> pending;
    for (const Contents& one : all) {
        for (auto use = one.uses.begin(); use != one.uses.end(); use = one.uses.upper_bound(use->first)) {
            if (use->second->kind == NodeKind::Name) {
                callers.emplace(use->first, &one);
            }
        }
        pending.insert(pending.end(), one.holdsKernel() ? 1 : 0, &one);
    }
    std::unordered_set<const Contents*> found;
    while (!pending.empty()) {
        auto [caller, end] = callers.equal_range(pending.back()->function->name.text);
        for (pending.pop_back(); caller != end; ++caller) {
            if (!caller->second->holdsKernel() && found.insert(caller->second).second) {
                pending.push_back(caller->second);
            }
        }
    }
    std::erase_if(found, [](const Contents* one) { return one->function->name.text.starts_with('_'); });
    return found;
}

/// A function with a prim_func is an entry point. One with a bare launch is one unless it only serves another.
std::vector<const Contents*> chooseEntries(const PythonDialect& dialect, const std::vector<Contents>& all,
                                           const Mentions& mentions) {
    const auto standsAlone = [&](const Contents& one) {
        return !one.primFuncs.empty() || std::ranges::any_of(one.launches, [&](const Node* launch) {
            return dialect.listsEveryLaunch() || hasDecorator(*launch->enclosing(NodeKind::FunctionDef), kJit);
        });
    };
    const auto operators = dialect.listsEveryLaunch() ? publicCallers(all) : std::unordered_set<const Contents*>();
    std::vector<const Contents*> kernels;
    for (const Contents& one : all) {
        if (one.holdsKernel() || isTileLangJit(*one.function, mentions) || operators.contains(&one)) {
            kernels.push_back(&one);
        }
    }
    ContentsByName byName;
    for (const Contents* one : kernels) {
        byName.emplace(one->function->name.text, one);
    }
    std::unordered_set<const Contents*> used;
    for (const Contents* one : kernels) {
        std::ranges::copy(namedBy(*one, byName), std::inserter(used, used.end()));
    }
    std::vector<const Contents*> entries;
    for (const Contents* one : kernels) {
        const auto isWrapped = [&](const Contents* other) { return standsAlone(*other); };
        if (standsAlone(*one) || operators.contains(one) ||
            (one->holdsKernel() ? !used.contains(one) : std::ranges::none_of(namedBy(*one, byName), isWrapped))) {
            entries.push_back(one);
        }
    }
    return entries;
}

void addBuilder(Outline& outline, EntryPoint& entry, const Node& function) {
    if (outline.builders.insert(&function).second || function.name.text == "__init__") {
        for (const Node* parameter : function.items) {
            entry.parameters.emplace_back(parameter->name.text);
        }
    }
}

void addBuilders(Outline& outline, EntryPoint& entry, const Contents& contents) {
    const Node& root = *contents.function;
    if (!hasDecorator(root, "prim_func")) {
        addBuilder(outline, entry, root);
    }
    if (const Node* constructor = constructorOf(root)) {
        addBuilder(outline, entry, *constructor);
    }
    const auto addAround = [&](const Node* inner) {
        for (const Node* outer = inner->enclosing(NodeKind::FunctionDef); outer != nullptr && outer != &root;
             outer = outer->enclosing(NodeKind::FunctionDef)) {
            const bool buildsPrimFunc =
                inner->kind == NodeKind::FunctionDef && !hasDecorator(*outer, "prim_func macro");
            if (buildsPrimFunc || hasDecorator(*outer, kJit)) {
                addBuilder(outline, entry, *outer);
            }
        }
    };
    std::ranges::for_each(contents.primFuncs, addAround);
    std::ranges::for_each(contents.launches, addAround);
    for (const Node* call : contents.constants) {
        const auto names = call->items.empty() ? std::nullopt : call->items.front()->constant.asString();
        for (const std::string_view name : splitWords(names.value_or(""))) {
            entry.parameters.emplace_back(name);
        }
    }
}

void addEntry(Outline& outline, const Contents& contents, const ContentsByName& all, const ModuleTargets& module,
              std::map<std::string, std::size_t>& places) {
    std::string name(contents.function->name.text);
    for (const Node* owner = contents.function->enclosing(NodeKind::ClassDef); owner != nullptr;
         owner = owner->enclosing(NodeKind::ClassDef)) {
        name = fmt::format("{}.{}", owner->name.text, name);
    }
    const auto [place, isNew] = places.try_emplace(name, outline.entries.size());
    if (isNew) {
        outline.entries.push_back({.name = name, .launchesOnce = true});
    }
    EntryPoint* entry = &outline.entries[place->second];
    entry->definitions.push_back(contents.function);
    entry->launchesOnce = entry->launchesOnce && contents.launches.size() == 1 &&
                          runsOnce(*contents.launches.front(), contents) &&
                          std::ranges::none_of(namedBy(contents, all), [](const Contents* other) {
                              return !other->launches.empty() && other->primFuncs.empty();
                          });
    entry->globals.merge(globalsOf(contents));
    entry->layoutVariables.merge(layoutVariablesOf(contents, all));
    for (const auto& [variable, node] : contents.uses) {
        if (node->kind == NodeKind::Name) {
            entry->variables.insert(variable);
        }
    }
    addBuilders(outline, *entry, contents);
    addSizeVariables(contents, all, module, *entry);
}

bool holdsPrimFunc(const Node& node) {
    return std::ranges::any_of(node.children(), [](const Node* child) {
        return child->isStatement() &&
               ((child->kind == NodeKind::FunctionDef && hasDecorator(*child, "prim_func")) || holdsPrimFunc(*child));
    });
}

}  // namespace

int Mentions::count(std::string_view words) const {
    return static_cast<int>(std::ranges::count_if(splitWords(words), [&](auto word) { return names.contains(word); }));
}

bool Mentions::hasImport(std::string_view module) const {
    const std::string prefix = fmt::format("{}.", module);
    const auto within = imports.lower_bound(prefix);
    return imports.contains(module) || (within != imports.end() && within->starts_with(prefix));
}

bool PythonDialect::isLaunch(const Node& call) const {
    const std::string_view name = call.calleeName();
    return call.parent->kind == NodeKind::WithItem &&
           (name == "Kernel" || name == "MixedKernel" || name == "PersistentKernel");
}

Outline makeOutline(std::shared_ptr<const py::Tree> tree, const std::vector<const PythonDialect*>& dialects,
                    bool named) {
    Outline outline{.tree = std::move(tree)};
    const Mentions mentions = mentionsOf(*outline.tree);
    outline.hasStarImport = mentions.names.contains("*");
    outline.dialect = *std::ranges::max_element(dialects, {}, [&](const auto* one) { return one->signs(mentions); });
    const std::vector<Contents> all = contentsOf(outline);
    ContentsByName byName;
    for (const Contents& one : all) {
        byName.emplace(one.function->name.text, &one);
    }
    std::map<std::string, std::size_t> places;
    const ModuleTargets module = moduleTargetsOf(*outline.tree);
    for (const Contents* contents : chooseEntries(*outline.dialect, all, mentions)) {
        addEntry(outline, *contents, byName, module, places);
    }
    if (!named) {
        refuseForeignKernels(outline, mentions, all);
    }
    return outline;
}

bool hasDecorator(const Node& function, std::string_view words) {
    return std::ranges::any_of(function.extra, [&](const Node* decorator) {
        const std::string_view name =
            decorator->kind == NodeKind::Call ? decorator->calleeName() : decorator->lastName();
        return std::ranges::count(splitWords(words), name) > 0;
    });
}

const Node* outermostFunction(const Node& node) {
    const Node* found = nullptr;
    for (const Node* outer = &node; outer != nullptr; outer = outer->parent) {
        found = outer->kind == NodeKind::FunctionDef ? outer : found;
    }
    return found;
}

bool isEager(const Node& function) {
    return hasDecorator(function, kJit) && !holdsPrimFunc(function);
}

const Node* constructorOf(const Node& method) {
    if (method.parent == nullptr || method.parent->kind != NodeKind::ClassDef) {
        return nullptr;
    }
    const auto found = std::ranges::find_if(method.parent->body, [](const Node* member) {
        return member->kind == NodeKind::FunctionDef && member->name.text == "__init__";
    });
    return found == method.parent->body.end() ? nullptr : *found;
}

}  // namespace tileplan::pykernel
