#include "planner_core/project/comparison.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "planner_core/base/strings.h"
#include "planner_core/project/pairing.h"

namespace tileplan {
namespace {

using Field = Difference::Field;

Difference::Value valueOf(std::optional<Bytes> number) {
    return number ? Difference::Value(*number) : Difference::Value();
}

/// Compares with one part of the output.
class Comparer {
public:
    Comparer(const Kernel& kernel, const Outcome& outcome, const KernelOutput& output)
        : kernel_(kernel), outcome_(outcome), output_(output), pairs_(pairBuffers(kernel, outcome, output)) {
        result_ = {.kind = output.kind, .line = output.line, .message = output.message};
    }

    Comparison run() {
        for (std::size_t index = 0; index < pairs_.size(); ++index) {
            compareBuffer(output_.buffers[index], pairs_[index]);
        }
        if (output_.kind == OutputKind::Error) {
            compareFault();
        } else {
            compareRest();
        }
        if (Message why = whyRefused(); !why.empty()) {
            return {.refusal = std::move(why), .kind = output_.kind, .line = output_.line};
        }
        for (std::vector<Difference>* list : {&result_.differences, &result_.estimates}) {
            std::ranges::stable_sort(*list, {}, [](const Difference& one) { return std::pair(one.pool, one.field); });
        }
        return std::move(result_);
    }

private:
    const Storage& storageOf(const Block& block) const { return kernel_.storages[block.storage]; }

    Agreement note(const Block& block, Field field, Difference::Value ours, Difference::Value theirs,
                   bool isEstimate = false) {
        const Storage& storage = storageOf(block);
        (isEstimate ? result_.estimates : result_.differences)
            .push_back({storage.name, field, std::move(ours), std::move(theirs), block.storage, storage.pool});
        return isEstimate ? Agreement::Estimate : Agreement::Differs;
    }

    bool hasSize(const Block& block, const PrintedBuffer& buffer) const {
        const Storage& storage = storageOf(block);
        if (!buffer.lacksPadding || !block.bytes || storage.elementBits == 0) {
            return block.bytes == buffer.bytes;
        }
        const Bytes width = (storage.elementBits + 7) / 8;
        const Bytes declared = storage.footprint.dataBits / storage.elementBits * width * block.versions;
        // Where the source has the padding too, the planner may count only its whole rows.
        const Bytes row = storage.shape.size() > 1 ? storage.shape.back().value * width : 0;
        const bool isPadded = *block.bytes > declared;
        return declared == buffer.bytes || block.bytes == buffer.bytes ||
               (isPadded && buffer.bytes > block.bytes && buffer.bytes < *block.bytes + row);
    }

    bool mayHaveSize(const Block& block, Bytes bytes) const {
        for (int versions = 1; block.openCount && versions <= storageOf(block).ownership.stages; ++versions) {
            if (bytesFor(storageOf(block), versions) == bytes) {
                return true;
            }
        }
        return !block.bytes;
    }

    void compareBuffer(const PrintedBuffer& buffer, const Block* block) {
        const bool isError = output_.kind == OutputKind::Error;
        Counterpart theirs{.name = buffer.name, .pool = kernel_.findPool(buffer.pool), .bytes = buffer.bytes};
        const auto lower = [&](Agreement agreement) { theirs.agreement = std::max(theirs.agreement, agreement); };
        if (block == nullptr) {
            if (!isError) {
                result_.differences.push_back({buffer.name, Field::Present, false, true, kNoStorage, theirs.pool});
                lower(Agreement::Differs);
            }
        } else {
            const Storage& storage = storageOf(*block);
            ++result_.compared;
            sharesName_ = sharesName_ || !storage.hidden;
            theirs.storage = block->storage;
            theirs.pool = buffer.pool.empty() ? storage.pool : theirs.pool;
            if (block->dropped && !isError) {
                lower(note(*block, Field::Present, false, true));
            } else if (theirs.pool != storage.pool) {
                lower(note(*block, Field::Pool, kernel_.pools[storage.pool].name, buffer.pool));
            } else {
                if (buffer.bytes && hasSize(*block, buffer)) {
                    theirs.bytes = block->bytes;
                } else if (buffer.bytes) {
                    lower(note(*block, Field::Bytes, valueOf(block->bytes), *buffer.bytes,
                               mayHaveSize(*block, *buffer.bytes)));
                }
                // A buffer that is at fault may have no place of ours.
                if (buffer.offset && buffer.offset != block->offset && (!isError || (block->pinned && block->offset))) {
                    lower(note(*block, Field::Offset, valueOf(block->offset), *buffer.offset, !block->exact));
                }
            }
        }
        const auto free =
            theirs.pool == kNoPool ? output_.freeFrom.end() : output_.freeFrom.find(kernel_.pools[theirs.pool].name);
        theirs.offset = buffer.offset.value_or(free != output_.freeFrom.end() ? free->second : -1);
        if (theirs.pool != kNoPool && theirs.offset >= 0) {
            result_.theirs.push_back(std::move(theirs));
        }
    }

