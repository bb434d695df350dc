#include "planner_core/frontend/python_kernel/annotations/recorder.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "planner_core/frontend/python_kernel/annotations/contexts.h"
#include "planner_core/frontend/python_kernel/annotations/naming.h"
#include "planner_core/frontend/python_kernel/annotations/statements.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using py::Value;
using Kind = py::NodeKind;

/// No entry can be written at a statement that runs more often, so the search for names there is not worth its time.
constexpr int kMaxRuns = 64;

/// The condition, within its statement, without which `call` gives way to something that is no new buffer.
std::string guardOf(const Node* call) {
    std::string guard;
    for (const Node* node = call; node && node->parent && !node->isStatement(); node = node->parent) {
        const Node& parent = *node->parent;
        if (parent.kind == Kind::ListComp || parent.kind == Kind::DictComp || parent.kind == Kind::GeneratorExp) {
            guard.clear();
        } else if (parent.kind == Kind::IfExp && node != parent.test) {
            const bool holds = node == parent.value;
            if (!holdsKind(holds ? *parent.other : *parent.value, Kind::Call)) {
                const std::string condition = conditionText(*parent.test, holds);
                guard = guard.empty() ? condition : "(" + condition + ") and (" + guard + ")";
            }
        }
    }
    return guard;
}

/// What `call` passes for the parameter of `function` that `name` is, if the function has no other use for it but
/// in assertions that always run.
const Node* argumentFor(const Node& name, const py::Function& function, const Node& call) {
    const py::Nodes parameters = function.node->items;
    const auto parameter = std::ranges::find(parameters, name.name, &Node::name);
    const auto isOtherUse = [&](const Node* use) {
        return use != &name && (use->statement()->kind != Kind::Assert || use->statement()->parent != function.node);
    };
    if (name.kind != Kind::Name || parameter == parameters.end() || (*parameter)->passing == py::Passing::Star ||
        call.calleeName() != function.node->name.text ||
        std::ranges::any_of(usesOf(*function.node, name.name.text), isOtherUse)) {
        return nullptr;
    }
    if (const auto keyword = std::ranges::find(call.keys, name.name, &Node::name); keyword != call.keys.end()) {
        return (*keyword)->value;
    }
    const std::size_t position = parameter - parameters.begin() - (function.owner ? 1 : 0);
    const bool starred = std::ranges::count(call.items, Kind::Starred, &Node::kind) > 0;
    return position < call.items.size() && !starred ? call.items[position] : nullptr;
}

/// Whether `function` does nothing but make `call`, and check its arguments.
bool onlyForwards(const Node& function, const Node* call) {
    return function.kind == Kind::FunctionDef && std::ranges::all_of(function.body, [&](const Node* statement) {
               return statement->kind == Kind::Assert ||
                      (statement->kind == Kind::Expr &&
                       (statement->value == call || statement->value->kind == Kind::Constant));
           });
}

/// In `(take(), 512)[1]`, which an earlier write may have left, the number.
const Node* selectedIn(const Node* value) {
    const bool selects = value && value->kind == Kind::Subscript && value->value->kind == Kind::Tuple &&
                         value->value->items.size() == 2 && value->other->source() == "1";
    return selects ? value->value->items[1] : value;
}

bool runsDeviceFunction(const py::Frame* frame) {
    return frame->function != nullptr && isDeviceFunction(*frame->function->node);
}

void readValue(Value value, MapEntry& entry) {
    if (const auto pair = value.asItems(); pair && pair->size() == 2) {
        entry.mode = (*pair)[1].asString().value_or("");
        value = (*pair)[0];
    } else if (const auto mode = value.asString()) {
        entry.mode = *mode;
        entry.modeOnly = true;
    }
    if (!value.is(py::Type::Bool)) {
        entry.number = value.asInt();
    }
}

}  // namespace

class Recorder::Notes {
public:
    Notes(std::shared_ptr<const py::Tree> tree, const Node* launch, Identify identify)
        : identify_(std::move(identify)), contexts_(*tree, map_->contexts) {
        map_->tree = std::move(tree);
        map_->launch = own(launch) ? launch->statement() : nullptr;
    }

