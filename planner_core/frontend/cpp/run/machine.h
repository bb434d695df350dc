#pragma once

#include <deque>
#include <functional>
#include <map>
#include <span>
#include <stop_token>
#include <vector>

#include "planner_core/frontend/cpp/compilation.h"
#include "planner_core/frontend/cpp/run/allocators.h"
#include "planner_core/frontend/cpp/run/datum.h"
#include "planner_core/frontend/cpp/run/harmless.h"
#include "planner_core/frontend/cpp/run/vendor_calls.h"

namespace tileplan::ascend_c {

/// Where code runs; the cores have the values of the vendor's g_coreType.
enum class Processor { Host, Cube, Vector };

/// A kernel's call in host code.
struct Launch {
    /// An index into Unit::functions.
    int function = -1;
    Place place;
    /// As Site::chain: the same only for the passes of a loop.
    std::size_t chain = 0;
    /// The numbers that are known, by parameter and then by member: {"tiling", "baseM"}.
    std::map<std::vector<std::string>, std::int64_t> arguments;
    /// For those that are not, Value::gap.
    std::map<std::vector<std::string>, const Node*> gaps;
    std::optional<std::int64_t> blocks;
    /// Host code may have changed a global on its way here.
    bool changesGlobals = false;
    /// The defines that host code has read on its way here.
    Words usedDefines;

    /// Values as -D gives them, which need no new compilation.
    Defines given;
    /// For an operator's optional inputs, by their place among the parameters: false for a null pointer.
    std::map<std::size_t, bool> optionalInputs;
    /// Answers the prelude's tileplan_ask(). It is set for an operator: for its kernel, if it has tiling data; and for
    /// its host code, which is then run as a whole program.
    std::function<Datum(std::string_view what, const Unit& unit, int type)> supply;
    /// For a tiling function: whether to take a check for failed, when its condition is not known and it would give up.
    /// With no answer, both ways are run.
    std::function<std::optional<bool>(const Node& check)> fails;
    /// What GetBlockIdx() gives on a vector core.
    std::optional<std::int64_t> core;
    /// The run may end once it has come to the allocation there.
    std::optional<Site> lastAllocation;
    /// Or to one of unknown size.
    bool endsAtUnknownSize = false;
};

/// What a tiling function returns to refuse its values.
inline constexpr std::int64_t kGraphFailed = UINT32_MAX;

/// Runs a Unit's functions as far as their values are known. A branch on an unknown is run both ways, and a loop
/// until its variables settle. Each function that runs statements returns whether control reaches their end.
/// Code that is not followed makes unknown all that it can reach.
class Machine {
public:
    Machine(const Compilation& compilation, Recording& recording, Processor processor, int vectorCores,
            std::stop_token stop);

    /// Runs the functions in turn, the methods among them on one object. What `launch` does not give is unknown.
    void run(const std::vector<int>& functions, const Launch& launch = {});
    /// Those that host code has made.
    const std::vector<Launch>& launches() const { return launches_; }
    /// What the prelude's tileplan_tell() was given, in order. An operator's host code also tells "undefined" for a
    /// call of the user's function that has no body, "gap" for code that is not followed, and "branch" for a condition
    /// that is not known.
    std::vector<Told> takeTold() { return std::move(told_); }

private:
    using Arm = std::function<bool()>;

    struct Frame {
        const Function* function = nullptr;
        Cell* self = nullptr;
        Cell* result = nullptr;
        std::map<int, Cell*> variables;
        std::map<std::string, Value> templateValues;
        /// The first few members of `self` that it has read numbers from.
        std::vector<const Cell*> usedMembers;
        Site site;
        /// An index into `targets_`: where its `return` lands.
        std::size_t firstTarget = 0;
    };

    /// A variable that is to be destroyed.
    struct Living {
        Cell* cell = nullptr;
        const Node* declaration = nullptr;
        /// How many Scopes are open around it.
        int scopes = 0;
    };