    /// Our blocks that the output has no name for, and our verdict.
    void compareRest() {
        const std::set<const Block*> paired(pairs_.begin(), pairs_.end());
        for (PoolId pool = 0; pool < std::ssize(kernel_.pools); ++pool) {
            std::vector<const Block*> left;
            for (const int index : outcome_.pools[pool].blocks) {
                const Block& block = outcome_.blocks[index];
                if (!block.dropped && !paired.contains(&block) &&
                    (output_.leavesOut == nullptr || !output_.leavesOut(kernel_, outcome_, block))) {
                    left.push_back(&block);
                }
            }
            if (const auto places = output_.places.find(kernel_.pools[pool].name); places != output_.places.end()) {
                comparePlaces(pool, left, places->second);
                continue;
            }
            for (const Block* block : left) {
                note(*block, Field::Present, true, false);
            }
        }
        const auto stop = std::ranges::find_if(outcome_.diagnostics, [&](const Diagnostic& problem) {
            return problem.severity == Severity::Error && std::ranges::count(output_.codes, problem.code) > 0;
        });
        if (stop != outcome_.diagnostics.end()) {
            result_.differences.push_back(
                {"", Field::Problem, std::string(entryOf(stop->code).name), {}, kNoStorage, stop->pool});
        }
    }

    /// A block agrees if the code counts from its start. Any other address must lie in some block.
    void comparePlaces(PoolId pool, const std::vector<const Block*>& blocks, const std::vector<Bytes>& places) {
        std::set<Bytes> unexplained(places.begin(), places.end());
        const auto explain = [&](const Block& block) {
            const Bytes begin = block.offset.value_or(0);
            unexplained.erase(unexplained.lower_bound(begin),
                              unexplained.lower_bound(block.range().value_or(ByteRange{begin, begin}).end));
        };
        std::set<Bytes> starts;
        std::vector<const Block*> unseen;
        for (const Block* block : blocks) {
            ++result_.compared;
            ++result_.byPlace;
            if (block->offset && std::ranges::binary_search(places, *block->offset)) {
                if (starts.insert(*block->offset).second) {
                    result_.theirs.push_back({"", block->storage, pool, *block->offset});
                }
                hasFirmPlace_ = hasFirmPlace_ || block->exact;
                explain(*block);
            } else {
                unseen.push_back(block);
            }
        }
        for (const Block* block : unseen) {
            const Bytes ours = block->offset.value_or(0);
            const auto above = unexplained.lower_bound(ours);
            const bool isBelow = above != unexplained.begin() &&
                                 (above == unexplained.end() || ours - *std::prev(above) < *above - ours);
            const auto nearest = isBelow ? std::prev(above) : above;
            const std::optional<Bytes> theirs = nearest == unexplained.end() ? std::nullopt : std::optional(*nearest);
            const Agreement agreement =
                note(*block, Field::Offset, valueOf(block->offset), valueOf(theirs), !block->exact);
            if (theirs) {
                result_.theirs.push_back({"", block->storage, pool, *theirs, {}, agreement});
                unexplained.erase(nearest);
            }
        }
        for (const Block* block : unseen) {
            explain(*block);
        }
        const bool isFirm =
            std::ranges::all_of(blocks, [](const Block* block) { return block->exact && block->bytes; });
        if (!unexplained.empty()) {
            (isFirm ? result_.differences : result_.estimates)
                .push_back({"", Field::Offset, {}, *unexplained.begin(), kNoStorage, pool});
        }
        for (const Bytes place : unexplained) {
            result_.theirs.push_back(
                {"", kNoStorage, pool, place, {}, isFirm ? Agreement::Differs : Agreement::Estimate});
        }
    }

    /// Whether, in another run of the compiler, another buffer may be the first to find no room.
    bool mayMove(const Diagnostic& problem) const {
        if (problem.severity != Severity::Error || problem.storages.empty() || problem.pool == kNoPool) {
            return true;
        }
        const std::optional<CompilerLife>& own = kernel_.storages[problem.storages.front()].life;
        std::set<int> starts;
        return !own || std::ranges::any_of(outcome_.pools[problem.pool].blocks, [&](int index) {
            const std::optional<CompilerLife>& life = storageOf(outcome_.blocks[index]).life;
            return life && life->first <= own->first && !starts.insert(life->first).second;
        });
    }

    /// Whether a problem of ours can be the fault, as far as this buffer of the error tells.
    bool isAbout(const Diagnostic& problem, const PrintedBuffer& buffer, const Block* block) const {
        if (block != nullptr) {
            const bool isOpen = !block->pinned && (!block->exact || !block->offset) && mayMove(problem);
            return std::ranges::count(problem.storages, block->storage) > 0 ||
                   (isOpen && problem.pool == storageOf(*block).pool);
        }
        // An address with no name, at which we have no pin, can only be one that we could not take.
        return buffer.name.empty() ? std::ranges::none_of(problem.storages,
                                                          [&](StorageId id) {
                                                              const Block* ours = outcome_.blockOf(id);
                                                              return ours != nullptr && ours->pinned && ours->offset;
                                                          })
                                   : problem.pool == kernel_.findPool(buffer.pool);
    }

