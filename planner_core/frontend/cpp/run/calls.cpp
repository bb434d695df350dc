#include <algorithm>

#include "planner_core/frontend/cpp/run/machine.h"

namespace tileplan::ascend_c {
namespace {

using Kind = Node::Kind;
using Path = std::vector<std::string>;

/// How deep a function is followed into itself under a condition that is not known.
constexpr int kUnsureRecursion = 4;
constexpr std::size_t kStoresInDetail = 150'000;
/// Where tensors are placed by hand, the verdict may rest on any access.
constexpr std::size_t kStoresWithOwnAddresses = 1'000'000;

void collectNumbers(const Cell& cell, Path path, Launch& launch) {
    if (cell.value.number) {
        launch.arguments[path] = *cell.value.number;
    } else if (cell.value.gap) {
        launch.gaps[path] = cell.value.gap;
    }
    path.emplace_back();
    for (const auto& [name, member] : cell.members) {
        path.back() = name;
        collectNumbers(*member, path, launch);
    }
}

/// Lets the tensors in a function's result be named again by its caller.
void unname(const Cell& cell, std::vector<Allocation>& allocations, std::size_t firstOwn) {
    if (cell.value.allocation >= static_cast<int>(firstOwn)) {
        Allocation& allocation = allocations[cell.value.allocation];
        allocation.isNamed =
            allocation.origin != AddressOrigin::Stated && allocation.origin != AddressOrigin::Allocator;
    }
    for (const auto& entry : cell.members) {
        unname(*entry.second, allocations, firstOwn);
    }
}

std::optional<Words> unionOf(const std::vector<Words>& sets) {
    Words all;
    for (const Words& words : sets) {
        all.insert(words.begin(), words.end());
    }
    return sets.empty() ? std::nullopt : std::optional(all);
}

}  // namespace

Machine::Machine(const Compilation& compilation, Recording& recording, Processor processor, int vectorCores,
                 std::stop_token stop)
    : compilation_(compilation),
      unit_(compilation.unit),
      sources_(compilation.sources),
      recording_(recording),
      processor_(processor),
      stop_(std::move(stop)),
      allocators_(memory_, recording, sources_, compilation.target, vectorCores),
      tracer_(sources_, processor == Processor::Host || recording.effects || !recording.isTraced ? nullptr : &recording,
              processor == Processor::Cube ? Core::Cube : Core::Vector),
      vendor_(memory_, sources_, recording, tracer_),
      frames_(1) {}

void Machine::run(const std::vector<int>& functions, const Launch& launch) {
    launch_ = &launch;
    isTiling_ = processor_ == Processor::Host && launch.supply;
    // A host method is called by code that was not run. The methods of a kernel class are all run here.
    Cell& object = memory_.make({}, processor_ == Processor::Host ? unnamedValue() : Value());
    for (const int index : functions) {
        const Function& function = unit_.functions[index];
        try {
            if (index == functions.front()) {
                startUp();
                // Any other function has callers that were not run.
                if (launch.changesGlobals ||
                    !(isKernel(function.annotations) || function.name == "main" || isTiling_)) {
                    escapeGlobals();
                    memory_.spoil(nullptr);
                }
            }
            enterKernel(index, object, launch);
        } catch (const Enough&) {
            return;
        } catch (const Exhausted&) {
            const Message why("{} is too long or too deep to follow to its end", function.name);
            memory_.logTo(nullptr);
            noteGap(isTiling_ ? frames_.back().site.place : Place());
            tracer_.close({});
            tracer_.addGap(sources_.placeOf(function.span), why);
            doubt(sources_.placeOf(function.span), why);
            return;
        }
    }
}

void Machine::enterKernel(int index, Cell& object, const Launch& launch) {
    const Function& function = unit_.functions[index];
    Frame frame{.function = &function, .self = &object, .site = {.place = sources_.placeOf(function.span)}};
    std::map<std::string, Cell*> parameters;
    for (const int parameter : function.parameters) {
        const std::string& name = unit_.variables[parameter].name;
        parameters[name] = frame.variables[parameter] = &memory_.make(name, unnamedValue());
        entryParameters_.insert(name);
    }
    const auto cellAt = [&](const Path& path) {
        Cell* cell = parameters.at(path[0]);
        std::for_each(path.begin() + 1, path.end(),
                      [&](const std::string& name) { cell = &memory_.member(*cell, name); });
        return cell;
    };
    for (const auto& [path, gap] : launch.gaps) {
        cellAt(path)->value = {.wantsName = true, .gap = gap};
    }
    for (const auto& [path, number] : launch.arguments) {
        Cell* cell = cellAt(path);
        const std::string name = nameOf(*cell);
        // What is given is found when the cell is read.
        if (!given(name) && !given(cell->name)) {
            cell->value = {.number = number, .names = {name}};
            recording_.leaves.emplace(name, Leaf{number, launch.place});
        }
    }
    for (const auto& [place, isPassed] : launch.optionalInputs) {
        if (place + 1 < function.parameters.size()) {
            Cell& input = *frame.variables[function.parameters[place]];
            input.value =
                isPassed ? Value{.pointer = &castCell(function.body, memory_.make(input.name), -1)} : numberValue(0);
        }
    }
    if (launch.supply && !isTiling_ && !function.parameters.empty()) {
        // An operator's last parameter points to its tiling data.
        Cell& last = *frame.variables[function.parameters.back()];
        tilingBytes_ = &castCell(function.body, memory_.make(last.name), -1);
        last.value = {.pointer = tilingBytes_};
    }
    for (const Capture& capture : function.captures) {
        (capture.variable < 0 ? frame.self : frame.variables[capture.variable]) =
            &memory_.make(capture.variable < 0 ? "" : capture.member, unnamedValue());
    }
    object.type = function.ownerType;
    enter(std::move(frame));
}

Site Machine::siteOf(const Node& node) const {
    Site site = frames_.back().site;
    if (node.span.file > kPreludeFile) {
        site = {.place = sources_.placeOf(node.span),
                .chain = (site.chain * 1'000'003 + node.span.first) * 31 + node.span.file,
                .condition = unionOf(conditions_),
                .loop = unionOf(repeats_)};
    }
    return site;
}

Cell& Machine::call(const Node& node, Cell* made) {
    const Function& function = unit_.functions[node.target];
    if (Cell* result = function.span.file == kPreludeFile ? intrinsic(function, node) : nullptr) {
        return *result;
    }
    const std::span arguments(node.children);
    if (!function.takesObject) {
        return invoke(node, node.target, function.isConstructor ? made : nullptr, arguments, made);
    }
    Cell& object = locate(arguments[0]);
    int index = node.target;
    if (node.text == "virtual") {
        const std::map<int, int>& overriders = unit_.types[std::max(object.type, 0)].overriders;
        if (!overriders.contains(index)) {
            return callUnseen(node, {function.name, Harm::Any, true, allocates(node), &object, 0, &function},
                              arguments.subspan(1));
        }
        index = overriders.at(index);
    }
    // There is one TPipe, but it is not known which pool or allocator this is.
    if (object.vagueAt && inUserCode() && function.span.file == kPreludeFile && typeOf(arguments[0]).name != "TPipe" &&
        allocates(index) && processor_ != Processor::Host && function.name != "InitBufHandle") {
        doubt(siteOf(node).place, Message("it is not known which object {} is called on", function.name));
    }
    return invoke(node, index, &object, arguments.subspan(1), made);
}

Cell& Machine::callValue(const Node& node) {
    const Node& callee = node.children[0];
    const auto arguments = std::span(node.children).subspan(1);
    const std::string_view spelled =
        callee.kind == Kind::Call ? std::string_view(unit_.functions[callee.target].name) : "";
    if (callee.kind == Kind::String) {
        return callUnseen(node, {callee.text}, arguments);
    }
    if (spelled == "tileplan_unknown") {
        return callUnseen(node, undeclared(node, callee.children[0].text, nullptr, 0), arguments);
    }
    if (spelled == "tileplan_member") {
        const Node& object = callee.children[0];
        return callUnseen(node, undeclared(node, callee.children[1].text, &locate(object), object.type), arguments);
    }
    if (typeOf(callee).kind == Type::Kind::Unknown || typeOf(callee).kind == Type::Kind::Record) {
        return callUnseen(node, undeclared(node, "operator()", &locate(callee), callee.type), arguments);
    }
    const Value pointer = evaluate(callee);
    if (!pointer.code || unit_.functions[pointer.code->target].isConstructor) {
        return callUnseen(node, {.mayBeUsers = true, .mayAllocate = true}, arguments);
    }
    return invoke(node, pointer.code->target, nullptr, arguments, nullptr);
}

Cell& Machine::invoke(const Node& node, int index, Cell* object, std::span<const Node> written, Cell* made) {
    const Function& function = unit_.functions[index];
    if (processor_ == Processor::Host && !isTiling_ && isKernel(function.annotations)) {
        launch(node, index, written);
        return memory_.make();
    }
    if (function.body.kind == Kind::Nothing || function.isBroken) {
        const bool isUsers = function.span.file > kPreludeFile;
        if (isTiling_ && isUsers) {
            told_.push_back({"undefined", {.text = function.name}, sources_.position(sources_.placeOf(function.span))});
        }
        const Harm harm = isUsers ? Harm::Any : harmOfFunction(function.name, processor_ == Processor::Host);
        const bool mayAllocate = function.isBroken || (isUsers && processor_ != Processor::Host);
        return callUnseen(node, {function.name, harm, isUsers, mayAllocate, object, 0, &function}, written);
    }
    if (mayRecurForEver(function)) {
        return callUnseen(node, {function.name, Harm::Any, true, allocates(index), object, 0, &function}, written);
    }
    if (isPassedOver(index)) {
        const Message cause("the kernel is too long to follow to its end");
        tracer_.addGap(siteOf(node).place, cause);
        if (std::ranges::count(recording_.problems, cause, &Diagnostic::message) == 0) {
            recording_.report({.code = Code::UnreadCode,
                               .where = compilation_.sources.position(siteOf(node).place),
                               .message = cause,
                               .cause = "From here on, only the functions that may allocate were followed."});
        }
        return callUnseen(node, {function.name, Harm::Any, true, false, object, 0, &function, false}, written);
    }
    Frame frame{
        .function = &function, .self = object, .result = function.isConstructor ? nullptr : made, .site = siteOf(node)};
    auto argument = written.begin();
    const bool isVendors = function.span.file == kPreludeFile && inUserCode();
    std::string arguments;
    const Cell* address = nullptr;
    for (auto parameter = function.parameters.begin(); argument != written.end(); ++argument) {
        if (argument->kind == Kind::TemplateArgument) {
            Value& value = frame.templateValues[argument->text] = evaluate(argument->children[0]);
            value.holders.clear();
            if (argument->text == "tileplan_count") {
                frame.site.countText = sources_.at(sources_.placeOf(argument->children[0].span));
            }
        } else if (parameter != function.parameters.end()) {
            bindParameter(frame, *parameter, *argument);
            if (isVendors && unit_.variables[*parameter].name != "tileplan_address") {
                exposeArgument(*argument, *frame.variables[*parameter], arguments);
            } else if (isVendors) {
                address = frame.variables[*parameter];
            }
            ++parameter;
        } else {
            // One for `...`.
            memory_.releaseAll(inspect(*argument));
        }
    }
    for (const Capture& capture : function.captures) {
        Cell& kept = memory_.member(*object, capture.member);
        (capture.variable < 0 ? frame.self : frame.variables[capture.variable]) =
            capture.isReference ? &referent(node, read(kept)) : &kept;
    }
    // Last, since the count is the likeliest to use a member that tells one call from another.
    if (address && !address->value.holders.empty()) {
        noteVariables(address->value.holders.back());
    }
    if (!arguments.empty() && asides_ == 0) {
        addEffect(node, function.name, arguments);
    }
    observeInstance(node, function);
    return isVendors && function.takesObject ? enterMethod(std::move(frame)) : enter(std::move(frame));
}

bool Machine::isPassedOver(int index) {
    const Function& function = unit_.functions[index];
    const DefinedNames& names = compilation_.names;
    const auto isByHand = [](const Allocation& one) { return one.origin == AddressOrigin::Stated; };
    return memory_.stores() > kStoresInDetail &&
           (memory_.stores() > kStoresWithOwnAddresses || std::ranges::none_of(recording_.allocations, isByHand)) &&
           processor_ != Processor::Host && !recording_.effects && function.span.file > kPreludeFile &&
           !function.isLambda && !names.allocating.contains(function.name) &&
           !names.usingPipe.contains(function.name) && !allocates(index);
}

bool Machine::mayRecurForEver(const Function& function) const {
    const auto running = std::ranges::find(frames_.rbegin(), frames_.rend(), &function, &Frame::function);
    // A few levels are followed, since the condition may have nothing to do with the depth.
    return running != frames_.rend() && std::ranges::count(frames_, &function, &Frame::function) >= kUnsureRecursion &&
           std::any_of(targets_.begin() + running->firstTarget, targets_.end(), [&](const Target& target) {
               return !target.outcomes.empty() || target.openArms < conditions_.size() + repeats_.size();
           });
}

Cell& Machine::enterMethod(Frame frame) {
    const Function& method = *frame.function;
    const Value object = frame.self ? frame.self->value : Value();
    const auto last =
        method.parameters.empty() ? frame.variables.end() : frame.variables.find(method.parameters.back());
    Cell* const argument = last == frame.variables.end() ? nullptr : last->second;
    const Formula offset = argument ? formulaOf(argument->value) : Formula();
    const bool takesSlot = method.name == "AllocTensor" || method.name == "DeQue";
    Window slot = takesSlot ? vendor_.queues().take(method.name, frame.site.place, object.window) : Window();
    Cell& result = enter(std::move(frame));
    if (takesSlot) {
        Cell& tensor = argument ? *argument : result;
        Value value = tensor.value;
        slot.elementBits = value.window.elementBits;
        value.window = std::move(slot);
        memory_.set(tensor, std::move(value));
    } else if (method.name == "operator[]" && method.ownerName == "LocalTensor") {
        result.value.window = shifted(object.window, offset, object.window.elementBits);
    } else if (method.name == "GetWithOffset") {
        result.value.window = shifted(object.window, offset, 8);
        result.value.window.elementBits = elementOf(unit_.types[method.templateArguments[0].type]).bits;
    }
    return result;
}

void Machine::bindParameter(Frame& frame, int index, const Node& argument) {
    const Variable& parameter = unit_.variables[index];
    if (parameter.name == "tileplan_count" && inUserCode()) {
        frame.site.countText = sources_.at(sources_.placeOf(argument.span));
    } else if (parameter.name == "tileplan_slots" && inUserCode()) {
        frame.site.slots = sources_.placeOf(argument.span);
    }
    if (parameter.isReference) {
        frame.variables[index] = &locate(argument);
        return;
    }
    const bool isUsers = frame.function->span.file > kPreludeFile;
    Cell& cell = memory_.make(isUsers ? parameter.name : "");
    frame.variables[index] = &cell;
    if (!isUsers && parameter.name == "tileplan_address") {
        aside([&] { initialize(cell, argument); });
        addKnob(cell.value, argument, "", false);
        return;
    }
    initialize(cell, argument);
    if (isUsers) {
        bound(cell, argument, true);
        cell.isConst = parameter.isConst;
        if (!cell.value.holders.empty() && allocates(frame.function->body)) {
            noteVariables(cell.value.holders.back());
        }
    }
}

Cell& Machine::enter(Frame frame) {
    const Function& function = *frame.function;
    Cell& result = frame.result ? *frame.result : memory_.make();
    if (function.isBroken) {
        doubt(frame.site.place, Message("{} could not be read", function.name));
        return result;
    }
    refusal_ = function.span.file > kPreludeFile && function.name[0] != '~' ? nullptr : refusal_;
    const std::size_t firstOwn = recording_.allocations.size();
    frame.result = &result;
    frame.firstTarget = targets_.size();
    frame.self = frame.self ? frame.self : &memory_.make();
    frames_.push_back(std::move(frame));
    within(Kind::Return, [&] { return execute(function.body); });
    execute(function.epilogue);
    frames_.pop_back();
    unname(result, recording_.allocations, firstOwn);
    return function.returnsReference ? referent(function.body, result.value) : result;
}

void Machine::launch(const Node& node, int index, std::span<const Node> arguments) {
    const Function& kernel = unit_.functions[index];
    Launch made{.function = index, .place = sources_.placeOf(node.span), .chain = siteOf(node).chain};
    for (std::size_t i = 0; i < kernel.parameters.size() && i < arguments.size(); ++i) {
        Cell& argument = memory_.make();
        initialize(argument, arguments[i]);
        memory_.releaseAll(argument);
        if (astray_ && !argument.members.empty()) {
            memory_.forget(argument, astray_);
        }
        collectNumbers(argument, {unit_.variables[kernel.parameters[i]].name}, made);
    }
    made.usedDefines = recording_.usedDefines;
    made.changesGlobals =
        astray_ != nullptr || areGlobalsEscaped_ || !launches_.empty() ||
        std::ranges::any_of(globals_, [&](const auto& global) {
            return !unit_.variables[global.first].isConst && unit_.variables[global.first].span.file > kPreludeFile;
        });
    launches_.push_back(std::move(made));
}

void Machine::doubt(const Place& place, Message message, Message cause) {
    recording_.report({.code = Code::UnknownValue,
                       .where = sources_.position(place),
                       .message = std::move(message),
                       .cause = std::move(cause)});
}

}  // namespace tileplan::ascend_c