    /// What is known of a call whose body is not run.
    struct Unseen {
        std::string name;
        Harm harm = Harm::Any;
        /// It may be the user's own code, which may do more than a library does.
        bool mayBeUsers = false;
        bool mayAllocate = false;
        /// For a method or a closure, with its type.
        Cell* object = nullptr;
        int objectType = 0;
        /// If it is declared.
        const Function* function = nullptr;
        bool mayTakePipe = true;
    };

    /// Where a `return`, `break`, `continue` or `goto` lands.
    struct Target {
        Node::Kind kind = Node::Kind::Return;
        std::string_view label;
        int scopes = 0;
        std::size_t mark = 0;
        std::size_t openArms = 0;
        std::size_t openRepeats = 0;
        /// A jump that is certain has landed. Those that are not leave their outcomes.
        bool isTaken = false;
        std::vector<Memory::Changes> outcomes;
        Words condition;
    };

    /// Thrown when a run takes too many steps or goes too deep.
    struct Exhausted {};
    /// Thrown at Launch::lastAllocation.
    struct Enough {};
    class Step;

    // variables.cpp
    Cell& variable(int index);
    void declare(const Node& node);
    void declareStatic(const Node& node);
    Cell& create(int index);
    void declareArray(const Variable& declared);
    std::string_view poolOfArray(const Variable& declared) const;
    /// Runs the initialisers of the globals, if their order can matter.
    void startUp();
    /// Does for a variable that has been given the value of `source` what -D, knobs and tensors' names ask.
    void bound(Cell& target, const Node& source, bool isParameter);
    void addKnob(Value& value, const Node& source, const std::string& name, bool isParameter);
    void nameTensors(Cell& cell);
    Value read(Cell& cell);
    std::optional<Value> given(const std::string& name);
    std::string nameOf(const Cell& cell) const;
    std::string nameOfUnknown(const Cell& cell) const;
    bool inUserCode() const;

    // objects.cpp
    void initialize(Cell& target, const Node& source);
    void initializeMember(Cell& object, const Node& field);
    void fill(Cell& array, const Node& node);
    void zero(Cell& target, const Type& type);
    void copyObject(Cell& target, Cell& source, const Type& type);
    void destroy(const Node& at, Cell& object, const Type& type);
    /// Destroys the variables of the Scopes that are deeper.
    void destroyWithin(int scopes);

    // pointers.cpp
    Value recast(const Node& node);
    /// What a pointer to `cast`, which castCell() has made, points to as a pointer to that type.
    Cell& uncast(Cell& cast, int type);
    /// What a pointer to `from` points to after a cast; see Cell::castFrom.
    Cell& castCell(const Node& at, Cell& from, int type);
    Cell& referent(const Node& at, const Value& pointer);
    Cell& element(const Node& node);
    /// What a pointer to `from` points to after `offset` is added.
    Cell& advanced(const Node& at, Cell& from, const Value& offset);
    /// A pointer into the text.
    Value restOf(const std::string& text, const Value& offset);
    /// As calculate(), where an operand is a known pointer.
    Value combinePointers(const Node& at, std::string_view sign, const Value& a, const Value& b);

    // expressions.cpp
    Value evaluate(const Node& node);
    Cell& locate(const Node& node);
    /// As locate(), for a cell that is only read.
    Cell& inspect(const Node& node);
    Cell& assign(const Node& node);
    Cell& assignUnknown(const Node& node);
    Cell& update(const Node& node);
    bool isFollowed(const Node& left, const Cell& target) const;
    Value combine(const Node& at, std::string_view sign, const Value& a, const Value& b, const Type& operands);
    Cell& choose(const Node& node, bool isOnlyRead);
    Value unary(const Node& node);
    Value binary(const Node& node);
    Value logical(const Node& node);
    Value folded(const Node& node, Value value) const;
    Value compute(const Node& node);
    Value cast(const Node& node);
    Value opaque(const Node& node);
    /// Lets the value of a child go into the unknown `result` of its node.
    void absorb(Value& result, const Node& node, const Node& child, Cell& cell);
    const Type& typeOf(const Node& node) const { return unit_.types[node.type]; }