    void compareFault() {
        const PoolId pool = kernel_.findPool(output_.pool);
        const auto fault = std::ranges::find_if(outcome_.diagnostics, [&](const Diagnostic& problem) {
            bool isSame = std::ranges::count(output_.codes, problem.code) > 0 &&
                          (pool == kNoPool || problem.pool == kNoPool || problem.pool == pool);
            for (std::size_t index = 0; isSame && index < pairs_.size(); ++index) {
                isSame = isAbout(problem, output_.buffers[index], pairs_[index]);
            }
            return isSame;
        });
        for (const Block* block : pairs_) {
            if (block != nullptr && std::ranges::count(result_.named, block->storage) == 0) {
                result_.named.push_back(block->storage);
            }
        }
        const bool isRejected = outcome_.verdict == Verdict::Rejected;
        Difference other{.field = Field::Verdict,
                         .ours = std::string(verdictName(outcome_.verdict)),
                         .theirs = std::string(verdictName(Verdict::Rejected)),
                         .pool = pool};
        if (!result_.named.empty()) {
            other.storage = result_.named.front();
            other.name = kernel_.storages[other.storage].name;
            other.pool = kernel_.storages[other.storage].pool;
        }
        if (fault != outcome_.diagnostics.end()) {
            result_.fault = *fault;
            if (!isRejected) {
                result_.estimates.push_back(std::move(other));
            }
            return;
        }
        if (isRejected) {
            other.field = Field::Problem;
            other.ours = std::string(entryOf(outcome_.diagnostics.front().code).name);
            other.theirs = std::string(entryOf(output_.codes.front()).name);
        }
        result_.differences.push_back(std::move(other));
        for (Counterpart& theirs : result_.theirs) {
            theirs.agreement = Agreement::Differs;
        }
    }

    Message whyRefused() const {
        std::vector<std::string> strangers;
        for (std::size_t index = 0; index < pairs_.size(); ++index) {
            const PrintedBuffer& buffer = output_.buffers[index];
            if (pairs_[index] == nullptr && !buffer.name.empty() && !buffer.isScratch) {
                strangers.push_back(buffer.name);
            }
        }
        const PoolId pool = kernel_.findPool(output_.pool);
        if (output_.isCutOff) {
            return output_.kind == OutputKind::Log
                       ? "this log is cut off: give each pool's part to its last line"
                       : "this generated source is cut off: give the whole kernel, from `__global__` to its last brace";
        }
        if (!strangers.empty() && (output_.kind == OutputKind::Error || (!sharesName_ && result_.byPlace == 0))) {
            return {"this output is for another kernel: {} has no buffer like {}", kernel_.name,
                    listOfSome(strangers, 4)};
        }
        if (output_.kind == OutputKind::Error) {
            return pool != kNoPool && outcome_.pools[pool].blocks.empty()
                       ? Message("this output is for another kernel: {} does not use {}", kernel_.name, output_.pool)
                       : Message();
        }
        if (result_.compared == 0) {
            return {"this output shows none of the buffers of {}, so there is nothing to compare", kernel_.name};
        }
        if (result_.compared == result_.byPlace && !hasFirmPlace_ && result_.differences.empty() &&
            !result_.estimates.empty()) {
            return "nothing can be compared: this source has lost the names, and tileplan has only estimates. Give the "
                   "compiler's allocator log";
        }
        return {};
    }

    const Kernel& kernel_;
    const Outcome& outcome_;
    const KernelOutput& output_;
    /// For each of the output's buffers.
    std::vector<const Block*> pairs_;
    Comparison result_;
    bool sharesName_ = false;
    /// An exact offset was found among the places.
    bool hasFirmPlace_ = false;
};

/// A compiler that stops has made no layout, so an error goes first, unless it is for other sizes.
auto fitOf(const Comparison& comparison, const KernelOutput& part) {
    const auto count = [&](Field field) {
        return std::ranges::count(comparison.differences, field, &Difference::field);
    };
    const bool isTaken = comparison.refusal.empty();
    return std::tuple(isTaken, !isTaken && part.isCutOff,
                      isTaken && comparison.kind == OutputKind::Error && count(Field::Bytes) == 0, comparison.agrees(),
                      -count(Field::Present), -std::ssize(comparison.differences), -std::ssize(comparison.estimates),
                      comparison.compared - comparison.byPlace, comparison.line);
}

}  // namespace

Comparison compareBest(const Kernel& kernel, const Outcome& outcome, const std::vector<KernelOutput>& parts) {
    Comparison best;
    const KernelOutput* bestPart = nullptr;
    for (const KernelOutput& part : parts) {
        Comparison comparison = Comparer(kernel, outcome, part).run();
        if (bestPart == nullptr || fitOf(comparison, part) > fitOf(best, *bestPart)) {
            best = std::move(comparison);
            bestPart = &part;
        }
    }
    return best;
}

}  // namespace tileplan
