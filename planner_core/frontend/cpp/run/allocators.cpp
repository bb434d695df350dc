#include "planner_core/frontend/cpp/run/allocators.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/cpp/vendor_names.h"

namespace tileplan::ascend_c {
namespace {

constexpr int kPipeSlots = 64;
constexpr int kMutexes = 28;

Value cursorAt(std::int64_t address, bool isEstimate = false) {
    return {.number = address, .isCursor = true, .isEstimate = isEstimate};
}

Value roundedUp(const Value& bytes) {
    return bytes.number ? numberValue(roundUp(std::clamp<Bytes>(*bytes.number, 0, kMaxBytes), kBlockBytes)) : bytes;
}

}  // namespace

Value bytesOfSlot(const Allocation& allocation) {
    if (!allocation.count.number || allocation.element.bits == 0) {
        return unnamedValue();
    }
    // The vendor's counts have 32 bits, and its slots 8.
    const Value one = numberValue(*allocation.count.number * allocation.element.bits / 8);
    return allocation.isQueue() ? roundedUp(one) : one;
}

Value bytesOf(const Allocation& allocation) {
    const auto one = bytesOfSlot(allocation).number;
    return one && allocation.slots.number ? numberValue(*one * *allocation.slots.number) : unnamedValue();
}

Allocators::Allocators(Memory& memory, Recording& recording, const Sources& sources, std::string target,
                       int vectorCores)
    : memory_(memory),
      recording_(recording),
      sources_(sources),
      target_(std::move(target)),
      vectorCores_(vectorCores),
      pipe_(memory.make()),
      firstAllocation_(recording.allocations.size()) {
    resetPipe({});
}

int Allocators::addPhase(const Message& what, const Place& place) {
    Message phase("{} on line {}", what, sources_.position(place).line);
    recording_.phases.push_back(std::move(phase));
    return static_cast<int>(recording_.phases.size()) - 1;
}

Cell& Allocators::cursorOf(Cell& from, std::string_view pool) {
    return isPool(from) ? memory_.member(from, "#cursor") : memory_.member(pipe_, std::string(pool));
}

int Allocators::phaseOf(Cell& from) const {
    return std::max(phase_, isPool(from) ? static_cast<int>(from.members.at("#phase")->value.number.value_or(0)) : 0);
}

Value Allocators::advance(Cell& cursor, const Value& bytes) {
    Value before = cursor.value.number ? cursor.value : cursorAt(0, true);
    const Bytes after = std::min(kMaxBytes, *before.number + bytes.number.value_or(0));
    memory_.set(cursor, cursorAt(after, before.isEstimate || !bytes.number));
    return before;
}

void Allocators::complain(Allocation& about, Code code, Message message) const {
    if (std::ranges::count(about.problems, code, &Diagnostic::code) == 0) {
        about.problems.push_back(
            {.code = code, .where = sources_.position(about.site.place), .message = std::move(message)});
    }
}

void Allocators::complainAt(const Site& site, Code code, Message message, bool isSure) {
    recording_.report({.code = code,
                       .severity = isSure && !site.condition ? Severity::Error : Severity::Doubt,
                       .where = sources_.position(site.place),
                       .message = std::move(message)});
}

int Allocators::record(Allocation taken) {
    if (taken.pool.empty()) {
        return -1;
    }
    const bool isStated = taken.origin == AddressOrigin::Stated;
    const Value& address = taken.addresses[0];
    int earlier = -1;
    for (auto [entry, end] = bySite_.equal_range(taken.site.place); entry != end; ++entry) {
        Allocation& other = recording_.allocations[entry->second];
        if (other.pool != taken.pool || other.element.dtype != taken.element.dtype ||
            (!isStated && other.site.chain != taken.site.chain)) {
            continue;
        }
        earlier = entry->second;
        const bool isSame = other.addresses[0].number == address.number && other.count.number == taken.count.number &&
                            (!taken.isNamed || other.name == taken.name) && (!address.isEstimate || taken.site.loop);
        if (isSame) {
            const auto isAlike = [&](const Value& known) { return known.slopes == address.slopes; };
            if (isStated && std::ranges::none_of(other.addresses, isAlike)) {
                other.addresses.push_back(address);
            }
            return earlier;
        }
    }
    if (earlier >= 0 && taken.site.loop && (!isStated || !address.number || !taken.count.number)) {
        const Words& needs = *taken.site.loop;
        recording_.needs.insert(needs.begin(), needs.end());
        complain(recording_.allocations[earlier], Code::UnknownValue,
                 askFor("may take other bytes on each pass of its loop, and not all passes could be followed", needs));
        return earlier;
    }
    if (std::ssize(recording_.allocations) >= kMaxStorages) {
        throw InputError(Message("this kernel has more than {} buffers", formatGrouped(kMaxStorages)),
                         {.file = sources_.files[kMainFile].path()});
    }
    // Each condition is asked for once, and not where the size asks for the same.
    const auto& needs = taken.site.condition;
    const bool isAsked =
        needs && !needs->empty() && !taken.count.number && std::ranges::includes(taken.count.names, *needs);
    if (needs && !isStated && !isAsked && doubted_.insert(*needs).second) {
        recording_.needs.insert(needs->begin(), needs->end());
        complain(taken, Code::UnknownValue, askFor("is allocated under a condition that is not known", *needs));
    }
    const auto index = static_cast<int>(recording_.allocations.size());
    taken.recordedAs = {index};
    bySite_.emplace(taken.site.place, index);
    recording_.allocations.push_back(std::move(taken));
    return index;
}

int Allocators::state(Allocation wanted, Value address) {
    wanted.addresses = {std::move(address)};
    wanted.phase = phase_;
    return record(std::move(wanted));
}

int Allocators::allocate(Allocation wanted, Cell& allocator) {
    wanted.origin = AddressOrigin::Allocator;
    return state(wanted, advance(memory_.member(allocator, "#cursor"), bytesOf(wanted)));
}

int Allocators::array(Allocation wanted) {
    wanted.origin = AddressOrigin::Array;
    wanted.site = {.place = wanted.site.place};
    return state(std::move(wanted), numberValue(0));
}

int Allocators::queue(Allocation wanted, Cell& from, bool fromTop, const QueueRules& rules) {
    wanted.origin = fromTop && !isPool(from) ? AddressOrigin::PipeTop : AddressOrigin::Pipe;
    wanted.phase = phaseOf(from);
    countSlots(wanted, from);
    checkRules(wanted, from, rules);
    if (wanted.origin == AddressOrigin::Pipe) {
        wanted.addresses = {advance(cursorOf(from, wanted.pool), bytesOf(wanted))};
        checkPool(wanted, from);
        checkBothEndsOfL1(wanted);
        return record(std::move(wanted));
    }
    // Each vector core has a copy of its own, the first core's lowest.
    const int copies = rules.isShared ? 1 : vectorCores_;
    const Bytes one = bytesOf(wanted).number.value_or(0);
    const Value taken = advance(memory_.member(pipe_, "top"), calculate("*", bytesOf(wanted), numberValue(copies), {}));
    const Bytes start = topOfL1(target_) - *taken.number - one * copies;
    if (start < 0) {
        complain(wanted, Code::OverCapacity, Message("reaches {} below the bottom of L1", formatSize(-start)));
    }
    checkBothEndsOfL1(wanted);
    int first = -1;
    for (int core = 0; core < copies; ++core) {
        Allocation copy = wanted;
        copy.site.chain += core;
        copy.addresses = {cursorAt(std::max<Bytes>(0, start + core * one), taken.isEstimate)};
        const int index = record(std::move(copy));
        first = core == 0 ? index : first;
    }
    return first;
}

int Allocators::slot(Allocation wanted, Cell& from, const Value& address) {
    wanted.origin = AddressOrigin::Slot;
    wanted.phase = phaseOf(from);
    wanted.addresses = {address};
    countSlots(wanted, from);
    return record(std::move(wanted));
}

void Allocators::countSlots(Allocation& taken, Cell& from) {
    const auto limit =
        isPool(from) ? memory_.member(from, "#slot limit").value.number : kPipeSlots - (hasMutexes(target_) ? 1 : 0);
    const std::int64_t before = *advance(memory_.member(isPool(from) ? from : pipe_, "#slots"), taken.slots).number;
    const std::int64_t total = before + taken.slots.number.value_or(0);
    if (limit && before <= *limit && total > *limit) {
        complain(taken, Code::TooManySlots,
                 Message("brings {} to {} slots, and it can hold {}",
                         isPool(from) ? Message::verbatim(poolNames_[&from]) : "the TPipe", total, *limit));
    }
}

Message Allocators::takeMutexes(std::int64_t count) {
    const std::int64_t before = *advance(memory_.member(pipe_, "#mutexes"), numberValue(count)).number;
    return hasMutexes(target_) && before <= kMutexes && before + count > kMutexes
               ? Message("brings the vector core to {} mutex ids, and it has {}", before + count, kMutexes)
               : Message();
}

void Allocators::checkRules(Allocation& taken, Cell& from, const QueueRules& rules) {
    if (taken.pool == "UB" && !isPool(from)) {
        if (Message excess = takeMutexes(taken.slots.number.value_or(0) * rules.mutexesOfSlot); !excess.empty()) {
            complain(taken, Code::TooManySlots, std::move(excess));
        }
    }
    if (!hasMutexes(target_) || taken.origin == AddressOrigin::PipeTop) {
        return;
    }
    if (const auto bytes = bytesOfSlot(taken).number; bytes && rules.bytes != 0 && bytes != rules.bytes) {
        complain(taken, Code::InvalidSize,
                 Message("has slots of {}, and its TQueConfig says {}", formatSize(*bytes), formatSize(rules.bytes)));
    } else if (taken.slots.number && rules.slots != 0 && taken.slots.number != rules.slots) {
        complain(taken, Code::InvalidSize,
                 Message("has {}, and its TQueConfig says {}", countOf(*taken.slots.number, "{} slot", "{} slots"),
                         rules.slots));
    }
}

void Allocators::checkBothEndsOfL1(Allocation& taken) {
    const Bytes low = memory_.member(pipe_, "L1").value.number.value_or(0);
    const Bytes high = memory_.member(pipe_, "top").value.number.value_or(0);
    if (taken.pool == "L1" && low > 0 && high > 0 && low + high > topOfL1(target_)) {
        complain(taken, Code::OverCapacity,
                 Message("makes the TSCM queues and the other queues of L1 meet, by {}",
                         formatSize(low + high - topOfL1(target_))));
    }
}

void Allocators::carve(const Site& site, int allocation, const Value& bytes, const Value& offset) {
    if (allocation < 0 || !bytes.number || !offset.number) {
        return;
    }
    const Allocation& whole = recording_.allocations[allocation];
    if (const auto room = bytesOfSlot(whole).number; room && *offset.number + *bytes.number > *room) {
        complainAt(site, Code::OverCapacity,
                   Message("this part of {} ends {} past its {}", whole.name,
                           formatSize(*offset.number + *bytes.number - *room), formatSize(*room)),
                   !site.loop);
    }
}

void Allocators::takeStack(const Site& site) {
    const Value& end = memory_.member(pipe_, "UB").value;
    if (end.number >= topOfStack(target_)) {
        complainAt(site, Code::OverCapacity,
                   Message("PopStackBuffer finds no room after the {} of the TPipe's buffers", formatSize(*end.number)),
                   !end.isEstimate);
    }
}

void Allocators::checkPool(Allocation& taken, Cell& from) {
    if (!isPool(from)) {
        return;
    }
    const auto start = memory_.member(from, "#start").value.number;
    const auto end = memory_.member(from, "#cursor").value.number;
    const auto length = memory_.member(from, "#length").value.number;
    if (start && end && length && *end - *start > *length) {
        complain(taken, Code::OverCapacity,
                 Message("ends {} past the {} of {}", formatSize(*end - *start - *length), formatSize(*length),
                         poolNames_[&from]));
    }
}

void Allocators::openAllocator(const Site& site, Cell& allocator, std::string_view pool) {
    const auto isEarlier = [&](const Allocation& other) {
        return other.origin == AddressOrigin::Allocator && other.pool == pool && other.phase == phase_;
    };
    if (std::any_of(recording_.allocations.begin() + firstAllocation_, recording_.allocations.end(), isEarlier)) {
        phase_ = addPhase("allocator", site.place);
    }
    memory_.set(memory_.member(allocator, "#cursor"), cursorAt(0));
}

void Allocators::openPool(const Site& site, Cell& pool, const std::string& name, Cell& from, std::string_view in,
                          const Value& bytes, const Value& slots) {
    Cell& fresh = memory_.make();
    const Value start = memory_.member(fresh, "#start").value = advance(cursorOf(from, in), roundedUp(bytes));
    memory_.member(fresh, "#length").value = roundedUp(bytes);
    const std::vector<Pool> pools = poolsOf(target_, false);
    const auto memory = std::ranges::find(pools, in, &Pool::name);
    const Value top =
        isPool(from) ? calculate("+", memory_.member(from, "#start").value, memory_.member(from, "#length").value, {})
        : memory != pools.end() && isCapacityKnown(target_, in) ? numberValue(memory->capacity)
                                                                : Value();
    if (const Bytes end = *start.number + roundedUp(bytes).number.value_or(0); top.number && end > *top.number) {
        complainAt(site, Code::OverCapacity,
                   Message("{} ends {} past the end of {}", name, formatSize(end - *top.number),
                           isPool(from) ? poolNames_[&from] : std::string(in)),
                   !start.isEstimate);
    }
    // A pool takes an id for each slot that it may hold.
    if (const Message excess = takeMutexes(in == "UB" && !isPool(from) ? slots.number.value_or(0) : 0);
        !excess.empty()) {
        complainAt(site, Code::TooManySlots, {"{} {}", name, excess});
    }
    const int phase = phaseOf(from);
    sharePool(site, pool, name, fresh, slots, {});
    memory_.set(memory_.member(pool, "#phase"), numberValue(phase));
}

void Allocators::sharePool(const Site& site, Cell& pool, const std::string& name, Cell& other, const Value& slots,
                           const Value& bytes) {
    const auto length = memory_.member(other, "#length").value.number;
    if (const auto wanted = roundedUp(bytes).number; length && wanted > length) {
        complainAt(site, Code::OverCapacity,
                   Message("{} asks for {}, and {}, whose range it shares, has {}", name, formatSize(*wanted),
                           poolNames_[&other], formatSize(*length)));
    }
    poolNames_[&pool] = name;
    recording_.phases.push_back(Message::verbatim(name));
    memory_.set(memory_.member(pool, "#phase"), numberValue(std::ssize(recording_.phases) - 1));
    memory_.set(memory_.member(pool, "#start"), memory_.member(other, "#start").value);
    memory_.set(memory_.member(pool, "#cursor"), memory_.member(other, "#start").value);
    memory_.set(memory_.member(pool, "#length"), memory_.member(other, "#length").value);
    memory_.set(memory_.member(pool, "#slots"), cursorAt(0));
    memory_.set(memory_.member(pool, "#slot limit"), slots);
}

void Allocators::resetPool(const Site& site, Cell& pool, bool keepsStart) {
    if (!keepsStart) {
        memory_.set(memory_.member(pool, "#start"), cursorAt(0));
        memory_.set(memory_.member(pool, "#length"), {});
    }
    memory_.set(memory_.member(pool, "#cursor"), memory_.member(pool, "#start").value);
    memory_.set(memory_.member(pool, "#slots"), cursorAt(0));
    memory_.set(memory_.member(pool, "#phase"), numberValue(addPhase("Reset", site.place)));
}

void Allocators::resetPipe(const Site& site) {
    const auto isEarlier = [&](const Allocation& other) {
        return other.isQueue() || other.origin == AddressOrigin::Slot;
    };
    if (std::any_of(recording_.allocations.begin() + firstAllocation_, recording_.allocations.end(), isEarlier)) {
        phase_ = addPhase("TPipe", site.place);
    }
    for (const Pool& pool : poolsOf(target_, false)) {
        memory_.set(memory_.member(pipe_, pool.name), cursorAt(0));
    }
    memory_.set(memory_.member(pipe_, "top"), cursorAt(0));
    memory_.set(memory_.member(pipe_, "#slots"), cursorAt(0));
    memory_.set(memory_.member(pipe_, "#mutexes"), cursorAt(0));
}

bool Allocators::startsOtherPipe(Cell& from) {
    if (isPool(from) || from.vagueAt || memory_.member(from, "#used").value.number) {
        return false;
    }
    memory_.set(memory_.member(from, "#used"), numberValue(1));
    return memory_.member(pipe_, "#slots").value.number > 0;
}

void Allocators::lendPipe(const Site& site, const std::string& borrower) {
    for (const auto& entry : pipe_.members) {
        advance(*entry.second, unnamedValue());
    }
    recording_.report({.code = Code::LibraryBuffers,
                       .where = sources_.position(site.place),
                       .message = Message("{} is given the TPipe, and what it takes from it is not shown",
                                          borrower.empty() ? "other code" : Message::verbatim(borrower)),
                       .cause = "Its code was not read. Buffers that the pipe places later are drawn at the lowest "
                                "address that they can have."});
}

Value Allocators::cursor(Cell& from) {
    const Value& value = memory_.member(from, "#cursor").value;
    return value.number && !value.isEstimate ? numberValue(*value.number) : unnamedValue({"GetCurAddr"});
}

void Allocators::seek(Cell& from, const Value& address) {
    memory_.set(memory_.member(from, "#cursor"), cursorAt(address.number.value_or(0), !address.number));
}

}  // namespace tileplan::ascend_c