    // statements.cpp
    bool execute(const Node& node);
    bool executeIf(const Node& node);
    bool executeSwitch(const Node& node);
    bool executeLoop(const Node& node);
    bool executeScope(std::span<const Node> steps);
    bool executeTry(const Node& node);
    bool followPass(const Span& loop, const Arm& pass);
    /// `pass` ends with the loop's test, and leaves in `test` what is known of that.
    bool repeat(const Span& loop, std::string_view label, const Arm& pass, const Words& condition, const Formula& test);
    /// Of two arms, the first runs if `isFirst` holds.
    bool branch(const Node& at, const Words& condition, const std::vector<Arm>& arms, const Formula& isFirst = {});
    bool within(Node::Kind kind, const Arm& body, std::string_view label = {});
    /// Null if the function has no such place around this point.
    Target* targetOf(Node::Kind kind, std::string_view label = {});
    bool jump(const Node& at, Node::Kind kind);
    /// Whether it takes queues from an array.
    bool picksQueues(const Node& node);
    /// Whether it is a call of the kind that a write inserts.
    bool isInsertableCall(const Node& node) const;
    bool allocates(const Node& node);
    bool allocates(int function);

    // calls.cpp
    void enterKernel(int index, Cell& object, const Launch& launch);
    /// `made` is the object that a constructor or the function's result is to initialise, if any.
    Cell& call(const Node& node, Cell* made);
    Cell& callValue(const Node& node);
    Cell& invoke(const Node& node, int index, Cell* object, std::span<const Node> written, Cell* made);
    /// In a long run, a function that has nothing to do with the layout is passed over.
    bool isPassedOver(int index);
    bool mayRecurForEver(const Function& function) const;
    void bindParameter(Frame& frame, int index, const Node& argument);
    Cell& enter(Frame frame);
    /// For the prelude's methods, of which some make a slice and some are a queue's waits.
    Cell& enterMethod(Frame frame);
    void launch(const Node& node, int index, std::span<const Node> arguments);
    void doubt(const Place& place, Message message, Message cause = {});
    Site siteOf(const Node& node) const;

    // unseen.cpp
    /// What a call of a name that nothing declares is. `object` is null unless it is a method.
    Unseen undeclared(const Node& node, const std::string& name, Cell* object, int objectType);
    Cell& callUnseen(const Node& node, const Unseen& callee, std::span<const Node> arguments);
    void constructUnknown(Cell& target, const Node& node);
    /// Hands an argument over. False if nothing can be written through it.
    bool hand(const Node& node, const Unseen& callee, const Type& type, Cell& cell, bool isWritable);
    /// Makes unknown all that unseen code can reach, once its arguments have escaped.
    void runUnseen(const Node& at, const std::string& name, bool mayBeUsers = true, bool mayTakePipe = true);
    void escapeGlobals();
    void escapeFrame(const Frame& frame);
    void lose(const Node& node, const Loss& loss);
    /// From here on no variable is known.
    void goAstray(const Node& gap);
    /// The words of some code, and of the macros that it uses.
    const Words& wordsAt(const Place& place);
    bool namesAllocation(const Words& words);
    void noteGap(const Place& place, bool isUsers = true);
    /// Reports the gap that keeps a value of the layout from being known.
    void blame(const Value& value);

    // effects.cpp
    /// Notes that its numbers go into more than an address. Spells them out if effects are recorded.
    std::string expose(const Value& value);
    std::string expose(const Cell& cell, int depth);
    void exposeArgument(const Node& node, const Cell& cell, std::string& arguments);
    /// Exposes the value, and makes an effect of it if it is a number.
    void observe(const Node& at, std::string_view what, const Value& value);
    /// As converted(). It is an effect, even within an address, if the type has too few bits for the number.
    Value narrowed(const Node& at, const Value& value, const Type& type);
    void observeInstance(const Node& at, const Function& function);
    void addEffect(const Node& at, std::string_view what, std::string_view operands);
    /// Works out an address or a global. How that is spelled must change neither the effects nor how far a loop is
    /// followed.
    void aside(const std::function<void()>& work);
    std::int64_t progress() const { return steps_ - stepsAside_; }
    Cell& noteMember(Cell& member);
    void noteVariables(KnobId id);

