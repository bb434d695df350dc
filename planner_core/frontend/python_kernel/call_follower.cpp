#include "planner_core/frontend/python_kernel/call_follower.h"

#include <algorithm>
#include <utility>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python/eval/state.h"
#include "planner_core/frontend/python_kernel/entry_tensors.h"

namespace tileplan::pykernel {
namespace {

using py::Node;
using py::NodeKind;
using py::Value;

/// A call that is not plain is read by running the file up to it. This is for all such calls of one kernel together.
constexpr std::size_t kMostReplayedStatements = 5'000'000;

/// A loop that makes no new call for this long is left, with what it changes unknown.
constexpr std::size_t kMostRepeats = 128;

std::size_t mixed(std::size_t hash, std::size_t more) {
    return std::hash<std::string>()(std::to_string(hash) + " " + std::to_string(more));
}

bool expectsException(const Node* item) {
    const std::string_view name = item->value->calleeName();
    return name == "raises" || name == "assertRaises" || name == "assertRaisesRegex";
}

bool isKnownWhole(const FoundArgument& argument) {
    return argument.value && std::ranges::count(argument.value->shape, std::optional<std::int64_t>()) == 0;
}

}  // namespace

CallFollower::CallFollower(const Outline& outline, const EntryIndex& index, py::Options options)
    : Script(outline, std::move(options)), index_(index), fingerprints_(in()) {}

CallSites CallFollower::findCalls() {
    CallSites found;
    std::unordered_map<const EntryPoint*, std::optional<Fingerprint>> imported;
    try {
        py::Module& module = in().run(outline().tree);
        for (const EntryPoint& entry : outline().entries) {
            imported[&entry] = stateOf(entry);
        }
        runCallers(module);
        for (const auto& variable : module.scope.variables.entries()) {
            found.globals.emplace(variable.name.text);
        }
    } catch (const InputError& error) {
        cut(nullptr, error.where(), error.message());
    }
    std::unordered_map<const EntryPoint*, Records> byEntry;
    for (std::size_t index = 0; index < records_.size(); ++index) {
        byEntry[records_[index].entry].push_back(index);
    }
    for (const EntryPoint& entry : outline().entries) {
        found.entries[&entry] = collect(entry, byEntry[&entry], imported[&entry]);
    }
    for (const py::Overridable& name : in().overridables()) {
        if (name.overridden) {
            found.overridden.insert(name.name);
        }
    }
    return found;
}

EntryCalls CallFollower::collect(const EntryPoint& entry, const Records& records,
                                 const std::optional<Fingerprint>& imported) {
    auto surest = FoundCall::Kind::MeantToFail;
    PassConfigs usual;
    for (const std::size_t index : records) {
        surest = std::min(surest, records_[index].call.kind);
        usual = usual.empty() ? records_[index].call.passConfigs : usual;
    }
    EntryCalls found;
    std::unordered_map<std::string, std::size_t> places;
    std::size_t cost = 0;
    for (const std::size_t index : records) {
        Record& record = records_[index];
        FoundCall& call = record.call;
        if (call.kind != surest || (record.continued && !record.built)) {
            continue;
        }
        // A kernel that is only built here is compiled elsewhere, presumably as the file's others are.
        call.passConfigs = call.passConfigs.empty() && !record.compiled ? usual : call.passConfigs;
        call.isPlain = call.isPlain && (call.line == 0 || call.state == imported);
        if (const auto [place, isNew] = places.try_emplace(keyOf(call), found.calls.size()); !isNew) {
            found.calls[place->second].mayFail = found.calls[place->second].mayFail && call.mayFail;
            continue;
        }
        cost += call.isPlain ? 0 : call.cost;
        if (cost > kMostReplayedStatements && !found.calls.empty()) {
            cut(&entry, {.line = call.line}, "it would take too long to run the file up to each of them", true);
            break;
        }
        found.calls.push_back(std::move(call));
    }
    if (found.calls.empty()) {
        const Fingerprint state = imported.value_or(Fingerprint{.isComplete = false});
        found.calls.push_back({.passConfigs = usual, .state = state, .isPlain = state.isComplete});
    }
    for (FoundCall& call : found.calls) {
        call.line = call.line == 0 && found.calls.size() > 1 ? entry.definitions.back()->line : call.line;
    }
    if (const auto own = cuts_.find(cuts_.contains(&entry) ? &entry : nullptr); own != cuts_.end()) {
        found.cut = own->second;
    }
    return found;
}

void CallFollower::cut(const EntryPoint* entry, SourcePos where, Message why, bool isTooMany) {
    CallCut& noted = cuts_.try_emplace(entry, CallCut{std::move(where), std::move(why)}).first->second;
    noted.isTooMany = noted.isTooMany || isTooMany;
}

py::Function* CallFollower::functionOf(const EntryPoint& entry) const {
    py::Function* latest = nullptr;
    for (const Node* definition : entry.definitions) {
        latest = functionOf(definition) != nullptr ? functionOf(definition) : latest;
    }
    return latest;
}

std::optional<Fingerprint> CallFollower::stateOf(const EntryPoint& entry) {
    py::Function* function = functionOf(entry);
    if (function == nullptr) {
        return std::nullopt;
    }
    return stateOf(function->owner != nullptr ? Value(function->owner) : Value(function));
}

std::optional<Value> CallFollower::intercept(py::Interpreter& in, py::Function& function, const py::Arguments& args) {
    called_.insert(function.node);
    if (!outline().builders.contains(function.node)) {
        return Script::intercept(in, function, args);
    }
    const Passed passed = in.match(function, args);
    Building building;
    if (following_) {
        const py::Object* self = function.node->parent->kind == NodeKind::ClassDef && !passed.empty() && passed[0] &&
                                         passed[0]->is(py::Type::Instance)
                                     ? passed[0]->object()
                                     : nullptr;
        const bool constructs = function.node->name.text == "__init__";
        const auto maker = constructs ? makers_.end() : makers_.find(self != nullptr ? self : &function);
        building.chain = maker != makers_.end() ? maker->second.chain : Chain();
        const Node* site = callSite();
        building.chain.push_back(
            {&function, passed, args, (site != nullptr ? site : function.node)->line, stateOf(&function)});
        const Records earlier = maker != makers_.end() ? maker->second.records : Records();
        building.records = note(building.chain);
        for (const std::size_t index : earlier) {
            const auto isSame = [&](std::size_t own) { return records_[own].entry == records_[index].entry; };
            records_[index].continued = records_[index].continued || std::ranges::any_of(building.records, isSame);
        }
        if (constructs && self != nullptr) {
            makers_[self] = building;
        }
    }
    building_.push_back(std::move(building));
    const py::AtExit leave([this] { building_.pop_back(); });
    if (following_ && isEager(*function.node)) {
        configureFromCallers(function);
        return in.unknown("a kernel's result");
    }
    std::vector<Value> parameters;
    for (std::size_t i = 0; i < passed.size(); ++i) {
        const auto value = passed[i] ? passed[i] : function.defaults[i];
        parameters.push_back(value ? *value : missingArgument(*function.node->items[i]));
    }
    return build(function, parameters);
}

CallFollower::Records CallFollower::note(const Chain& chain) {
    const Node* root = outermostFunction(*chain.back().builder->node);
    const auto isSameRoot = [&](const Building& one) {
        return !one.chain.empty() && outermostFunction(*one.chain.back().builder->node) == root;
    };
    // What an entry point calls of its own is part of its call.
    if (skipping_ || std::ranges::any_of(building_, isSameRoot)) {
        return {};
    }
    ++occurrences_;
    for (const py::Frame* frame : in().frames()) {
        calling_.insert(frame->statement);
    }
    Records noted;
    for (const EntryPoint* entry : index_.entriesOf(root)) {
        reached(*entry, occurrences_, chain);
        FoundCall call = describe(*entry, chain);
        std::unordered_set<std::string>& keys = keys_[entry];
        if (keys.size() >= kMostCalls && !keys.contains(keyOf(call))) {
            cut(entry, {.line = call.line}, {"there are more than {} different calls", formatGrouped(kMostCalls)},
                true);
            continue;
        }
        repeats_ = keys.insert(keyOf(call)).second ? 0 : repeats_ + 1;
        progress_ += repeats_ <= kMostRepeats ? 1 : 0;
        noted.push_back(records_.size());
        records_.push_back({entry, std::move(call)});
    }
    if (chain.back().line != 0) {
        in().setPace(py::Pace::Quick);
    }
    return noted;
}

FoundCall CallFollower::describe(const EntryPoint& entry, const Chain& chain) {
    const Step& last = chain.back();
    FoundCall call{.occurrence = occurrences_, .cost = statements_, .line = last.line, .state = last.state};
    call.kind = kindOfPlace(call.mayFail);
    call.isDirect = chain.size() == 1 && last.builder->node->parent == outline().tree->root &&
                    decorations(*last.builder).configs.isNone();
    call.isPlain = call.isDirect;
    for (const Step& step : chain) {
        const Node& function = *step.builder->node;
        for (std::size_t i = 0; i < step.passed.size(); ++i) {
            if (!step.passed[i]) {
                continue;
            }
            const Value value = *step.passed[i];
            const Fingerprint state = stateOf(value);
            call.state.isComplete = call.state.isComplete && state.isComplete;
            if (i == 0 && function.parent->kind == NodeKind::ClassDef && !hasDecorator(function, "staticmethod")) {
                call.state.hash = mixed(call.state.hash, state.hash);
                continue;
            }
            std::optional<Argument> argument = Argument::of(in(), value);
            if (argument) {
                argument->expression = expressionFor(in(), value, *step.builder->closure);
            }
            if (!function.items[i]->collects() || !py::contentsOf(value).empty()) {
                call.isPlain = call.isPlain && argument && argument->kind != Argument::Kind::Other;
                call.arguments.push_back({std::string(function.items[i]->name.text),
                                          &step == &last ? std::optional(i) : std::nullopt, argument, state.hash});
            }
        }
        for (const auto& [name, extent] : extentsFromTensors(function, step.passed)) {
            if (std::ranges::count(entry.parameters, name) > 0) {
                call.arguments.push_back({name, std::nullopt, Argument{.text = std::to_string(extent)}});
            }
        }
    }
    if (!call.state.isComplete) {
        // Between two lines, something may have changed that the fingerprint does not see.
        call.isPlain = false;
        for (const py::Frame* frame : in().frames()) {
            call.state.hash = mixed(call.state.hash, frame->statement != nullptr ? frame->statement->begin : 0);
        }
    }
    if (guessing_ && !std::ranges::all_of(call.arguments, isKnownWhole)) {
        call.kind = std::max(call.kind, FoundCall::Kind::Guessed);
    }
    return call;
}

const Node* CallFollower::callSite() {
    const Node* site = nullptr;
    for (const py::Frame* frame : in().frames()) {
        site = frame->call != nullptr && frame->call->tree == outline().tree.get() ? frame->call : site;
    }
    return site;
}

FoundCall::Kind CallFollower::kindOfPlace(bool& mayFail) {
    for (const py::Frame* frame : in().frames()) {
        for (const Node* inner = frame->statement;
             inner != nullptr && inner->parent != nullptr && inner->parent->kind != NodeKind::FunctionDef;
             inner = inner->parent) {
            const Node& outer = *inner->parent;
            if (outer.kind == NodeKind::With && std::ranges::any_of(outer.items, expectsException)) {
                mayFail = true;
                return FoundCall::Kind::MeantToFail;
            }
            mayFail = mayFail || (outer.kind == NodeKind::Try && !outer.items.empty() &&
                                  std::ranges::count(outer.body, inner) > 0);
        }
    }
    return FoundCall::Kind::Real;
}

PrimFunc* CallFollower::primFunc(py::Function& function) {
    if (!following_) {
        return Script::primFunc(function);
    }
    const bool isEntry = !index_.entriesOf(function.node).empty();
    Building maker{.records = isEntry ? note({{.builder = &function, .state = stateOf(&function)}}) : Records()};
    for (const Building& building : building_) {
        for (const std::size_t index : building.records) {
            records_[index].built = building.chain.back().builder->node->name.text != "__init__";
            maker.records.push_back(index);
        }
    }
    PrimFunc* kernel = Script::primFunc(function);
    makers_[kernel] = std::move(maker);
    return kernel;
}

void CallFollower::compile(PrimFunc& kernel, const py::Arguments& args) {
    Script::compile(kernel, args);
    const auto maker = makers_.find(&kernel);
    if (!following_ || !building_.empty() || maker == makers_.end()) {
        return;
    }
    const PassConfigs configs = passConfigsOf(in(), args);
    for (const std::size_t index : maker->second.records) {
        if (std::exchange(records_[index].compiled, true)) {
            // Compiled once more, which makes another kernel if the options differ.
            Record again = records_[index];
            again.call.passConfigs = configs;
            records_.push_back(std::move(again));
        } else {
            records_[index].call.passConfigs.insert(configs.begin(), configs.end());
        }
    }
}

void CallFollower::configured(const Node& /*function*/, const PassConfigs& configs) {
    for (const Building& building : building_) {
        for (const std::size_t index : building.records) {
            records_[index].call.passConfigs.insert(configs.begin(), configs.end());
        }
    }
}

void CallFollower::defined(py::Interpreter& in, py::Function& function, Value decorated) {
    const bool isNew = functionOf(function.node) == nullptr;
    Script::defined(in, function, decorated);
    if (!following_) {
        return;
    }
    if (isNew && function.node->tree == outline().tree.get() && building_.empty()) {
        definitions_.push_back(function.node);
    }
    if (!building_.empty() && outline().builders.contains(function.node)) {
        makers_[&function] = building_.back();
    }
    // What follows the kernels is mostly their test, whose loops need not be followed to their ends.
    if (function.node == index_.lastDefinition()) {
        in.setPace(py::Pace::Quick);
    }
}

void CallFollower::executed(py::Interpreter& in, const Node& statement) {
    Script::executed(in, statement);
    if (following_) {
        ++statements_;
        calling_.erase(&statement);
    }
}

void CallFollower::failed(py::Interpreter& /*in*/, const Node& statement, const py::PythonError& error) {
    bool mayFail = false;
    if (!following_ || calling_.erase(&statement) > 0 || guessing_ || skipping_ || !building_.empty() ||
        statement.tree != outline().tree.get() || statement.kind == NodeKind::FunctionDef ||
        statement.kind == NodeKind::ClassDef || kindOfPlace(mayFail) != FoundCall::Kind::Real) {
        return;
    }
    const Message why("this statement fails before it comes to its call ({})", error.message());
    statement.any([&](const Node& node) {
        const std::string_view name = node.calleeName();
        for (const EntryPoint* entry : index_.entriesSpelled(name)) {
            cut(entry, statement.position(), why);
        }
        if (index_.entriesSpelled(name).empty() && index_.isCallerName(name)) {
            cut(nullptr, statement.position(), why);
        }
        return false;
    });
}

}  // namespace tileplan::pykernel
