#include "planner_core/analysis/claims.h"

#include "planner_core/base/text.h"
#include "planner_core/placement/problems.h"

namespace tileplan {

void ClaimReport::checkStaging(const Block& block, const Region& staging, Claims claims) {
    const bool exact = block.exact && block.range();
    if (doubts_ == kListedOverlaps || (exact && !staging.range.overlaps(*block.range()))) {
        return;
    }
    const Message which("{} uses without declaring it", staging.claimant);
    Diagnostic problem = reachProblem(block, Code::HiddenL0Use, staging.range, which,
                                      "A gemm moves its operands from L1 through L0A and L0B, from address 0. Whatever "
                                      "those bytes hold is then lost.");
    if (!exact) {
        problem.message = Message("the compiler may put {} in {}, which {}", kernel_.storages[block.storage].name,
                                  formatRange(staging.range), which);
        problem.range = staging.range;
    }
    judge(problem, claims);
    add(std::move(problem));
}

void ClaimReport::addReserved(const Block& block, ByteRange bytes, const Message& which, const Message& cause,
                              Claims claims) {
    Diagnostic problem = reachProblem(block, Code::ReservedRegion, bytes, which, cause);
    if (claims != nullptr && doubts_ < kListedOverlaps) {
        judge(problem, claims);
    }
    if (block.exact || problem.severity == Severity::Doubt) {
        add(std::move(problem));
    }
}

Diagnostic ClaimReport::reachProblem(const Block& block, Code code, ByteRange bytes, const Message& which,
                                     const Message& cause) const {
    Diagnostic problem = problemOf(
        kernel_, block.storage, code,
        Message("{} reaches into {}, which {}", describeBlock(kernel_, block), formatRange(bytes), which), cause);
    problem.where = pinPosition(kernel_.storages[block.storage]);
    problem.range = bytes.intersection(block.range().value_or(bytes));
    return problem;
}

void ClaimReport::judge(Diagnostic& problem, Claims claims) const {
    const Lifetimes* lifetimes = lifetimesOf(kernel_);
    problem.severity = Severity::Doubt;
    if (lifetimes == nullptr) {
        return;
    }
    const StorageId id = problem.storages.front();
    for (const StepRange& range : lifetimes->of(id).ranges) {
        for (int index = range.first; index < range.end; ++index) {
            if (const Step& step = kernel_.trace->steps[index]; claims(step)) {
                problem.related.push_back(
                    {Message("{} writes there while {} is live", step.operation, kernel_.storages[id].name),
                     step.where});
                return;
            }
        }
    }
    problem.severity = Severity::Warning;
}

void ClaimReport::add(Diagnostic problem) {
    std::size_t& count = problem.severity == Severity::Doubt ? doubts_ : warnings_;
    if (count < kListedOverlaps) {
        ++count;
        problems_.push_back(std::move(problem));
    }
}

}  // namespace tileplan
