#include "planner_core/analysis/losses.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <ranges>

#include "planner_core/analysis/kept.h"
#include "planner_core/analysis/open_runs.h"

namespace tileplan {
namespace {

/// The search of one pair gives up after so many comparisons, or with so many different results.
constexpr int kMostLossWork = 200'000;
constexpr std::size_t kMostLosses = 4096;
/// An access in more runs of bytes than this counts as one that may touch all between them.
constexpr Bytes kMostStrips = 64;
/// So many of the latest writes of some bytes are tried as the one that a read is sure to follow.
constexpr std::size_t kTriedWrites = 16;

/// A name of the victim's data, with its bytes counted from the victim's start.
using DataName = std::pair<StorageId, ByteRange>;
using LossKey = std::pair<std::vector<DataName>, StorageId>;

/// For bytes of the victim and a reach of the writer: a write, an overwrite and a read, which lose data if the two
/// meet. Nothing if there are too many to tell.
using Losses = std::optional<std::map<std::pair<ByteRange, Reach>, Clobber>>;

/// Whether `b` lies under no condition that `a` does not.
bool impliesPremises(const Run& run, const RunEvent& a, const RunEvent& b) {
    for (int needed = b.premise; needed >= 0; needed = run.premises[needed].outer) {
        int given = a.premise;
        while (given >= 0 && (run.premises[given].condition != run.premises[needed].condition ||
                              run.premises[given].holds != run.premises[needed].holds)) {
            given = run.premises[given].outer;
        }
        if (given < 0) {
            return false;
        }
    }
    return true;
}

/// Whether it touches just these bytes whenever it runs. Something unknown may keep a rising index from getting there.
bool isSureVisit(const Run& run, const Visit& visit) {
    return visit.isExact && (run.events[visit.event].isCertain || visit.sweptBy < 0);
}

/// Follows the victim's bytes through one run, in the pieces that its accesses cut them into.
class LossSearch {
public:
    LossSearch(const Trace& trace, const Run& run, const std::vector<std::vector<int>>& visits, const LossKey& key)
        : trace_(trace), run_(run) {
        for (const auto& [storage, room] : key.first) {
            for (const int index : visits[storage]) {
                const Use& use = uses_.emplace_back(&run.visits[index], room);
                for (const Reach& reach : {use.visit->reach, use.visit->swept}) {
                    for (const ByteRange range : rangesOf(use, reach)) {
                        cuts_.insert(cuts_.end(), {range.begin, range.end});
                    }
                }
            }
            cuts_.insert(cuts_.end(), {room.begin, room.end});
        }
        std::ranges::sort(uses_, {}, [&](const Use& use) {
            return std::pair(use.visit->event, accessOf(*use.visit).kind == Access::Kind::Write);
        });
        std::ranges::sort(cuts_);
        cuts_.erase(std::ranges::unique(cuts_).begin(), cuts_.end());
        pieces_.resize(cuts_.size());
        for (const int index : visits[key.second]) {
            if (accessOf(run.visits[index]).kind != Access::Kind::Read) {
                overwrites_.push_back(&run.visits[index]);
            }
        }
    }

    void addPossible(Losses& losses) {
        for (const Use& use : uses_) {
            const Visit& visit = *use.visit;
            const Access& access = accessOf(visit);
            if (access.kind != Access::Kind::Write) {
                forPieces(rangesOf(use, visit.swept), losses,
                          [&](std::size_t piece) { addPossible(piece, visit, losses); });
                continue;
            }
            latest_[eventOf(visit).step] = visit.event;
            if (access.whole || (visit.isExact && visit.sweptBy < 0 && isInStrips(visit.reach))) {
                forPieces(access.whole ? std::vector{use.room} : rangesOf(use, visit.reach), losses,
                          [&](std::size_t piece) { pieces_[piece].writes.push_back(&visit); });
            }
        }
    }

