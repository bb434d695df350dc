#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/address_map.h"
#include "planner_core/frontend/cpp/run/value.h"
#include "planner_core/frontend/cpp/text/sources.h"
#include "planner_core/kernel/diagnostic.h"
#include "planner_core/kernel/program.h"
#include "planner_core/kernel/trace.h"

namespace tileplan::ascend_c {

/// An expression that could be edited to move an address: an initialiser, an assigned value or an argument.
struct Knob {
    Place place;
    /// The variable or parameter that takes its value; empty for a tensor's address itself.
    std::string name;
    bool isParameter = false;
    bool inMacro = false;
    /// The instances of its function that have run it, in the order of Unit::functions.
    std::set<const Function*> functions;
    /// For an argument that may be an address: the values that its function's parameters and members have had there.
    std::map<std::string, std::set<std::optional<std::int64_t>>> variables;
};

/// The user's call that leads to an allocation, and how it was reached.
struct Site {
    Place place;
    /// Tells apart the chains of calls that lead to it.
    std::size_t chain = 0;
    /// The size, as the call spells it.
    std::string countText;
    /// The number of slots, where a call of InitBuffer gives one.
    Place slots;
    /// What the branches around it depend on; absent if it is certain to run.
    std::optional<Words> condition;
    /// The same for the loops around it whose passes are not followed one by one.
    std::optional<Words> loop;
};

struct Element {
    std::string dtype;
    /// 0 if the type is unknown.
    int bits = 0;
    /// What to give with -D for an unknown one.
    std::string needs;
};

/// One buffer that a kernel takes.
struct Allocation {
    AddressOrigin origin = AddressOrigin::Stated;
    Site site;
    std::string pool;
    std::string name;
    /// False while a better name may come, as for the result of a helper.
    bool isNamed = false;
    std::vector<std::string> views;

    /// A queue's are bytes.
    Element element;
    /// What a queue is used as.
    Element usedAs;
    Value count;
    std::vector<std::int64_t> extents;
    Value slots = numberValue(1);
    /// For AddressOrigin::Stated, one for each time that it is declared.
    std::vector<Value> addresses;
    int phase = 0;
    /// Without pool and storages.
    std::vector<Diagnostic> problems;
    /// The indices that it had when it was recorded: its own, and those of the ones that were merged into it.
    std::vector<int> recordedAs;
    /// The pipes that fill and drain a TQue.
    std::pair<Pipe, Pipe> pipes;

    bool isQueue() const { return origin == AddressOrigin::Pipe || origin == AddressOrigin::PipeTop; }
};

/// A constant or a variable that is given a plain number.
struct Leaf {
    std::int64_t number = 0;
    Place place;
    /// For a field of the tiling data, which has no place: where the host has computed it, and how.
    SourcePos hostLine;
    std::string hostFormula;
};

/// What running a kernel shows.
struct Recording {
    std::vector<Allocation> allocations;
    std::vector<Message> phases = {"start"};
    /// In the order of their first use, so that none depends on a later one.
    std::vector<Knob> knobs;
    std::map<Place, KnobId> knobIds;
    /// Those whose values have gone into a call, a condition, an index or something unknown.
    std::set<KnobId> exposed;
    /// Recorded only if it is there before the run.
    std::optional<std::vector<Effect>> effects;
    /// In place of storages it names Allocation::recordedAs, in place of terms it names `formulas`, and no access has
    /// `bytes` or is `whole`.
    Trace trace;
    std::vector<Formula> formulas;
    /// How many unknowns and variables those have been given. An Assignment has the number of its variable.
    std::int64_t unknowns = 0;
    std::map<std::string, Leaf> leaves;
    /// The variables that are computed from those.
    std::map<std::string, Leaf> computed;
    std::vector<Diagnostic> problems;
    /// The first code that was not followed. It is a problem if no buffer is found.
    std::optional<Place> firstGap;
    /// Some of that may be the user's own, and not the vendor's.
    bool skipsUsersCode = false;
    /// It starts SIMT threads, which need no buffer.
    bool usesSimt = false;
    /// What unknowns that no allocation owns ask for.
    Words needs;
    Words usedDefines;
    bool asksForCore = false;
    /// As the kernel states it: "KERNEL_TYPE_AIV_ONLY".
    std::string taskType;
    /// False for a run that only looks for sizes.
    bool isTraced = true;
    /// Where sizes differ from core to core: the one that this is of.
    std::optional<std::int64_t> core;

    /// Whether it is well for it to have no buffer, though some code was not followed.
    bool mayLackBuffers() const { return usesSimt && !skipsUsersCode; }
    /// Unless it is there already.
    void report(Diagnostic problem);
};

/// As askingFor().
Message askFor(const Message& what, const Words& names);

}  // namespace tileplan::ascend_c