    void allocated(py::Interpreter& in, Value buffer) {
        const int number = identify_(buffer);
        if (number < 0) {
            return;
        }
        objects_.try_emplace(number, buffer);
        contexts_.note(in);
        if (const Node* call = own(in.currentCall()); call && map_->module.empty() && call->kind == Kind::Call &&
                                                      call->value->kind == Kind::Attribute &&
                                                      call->calleeName().starts_with("alloc_")) {
            map_->module = py::dottedName(*call->value->value);
        }
        for (const py::Frame* frame : in.frames()) {
            const Node* statement = own(frame->statement);
            if (statement && statement->body.empty() && statement->kind != Kind::Return) {
                watched_[statement].unnamed.emplace(number, guardOf(frame->call));
            }
            for (; statement && statement->kind != Kind::FunctionDef; statement = statement->parent) {
                if (isLoop(*statement)) {
                    watched_[statement].unnamed.emplace(number, "");
                }
            }
        }
    }

    void executed(py::Interpreter& in, const Node& statement) {
        if (own(&statement)) {
            map_->ran.insert(&statement);
        }
        const auto found = watched_.find(&statement);
        if (found == watched_.end()) {
            return;
        }
        Watch& watch = found->second;
        std::map<int, std::string> unnamed = std::exchange(watch.unnamed, {});
        if (++watch.runs > kMaxRuns) {
            return;
        }
        std::set<int> wanted;
        for (const auto& [number, guard] : unnamed) {
            wanted.insert(number);
        }
        for (auto& [number, name] : findNames(in, statement, wanted, identify_)) {
            const auto [slot, isNew] = watch.bindings.try_emplace(name.key, map_->bindings.size());
            if (isNew) {
                map_->bindings.push_back({&statement,
                                          std::move(name.key),
                                          std::move(name.variable),
                                          isView(number, name.value),
                                          std::move(unnamed[number]),
                                          {},
                                          0,
                                          std::move(name.steps)});
            }
            map_->bindings[slot->second].storages.push_back(number);
            named_.emplace_back(number, slot->second);
        }
    }

    void annotated(py::Interpreter& in, AnnotationKind subject, std::string_view function, Value map) {
        const Node* node = in.currentCall();
        const auto [slot, isNew] = calls_.try_emplace({node, subject}, map_->calls.size());
        if (isNew) {
            const bool editable = own(node) && node->kind == Kind::Call;
            map_->calls.push_back(
                {subject, std::string(function), editable ? node : nullptr, node ? node->position() : SourcePos()});
        }
        MapCall& call = map_->calls[slot->second];
        ++call.runs;
        noteVariables(in, call);
        contexts_.note(in);
        const Node* caller = helperCall(in.frames(), in.frames().size() - 1, *map_->tree);
        const py::Dict* dict = map.is(py::Type::Dict) ? map.as<py::Dict>() : nullptr;
        call.opaque = call.opaque || !dict || dict->doubt;
        if (const auto* unknown = map.as<py::Opaque>(); unknown && unknown->candidates.is(py::Type::Dict)) {
            dict = unknown->candidates.as<py::Dict>();
        }
        for (std::size_t index = 0; dict && index < dict->entries.size(); ++index) {
            const py::Dict::Entry& item = dict->entries[index];
            MapEntry entry{.call = slot->second, .storage = identify_(item.key), .caller = caller};
            entry.keyIsView = isView(entry.storage, item.key);
            readValue(item.value, entry);
            locate(in, item.source, entry);
            entry.value = selectedIn(entry.value);
            call.entries.push_back(static_cast<int>(map_->entries.size()));
            map_->entries.push_back(std::move(entry));
        }
    }

    std::shared_ptr<const SourceMap> finish(std::span<const StorageId> storages) {
        const auto finalId = [&](int number) {
            return number >= 0 && std::cmp_less(number, storages.size()) ? storages[number] : kNoStorage;
        };
        for (MapEntry& entry : map_->entries) {
            entry.storage = finalId(entry.storage);
        }
        for (Binding& binding : map_->bindings) {
            binding.runs = watched_[binding.statement].runs;
            std::ranges::transform(binding.storages, binding.storages.begin(), finalId);
        }
        for (const auto& [number, binding] : named_) {
            if (const StorageId storage = finalId(number); storage != kNoStorage) {
                map_->bindingsOf.resize(std::max<std::size_t>(map_->bindingsOf.size(), storage + 1));
                map_->bindingsOf[storage].push_back(binding);
            }
        }
        return std::move(map_);
    }

private:
    /// A statement during which buffers were allocated.
    struct Watch {
        /// Those of the run under way, each with its Binding::guard.
        std::map<int, std::string> unnamed;
        int runs = 0;
        /// By key, indices into AnnotationMap::bindings.
        std::map<std::string, int> bindings;
    };