    void addSure(Losses& losses) {
        for (const Use& use : uses_) {
            const Visit& visit = *use.visit;
            const Access::Kind kind = accessOf(visit).kind;
            if (kind != Access::Kind::Read) {
                forPieces(rangesOf(use, visit.swept), losses,
                          [&](std::size_t piece) { pieces_[piece].searched.end = visit.event; });
            }
            if (kind != Access::Kind::Unknown && isSureVisit(run_, visit) && isInStrips(visit.reach)) {
                forPieces(rangesOf(use, visit.reach), losses, [&](std::size_t piece) {
                    kind == Access::Kind::Read ? addSure(piece, visit, losses)
                                               : pieces_[piece].writes.push_back(&visit);
                });
            }
        }
    }

private:
    struct Use {
        const Visit* visit = nullptr;
        /// Of the name that it uses.
        ByteRange room;
    };

    struct Piece {
        /// Those that cover it.
        std::vector<const Visit*> writes;
        /// The overwrites after the first event and up to the second need no further look.
        StepRange searched{-1, -1};
    };

    const RunEvent& eventOf(const Visit& visit) const { return run_.events[visit.event]; }
    const Access& accessOf(const Visit& visit) const {
        return trace_.steps[eventOf(visit).step].accesses[visit.access];
    }
    static bool isInStrips(const Reach& reach) {
        return reach.stride == 0 || reach.span.size() / reach.stride < kMostStrips;
    }

    static std::vector<ByteRange> rangesOf(const Use& use, const Reach& reach) {
        const bool isCut = reach.stride > 0 && isInStrips(reach);
        std::vector<ByteRange> ranges;
        for (Bytes begin = reach.span.begin; begin < reach.span.end;
             begin += isCut ? reach.stride : reach.span.size()) {
            const Bytes start = use.room.begin + begin;
            ranges.push_back(use.room.intersection({start, start + (isCut ? reach.length : reach.span.size())}));
        }
        std::erase_if(ranges, [](ByteRange range) { return range.empty(); });
        return ranges;
    }

    void forPieces(const std::vector<ByteRange>& ranges, Losses& losses, const auto& visit) {
        for (const ByteRange range : ranges) {
            for (auto cut = std::ranges::lower_bound(cuts_, range.begin); losses && *cut < range.end; ++cut) {
                visit(static_cast<std::size_t>(cut - cuts_.begin()));
                if (++work_ > kMostLossWork || losses->size() > kMostLosses) {
                    losses.reset();
                }
            }
        }
    }

    std::span<const Visit* const> overwritesBetween(int after, int before) {
        const auto first = std::ranges::upper_bound(overwrites_, after, {}, &Visit::event);
        const auto end = std::max(first, std::ranges::lower_bound(overwrites_, before, {}, &Visit::event));
        work_ += static_cast<int>(end - first);
        return {first, end};
    }

    /// Whether a write has run whenever a later read does, however many passes the loops make.
    bool precedes(const Visit& write, const Visit& read) const {
        const RunEvent& first = eventOf(write);
        const int readStep = eventOf(read).step;
        const auto holdsRead = [&](const TraceScope& scope) {
            return scope.firstStep <= readStep && readStep < scope.endStep;
        };
        const int own = trace_.steps[first.step].scope;
        if (first.isCertain ||
            (first.step < readStep && holdsRead(trace_.scopes[own]) && latest_.at(first.step) == write.event)) {
            return true;
        }
        // A loop of unknown length must hold both, and begin only once.
        bool isInOpenLoop = false;
        for (int index = own; index >= 0; index = trace_.scopes[index].parent) {
            const TraceScope& scope = trace_.scopes[index];
            if (scope.kind == TraceScope::Kind::Loop) {
                const bool isOpen = scope.mayBeLeft ||
                                    (scope.control == kNoTerm ? !scope.passes : !trace_.terms.valueOf(scope.control));
                if (isInOpenLoop || (isOpen && !holdsRead(scope))) {
                    return false;
                }
                isInOpenLoop = isOpen;
            }
        }
        return impliesPremises(run_, eventOf(read), first);
    }