    // intrinsics.cpp
    /// Null if the function is none of the prelude's own.
    Cell* intrinsic(const Function& function, const Node& node);
    void allocatorIntrinsic(const Function& function, const std::vector<Cell*>& arguments);
    Value tensorProperty(const Function& function, const Node& node);
    Allocation wanted(const Site& site, std::string_view pool, Element element, Cell& count);
    std::string_view poolAt(Cell& position);
    Element elementOf(const Type& type) const;

    // library.cpp
    /// For the stand-in of the standard library, which only an operator's host code has. Null as above.
    Cell* libraryIntrinsic(const Function& function, const Node& node);
    /// memcpy(), and memset() if `from` is a number.
    void copyBytes(const Node& at, const Value& to, const Value& from, const Value& bytes);

    // exchange.cpp
    /// For the calls through which plain data goes into a run, and comes out of it. Null for any other.
    Cell* exchangeIntrinsic(const Function& function, const Node& node);
    Datum dump(Cell& cell, int pointers);
    void restore(Cell& cell, const Datum& datum, const Node& at);
    /// The tiling data, as an object of that type.
    Cell& tilingAs(int type);
    /// Sets Value::madeAt for a cell that has been given the value of `source`.
    void noteOrigin(Cell& target, const Node& source) const;

    const Compilation& compilation_;
    const Unit& unit_;
    const Sources& sources_;
    Recording& recording_;
    Processor processor_;
    std::stop_token stop_;
    Memory memory_;
    Allocators allocators_;
    Tracer tracer_;
    VendorCalls vendor_;

    std::deque<Frame> frames_;
    std::map<int, Cell*> globals_;
    /// For the static locals with dynamic initialisers: 1 once that has run.
    std::map<int, Cell*> guards_;
    std::deque<Target> targets_;
    std::vector<Living> living_;
    int scopes_ = 0;
    /// What the open branches and repeats depend on, outermost first.
    std::vector<Words> conditions_;
    std::vector<Words> repeats_;
    /// -D of these names goes to the entry's parameters alone.
    Words entryParameters_;
    /// That of run().
    const Launch* launch_ = nullptr;
    /// It runs an operator's host code, or its tests.
    bool isTiling_ = false;
    std::vector<Told> told_;
    /// The bytes of an operator's tiling data; and each struct that they were cast to, with its type, the latest last.
    Cell* tilingBytes_ = nullptr;
    std::vector<std::pair<int, Cell*>> tilings_;
    std::vector<Launch> launches_;
    std::map<const Node*, bool> allocating_;
    std::map<const Node*, bool> picking_;
    std::map<Place, Words> words_;

    /// Code that was not followed may have changed any global.
    bool areGlobalsEscaped_ = false;
    /// How many of the escaped cells have been searched for allocators.
    std::size_t escapedSeen_ = 0;
    /// The first Gap that was met.
    const Node* astray_ = nullptr;
    /// The last code that may have thrown an exception.
    const Node* thrower_ = nullptr;
    /// Where a tiling function gave up, while its callers only pass that on.
    const Node* refusal_ = nullptr;
    /// How many objects with destructors have been begun.
    std::size_t destructibles_ = 0;
    /// How often an allocator has been called.
    std::size_t allocationsMet_ = 0;

    std::int64_t steps_ = 0;
    std::int64_t stepsAside_ = 0;
    int asides_ = 0;
    int depth_ = 0;
};

/// Counts a node against the limits for as long as it runs.
class Machine::Step {
public:
    explicit Step(Machine& machine);
    ~Step() { --machine_.depth_; }
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;

private:
    Machine& machine_;
};

}  // namespace tileplan::ascend_c
