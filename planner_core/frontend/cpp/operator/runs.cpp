#include "planner_core/frontend/cpp/operator/runs.h"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/cpp/vendor_names.h"

namespace tileplan::ascend_c {
namespace {

constexpr std::size_t kMostRuns = 400;
/// Of an operator with no values from a test.
constexpr std::size_t kMostBlankRuns = 64;
/// To find the runs. After half of it, the kernel's tests are no longer tried.
constexpr int kMostSeconds = 10;
/// To judge them.
constexpr std::chrono::seconds kTimeToJudge(6);
/// So many are judged however long that takes, if they were found soon.
constexpr std::size_t kFewRuns = 3;

using Clock = std::chrono::steady_clock;

std::optional<TilingKey> givenKey(const Defines& defines) {
    const auto given = defines.find(kTilingKey);
    if (given == defines.end()) {
        return std::nullopt;
    }
    char* end = nullptr;
    const TilingKey key = std::strtoull(given->second.c_str(), &end, 0);
    if (given->second.empty() || *end != '\0') {
        throw InputError(Message("-D {} takes a whole number", std::string(kTilingKey)));
    }
    return key;
}

class RunFinder {
public:
    RunFinder(const Operator& op, const ReadRequest& request, const std::stop_token& stop)
        : op_(op),
          request_(request),
          stop_(stop),
          definition_(op.definition(stop)),
          own_(op.targets(stop)),
          key_(givenKey(request.defines)) {
        const auto number = request.defines.find(kTargetMacro);
        const std::string target = number == request.defines.end() ? request.target : targetNumbered(number->second);
        targets_ = target.empty() ? own_ : std::vector{chooseTarget("ascend-c", allChips(), target)};
        for (const auto& [chip, file] : op.filesByTarget(stop)) {
            if (chip == target && std::ranges::count(own_, chip) == 0) {
                throw InputError(Message("on {} this operator's kernel is {}", chip, file.string()),
                                 {.file = op.file().path.string()});
            }
        }
        hasCaseValues_ =
            std::ranges::any_of(request.defines, [](const auto& define) { return isCaseValue(define.first); });
    }

    OperatorRuns run() {
        addTested();
        throwIfRefused();
        const auto isWhole = [](const OperatorRun& one) {
            return one.tiling.key && !one.isKeyOpen && one.tiling.gap.line == 0;
        };
        if (!hasCaseValues_ && std::ranges::none_of(found_.all, isWhole) &&
            (found_.all.empty() || found_.all[0].isKeyOpen || !isSized(found_.all[0]))) {
            preferKernelTests();
        }
        if (found_.all.empty()) {
            addBlank(true);
            throwIfRefused();
        }
        if (found_.all.empty()) {
            addBlank(false);
        } else {
            std::ranges::copy_if(targets_, std::back_inserter(found_.untriedTargets), [&](const std::string& target) {
                return !key_ && !hasCaseValues_ && std::ranges::none_of(found_.all, [&](const OperatorRun& one) {
                    return one.variant.build.target == target;
                });
            });
        }
        if (found_.all.empty()) {
            throw InputError("the operator's definition has no combination with these types",
                             {.file = op_.folder().definition.string()});
        }
        keepWhatCanBeJudged();
        std::ranges::sort(found_.all, {}, [](const OperatorRun& one) { return one.call.number; });
        return std::move(found_);
    }

private:
    /// A test keeps its number whatever is given, and whichever chips are asked for.
    int numberOf(std::size_t scenario, const std::string& target) const {
        const auto chip = static_cast<std::size_t>(std::ranges::find(own_, target) - own_.begin()) % own_.size();
        return static_cast<int>(scenario * own_.size() + chip) + 1;
    }

    std::size_t chosenScenario() const { return static_cast<std::size_t>(request_.call - 1) / own_.size(); }

    CaseValues valuesFor(const std::string& target) const { return {definition_, definition_.configFor(target)}; }

