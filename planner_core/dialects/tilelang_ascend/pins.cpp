#include "planner_core/dialects/tilelang_ascend/pins.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "planner_core/base/strings.h"
#include "planner_core/dialects/tilelang_ascend/writer.h"
#include "planner_core/frontend/python_kernel/annotations/recorder.h"

namespace tileplan::tilelang_ascend {

namespace {

using pykernel::Annotation;
using pykernel::Launch;

/// A map belongs to the innermost `T.block` around its call, or else to the launch.
int blockOf(const Launch& launch, int scope) {
    while (scope > 0 && launch.scopes[scope].label != "T.block") {
        scope = launch.scopes[scope].parent;
    }
    return scope;
}

bool holds(const Launch& launch, int outer, int scope) {
    while (scope > outer) {
        scope = launch.scopes[scope].parent;
    }
    return scope == outer;
}

class PinReader {
public:
    PinReader(const Draft& draft, const pykernel::StorageIds& ids, Kernel& kernel)
        : draft_(draft), launch_(draft.launch), ids_(ids), kernel_(kernel), parallels_(launch_.scopes.size(), -1) {}

    void run() {
        findKeptBlock();
        // Of two offsets for one buffer, the first is drawn.
        Launch pinning;
        std::ranges::copy_if(launch_.annotations, std::back_inserter(pinning.annotations),
                             [](const Annotation& one) { return one.word == kPinningFunction; });
        std::ranges::stable_partition(pinning.annotations, [&](const Annotation& one) { return isKept(one); });
        pykernel::readOffsets(pinning, {&kPinningFunction, 1}, ids_, draft_.in, kernel_);
        std::ranges::for_each(pinning.annotations, [&](const Annotation& one) { noteEntries(one); });
        reportIgnored();
        reportBlocksInPipelines();
        const auto recorded = launch_.recorder->finish(ids_);
        auto map =
            std::make_shared<annotations::AnnotationMap>(dynamic_cast<const annotations::AnnotationMap&>(*recorded));
        reportVariables(*map);
        kernel_.sourceMap = std::move(map);
    }

private:
    /// An entry that the compiler does not see.
    struct Ignored {
        StorageId storage = kNoStorage;
        const Annotation* annotation = nullptr;
    };

    bool isKept(const Annotation& annotation) const { return blockOf(launch_, annotation.scope) == kept_; }

    /// Every block around a parallel loop is built anew without its map, whether the loop becomes vector calls or a
    /// plain loop. Of the other blocks' maps, the one whose block ends last replaces the rest.
    void findKeptBlock() {
        for (const int index : draft_.vectorised) {
            for (int outer = index; outer >= 0; outer = launch_.scopes[outer].parent) {
                if (parallels_[outer] < 0 || !launch_.doubtsAround(parallels_[outer]).empty()) {
                    parallels_[outer] = index;
                }
            }
        }
        for (const Annotation& annotation : launch_.annotations) {
            const int block = blockOf(launch_, annotation.scope);
            if (annotation.word == kPinningFunction && parallels_[block] < 0 && annotation.doubts.empty() &&
                (kept_ < 0 || (block < kept_ ? holds(launch_, block, kept_) : !holds(launch_, kept_, block)))) {
                kept_ = block;
                keptCall_ = annotation.call;
            }
        }
    }

    void noteEntries(const Annotation& annotation) {
        const int block = blockOf(launch_, annotation.scope);
        for (const pykernel::Entry& entry : annotation.entries) {
            const StorageId id = entry.key->isGlobal() ? kNoStorage : ids_[entry.key->allocation];
            if (id == kNoStorage || !annotation.doubts.empty()) {
                continue;
            }
            const auto [first, isNew] = calls_.try_emplace({id, block}, &annotation);
            Choice& choice = kernel_.sourcePlan.choices[id];
            if (!isNew && first->second != &annotation && choice.offsetState != EntryState::Invalid) {
                choice.offsetState = EntryState::Invalid;
                pykernel::addFinding(
                    kernel_,
                    {.code = Code::ConflictingAnnotation,
                     .storages = {id},
                     .where = entry.where->position(),
                     .message = Message("{} is pinned on line {}, and again here", kernel_.storages[id].name,
                                        first->second->call->line),
                     .cause = "The compiler refuses a buffer that is in two calls, even with the same offset."},
                    Finding::Holds::WhileOffsetUnsound);
            }
            bool& ignored = kernel_.storages[id].entries.offsetIgnored;
            if (block != kept_ && !calls_.contains({id, kept_}) && !std::exchange(ignored, true)) {
                ignored_.push_back({id, &annotation});
            }
        }
    }

    /// One problem for each pool, at the first of its pins that is lost. A buffer that is never used loses nothing.
    void reportIgnored() {
        constexpr std::size_t kNamed = 6;
        std::map<PoolId, std::vector<Ignored>> byPool;
        for (const Ignored& one : ignored_) {
            if (kernel_.storages[one.storage].used) {
                byPool[kernel_.storages[one.storage].pool].push_back(one);
            } else {
                kernel_.storages[one.storage].entries.offsetIgnored = false;
            }
        }
        for (const auto& [pool, lost] : byPool) {
            Diagnostic problem{.code = Code::IgnoredPins, .where = lost.front().annotation->call->position()};
            std::vector<std::string> names;
            for (const Ignored& one : lost) {
                problem.storages.push_back(one.storage);
                names.push_back(kernel_.storages[one.storage].name);
            }
            problem.message = lost.size() == 1
                                  ? Message("the compiler drops the pin of {}", names.front())
                                  : Message("the compiler drops the pins of {}", listOfSome(names, kNamed));
            explain(*lost.front().annotation, problem);
            pykernel::addFinding(kernel_, std::move(problem), Finding::Holds::WhileMapUnsound);
            kernel_.sourcePlan.mapUnsound = true;
        }
    }

