#include "planner_core/frontend/cpp/entries.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/hardware/chips.h"

namespace tileplan::ascend_c {
namespace {

using Functions = std::set<int>;

constexpr std::int64_t kMostCores = 256;

void addCallees(const Unit& unit, const Node& node, Functions& callees) {
    if (node.kind == Node::Kind::Call || node.kind == Node::Kind::Construct || node.kind == Node::Kind::Function) {
        callees.insert(node.target);
    } else if (node.kind == Node::Kind::Declare) {
        addCallees(unit, unit.variables[node.target].initializer, callees);
    }
    for (const Node& child : node.children) {
        addCallees(unit, child, callees);
    }
}

class Finder {
public:
    Finder(const Compilation& compilation, const std::stop_token& stop)
        : compilation_(compilation), unit_(compilation.unit), stop_(stop), callers_(unit_.functions.size()) {
        for (int caller = 0; caller < std::ssize(unit_.functions); ++caller) {
            Functions callees;
            addCallees(unit_, unit_.functions[caller].body, callees);
            callees.erase(caller);
            for (const int callee : callees) {
                callers_[callee].insert(caller);
            }
            if (isKernel(unit_.functions[caller].annotations)) {
                kernels_.push_back(caller);
            }
        }
    }

    std::vector<Entry> run() {
        if (compilation_.hasEntry) {
            addLaunches();
            addUnlaunched();
        } else {
            addClasses();
            addFunctions();
        }
        for (const OpenTemplate& open : compilation_.openTemplates) {
            std::erase_if(entries_, [&](const Entry& entry) { return entry.place == open.place; });
            entries_.push_back({.name = open.name, .place = open.place, .missing = open.missing});
        }
        std::ranges::stable_sort(entries_, {}, &Entry::place);
        std::map<std::string, int> counts;
        for (Entry& entry : entries_) {
            if (const int count = ++counts[entry.name]; count > 1) {
                entry.name += fmt::format("#{}", count);
            }
        }
        return std::move(entries_);
    }

private:
    void add(int function, Launch launch = {}) {
        const Function& entry = unit_.functions[function];
        entries_.push_back({entry.name, compilation_.sources.placeOf(entry.span), {function}, {}, std::move(launch)});
    }

    /// The host functions that lead to a kernel and that nothing calls.
    Functions hostRoots() const {
        Functions seen;
        Functions roots;
        for (std::vector<int> pending = kernels_; !pending.empty();) {
            const int function = pending.back();
            pending.pop_back();
            for (const int caller : callers_[function]) {
                if (seen.insert(caller).second) {
                    pending.push_back(caller);
                }
            }
            if (callers_[function].empty() && !isKernel(unit_.functions[function].annotations)) {
                roots.insert(function);
            }
        }
        return roots;
    }

    void addLaunches() {
        for (const int root : hostRoots()) {
            Recording recording;
            Machine host(compilation_, recording, Processor::Host, 1, stop_);
            host.run({root});
            std::map<std::pair<int, std::size_t>, std::size_t> firstPasses;
            for (const Launch& launch : host.launches()) {
                const auto isSame = [&](const Launch& other) {
                    return other.function == launch.function && other.arguments == launch.arguments &&
                           other.blocks == launch.blocks;
                };
                const auto same =
                    static_cast<std::size_t>(std::ranges::find_if(entries_, isSame, &Entry::launch) - entries_.begin());
                const auto [pass, isFirst] = firstPasses.try_emplace({launch.function, launch.chain}, same);
                if (same < entries_.size()) {
                    entries_[same].launch.changesGlobals |= launch.changesGlobals;
                } else if (isFirst) {
                    add(launch.function, launch);
                } else if (std::vector<Launch>& repeats = entries_[pass->second].repeats;
                           repeats.size() < kMostRepeats && std::ranges::none_of(repeats, isSame)) {
                    repeats.push_back(launch);
                }
            }
            for (const auto& entry : firstPasses) {
                std::ranges::copy(recording.problems, std::back_inserter(entries_[entry.second].doubts));
            }
        }
    }

    void addUnlaunched() {
        const auto launched = std::ssize(entries_);
        for (const int kernel : kernels_) {
            const Place place = compilation_.sources.placeOf(unit_.functions[kernel].span);
            const bool isDefined =
                unit_.functions[kernel].body.kind != Node::Kind::Nothing || unit_.functions[kernel].isBroken;
            if (isDefined &&
                std::ranges::count(entries_.begin(), entries_.begin() + launched, place, &Entry::place) == 0) {
                add(kernel, {.function = unit_.functions[kernel].templateArguments.empty() ? -1 : kernel});
            }
        }
        std::erase_if(entries_, [&](const Entry& entry) {
            const Function& function = unit_.functions[entry.functions[0]];
            return function.body.kind == Node::Kind::Nothing && !function.isBroken;
        });
    }