    void addPossible(std::size_t index, const Visit& read, Losses& losses) {
        Piece& piece = pieces_[index];
        const auto tried = piece.writes | std::views::reverse | std::views::take(kTriedWrites);
        const auto write = std::ranges::find_if(tried, [&](const Visit* one) { return precedes(*one, read); });
        const int from = write == tried.end() ? -1 : (*write)->event;
        const int after = from >= piece.searched.first ? std::max(from, piece.searched.end) : from;
        for (const Visit* overwrite : overwritesBetween(after, read.event)) {
            if (!run_.exclude(eventOf(*overwrite), eventOf(read))) {
                losses->try_emplace({{cuts_[index], cuts_[index + 1]}, overwrite->swept});
            }
        }
        if (eventOf(read).premise < 0) {
            piece.searched = {from, read.event - 1};
        }
    }

    void addSure(std::size_t index, const Visit& read, Losses& losses) {
        Piece& piece = pieces_[index];
        if (piece.writes.empty()) {
            return;
        }
        const RunEvent& write = eventOf(*piece.writes.back());
        const RunEvent& last = eventOf(read);
        for (const Visit* overwrite : overwritesBetween(piece.searched.end, read.event)) {
            const RunEvent& over = eventOf(*overwrite);
            if (accessOf(*overwrite).kind == Access::Kind::Write && isSureVisit(run_, *overwrite) &&
                impliesPremises(run_, over, write) && impliesPremises(run_, over, last) &&
                impliesPremises(run_, last, over)) {
                losses->try_emplace({{cuts_[index], cuts_[index + 1]}, overwrite->reach},
                                    Clobber{write.step, over.step, last.step});
            }
        }
        piece.searched.end = last.premise < 0 ? read.event - 1 : piece.searched.end;
    }

    const Trace& trace_;
    const Run& run_;
    /// Of the victim, under all its names.
    std::vector<Use> uses_;
    std::vector<const Visit*> overwrites_;
    /// A piece lies between each two.
    std::vector<Bytes> cuts_;
    std::vector<Piece> pieces_;
    /// For each step that writes the victim, its latest event.
    std::map<int, int> latest_;
    int work_ = 0;
};

/// Two operands of one step in one pass. The second is written.
struct OperandPair {
    int step = 0;
    std::array<int, 2> accesses{};
    std::array<Reach, 2> reaches;
    std::array<Reach, 2> swept;
    bool isSure = false;

    auto operator<=>(const OperandPair&) const = default;
};

/// What has been worked out for the pairs of one kernel.
class KeptLosses {
public:
    explicit KeptLosses(const Kernel& /*kernel*/) {}

    const Losses& of(const Kernel& kernel, const LossKey& key, bool onlySure) const {
        return remembered(onlySure ? sure_ : possible_, key, [&] {
            const OpenRuns& open = onlySure ? static_cast<const OpenRuns&>(keptFor<RunsOfSomeBlocks>(kernel))
                                            : keptFor<RunOfAnyBlock>(kernel);
            Losses losses;
            if (onlySure || open.runs.areWhole) {
                losses.emplace();
            }
            for (std::size_t i = 0; i < open.visits.size() && losses; ++i) {
                if (onlySure && open.runs.all[i].leavesByGuess) {
                    continue;
                }
                LossSearch search(*kernel.trace, open.runs.all[i], open.visits[i], key);
                onlySure ? search.addSure(losses) : search.addPossible(losses);
            }
            return losses;
        });
    }

