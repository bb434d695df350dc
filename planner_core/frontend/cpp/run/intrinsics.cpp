#include <algorithm>

#include <fmt/format.h>

#include "planner_core/frontend/cpp/run/machine.h"
#include "planner_core/frontend/cpp/vendor_names.h"
#include "planner_core/kernel/knobs.h"

// The prelude's functions that have no body.
namespace tileplan::ascend_c {

Cell* Machine::intrinsic(const Function& function, const Node& node) {
    const std::string& name = function.name;
    if (name == "tileplan_unknown") {
        return &memory_.make({}, {.names = {node.children[0].text}, .formula = eventNamed(node.children[0].text)});
    }
    if (name == "tileplan_member") {
        return &memory_.member(locate(node.children[0]), node.children[1].text);
    }
    if (function.body.kind != Node::Kind::Nothing || function.isConstructor || name == "stat" || isInsertable(name)) {
        return nullptr;
    }
    if (Cell* done = exchangeIntrinsic(function, node)) {
        return done;
    }
    if (isTiling_ && name != "tileplan_lost") {
        return libraryIntrinsic(function, node);
    }
    Value result = unnamedValue();
    if (name == "tileplan_lost") {
        if (const auto index = static_cast<std::size_t>(node.children[0].number.value_or(-1));
            index < sources_.losses.size()) {
            lose(node, sources_.losses[index]);
        }
    } else if (name == "tileplan_blocks") {
        if (!launches_.empty() && launches_.back().place.tokens.last == sources_.placeOf(node.span).tokens.last) {
            launches_.back().blocks = evaluate(node.children[0]).number;
        }
    } else if (name == "GetBlockNum") {
        result = given(name).value_or(launch_->blocks ? Value{.number = launch_->blocks, .names = {name}}
                                                      : Value{.names = {name}, .formula = tracer_.steadyUnknown(name)});
    } else if (name == "tileplan_core") {
        recording_.asksForCore = true;
        result = numberValue(static_cast<int>(processor_));
    } else if (name == "tileplan_taskType") {
        if (evaluate(node.children[1]).number == 1) {
            recording_.taskType = node.children[0].text;
            allocators_.setVectorCores(recording_.taskType.ends_with("MIX_AIC_1_2") ? 2 : 1);
        }
    } else if (name == "tileplan_tilingKey") {
        result =
            calculate("==", given(kTilingKey).value_or(Value{.names = {kTilingKey}}), evaluate(node.children[0]), {});
    } else if (function.ownerName == "LocalTensor") {
        result = tensorProperty(function, node);
    } else if (name == "tileplan_cursor") {
        result = allocators_.cursor(locate(node.children[0]));
    } else {
        std::vector<Cell*> arguments;
        for (const Node& child : node.children) {
            if (child.kind != Node::Kind::TemplateArgument) {
                const bool isObject = typeOf(child).kind == Type::Kind::Record;
                arguments.push_back(isObject ? &locate(child) : &memory_.make({}, evaluate(child)));
                if (typeOf(child).kind == Type::Kind::Integer && processor_ != Processor::Host &&
                    name != "tileplan_carve") {
                    blame(arguments.back()->value);
                }
            }
        }
        if (processor_ != Processor::Host) {
            allocatorIntrinsic(function, arguments);
        }
    }
    return &memory_.make({}, std::move(result));
}

Value Machine::tensorProperty(const Function& function, const Node& node) {
    const Value& tensor = locate(node.children[0]).value;
    if (function.name == "GetPhyAddr") {
        tracer_.addGap(siteOf(node).place, "what is done through a tensor's address is not followed",
                       tensor.window.allocations);
    }
    const int index = tensor.allocation;
    if (index < 0 || node.children.size() > 1) {
        return unnamedValue({function.name});
    }
    const Allocation& allocation = recording_.allocations[index];
    if (function.name == "GetPhyAddr") {
        const Value& address = allocation.addresses[0];
        const bool isKnown = address.number && !address.isEstimate && allocation.slots.number == 1;
        return isKnown ? Value{.number = address.number, .slopes = address.slopes, .isPhysical = true}
                       : unnamedValue({function.name});
    }
    const int bits = elementOf(unit_.types[function.ownerArguments[0].type]).bits;
    if (bits == 0 || allocation.element.bits == 0 || allocation.origin == AddressOrigin::Pipe) {
        return unnamedValue({function.name});
    }
    return calculate("/", calculate("*", allocation.count, numberValue(allocation.element.bits), {}), numberValue(bits),
                     {});
}

Element Machine::elementOf(const Type& type) const {
    if (const ElementType* known = findElement(type.name)) {
        return {std::string(known->dtype), known->bits};
    }
    if (type.bits <= 0 || type.bits > 8 * 64 * kKiB || type.name == "TensorTrait") {
        return {.needs = type.unknownName >= 0 ? sources_.unknownTypes[type.unknownName] : ""};
    }
    return {type.name, static_cast<int>(type.bits)};
}

std::string_view Machine::poolAt(Cell& position) {
    if (!position.value.number) {
        recording_.needs.insert(position.value.names.begin(), position.value.names.end());
        doubt(frames_.back().site.place, askFor("the position of this tensor is not known", position.value.names));
    }
    return poolOfPosition(position.value.number.value_or(0), compilation_.target);
}

Allocation Machine::wanted(const Site& site, std::string_view pool, Element element, Cell& count) {
    return {.site = site, .pool = std::string(pool), .element = std::move(element), .count = count.value};
}

void Machine::allocatorIntrinsic(const Function& function, const std::vector<Cell*>& arguments) {
    const std::string& name = function.name;
    const Site& site = frames_.back().site;
    const auto element = [&] { return elementOf(unit_.types[function.templateArguments[0].type]); };
    const auto number = [&](std::size_t i) { return arguments[i]->value.number.value_or(0); };
    const auto hold = [&](int allocation) {
        Value held{.allocation = allocation};
        if (allocation >= 0) {
            held.window = {
                {allocation}, {}, Formula::of(0), Formula::of(0), recording_.allocations[allocation].element.bits};
        }
        memory_.set(*arguments[0], std::move(held));
    };
    const auto queue = [&](Cell& bytes, const std::string& suffix) {
        Allocation made = wanted(site, poolAt(*arguments[2]), {"uint8", 8}, bytes);
        made.name = nameOf(*arguments[0]) + suffix;
        made.isNamed = true;
        made.pipes = pipesOfQueue(number(arguments.size() - 2), number(arguments.size() - 1));
        return made;
    };
    allocationsMet_ += name != "tileplan_view" && name != "tileplan_carve" && name.starts_with("tileplan_") ? 1 : 0;
    if ((name == "tileplan_queue" || name == "tileplan_openPool") && allocators_.startsOtherPipe(*arguments[1])) {
        vendor_.queues().reset(site.place, nullptr);
        allocators_.resetPipe(site);
    }
    if (name == "tileplan_tensor") {
        hold(allocators_.state(wanted(site, poolAt(*arguments[1]), element(), *arguments[3]), arguments[2]->value));
    } else if (name == "tileplan_allocate") {
        hold(allocators_.allocate(wanted(site, poolOfHardware(number(2)), element(), *arguments[3]), *arguments[1]));
    } else if (name == "tileplan_queue") {
        Allocation made = queue(*arguments[4], "");
        const auto stated = site.slots.file < 0 ? std::nullopt : given(made.name + std::string(kSlotsSuffix));
        // The vendor's parameter has eight bits.
        made.slots = stated ? numberValue(*stated->number & UINT8_MAX) : arguments[3]->value;
        const auto rule = [&](const char* which) {
            return memory_.member(*arguments[5], which).value.number.value_or(0);
        };
        const int index =
            allocators_.queue(std::move(made), *arguments[1], growsDown(number(2)),
                              {rule("isShared") != 0, rule("bytes"), rule("slots"), rule("mutexesOfSlot")});
        hold(index);
        vendor_.queues().open(index, Allocators::isPool(*arguments[1]) ? arguments[1] : nullptr);
    } else if (name == "tileplan_slot") {
        Cell* from = arguments[1]->value.pointer;
        const Window earlier = number(3) > 0 ? arguments[0]->value.window : Window();
        hold(allocators_.slot(queue(*arguments[5], fmt::format("[{}]", number(3))), from ? *from : *arguments[1],
                              arguments[4]->value));
        arguments[0]->value.window.widen(earlier);
    } else if (name == "tileplan_view") {
        Window window = arguments[1]->value.window;
        const int index = window.allocations.size() == 1 ? window.allocations[0] : arguments[1]->value.allocation;
        window.elementBits = element().bits;
        memory_.set(*arguments[0], {.allocation = arguments[1]->value.allocation, .window = std::move(window)});
        if (index >= 0 && recording_.allocations[index].usedAs.bits == 0) {
            recording_.allocations[index].usedAs = element();
        }
    } else if (name == "tileplan_openAllocator") {
        allocators_.openAllocator(site, *arguments[0], poolOfHardware(number(1)));
    } else if (name == "tileplan_openPool") {
        allocators_.openPool(site, *arguments[0], nameOf(*arguments[0]), *arguments[1], poolAt(*arguments[2]),
                             arguments[3]->value, arguments[4]->value);
        if (const Value& bytes = arguments[3]->value; !bytes.number) {
            recording_.needs.insert(bytes.names.begin(), bytes.names.end());
            doubt(site.place, askFor({"the size of {} is not known", nameOf(*arguments[0])}, bytes.names));
        }
    } else if (name == "tileplan_sharePool") {
        allocators_.sharePool(site, *arguments[0], nameOf(*arguments[0]), *arguments[1], arguments[2]->value,
                              arguments[3]->value);
    } else if (name == "tileplan_carve") {
        const Value bits = calculate("*", arguments[1]->value, numberValue(element().bits), {});
        allocators_.carve(site, arguments[0]->value.allocation, calculate("/", bits, numberValue(8), {}),
                          arguments[2]->value);
    } else if (name == "tileplan_resetPool") {
        vendor_.queues().reset(site.place, arguments[0]);
        allocators_.resetPool(site, *arguments[0], number(1) != 0);
    } else if (name == "tileplan_resetPipe") {
        vendor_.queues().reset(site.place, nullptr);
        if (number(0) != 0 && vendor_.queues().isAnyOpen()) {
            // The last TPipe has been destroyed.
            tracer_.addWait(site.place, {.from = Pipe::All});
        }
        allocators_.resetPipe(site);
    } else if (name == "tileplan_seek") {
        allocators_.seek(*arguments[0], arguments[1]->value);
    }
    const std::optional<Site>& last = launch_->lastAllocation;
    if (last && !recording_.allocations.empty() && recording_.allocations.back().site.place == last->place &&
        recording_.allocations.back().site.chain == last->chain) {
        throw Enough();
    }
    if (launch_->endsAtUnknownSize && !recording_.allocations.empty() &&
        !bytesOf(recording_.allocations.back()).number) {
        throw Enough();
    }
}

}  // namespace tileplan::ascend_c