    void addTested() {
        const std::vector<TilingCase>& cases = op_.cases(stop_);
        const std::size_t chosen = chosenScenario();
        for (const std::string& target : targets_) {
            const std::size_t before = found_.all.size() + refusals_;
            const auto isMeant = [&](const TilingCase& call) {
                const auto nearest = valuesFor(target).combinationOf(call);
                return (call.generation == Generation::Any || call.generation == generationOfChip(target)) &&
                       (!nearest || nearest->second);
            };
            // The shapes of other chips' tests are the next best.
            for (const bool takesAll : {false, true}) {
                const bool isDone = found_.all.size() + refusals_ > before;
                for (std::size_t index = 0; index < cases.size(); ++index) {
                    const bool isChosen = request_.call > 0 && index == chosen;
                    const bool isWanted =
                        hasCaseValues_ && request_.call > 0 && chosen < cases.size() ? isChosen : !isDone;
                    if (isWanted && isMeant(cases[index]) != takesAll) {
                        addCase(cases[index], numberOf(index, target), target, isChosen);
                    }
                }
            }
        }
    }

    void addCase(TilingCase tested, int number, const std::string& target, bool isChosen) {
        const CaseValues values = valuesFor(target);
        values.addGivenInputs(request_.defines, tested);
        TilingCase call = tested;
        if (const auto nearest = values.combinationOf(call); nearest && !nearest->second) {
            values.takeTypes(call, nearest->first);
        }
        Words used;
        if (!values.apply(request_.defines, call, used) || !call.hasShapes ||
            (hasCaseValues_ && used.empty() && !isChosen) || (!isChosen && isLate())) {
            return;
        }
        const Platform platform = platformOf(target, call.cores);
        call.cores = call.cores ? platform.vectorCores : std::nullopt;
        OperatorRun run{.tiling = op_.host().run(call, platform, Operator::forKernel(request_).defines, stop_),
                        .usedDefines = used};
        if (run.tiling.status == Tiling::Status::Refused && hasCaseValues_ && refusals_++ == 0) {
            refusal_.emplace(Message("the tiling function refuses these values on {}: {}", target,
                                     join(values.describeAll(call), ", ")),
                             run.tiling.gap.line > 0 ? run.tiling.gap : SourcePos{.file = op_.file().path.string()});
        }
        if (run.tiling.status == Tiling::Status::Done && (!key_ || run.tiling.key.value_or(*key_) == key_)) {
            run.parameters = values.list(tested, call, request_.defines);
            const std::vector<Port>& ports = definition_.configFor(target).inputs;
            for (std::size_t port = 0; port < ports.size(); ++port) {
                if (ports[port].isOptional) {
                    run.optionalInputs[port] = std::ranges::count(call.inputs, port, &CaseTensor::port) > 0;
                }
            }
            run.call = {.number = number, .line = call.where.line, .file = call.where.file};
            add(std::move(run), call, target, isChosen);
        }
    }

    bool hasMuchTime() const { return Clock::now() + std::chrono::seconds(kMostSeconds / 2) < deadline_; }

    /// The others will take about as long as the first.
    void keepWhatCanBeJudged() {
        const std::size_t fewest = hasMuchTime() ? kFewRuns : 1;
        if (found_.all.size() <= fewest || request_.call > 0) {
            return;
        }
        const Clock::time_point start = Clock::now();
        isSized(found_.all[0], Doubts::None, Ending::Whole);
        const Clock::duration left =
            std::min<Clock::duration>(kTimeToJudge, deadline_ + kTimeToJudge / 2 - Clock::now());
        const auto most =
            static_cast<std::size_t>(std::max<Clock::rep>(left / (Clock::now() - start + Clock::duration(1)), 0));
        if (found_.all.size() > std::max(most, fewest)) {
            found_.all.resize(std::max(most, fewest));
            found_.whyCut = Message("to judge all of its calls takes more than {} seconds", kTimeToJudge.count());
        }
    }

    /// Once one run is found, no more are looked for after the deadline.
    bool isLate() {
        if (found_.all.empty() || Clock::now() < deadline_) {
            return false;
        }
        found_.whyCut = Message("to read all of its calls takes more than {} seconds", kMostSeconds);
        return true;
    }

    void throwIfRefused() const {
        if (found_.all.empty() && refusal_) {
            throw InputError(*refusal_);
        }
    }