    const Node* own(const Node* node) const { return node && node->tree == map_->tree.get() ? node : nullptr; }

    bool isView(int number, Value value) const {
        const auto found = objects_.find(number);
        return found == objects_.end() || !found->second.identical(value);
    }

    void noteVariables(py::Interpreter& in, MapCall& call) {
        const std::span<py::Frame* const> frames = in.frames();
        const auto found = std::ranges::find_if(frames.rbegin(), frames.rend(), runsDeviceFunction);
        if (found == frames.rend() || (*found)->call == nullptr || !visited_.insert((*found)->call).second) {
            return;
        }
        const py::Frame& frame = **found;
        const auto [known, isNew] = assigned_.try_emplace(frame.function->node);
        if (isNew) {
            visitAssigned(*frame.function->node, [&, &names = known->second](std::string_view name, const Node& by) {
                // `T.meta_var` keeps a value out of the device's code.
                if (by.kind != Kind::For && by.value != nullptr && by.value->calleeName() != "meta_var") {
                    names.insert(name);
                }
            });
        }
        visitAll(*frame.call, [&, &names = known->second](const Node& node) {
            if (node.kind == Kind::Name && names.contains(node.name.text) &&
                frame.scope->lookUp(node.name).value_or(Value()).isNumber()) {
                call.variables.push_back(&node);
            }
        });
    }

    void locate(py::Interpreter& in, const py::EntrySource& source, MapEntry& entry) const {
        const Node* site = source.site;
        if (site == nullptr || source.value == nullptr) {
            entry.site = own(site);
            return;
        }
        const bool stores = site->kind == Kind::Assign &&
                            std::ranges::count(site->items, Kind::Subscript, &Node::kind) == std::ssize(site->items);
        entry.site = own(site);
        entry.value = stores || !site->isStatement() ? own(source.value) : nullptr;
        entry.handle = own(stores ? site : site->kind == Kind::Dict ? source.key : nullptr);
        followToCaller(in, source, entry);
    }

    /// In a helper such as `pin(buffer, offset)`, what there is to edit stands where the helper is called.
    void followToCaller(py::Interpreter& in, const py::EntrySource& source, MapEntry& entry) const {
        const std::span<py::Frame* const> frames = in.frames();
        const py::Function* helper = frames.size() < 2 ? nullptr : frames.back()->function;
        const Node* caller = helper ? own(frames[frames.size() - 2]->call) : nullptr;
        if (!caller || caller->kind != Kind::Call || source.site->kind != Kind::Dict ||
            source.site->tree != helper->node->tree || !helper->node->contains(*source.site)) {
            return;
        }
        if (const Node* argument = argumentFor(*source.value, *helper, *caller)) {
            entry.value = argument;
        }
        if (source.site->items.size() == 1 && caller->parent->kind == Kind::Expr && !caller->items.empty() &&
            caller->calleeName() == helper->node->name.text && onlyForwards(*helper->node, in.currentCall())) {
            entry.handle = caller->parent;
        }
    }

    Identify identify_;
    std::shared_ptr<AnnotationMap> map_ = std::make_shared<AnnotationMap>();
    ContextNotes contexts_;
    std::unordered_map<int, Value> objects_;
    std::unordered_map<const Node*, Watch> watched_;
    std::map<std::pair<const Node*, AnnotationKind>, int> calls_;
    /// For MapCall::variables: the calls that were searched, and the names that each function assigns.
    std::set<const Node*> visited_;
    std::map<const Node*, std::set<std::string_view>> assigned_;
    /// A buffer's number and an index into AnnotationMap::bindings, in the order in which they were found.
    std::vector<std::pair<int, int>> named_;
};

Recorder::Recorder(std::shared_ptr<const py::Tree> tree, const Node* launch, Identify identify)
    : notes_(std::make_unique<Notes>(std::move(tree), launch, std::move(identify))) {}

Recorder::~Recorder() = default;

void Recorder::allocated(py::Interpreter& in, Value buffer) {
    notes_->allocated(in, buffer);
}

void Recorder::annotated(py::Interpreter& in, AnnotationKind subject, std::string_view function, Value map) {
    notes_->annotated(in, subject, function, map);
}

void Recorder::executed(py::Interpreter& in, const Node& statement) {
    notes_->executed(in, statement);
}

std::shared_ptr<const SourceMap> Recorder::finish(std::span<const StorageId> storages) {
    return notes_->finish(storages);
}

}  // namespace tileplan::annotations