    /// A constructor, and then in text order the methods that no other of them calls.
    std::vector<int> startsOf(const Functions& methods) const {
        std::vector<int> starts;
        int constructor = -1;
        for (const int index : methods) {
            const Function& method = unit_.functions[index];
            const auto isSibling = [&](int caller) { return methods.contains(caller); };
            if (method.isConstructor) {
                const bool isSimpler =
                    constructor < 0 || method.parameters.size() < unit_.functions[constructor].parameters.size();
                constructor = isSimpler ? index : constructor;
            } else if (!method.name.starts_with('~') && std::ranges::none_of(callers_[index], isSibling)) {
                starts.push_back(index);
            }
        }
        std::ranges::sort(starts, {},
                          [&](int index) { return compilation_.sources.placeOf(unit_.functions[index].span); });
        if (constructor >= 0) {
            starts.insert(starts.begin(), constructor);
        }
        return starts;
    }

    void addClasses() {
        std::map<Place, std::map<std::string, Functions>> classes;
        for (int index = 0; index < std::ssize(unit_.functions); ++index) {
            const Function& method = unit_.functions[index];
            if (method.ownerSpan.file == kMainFile && compilation_.names.allocating.contains(method.ownerName) &&
                !method.isLambda && (method.body.kind != Node::Kind::Nothing || method.isBroken)) {
                classes[compilation_.sources.placeOf(method.ownerSpan)][method.owner].insert(index);
            }
        }
        for (const auto& [place, instances] : classes) {
            // Only the instance that was asked for has all its methods.
            const Functions& methods = std::ranges::max_element(instances, {}, [](const auto& instance) {
                                           return instance.second.size();
                                       })->second;
            entries_.push_back({unit_.functions[*methods.begin()].ownerName, place, startsOf(methods)});
        }
    }

    void addFunctions() {
        for (int index = 0; index < std::ssize(unit_.functions); ++index) {
            const Function& function = unit_.functions[index];
            if (function.span.file == kMainFile && function.owner.empty() && callers_[index].empty() &&
                compilation_.names.allocating.contains(function.name)) {
                add(index);
            }
        }
    }