    void preferKernelTests() {
        const std::size_t first = op_.cases(stop_).size();
        const bool isOneChosen = request_.call > 0 && chosenScenario() >= first;
        const Message late("to read all of its calls takes more than {} seconds", kMostSeconds / 2);
        if (!isOneChosen && !hasMuchTime()) {
            found_.whyCut = op_.folder().kernelTests.empty() ? found_.whyCut : late;
            return;
        }
        OperatorRuns tested = std::exchange(found_, {});
        const std::vector<KernelTest>& tests = op_.kernelTests(stop_);
        bool hasMissed = false;
        for (const std::string& target : targets_) {
            const CaseValues values = valuesFor(target);
            for (std::size_t index = 0; index < tests.size(); ++index) {
                const int number = numberOf(first + index, target);
                const bool isChosen = number == request_.call;
                if (!isChosen && (isLate() || (found_.all.empty() && hasMissed && !hasMuchTime()))) {
                    tested.whyCut = late;
                    continue;
                }
                const KernelTest& test = tests[index];
                TilingCase call = values.blank(0, {});
                Words used;
                if ((test.generation == Generation::Any || test.generation == generationOfChip(target)) &&
                    (!key_ || test.tiling.key == key_) && values.apply(test.types, call, used) &&
                    add({.call = {.number = number, .line = test.where.line, .file = test.where.file},
                         .tiling = test.tiling,
                         .isByHand = true},
                        call, target, isChosen) &&
                    (isForOtherKernel(found_.all.back()) || !isSized(found_.all.back(), Doubts::Allowed))) {
                    found_.all.pop_back();
                    hasMissed = true;
                }
            }
        }
        if (found_.all.empty()) {
            found_ = std::move(tested);
        }
    }

    /// With the types of the definition, and with the given shapes or none.
    void addBlank(bool hasShapes) {
        std::size_t scenario = op_.cases(stop_).size();
        for (const std::string& target : targets_) {
            const CaseValues values = valuesFor(target);
            for (std::size_t combination = 0;
                 combination < std::max<std::size_t>(definition_.configFor(target).combinations(), 1); ++combination) {
                const TilingCase blank = values.blank(combination, request_.defines);
                if (found_.all.size() >= kMostBlankRuns) {
                    found_.whyCut =
                        Message("it has more than {} combinations of chip, types and tiling key", kMostBlankRuns);
                    return;
                }
                if (hasShapes) {
                    addCase(blank, numberOf(scenario + combination, target), target, false);
                } else if (!addKeys(blank, target)) {
                    return;
                }
            }
        }
    }

    /// False once a size is not known, since more runs would then tell nothing new.
    bool addKeys(const TilingCase& blank, const std::string& target) {
        const CaseValues values = valuesFor(target);
        TilingCase call = blank;
        OperatorRun run;
        if (!values.apply(request_.defines, call, run.usedDefines)) {
            return true;
        }
        run.parameters = values.list(blank, call, request_.defines);
        complete(run, call, target);
        if (!found_.all.empty() && !found_.whyCut.empty()) {
            return false;
        }
        std::vector<std::optional<TilingKey>> keys;
        std::ranges::copy(key_ ? std::vector{*key_} : op_.compiled(run, request_, stop_)->keys,
                          std::back_inserter(keys));
        keys.resize(std::clamp<std::size_t>(keys.size(), 1, kMostBlankRuns + 1));
        return std::ranges::all_of(keys, [&](std::optional<TilingKey> key) {
            run.tiling.key = key;
            run.call.number = static_cast<int>(found_.all.size()) + 1;
            return !add(run, call, target, false) || isSized(found_.all.back());
        });
    }

    void complete(OperatorRun& run, const TilingCase& call, const std::string& target) {
        if (op_.folder().hostFiles.empty()) {
            op_.host().addRegistered(generationOfChip(target), call.type, stop_);
        }
        const auto host = op_.host().linked(generationOfChip(target), stop_);
        Variant& variant = run.variant = op_.plainVariant(target, stop_);
        valuesFor(target).addMacros(call, variant);
        variant.key = key_ ? key_ : run.tiling.key;
        variant.structs = tilingStructsOf(*host);
        variant.tilingStruct = registeredStruct(host->unit, call.type, variant.key);
        variant.tilingStruct = variant.tilingStruct.empty() ? run.tiling.data.structName() : variant.tilingStruct;
    }