    void explain(const Annotation& annotation, Diagnostic& problem) const {
        const int parallel = parallels_[blockOf(launch_, annotation.scope)];
        const py::Node& culprit = parallel >= 0 ? *launch_.scopes[parallel].node : *keptCall_;
        problem.cause = parallel >= 0
                            ? Message(
                                  "It rebuilds the block around the T.Parallel on line {}, without the block's "
                                  "address map.",
                                  culprit.line)
                            : Message("It keeps the map of only one block, which is that of line {}.", culprit.line);
        problem.cause += "It gives no message. The buffers are drawn where it will put them.";
        problem.related.push_back({parallel >= 0 ? "the T.Parallel" : "the map that is kept", culprit.position()});
        if (const auto doubts = launch_.doubtsAround(std::max(parallel, 0)); !doubts.empty()) {
            problem.severity = Severity::Doubt;
            problem.cause +=
                Message("It is not known whether the loop is there: {}.", pykernel::explainUnknown(doubts));
        }
    }

    void reportBlocksInPipelines() {
        for (const pykernel::Scope& block : launch_.scopes) {
            const bool isEmpty = block.label == "T.block" && block.firstOperation == block.endOperation;
            const pykernel::Scope* loop = isEmpty ? launch_.enclosing(block.parent, "T.Pipelined") : nullptr;
            const auto stagesOf = [&] { return loop->arguments.get(2, "num_stages").value_or(py::Value()); };
            while (loop != nullptr && stagesOf().asInt() < 1 && !stagesOf().isUnknown()) {
                loop = launch_.enclosing(loop->parent, "T.Pipelined");
            }
            if (loop != nullptr) {
                const bool sure = !stagesOf().isUnknown() && launch_.doubtsAround(block.parent).empty();
                pykernel::addFinding(
                    kernel_, {.code = Code::CompilerStops,
                              .severity = sure ? Severity::Error : Severity::Doubt,
                              .where = block.node->position(),
                              .message = "the compiler crashes at a T.block with no operation in a pipelined loop",
                              .cause = "Put the block, and the allocations that it pins, before the loop."});
                return;
            }
        }
    }

    /// An assignment in a `prim_func` makes a variable of the device's, which the compiler takes for a constant.
    void reportVariables(annotations::AnnotationMap& map) {
        constexpr Phrase kCause =
            "The compiler crashes at an offset that is no constant. Assign it outside the prim_func, or write the "
            "expression into the map.";
        std::set<const py::Node*> variables;
        for (const annotations::MapCall& call : map.calls) {
            variables.insert(call.variables.begin(), call.variables.end());
        }
        std::set<const py::Node*> traced;
        for (annotations::MapEntry& entry : map.entries) {
            const py::Node* variable = nullptr;
            if (entry.value != nullptr && !variables.empty()) {
                entry.value->any([&](const py::Node& node) {
                    variable = variables.contains(&node) ? *traced.insert(&node).first : variable;
                    return false;
                });
            }
            if (variable == nullptr || entry.storage == kNoStorage ||
                kernel_.storages[entry.storage].entries.offsetIgnored) {
                continue;
            }
            // So a write replaces it, and copies nothing from it.
            entry.number.reset();
            kernel_.sourcePlan.choices[entry.storage].offsetState = EntryState::Invalid;
            pykernel::addFinding(kernel_,
                                 {.code = Code::InvalidOffset,
                                  .storages = {entry.storage},
                                  .where = variable->position(),
                                  .message = Message("the offset of {} uses {}, which is assigned inside the prim_func",
                                                     kernel_.storages[entry.storage].name, variable->name.text),
                                  .cause = kCause},
                                 Finding::Holds::WhileOffsetUnsound);
        }
        for (const annotations::MapCall& call : map.calls) {
            const auto other = std::ranges::find_if(call.variables, [&](auto* name) { return !traced.contains(name); });
            if (other != call.variables.end()) {
                pykernel::addFinding(
                    kernel_, {.code = Code::UnknownValue,
                              .where = (*other)->position(),
                              .message = Message("an offset may depend on {}, which is assigned inside the prim_func",
                                                 (*other)->name.text),
                              .cause = kCause});
            }
        }
    }

    const Draft& draft_;
    const Launch& launch_;
    const pykernel::StorageIds& ids_;
    Kernel& kernel_;
    /// For each scope, a parallel loop within it, or -1. One that is sure to be there, if there is any.
    std::vector<int> parallels_;
    /// The block whose map the planner gets, and its first call.
    int kept_ = -1;
    const py::Node* keptCall_ = nullptr;
    /// By storage and block, the first call with an entry.
    std::map<std::pair<StorageId, int>, const Annotation*> calls_;
    std::vector<Ignored> ignored_;
};

}  // namespace

void readPins(const Draft& draft, const pykernel::StorageIds& ids, Kernel& kernel) {
    PinReader(draft, ids, kernel).run();
}

}  // namespace tileplan::tilelang_ascend
