#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "planner_core/frontend/python_kernel/call_sites.h"
#include "planner_core/frontend/python_kernel/entry_index.h"
#include "planner_core/frontend/python_kernel/script.h"

namespace tileplan::pykernel {

/// Runs a file's top level, its `__main__` block and its tests, but no kernel's body, and notes each call of an entry
/// point. Two of them with the same options meet the same calls in the same order.
class CallFollower : public Script {
public:
    CallFollower(const Outline& outline, const EntryIndex& index, py::Options options);

    /// Throws only Cancelled.
    CallSites findCalls();

    PrimFunc* primFunc(py::Function& function) override;
    void compile(PrimFunc& kernel, const py::Arguments& args) override;
    void handOver(const py::Arguments& args) override;
    std::optional<py::Value> intercept(py::Interpreter& in, py::Function& function, const py::Arguments& args) override;
    std::optional<py::Value> callUnknown(py::Interpreter& in, const py::Opaque& callee,
                                         const py::Arguments& args) override;
    void defined(py::Interpreter& in, py::Function& function, py::Value decorated) override;
    void executed(py::Interpreter& in, const py::Node& statement) override;
    void failed(py::Interpreter& in, const py::Node& statement, const py::PythonError& error) override;
    std::size_t found() const override { return progress_; }

protected:
    /// One for each parameter; empty where a call gives none.
    using Passed = std::vector<std::optional<py::Value>>;

    struct Step {
        py::Function* builder = nullptr;
        Passed passed;
        py::Arguments args;
        int line = 0;
        /// Of `builder`, at that time.
        Fingerprint state;
    };
    /// A call of a builder, after those of the constructor or the factories that it comes from: `make(3)(5)` has two.
    using Chain = std::vector<Step>;

    /// Before each call that is noted. A prim_func at the top level counts as called where it is defined.
    virtual void reached(const EntryPoint& /*entry*/, std::size_t /*occurrence*/, const Chain& /*chain*/) {}
    void configured(const py::Node& function, const PassConfigs& configs) override;
    bool ignoresUnknownDecorators(const py::Node& function) const override {
        return following_ && index_.leadsToEntry(&function);
    }

    /// Runs what follows the top level: the `__main__` block, the tests, then the functions that lead to an entry point
    /// and that nothing has called.
    void runCallers(py::Module& module);
    /// From now on no call is noted.
    void stopFollowing() { following_ = false; }
    /// The latest function that the entry point's definitions have made, or null.
    py::Function* functionOf(const EntryPoint& entry) const;
    using Script::functionOf;
    /// Of the entry point as a reading with no call finds it. Nothing if it is not defined.
    std::optional<Fingerprint> stateOf(const EntryPoint& entry);
    Fingerprint stateOf(py::Value value) { return fingerprints_.of(value); }

private:
    struct Record {
        const EntryPoint* entry = nullptr;
        FoundCall call;
        /// It came to a prim_func.
        bool built = false;
        /// A later call uses the object or the inner function that it made.
        bool continued = false;
        bool compiled = false;
    };
    /// Indices into records_.
    using Records = std::vector<std::size_t>;

    struct Building {
        Chain chain;
        Records records;
    };

    // call_follower.cpp
    /// Notes the call that is the last of `chain`, for each entry point that it belongs to.
    Records note(const Chain& chain);
    FoundCall describe(const EntryPoint& entry, const Chain& chain);
    /// The innermost call under way in this file.
    const py::Node* callSite();
    FoundCall::Kind kindOfPlace(bool& mayFail);
    /// For all entry points if `entry` is null.
    void cut(const EntryPoint* entry, SourcePos where, Message why, bool isTooMany = false);
    EntryCalls collect(const EntryPoint& entry, const Records& records, const std::optional<Fingerprint>& imported);

    // call_follower_callers.cpp
    /// Whether code that is not read has been given it, and may call it though the file does not.
    bool isRunByOtherCode(const py::Function& function) const;
    /// With an unknown for each argument that is missing.
    void tryCall(py::Function& function, py::Arguments args = {});
    /// Calls what code that is not read is given, if that leads to an entry point.
    void callHanded(py::Value value);

    // call_follower_tests.cpp
    void runTests(py::Module& module, const std::vector<const py::Node*>& functions);
    /// `cls` is null for a plain function.
    void runTest(py::Function& test, py::Class* cls);
    py::Value makeTestObject(py::Class& cls);
    /// Calls those of these functions that a module or an instance has.
    void setUp(py::Value owner, std::string_view names);

    const EntryIndex& index_;
    Fingerprints fingerprints_;
    bool following_ = true;
    /// A function runs that the file does not call.
    bool guessing_ = false;
    /// The test under way has called `pytest.skip`.
    bool skipping_ = false;
    std::size_t occurrences_ = 0;
    std::size_t statements_ = 0;
    /// Rises with each new call, and with the first few repeats after it.
    std::size_t progress_ = 0;
    std::size_t repeats_ = 0;
    std::vector<Record> records_;
    std::unordered_map<const EntryPoint*, std::unordered_set<std::string>> keys_;
    std::unordered_map<const EntryPoint*, CallCut> cuts_;
    /// The builders under way, the outermost first.
    std::vector<Building> building_;
    /// For an instance, an inner builder or a prim_func: the call that made it.
    std::unordered_map<const py::Object*, Building> makers_;
    /// The statements under way that have come to a call.
    std::unordered_set<const py::Node*> calling_;
    /// The file's own, in the order of their definition.
    std::vector<const py::Node*> definitions_;
    std::unordered_set<const py::Node*> called_;
    /// Those with a decorator that is not read.
    std::unordered_set<const py::Node*> registered_;
    /// The arguments of each `parametrize` on a class.
    std::unordered_map<const py::Class*, std::vector<py::Arguments>> classCases_;
};

}  // namespace tileplan::pykernel