    const std::vector<OperandPair>& operandsOf(const Kernel& kernel, StorageId victim, StorageId writer) const {
        return remembered(operands_, std::pair(victim, writer), [&] { return findOperands(kernel, victim, writer); });
    }

private:
    template <typename Key, typename Value>
    const Value& remembered(std::map<Key, Value>& kept, const Key& key, const auto& make) const {
        std::unique_lock lock(guard_);
        if (const auto found = kept.find(key); found != kept.end()) {
            return found->second;
        }
        lock.unlock();
        Value made = make();
        lock.lock();
        return kept.try_emplace(key, std::move(made)).first->second;
    }

    static std::vector<OperandPair> findOperands(const Kernel& kernel, StorageId victim, StorageId writer) {
        constexpr Reach kAnywhere{{0, kMaxBytes}};
        std::vector<OperandPair> anywhere;
        for (const Touch& touch : keptFor<Lifetimes>(kernel).of(writer).touches) {
            const std::vector<Access>& all = kernel.trace->steps[touch.step].accesses;
            for (int out = 0; out < std::ssize(all) && touch.kind != Access::Kind::Read; ++out) {
                for (int in = 0; in < std::ssize(all); ++in) {
                    if (all[in].storage == victim && all[out].storage == writer && all[out].kind == touch.kind) {
                        anywhere.push_back({touch.step, {in, out}, {kAnywhere, kAnywhere}, {kAnywhere, kAnywhere}});
                    }
                }
            }
        }
        if (anywhere.empty() || !keptFor<RunOfAnyBlock>(kernel).runs.areWhole) {
            return anywhere;
        }
        const OpenRuns& open = keptFor<RunOfAnyBlock>(kernel);
        const Run& run = open.runs.all.front();
        std::vector<OperandPair> pairs;
        for (const int index : open.visits.front()[writer]) {
            const Visit& out = run.visits[index];
            for (OperandPair pair :
                 std::ranges::equal_range(anywhere, run.events[out.event].step, {}, &OperandPair::step)) {
                if (pair.accesses[1] == out.access) {
                    const Visit& in = run.visits[index - out.access + pair.accesses[0]];
                    pair.reaches = {in.reach, out.reach};
                    pair.swept = {in.swept, out.swept};
                    pair.isSure = isSureVisit(run, in) && isSureVisit(run, out);
                    pairs.push_back(pair);
                }
            }
        }
        std::ranges::sort(pairs);
        pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
        return pairs.size() > kMostLosses ? anywhere : pairs;
    }