    /// False if one like it is there already.
    bool add(OperatorRun run, const TilingCase& call, const std::string& target, bool isChosen) {
        complete(run, call, target);
        if (!isChosen && !op_.isCompiled(run, request_) && isLate()) {
            return false;
        }
        if (run.tiling.status == Tiling::Status::Done && !run.variant.key) {
            // All keys at once would be no help to anyone, and the data may be for any of them.
            const std::vector<TilingKey> keys = op_.compiled(run, request_, stop_)->keys;
            run.isKeyOpen = !keys.empty();
            run.tiling = run.isKeyOpen ? Tiling{.status = Tiling::Status::Done, .key = keys[0], .gap = run.tiling.gap}
                                       : run.tiling;
            complete(run, call, target);
        }
        std::vector<std::string> parts = valuesFor(target).describe(call);
        if (run.variant.key && !run.isKeyOpen) {
            parts.insert(parts.begin(), fmt::format("key {}", *run.variant.key));
        }
        parts.insert(parts.begin(), target);
        run.call.values = join(parts, ", ");
        const VariantUse& asked = op_.compiled(run, request_, stop_)->compilation.asked;
        const auto isSame = [&](const OperatorRun& other) {
            return asked.isSameFor(other.variant, run.variant) && other.variant.key == run.variant.key &&
                   other.optionalInputs == run.optionalInputs && other.tiling.blocks == run.tiling.blocks &&
                   other.tiling.data.digest() == run.tiling.data.digest();
        };
        if (!isChosen && std::ranges::any_of(found_.all, isSame)) {
            return false;
        }
        if (!isChosen && found_.all.size() >= kMostRuns) {
            found_.whyCut = Message("its tests make more than {} different calls", kMostRuns);
            return false;
        }
        found_.all.push_back(std::move(run));
        return true;
    }

    bool isForOtherKernel(const OperatorRun& run) const {
        return op_.compiled(run, request_, stop_)->lacksKey(run.variant.key);
    }

    /// About anything but the sizes.
    enum class Doubts { None, Allowed };

    enum class Ending { AtUnknownSize, Whole };

    bool isSized(const OperatorRun& run, Doubts doubts = Doubts::None, Ending ending = Ending::AtUnknownSize) const {
        const auto compiled = op_.compiled(run, request_, stop_);
        const Sources& sources = compiled->compilation.sources;
        return !sources.lacksHeader() && std::ranges::all_of(compiled->entries, [&](const Entry& entry) {
            Entry tried = launched(entry, run);
            tried.launch.endsAtUnknownSize = ending == Ending::AtUnknownSize;
            const Recording recording = runEntry(compiled->compilation, tried, stop_);
            const auto isDoubt = [](const Diagnostic& problem) {
                return problem.code == Code::UnknownValue || problem.code == Code::UnreadCode;
            };
            return entry.missing.empty() && unknownsIn(recording) == 0 &&
                   ((doubts == Doubts::Allowed && !recording.allocations.empty()) ||
                    std::ranges::none_of(recording.problems, isDoubt));
        });
    }

    const Operator& op_;
    const ReadRequest& request_;
    const std::stop_token& stop_;
    Clock::time_point deadline_ = Clock::now() + std::chrono::seconds(kMostSeconds);
    const OperatorDefinition& definition_;
    /// The chips that the file is for, and those that are asked for.
    std::vector<std::string> own_;
    std::vector<std::string> targets_;
    std::optional<TilingKey> key_;
    bool hasCaseValues_ = false;
    /// Of given values: the first, and how many.
    std::optional<InputError> refusal_;
    std::size_t refusals_ = 0;
    OperatorRuns found_;
};

}  // namespace

OperatorRuns findRuns(const Operator& op, const ReadRequest& request, const std::stop_token& stop) {
    return RunFinder(op, request, stop).run();
}

}  // namespace tileplan::ascend_c