    const Compilation& compilation_;
    const Unit& unit_;
    const std::stop_token& stop_;
    std::vector<Functions> callers_;
    std::vector<int> kernels_;
    std::vector<Entry> entries_;
};

/// Where both cores run the same allocation, keeps that of the core which has the pool.
void mergeCores(std::vector<Allocation>& allocations, std::size_t firstOfCube) {
    std::map<std::pair<Place, std::size_t>, std::vector<std::size_t>> owned;
    const auto isOwners = [&](std::size_t i) { return (allocations[i].pool == "UB") == (i < firstOfCube); };
    for (std::size_t i = 0; i < allocations.size(); ++i) {
        if (isOwners(i)) {
            owned[{allocations[i].site.place, allocations[i].site.chain}].push_back(i);
        }
    }
    for (std::size_t i = 0; i < allocations.size(); ++i) {
        const auto twins = owned.find({allocations[i].site.place, allocations[i].site.chain});
        if (!isOwners(i) && twins != owned.end()) {
            const auto twin = std::ranges::find(twins->second, allocations[i].addresses[0].number,
                                                [&](std::size_t j) { return allocations[j].addresses[0].number; });
            allocations[twin == twins->second.end() ? twins->second[0] : *twin].recordedAs.push_back(
                static_cast<int>(i));
        }
    }
    std::vector<Allocation> kept;
    for (std::size_t i = 0; i < allocations.size(); ++i) {
        if (isOwners(i) || !owned.contains({allocations[i].site.place, allocations[i].site.chain})) {
            kept.push_back(std::move(allocations[i]));
        }
    }
    allocations = std::move(kept);
}

Recording record(Recording recording, const Compilation& compilation, const Entry& entry, const Launch& launch,
                 const std::stop_token& stop) {
    const auto isMarked = [&](std::string_view mark) {
        return !entry.functions.empty() &&
               std::ranges::count(compilation.unit.functions[entry.functions[0]].annotations, mark) > 0;
    };
    const auto runOn = [&](Processor core) {
        const bool hasOwnCode = core == Processor::Cube && compilation.ofCube;
        Launch own = launch;
        if (launch.core) {
            const std::string index = std::to_string(core == Processor::Cube ? *launch.core / 2 : *launch.core);
            own.given.insert({{"GetBlockIdx", index}, {"get_block_idx", index}});
        }
        Machine(hasOwnCode ? *compilation.ofCube : compilation, recording, core, isMarked("vectors 2") ? 2 : 1, stop)
            .run(hasOwnCode ? entry.cubeFunctions : entry.functions, own);
    };
    if (isMarked("cube") || isMarked("vectors 0")) {
        runOn(Processor::Cube);
        return recording;
    }
    const Recording before = recording;
    runOn(Processor::Vector);
    if (!(recording.asksForCore || compilation.ofCube) || isMarked("vector") ||
        containsAny(recording.taskType, {"AIV_ONLY", "AIV_1_0"})) {
        return recording;
    }
    if (containsAny(recording.taskType, {"AIC_ONLY", "AIC_1_0"})) {
        recording = before;
    }
    const std::size_t firstOfCube = recording.allocations.size();
    runOn(Processor::Cube);
    mergeCores(recording.allocations, firstOfCube);
    return recording;
}

/// The share of its pool that the fullest one takes.
double fullness(const Recording& recording, const std::vector<Pool>& pools) {
    double most = 0;
    for (const Allocation& one : recording.allocations) {
        const Bytes end = one.addresses[0].number.value_or(0) + bytesOf(one).number.value_or(0);
        most = std::max(most, static_cast<double>(end) /
                                  static_cast<double>(std::ranges::find(pools, one.pool, &Pool::name)->capacity));
    }
    return most;
}

/// The core that needs most, if it helps to know the core. `any` is the run on a core that is not known.
std::optional<std::int64_t> worstCore(const Compilation& compilation, const Entry& entry, const Recording& any,
                                      const std::stop_token& stop) {
    const Chip& chip = chipOf(compilation.target);
    const bool isMixed = chip.cubeCores > 0 &&
                         (any.taskType.empty() ? any.asksForCore || compilation.ofCube : any.taskType.ends_with("1_2"));
    const std::int64_t cores = entry.launch.blocks ? *entry.launch.blocks * (isMixed ? 2 : 1) : chip.vectorCores;
    if (unknownsIn(any) == 0 || cores > kMostCores || compilation.sources.given.contains("GetBlockIdx")) {
        return std::nullopt;
    }
    Launch launch = entry.launch;
    const Site& last = any.allocations.back().site;
    if (!last.loop &&
        std::ranges::count(any.allocations, last.place, [](const Allocation& one) { return one.site.place; }) == 1) {
        launch.lastAllocation = last;
    }
    const std::vector<Pool> pools = poolsOf(compilation.target, false);
    std::optional<std::int64_t> worst;
    std::pair<bool, double> need;
    for (launch.core = 0; launch.core < cores; ++*launch.core) {
        const Recording own = record({.isTraced = false}, compilation, entry, launch, stop);
        const auto hasFault = [](const Allocation& one) { return !one.problems.empty(); };
        const std::pair ownNeed(std::ranges::any_of(own.allocations, hasFault) ||
                                    std::ranges::count(own.problems, Code::OverCapacity, &Diagnostic::code) > 0,
                                fullness(own, pools));
        // With no count of blocks, a later core may be one that never runs.
        if (unknownsIn(own) > 0 ||
            (worst && !entry.launch.blocks && ownNeed > need && (ownNeed.first || ownNeed.second > 1))) {
            return std::nullopt;
        }
        if (!worst || ownNeed > need) {
            worst = launch.core;
            need = ownNeed;
        }
    }
    return worst;
}

}  // namespace

std::ptrdiff_t unknownsIn(const Recording& recording) {
    return std::ranges::count_if(recording.allocations, [](const Allocation& one) {
        return !bytesOf(one).number || !one.addresses[0].number || one.site.condition;
    });
}

std::vector<Entry> findEntries(const Compilation& compilation, const std::stop_token& stop) {
    std::vector<Entry> entries = Finder(compilation, stop).run();
    for (Entry& ofCube : compilation.ofCube ? findEntries(*compilation.ofCube, stop) : std::vector<Entry>()) {
        auto same = std::ranges::find(entries, ofCube.name, &Entry::name);
        if (same == entries.end()) {
            same = entries.insert(same, ofCube);
            same->functions.clear();
        }
        same->cubeFunctions = std::move(ofCube.functions);
    }
    return entries;
}

Recording runEntry(const Compilation& compilation, const Entry& entry, const std::stop_token& stop) {
    Launch launch = entry.launch;
    Recording recording = record({}, compilation, entry, launch, stop);
    launch.core = worstCore(compilation, entry, recording, stop);
    if (launch.core) {
        recording = record({.core = launch.core}, compilation, entry, launch, stop);
    }
    for (const Diagnostic& doubt : entry.doubts) {
        recording.report(doubt);
    }
    if (recording.allocations.empty() && recording.firstGap && recording.problems.empty() &&
        !recording.mayLackBuffers()) {
        recording.report({.code = Code::UnknownValue,
                          .where = compilation.sources.position(*recording.firstGap),
                          .message = "no buffer was found, but this is not followed, and may allocate"});
    }
    return recording;
}

std::vector<Effect> effectsOf(const Compilation& compilation, const Entry& entry, const std::stop_token& stop) {
    const Sources& sources = compilation.sources;
    std::vector<Effect> effects;
    effects.reserve(sources.losses.size());
    for (const Loss& loss : sources.losses) {
        effects.push_back({sources.position(loss.place), loss.reason});
    }
    for (const auto* errors : {&compilation.unit.errors, &compilation.unit.narrowings}) {
        for (const CompileError& error : *errors) {
            effects.push_back({sources.position(sources.placeOf(error.used)), error.message});
        }
    }
    const SourcePos launch = sources.position(entry.launch.place);
    if (entry.launch.blocks) {
        effects.push_back({launch, fmt::format("launch({} blocks)", *entry.launch.blocks)});
    }
    for (const auto& [path, number] : entry.launch.arguments) {
        effects.push_back({launch, fmt::format("launch({}={})", join(path, "."), number)});
    }
    return *record({.effects = std::move(effects)}, compilation, entry, entry.launch, stop).effects;
}

}  // namespace tileplan::ascend_c
