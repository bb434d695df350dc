#include <algorithm>

#include "planner_core/frontend/cpp/run/machine.h"

namespace tileplan::ascend_c {
namespace {

using Kind = Node::Kind;
using Path = std::vector<std::string>;

void collectNumbers(const Cell& cell, Path path, Launch& launch) {
    if (cell.value.number) {
        launch.arguments[path] = *cell.value.number;
    }
    path.emplace_back();
    for (const auto& [name, member] : cell.members) {
        path.back() = name;
        if (member->parent == &cell) {
            collectNumbers(*member, path, launch);
        }
    }
}

/// Lets the tensors in a function's result be named again by its caller.
void unname(const Cell& cell, std::vector<Allocation>& allocations, std::size_t firstOwn) {
    if (cell.value.allocation >= static_cast<int>(firstOwn)) {
        Allocation& allocation = allocations[cell.value.allocation];
        allocation.isNamed =
            allocation.origin != AddressOrigin::Stated && allocation.origin != AddressOrigin::Allocator;
    }
    for (const auto& [name, member] : cell.members) {
        if (member->parent == &cell) {
            unname(*member, allocations, firstOwn);
        }
    }
}

std::optional<Words> unionOf(const std::vector<Words>& sets) {
    Words all;
    for (const Words& words : sets) {
        all.insert(words.begin(), words.end());
    }
    return sets.empty() ? std::nullopt : std::optional(all);
}

bool changesOperand(const Text& text, TokenId word) {
    const TokenId after = text.at(text.next(word)) == "[" ? text.next(text.partner(text.next(word))) : text.next(word);
    return text.isAny(text.previous(word), {"&", "++", "--"}) || text.isAny(after, {"++", "--"}) ||
           (text.at(after).ends_with('=') && !text.isAny(after, {"==", "!=", "<=", ">="}));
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
      tracer_(sources_, processor == Processor::Host || recording.effects ? nullptr : &recording.trace,
              processor == Processor::Cube ? Core::Cube : Core::Vector),
      frames_(1) {}

void Machine::run(const std::vector<int>& functions, const Launch& launch) {
    blocks_ = launch.blocks;
    Cell& object = memory_.make();
    for (const int index : functions) {
        const Function& function = unit_.functions[index];
        Frame frame{.function = &function, .self = &object, .site = {.place = sources_.placeOf(function.span)}};
        std::map<std::string, Cell*> parameters;
        for (const int parameter : function.parameters) {
            const std::string& name = unit_.variables[parameter].name;
            parameters[name] = frame.variables[parameter] = &memory_.make(name, unnamedValue());
            entryParameters_.insert(name);
        }
        for (const auto& [path, number] : launch.arguments) {
            Cell* cell = parameters.at(path[0]);
            std::for_each(path.begin() + 1, path.end(),
                          [&](const std::string& name) { cell = &memory_.member(*cell, name); });
            const std::string name = nameOf(*cell);
            // What is given is found when the cell is read.
            if (!given(name) && !given(cell->name)) {
                cell->value = {.number = number, .names = {name}};
                recording_.leaves.emplace(name, Leaf{number, launch.place});
            }
        }
        try {
            enter(std::move(frame));
        } catch (const Exhausted&) {
            const Message why("{} is too long or too deep to follow to its end", function.name);
            tracer_.close({});
            tracer_.addGap(sources_.placeOf(function.span), why);
            doubt(sources_.placeOf(function.span), why);
            return;
        }
    }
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

Cell& Machine::call(const Node& node, Cell* constructed) {
    const Function& function = unit_.functions[node.target];
    if (processor_ == Processor::Host && isKernel(function.annotations)) {
        launch(node);
        return memory_.make();
    }
    if (Cell* result = function.span.file == kPreludeFile ? intrinsic(function, node) : nullptr) {
        return *result;
    }
    if (function.body.kind == Kind::Nothing && !function.isBroken) {
        return constructed && node.children.empty() ? *constructed : callUnknown(node, function.name, 0);
    }
    Frame frame{.function = &function, .self = constructed, .site = siteOf(node)};
    auto argument = node.children.begin();
    if (function.takesObject) {
        Cell& object = locate(*argument++);
        frame.self = function.isLambda ? object.value.pointer : &object;
    }
    const bool isVendors = function.span.file == kPreludeFile && inUserCode();
    std::string arguments;
    const Cell* address = nullptr;
    for (auto parameter = function.parameters.begin(); argument != node.children.end(); ++argument) {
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
        }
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

Cell& Machine::enterMethod(Frame frame) {
    const Function& method = *frame.function;
    const Value object = frame.self ? frame.self->value : Value();
    const auto last =
        method.parameters.empty() ? frame.variables.end() : frame.variables.find(method.parameters.back());
    const auto offset = last == frame.variables.end() ? std::nullopt : last->second->value.number;
    if (method.name == "AllocTensor" || method.name == "DeQue") {
        traceCall({method.name, frame.site.place, &object}, sources_, recording_, tracer_);
    }
    Cell& result = enter(std::move(frame));
    if (method.name == "operator[]" && method.ownerName == "LocalTensor") {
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
        if (!cell.value.holders.empty() && allocates(frame.function->body)) {
            noteVariables(cell.value.holders.back());
        }
    }
}

Cell& Machine::enter(Frame frame) {
    const Function& function = *frame.function;
    Cell& result = memory_.make();
    if (function.isBroken) {
        const Message why("{} could not be read", function.name);
        tracer_.addGap(frame.site.place, why);
        doubt(frame.site.place, why);
        return result;
    }
    const std::size_t firstOwn = recording_.allocations.size();
    frame.result = &result;
    frame.self = frame.self ? frame.self : &memory_.make();
    frames_.push_back(std::move(frame));
    within(Kind::Return, [&] { return execute(function.body); });
    frames_.pop_back();
    unname(result, recording_.allocations, firstOwn);
    return function.returnsReference && result.value.pointer ? *result.value.pointer : result;
}

void Machine::launch(const Node& node) {
    const Function& kernel = unit_.functions[node.target];
    Launch made{.function = node.target, .place = sources_.placeOf(node.span), .chain = siteOf(node).chain};
    for (std::size_t i = 0; i < kernel.parameters.size() && i < node.children.size(); ++i) {
        Cell& argument = memory_.make();
        initialize(argument, node.children[i]);
        collectNumbers(argument, {unit_.variables[kernel.parameters[i]].name}, made);
    }
    made.usedDefines = recording_.usedDefines;
    launches_.push_back(std::move(made));
}

std::optional<Value> Machine::receiverOf(const Node& callee) {
    if (callee.kind != Kind::Call || unit_.functions[callee.target].name != "tileplan_member") {
        const Value value = evaluate(callee);
        return typeOf(callee).name == "LocalTensor" ? std::optional(value) : std::nullopt;
    }
    const Step step(*this);
    Cell& member = locate(callee);
    read(member);
    return member.parent ? member.parent->value : Value();
}

Cell& Machine::callUnknown(const Node& node, const std::string& declaredName, std::size_t firstArgument) {
    std::string name = declaredName;
    const Place place = siteOf(node).place;
    std::optional<Value> object;
    if (firstArgument == 1) {
        // The callee is tileplan_unknown("name") or object.tileplan_member("name").
        const Node& callee = node.children[0];
        name =
            callee.children.empty() || callee.children.back().kind != Kind::String ? "" : callee.children.back().text;
        object = receiverOf(callee);
        const bool isMethod = callee.children.size() == 2;
        const bool mayBeUsers = !sources_.missingHeaders.empty() && name == "Process";
        if (isMethod ? name == "InitBuffer" || name == "InitBufPool" || name == "Alloc" || mayBeUsers
                     : compilation_.names.allocating.contains(name) && sources_.at(place).starts_with(name)) {
            doubt(place, Message("the call of {} could not be followed, and may allocate", name));
        }
    }
    VendorCall traced{.name = name.empty() && object ? std::string_view("operator()") : name,
                      .place = place,
                      .object = object ? &*object : nullptr,
                      .mayBeUsers = firstArgument == 0 || !sources_.missingHeaders.empty() ||
                                    (!object && compilation_.names.all.contains(name))};
    std::string arguments;
    for (std::size_t i = firstArgument; i < node.children.size(); ++i) {
        const Node& argument = node.children[i];
        if (argument.kind == Kind::TemplateArgument) {
            continue;
        }
        const std::string& type = typeOf(argument).name;
        if ((type == "TPipe" || type == "AscendC::TPipe *") && firstArgument == 1 && !name.ends_with("EventID")) {
            allocators_.lendPipe(siteOf(node), name);
        }
        // It is taken to write what it is handed the address of; and, if it is a query, a variable that is still 0.
        Cell& cell = locate(argument);
        exposeArgument(argument, cell, arguments);
        traced.operands.push_back({typeOf(argument), cell, cell.value.number});
        const bool isQuery = processor_ == Processor::Host || name.starts_with("Get");
        const bool isObject = typeOf(argument).kind == Type::Kind::Record || typeOf(argument).kind == Type::Kind::Array;
        if (cell.value.pointer && !type.starts_with("const ")) {
            memory_.forget(*cell.value.pointer);
        } else if (isQuery && !argument.isConst && (cell.value.number == 0 || (isObject && name.starts_with("Get")))) {
            memory_.forget(cell);
        }
    }
    traceCall(traced, sources_, recording_, tracer_);
    addEffect(node, name, arguments);
    return memory_.make({}, given(name).value_or(name.empty() ? unnamedValue() : unnamedValue({name})));
}

void Machine::lose(const Loss& loss) {
    const Text& text = sources_.files[loss.place.file];
    const Frame& frame = frames_.back();
    tracer_.addGap(loss.place, {"this could not be read: {}", loss.reason});
    bool mayAllocate = false;
    bool callsOwn = false;
    Words mentioned;
    Words changed;
    Words needs;
    for (TokenId id = loss.place.tokens.first; id >= 0 && id <= loss.place.tokens.last; id = text.next(id)) {
        const std::string_view word = text.at(id);
        mayAllocate = mayAllocate || isAllocation(text, id) || compilation_.names.allocating.contains(word);
        callsOwn = callsOwn || (compilation_.names.all.contains(word) && text.isAny(text.next(id), {"(", "<"}));
        mentioned.emplace(word);
        if (text.isWord(id) && changesOperand(text, id)) {
            changed.emplace(word);
        }
        if (sources_.unknownConstants.contains(word)) {
            needs.emplace(word);
        }
    }
    const std::function<void(Cell&, bool)> forget = [&](Cell& cell, bool isWhole) {
        if (isWhole || changed.contains(cell.name)) {
            memory_.forget(cell);
        }
        for (const auto& [name, member] : cell.members) {
            if (!isWhole && member->parent == &cell) {
                forget(*member, false);
            }
        }
    };
    for (const auto& [index, cell] : frame.variables) {
        forget(*cell,
               callsOwn && mentioned.contains(cell->name) && (!cell->members.empty() || cell->value.number == 0));
    }
    if (frame.self) {
        forget(*frame.self, callsOwn);
    }
    if (mayAllocate && processor_ != Processor::Host) {
        recording_.needs.insert(needs.begin(), needs.end());
        doubt(loss.place, askFor("this may allocate, and could not be read", needs), {"Clang says: {}.", loss.reason});
    }
}

void Machine::doubt(const Place& place, Message message, Message cause) {
    recording_.report({.code = Code::UnknownValue,
                       .where = sources_.position(place),
                       .message = std::move(message),
                       .cause = std::move(cause)});
}

}  // namespace tileplan::ascend_c