    mutable std::mutex guard_;
    mutable std::map<LossKey, Losses> possible_;
    mutable std::map<LossKey, Losses> sure_;
    mutable std::map<std::pair<StorageId, StorageId>, std::vector<OperandPair>> operands_;
};

LossKey keyOf(DataNames victim, const Block& writer) {
    LossKey key{{}, writer.storage};
    for (const Block* name : victim) {
        const Bytes start = *name->offset - *victim.front()->offset;
        key.first.push_back({name->storage, {start, start + *name->bytes}});
    }
    return key;
}

/// The bytes of the pool that lie in a block and in a span of it.
ByteRange inBlock(const Block& block, ByteRange span) {
    return block.range()->intersection({*block.offset + span.begin, *block.offset + span.end});
}

/// The bytes of the pool within which two reaches meet; empty if they do not.
ByteRange meetingOf(const Block& a, const Reach& inA, const Block& b, const Reach& inB) {
    return inA.meets(inB, *b.offset - *a.offset) ? inBlock(a, inA.span).intersection(inBlock(b, inB.span))
                                                 : ByteRange{};
}

std::optional<Clobber> firstOn(const Losses& losses, const Block& victim, const Block& writer) {
    for (const auto& [where, loss] : *losses) {
        if (const ByteRange bytes = meetingOf(victim, {where.first}, writer, where.second); !bytes.empty()) {
            return Clobber{loss.write, loss.overwrite, loss.read, bytes};
        }
    }
    return std::nullopt;
}

/// Whether the result starts where the input does, and goes no faster through the bytes.
bool linesUp(const Step& step, const OperandPair& pair, const Block& victim, const Block& writer) {
    const ByteRange in = inBlock(victim, pair.reaches[0].span);
    const ByteRange out = inBlock(writer, pair.reaches[1].span);
    const auto startOf = [&](int access) { return step.accesses[access].bursts.value_or(Bursts()).start; };
    const bool areWhole = step.accesses[pair.accesses[0]].whole && step.accesses[pair.accesses[1]].whole;
    return in.begin == out.begin && out.size() <= in.size() && pair.reaches[0].stride == pair.reaches[1].stride &&
           (pair.isSure || areWhole || startOf(pair.accesses[0]) == startOf(pair.accesses[1]));
}

}  // namespace

bool mayLoseData(const Kernel& kernel, DataNames victim, const Block& writer) {
    const Losses& losses = keptFor<KeptLosses>(kernel).of(kernel, keyOf(victim, writer), false);
    return !losses || firstOn(losses, *victim.front(), writer);
}

std::optional<Clobber> findLossInRuns(const Kernel& kernel, DataNames victim, const Block& writer) {
    const Losses& losses = keptFor<KeptLosses>(kernel).of(kernel, keyOf(victim, writer), true);
    return losses ? firstOn(losses, *victim.front(), writer) : std::nullopt;
}

void prepareLosses(const Kernel& kernel, const Outcome& outcome, StorageId storage, const std::stop_token& stop) {
    constexpr std::size_t kMostPrepared = 100;
    const Block* own = outcome.blockOf(storage);
    const Lifetimes* lifetimes = lifetimesOf(kernel);
    if (own == nullptr || !own->range() || lifetimes == nullptr) {
        return;
    }
    std::vector<const Block*> others;
    for (const int index : outcome.pools[kernel.storages[storage].pool].blocks) {
        const Block& other = outcome.blocks[index];
        if (other.storage != storage && other.range() && lifetimes->liveTogether(storage, other.storage)) {
            others.push_back(&other);
        }
    }
    std::ranges::sort(others, std::greater(),
                      [&](const Block* other) { return own->range()->intersection(*other->range()).size(); });
    for (const Block* other : others | std::views::take(kMostPrepared)) {
        for (const auto& [victim, writer] : {std::pair(own, other), std::pair(other, own)}) {
            if (stop.stop_requested()) {
                return;
            }
            mayLoseData(kernel, std::array{victim}, *writer);
            findLossInRuns(kernel, std::array{victim}, *writer);
            findOperandClash(kernel, *victim, *writer);
        }
    }
}

std::optional<OperandClash> findOperandClash(const Kernel& kernel, const Block& victim, const Block& writer) {
    std::optional<OperandClash> found;
    for (const OperandPair& pair : keptFor<KeptLosses>(kernel).operandsOf(kernel, victim.storage, writer.storage)) {
        if (meetingOf(victim, pair.swept[0], writer, pair.swept[1]).empty()) {
            continue;
        }
        const Step& step = kernel.trace->steps[pair.step];
        const Access& out = step.accesses[pair.accesses[1]];
        const bool isInput = step.accesses[pair.accesses[0]].kind != Access::Kind::Write;
        // Of several buffers that a step writes, scratch is one whose bytes are not known.
        const bool isScratch = out.kind == Access::Kind::Write && !out.whole && !(out.bursts && out.bursts->isExact) &&
                               std::ranges::count(step.accesses, Access::Kind::Write, &Access::kind) > 1;
        if (isInput && !step.worksInPlace && pair.isSure &&
            !meetingOf(victim, pair.reaches[0], writer, pair.reaches[1]).empty()) {
            return OperandClash{OperandClash::Kind::NotInPlace, pair.step};
        }
        if (!found && (!isInput || isScratch)) {
            found = {OperandClash::Kind::Scratch, pair.step};
        } else if (!found && !(step.worksInPlace && linesUp(step, pair, victim, writer))) {
            found = {OperandClash::Kind::Shifted, pair.step};
        }
    }
    return found;
}

}  // namespace tileplan
