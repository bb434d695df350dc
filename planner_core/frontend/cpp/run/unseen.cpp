#include <algorithm>

#include "planner_core/base/strings.h"
#include "planner_core/frontend/cpp/run/machine.h"
#include "planner_core/frontend/cpp/run/vendor_operations.h"

// Code that is not followed: calls with no body, statements that did not compile, and constructs that are not modelled.
namespace tileplan::ascend_c {
namespace {

using Kind = Node::Kind;

/// The namespace or class that a call starts with; empty if it has none.
std::string_view qualifierOf(const Place& place, const Sources& sources) {
    if (place.file < 0) {
        return {};
    }
    const Text& text = sources.files[place.file];
    return text.at(text.next(place.tokens.first)) == "::" ? text.at(place.tokens.first) : std::string_view();
}

/// Arguments in braces, whose type is a parameter's.
bool isBraces(const Node& node, const Type& type) {
    return node.kind == Kind::UnknownConstruct && type.name == "tileplan_Named" && type.unknownName < 0;
}

/// Where one argument is in braces, Clang wraps each of the others as if it were.
const Node& unwrapped(const Node* argument, const Unit& unit) {
    const bool isWrapper = argument->kind == Kind::Copy || isBraces(*argument, unit.types[argument->type]);
    return isWrapper && argument->children.size() == 1 ? unwrapped(argument->children.data(), unit) : *argument;
}

}  // namespace

Machine::Unseen Machine::undeclared(const Node& node, const std::string& name, Cell* object, int objectType) {
    const bool isOnHost = processor_ == Processor::Host;
    const Place place = siteOf(node).place;
    const Type& type = unit_.types[objectType];
    const std::string_view qualifier = qualifierOf(place, sources_);
    Unseen callee{.name = name, .object = object, .objectType = objectType};
    const bool isLibrarys = object ? type.isVendors && type.kind == Type::Kind::Record : isLibraryNamespace(qualifier);
    const auto isLost = [&](const std::string& word) {
        return std::ranges::any_of(sources_.losses,
                                   [&](const Loss& loss) { return wordsAt(loss.place).contains(word); });
    };
    // The user's text defines it, but that did not compile.
    const bool isDropped = !isLibrarys && type.kind != Type::Kind::Unknown && compilation_.names.all.contains(name) &&
                           (object || harmOfFunction(name, isOnHost) == Harm::Any || isLost(name));
    if (object) {
        callee.harm = isLibrarys ? harmOfVendorMethod(name) : harmOfType(spellingOf(type, sources_));
        callee.harm = isTilingSetter(spellingOf(type, sources_), name) ? Harm::None : callee.harm;
        // An unknown object may be one of the vendor's allocators.
        callee.mayAllocate = !isOnHost && (name == "InitBuffer" || name == "InitBufPool" || name == "Alloc");
    } else if (isLibrarys || (qualifier.empty() && !isDropped)) {
        callee.harm = std::min(harmOfFunction(name, isOnHost), harmOfType(name));
    }
    callee.mayBeUsers = isDropped || (callee.harm == Harm::Any && !isLibrarys && sources_.lacksHeader());
    callee.mayAllocate = callee.mayAllocate || (isDropped ? namesAllocation({name}) : callee.mayBeUsers && !isOnHost);

    // Clang is not shown its template arguments, which may name functions for it to run.
    const Place spelled = node.kind == Kind::UnknownCall && !object ? sources_.placeOf(node.children[0].span) : Place();
    if (spelled.file > kPreludeFile) {
        const Text& text = sources_.files[spelled.file];
        Words named;
        for (TokenId id = spelled.tokens.first; id >= 0 && !text.isAny(id, {"(", ";"}) && id < place.tokens.last;
             id = text.next(id)) {
            if (text.at(id) != name && compilation_.names.all.contains(text.at(id))) {
                named.emplace(text.at(id));
            }
        }
        for (int index = 0; !named.empty() && !node.span.inMacro && index < std::ssize(unit_.functions); ++index) {
            const Function& function = unit_.functions[index];
            if (function.owner.empty() && named.contains(function.name)) {
                callee.mayAllocate = callee.mayAllocate || allocates(index);
                escapeGlobals();
            }
        }
        callee.mayAllocate = callee.mayAllocate || (!node.span.inMacro && namesAllocation(named));
    }
    return callee;
}

Cell& Machine::callUnseen(const Node& node, const Unseen& callee, std::span<const Node> arguments) {
    const Place place = siteOf(node).place;
    const Value object = callee.object ? callee.object->value : Value();
    VendorCall traced{.name = callee.name,
                      .place = place,
                      .object = callee.object ? &object : nullptr,
                      .mayBeUsers = callee.mayBeUsers,
                      .function = callee.function};
    std::string spelled;
    bool isHanded = false;
    const auto numberIn = [&](Cell& cell) { return tracer_.isOn() ? formulaOf(read(cell)) : Formula(); };
    const std::function<Cell&(const Node&, bool)> take = [&](const Node& argument, bool isReference) -> Cell& {
        const Node& inner = argument.kind == Kind::Copy ? argument.children[0] : argument;
        if (isBraces(inner, typeOf(inner))) {
            Cell& braces = memory_.make();
            for (const Node& part : inner.children) {
                Cell& cell = take(part, true);
                memory_.element(braces, std::ssize(braces.members)).value = {.pointer = &cell,
                                                                             .formula = numberIn(cell)};
            }
            return inner.children.size() == 1 ? *braces.members.begin()->second->value.pointer : braces;
        }
        // A library does not cast `const` away.
        const bool isWritable = isReference && argument.isLvalue && argument.kind != Kind::Copy &&
                                callee.harm == Harm::Any && (callee.mayBeUsers || !argument.isConst);
        Cell& cell = isWritable ? locate(argument) : inspect(argument);
        isHanded =
            (argument.kind != Kind::String && hand(node, callee, typeOf(argument), cell, isWritable)) || isHanded;
        return cell;
    };
    for (std::size_t i = 0; i < arguments.size() && arguments[i].kind != Kind::TemplateArgument; ++i) {
        const Function* function = callee.function;
        Cell& cell = take(arguments[i], !function || (i < function->parameters.size() &&
                                                      unit_.variables[function->parameters[i]].isReference));
        exposeArgument(arguments[i], cell, spelled);
        // Empty braces, which Clang also adds for the arguments that are left out.
        if (const Node& written = unwrapped(&arguments[i], unit_);
            !written.children.empty() ||
            (written.kind != Kind::Nothing && written.kind != Kind::Zero && !isBraces(written, typeOf(written)))) {
            traced.operands.push_back({typeOf(written), cell, numberIn(cell)});
        }
    }
    const bool isConstructor = node.kind == Kind::UnknownConstruct;
    const Formula known = isConstructor ? Formula() : vendor_.trace(traced);
    // A write may insert waits.
    if (!isInsertable(callee.name)) {
        addEffect(node, callee.name, spelled);
    }
    Value result = given(callee.name)
                       .value_or(callee.name.empty() || callee.name == "operator()" ? unnamedValue()
                                                                                    : unnamedValue({callee.name}));
    result.formula = result.number ? Formula() : known;
    result.gap = isTiling_ ? &node : nullptr;
    if (isConstructor) {
        result = unnamedValue();
        // It may keep the tensors that it is made from.
        for (const CallOperand& operand : traced.operands) {
            result.window.widen(shifted(windowWithin(operand.cell), {}, 0));
        }
        if (traced.operands.size() == 1 && isEventType(callee.name)) {
            result.formula = traced.operands[0].number;
        }
    }

    recording_.usesSimt = recording_.usesSimt || callee.name == "Dim3" || callee.name == "dim3" ||
                          (callee.name == "VF_CALL" && containsAny(sources_.at(place), {"Simt::VF_CALL"}));
    if (callee.name == "PopStackBuffer" && !callee.mayBeUsers && processor_ != Processor::Host) {
        allocators_.takeStack(siteOf(node));
    }
    thrower_ = &node;
    if (callee.mayAllocate) {
        doubt(place, callee.name.empty()
                         ? Message("it is not known which function this calls, and it may allocate")
                         : Message("the call of {} could not be followed, and may allocate", callee.name));
    }
    if (callee.harm == Harm::Object) {
        memory_.forget(*callee.object, &node);
    } else if (callee.harm == Harm::Pointers) {
        memory_.spoil(&node);
    } else if (callee.harm == Harm::Any) {
        noteGap(place, callee.mayBeUsers);
        if (callee.object) {
            memory_.escape(*callee.object);
            if (unit_.types[callee.objectType].name == "TPipe" && processor_ != Processor::Host) {
                allocators_.lendPipe(siteOf(node), callee.name);
            }
        } else if (callee.mayBeUsers && !callee.function && !callee.name.empty() && !isConstructor &&
                   frames_.back().self) {
            // It may be a method.
            memory_.escape(*frames_.back().self);
        }
        if (!isConstructor || isHanded || callee.mayBeUsers) {
            runUnseen(node, callee.name, callee.mayBeUsers, callee.mayTakePipe);
        }
    }
    // The declared type of a call through a pointer is not at hand, but an lvalue comes from a reference.
    const bool isReference = node.isLvalue && typeOf(node).kind != Type::Kind::Unknown;
    Cell& made = isReference ? memory_.makeVague(node, {}, unnamedValue()) : memory_.make({}, std::move(result));
    if (isConstructor) {
        fillParameters(memory_, made, callee.name, traced.operands);
    }
    return made;
}

bool Machine::hand(const Node& node, const Unseen& callee, const Type& type, Cell& cell, bool isWritable) {
    const bool isPointer = type.kind == Type::Kind::Pointer;
    const Type& object = isPointer ? unit_.types[type.element] : type;
    if (callee.harm == Harm::Any && object.kind == Type::Kind::Record) {
        if (object.name == "TPipe" && processor_ != Processor::Host) {
            allocators_.lendPipe(siteOf(node), callee.name);
        } else if (!object.isVendors && namesAllocation({object.name})) {
            doubt(siteOf(node).place, Message("{} may allocate, and is given to code that was not read", object.name));
        }
    }
    if (isWritable || type.kind == Type::Kind::Array) {
        memory_.escape(arrayAround(cell));
        return true;
    }
    const std::size_t escaped = memory_.escaped().size();
    if (isPointer && type.pointsToConst && !callee.mayBeUsers && cell.value.pointer) {
        memory_.releaseAll(arrayAround(*cell.value.pointer));
    } else {
        memory_.releaseAll(cell);
    }
    return cell.value.pointer != nullptr || cell.value.code != nullptr || memory_.escaped().size() > escaped;
}

void Machine::constructUnknown(Cell& target, const Node& node) {
    const std::string name(spellingOf(typeOf(node), sources_));
    Unseen callee{.name = name, .harm = node.text == "cast" ? Harm::None : harmOfType(name)};
    if (callee.harm == Harm::Any) {
        callee.mayBeUsers = compilation_.names.all.contains(name) || sources_.lacksHeader();
        callee.mayAllocate = namesAllocation({name});
    }
    const Cell& made = callUnseen(node, callee, node.children);
    memory_.copy(target, made, made.value);
}

void Machine::runUnseen(const Node& at, const std::string& name, bool mayBeUsers, bool mayTakePipe) {
    const std::vector<const Node*> callbacks = memory_.takeReleasedCode();
    // The vendor's tiling libraries are built apart from the operator, and do not know its globals.
    if (!isTiling_ || mayBeUsers || !callbacks.empty()) {
        escapeGlobals();
    }
    memory_.spoil(&at);
    const Site site = siteOf(at);
    std::vector<const Node*> released = memory_.takeReleasedCode();
    released.insert(released.end(), callbacks.begin(), callbacks.end());
    for (const Node* code : released) {
        if (code->target >= 0 ? allocates(code->target) : namesAllocation(wordsAt(sources_.placeOf(code->span)))) {
            doubt(site.place, "this may run a function that allocates, and was not followed");
        }
    }
    for (; escapedSeen_ < memory_.escaped().size() && processor_ != Processor::Host; ++escapedSeen_) {
        const Cell& cell = *memory_.escaped()[escapedSeen_];
        if (cell.type >= 0 && unit_.types[cell.type].name == "TPipe") {
            if (mayTakePipe) {
                allocators_.lendPipe(site, name);
            }
        } else if (cell.members.contains("#cursor")) {
            doubt(site.place, Message("this may allocate from {}, and was not followed", nameOf(cell)));
        }
    }
}

void Machine::escapeGlobals() {
    if (!std::exchange(areGlobalsEscaped_, true)) {
        for (const auto& [index, cell] : globals_) {
            if (!cell->isConst) {
                memory_.escape(*cell);
            }
        }
    }
}

void Machine::escapeFrame(const Frame& frame) {
    for (const auto& entry : frame.variables) {
        memory_.escape(*entry.second);
    }
    if (frame.self) {
        memory_.escape(*frame.self);
    }
}

void Machine::lose(const Node& node, const Loss& loss) {
    const Text& text = sources_.files[loss.place.file];
    const Frame& frame = frames_.back();
    const Words& words = wordsAt(loss.place);
    tracer_.addGap(loss.place, {"this could not be read: {}", Message::recognised(loss.reason)});
    noteGap(loss.place);
    for (const auto& [index, cell] : frame.variables) {
        if (words.contains(unit_.variables[index].name)) {
            memory_.escape(*cell);
        }
    }
    if (frame.self && frame.function->ownerType >= 0) {
        const Type& owner = unit_.types[frame.self->type >= 0 ? frame.self->type : frame.function->ownerType];
        for (const auto& [name, type] : owner.members) {
            if (name.empty() || words.contains(name.substr(name.rfind(':') + 1))) {
                memory_.escape(memory_.member(*frame.self, name));
            }
        }
        const auto isDefined = [&](const std::string& word) { return compilation_.names.methods.contains(word); };
        if (words.contains("this") || frame.function->isLambda || std::ranges::any_of(words, isDefined)) {
            memory_.escape(*frame.self);
        }
    }
    thrower_ = &node;
    const auto handsOn = [&](const std::string& word) { return compilation_.names.usingPipe.contains(word); };
    runUnseen(node, "", true, std::ranges::any_of(words, handsOn));

    bool mayAllocate = namesAllocation(words);
    Words needs;
    for (TokenId id = loss.place.tokens.first; id >= 0 && id <= loss.place.tokens.last; id = text.next(id)) {
        mayAllocate = mayAllocate || (processor_ != Processor::Host && isAllocation(text, id));
        if (sources_.unknownConstants.contains(text.at(id))) {
            needs.emplace(text.at(id));
        }
    }
    if (mayAllocate) {
        recording_.needs.insert(needs.begin(), needs.end());
        doubt(loss.place, askFor("this may allocate, and could not be read", needs),
              {"Clang says: {}.", Message::recognised(loss.reason)});
    }

    for (const auto& [word, kind] :
         {std::pair("return", Kind::Return), {"break", Kind::Break}, {"continue", Kind::Continue}}) {
        const Kind leaves = kind;
        const auto leave = [&] {
            if (leaves == Kind::Return) {
                memory_.forget(*frame.result, &node);
            }
            return jump(node, leaves);
        };
        if (words.contains(word) && frame.function && targetOf(leaves)) {
            branch(node, {}, {leave, [] { return true; }});
        }
    }
    if (words.contains("goto")) {
        goAstray(node);
    }
}

void Machine::goAstray(const Node& gap) {
    const Place place = sources_.placeOf(gap.span);
    const Message why("{} is not followed",
                      gap.kind == Kind::Gap ? Message::recognised(gap.text) : Message("this goto"));
    astray_ = astray_ ? astray_ : &gap;
    thrower_ = &gap;
    tracer_.addGap(place, why);
    noteGap(place);
    // A jump may run any part of its function again.
    const Function* function = frames_.back().function;
    if (allocates(gap) || (gap.kind != Kind::Gap && function && allocates(function->body))) {
        doubt(place, why);
    }
}

const Words& Machine::wordsAt(const Place& place) {
    const auto [entry, isNew] = words_.try_emplace(place);
    Words& words = entry->second;
    if (!isNew || place.file < 0) {
        return words;
    }
    const auto add = [&](const Text& text, Tokens range) {
        for (TokenId id = range.first; id >= 0 && id <= range.last; id = text.next(id)) {
            if (text.isWord(id)) {
                words.emplace(text.at(id));
            }
        }
    };
    add(sources_.files[place.file], place.tokens);
    const auto isDefined = [&](const std::string& word) { return compilation_.names.all.contains(word); };
    for (std::size_t before = 0; before < words.size() && std::ranges::any_of(words, isDefined);) {
        before = words.size();
        for (const Text& text : std::span(sources_.files).subspan(kMainFile)) {
            for (TokenId id = 2; id < text.size(); ++id) {
                if (text.token(id).directive == id - 2 && text.at(id - 1) == "define" && !text.isSkipped(id) &&
                    words.contains(text.at(id))) {
                    add(text, text.directive(id));
                }
            }
        }
    }
    return words;
}

/// On the host, that means to launch a kernel.
bool Machine::namesAllocation(const Words& words) {
    const auto isAllocating = [&](const std::string& word) { return compilation_.names.allocating.contains(word); };
    if (!std::ranges::any_of(words, isAllocating)) {
        return false;
    }
    for (int index = 0; processor_ == Processor::Host && index < std::ssize(unit_.functions); ++index) {
        const Function& function = unit_.functions[index];
        if ((function.owner.empty() ? words.contains(function.name) : words.contains(function.ownerName)) &&
            allocates(index)) {
            return true;
        }
    }
    const auto isTemplate = [&](const Definition& one) {
        return !one.isClass && words.contains(one.name) && isAllocating(one.name);
    };
    return processor_ != Processor::Host || std::ranges::any_of(unit_.definitions, isTemplate);
}

void Machine::noteGap(const Place& place, bool isUsers) {
    recording_.skipsUsersCode = recording_.skipsUsersCode || isUsers;
    if (isTiling_ && place.file > kPreludeFile) {
        told_.push_back({"gap", {}, sources_.position(place)});
    }
    if (!recording_.firstGap && processor_ != Processor::Host && place.file > kPreludeFile) {
        recording_.firstGap = place;
    }
}

void Machine::blame(const Value& value) {
    const Place place = value.gap && !value.number ? sources_.placeOf(value.gap->span) : Place();
    if (place.file > kPreludeFile) {
        doubt(place, value.gap->kind == Kind::Gap
                         ? Message("{} is not followed", Message::recognised(value.gap->text))
                         : Message("this is not followed, and may change a value that the layout depends on"));
    }
}

}  // namespace tileplan::ascend_c
