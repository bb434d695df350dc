#include "planner_core/repair/search/nearest.h"

#include <algorithm>

#include "planner_core/repair/search/moved_sets.h"
#include "planner_core/repair/search/unpinned_rule.h"

namespace tileplan::search {
namespace {

// Allowances, in steps.
/// For the exact search, before any time goes to a plan to fall back on.
constexpr std::int64_t kHeadStart = 2'000'000;
/// For each candidate in the first round. Each further round allows kGrowth times as many.
constexpr std::int64_t kFirstRound = 20'000;
constexpr std::int64_t kGrowth = 4;
constexpr std::int64_t kFallback = 5'000'000;
/// For the tie-break: finding more plans of the best cost, and shortening the moves of each.
constexpr std::int64_t kTies = 30'000;
constexpr std::int64_t kPolish = 1'000'000;
/// For bettering a plan of a pool that has more than kMaxProvenItems and shares bytes. A proof is out of reach there.
constexpr std::int64_t kLargePool = 20'000'000;

constexpr int kMaxProvenItems = 64;
constexpr std::size_t kMaxTies = 8;
/// A judge that turns down this many knows a rule that the model lacks, and would go on doing so.
constexpr int kMaxRefusals = 200;
/// The most bytes that candidates take while they wait for their next round.
constexpr std::size_t kMaxWaiting = 50'000'000;

}  // namespace

NearestSearch::NearestSearch(const PoolProblem& model, Effort& effort, Judge judge, Progress progress)
    : model_(model), effort_(effort), judge_(std::move(judge)), progress_(std::move(progress)) {
    for (const Item& item : model.items) {
        ceiling_.moved += item.pinned && !item.locked ? item.weight() : 0;
        ceiling_.added += !item.pinned && item.canPin ? 1 : 0;
    }
}

void NearestSearch::run() {
    Loose allLoose;
    bool possible = true;
    for (const Item& item : model_.items) {
        allLoose.push_back(item.locked ? 0 : 1);
        possible = possible && (!item.locked || item.home);
    }
    possible = possible && fixedPiecesFit(model_, piecesOf(model_, allLoose, Copies::Apart), effort_);
    // Pins that may stay on top of each other can take less room than they would if they moved.
    const auto rulesOut = [&] { possible = possible && (!model_.tolerated.empty() || canPack(allLoose)); };
    const bool tested = effort_.within(kHeadStart, rulesOut);
    finished_ = !possible || effort_.within(kHeadStart, [&] { searchExactly(); });
    if (!finished_ && !tested) {
        rulesOut();
        finished_ = !possible;
    }
    if (finished_) {
        return;
    }
    pinEverything(allLoose);
    const auto improve = [&] {
        searchGreedily(allLoose);
        searchExactly();
        finished_ = true;
    };
    if (model_.size() <= kMaxProvenItems || model_.sharing.empty()) {
        improve();
        return;
    }
    for (std::int64_t steps = kLargePool; !effort_.within(steps, improve) && best_.empty();) {
        steps *= kGrowth;
    }
}

std::optional<Pins> NearestSearch::result() {
    std::vector<Pins> polished = best_;
    for (Pins& pins : polished) {
        effort_.within(kPolish, [&] {
            dropNeedlessPins(model_, pins, effort_);
            drawPinsHome(model_, pins, effort_);
        });
    }
    std::ranges::stable_sort(
        polished, {}, [&](const Pins& pins) { return std::pair(costOf(model_, pins), distanceOf(model_, pins)); });
    for (const Pins& pins : polished) {
        if (pins == best_.front() || judge_(pins)) {
            return pins;
        }
    }
    return best_.empty() ? std::nullopt : std::optional(best_.front());
}

NearestSearch::Candidate NearestSearch::candidateFor(Loose loose) const {
    const Cost least = costOf(model_, keptPins(model_, loose));
    return {std::move(loose), least};
}

bool NearestSearch::canPack(const Loose& loose) {
    std::vector<Piece> pieces = piecesOf(model_, loose, Copies::Apart);
    return pack(pieces, model_.capacity);
}

bool NearestSearch::pack(std::vector<Piece>& pieces, Units ceiling) {
    if (ceiling == model_.capacity && pieces == lastPacked_.first) {
        pieces = lastPacked_.second;
        return true;
    }
    std::vector<Piece> given = pieces;
    if (!fixedPiecesFit(model_, pieces, effort_) || !packPieces(model_, pieces, ceiling, effort_)) {
        return false;
    }
    lastPacked_ = {std::move(given), pieces};
    return true;
}

void NearestSearch::searchExactly() {
    MovedSets sets(model_, effort_);
    for (int moved = 0; moved <= ceiling_.moved && isWanted({moved, 0}); ++moved) {
        progress_({moved, 0});
        std::vector<Candidate> waiting;
        bool dropped = false;
        sets.list(moved, [&](const Loose& loose) {
            Candidate candidate = candidateFor(loose);
            advance(candidate, kFirstRound);
            if (!candidate.closed && waiting.size() * (loose.size() + sizeof candidate) < kMaxWaiting) {
                waiting.push_back(std::move(candidate));
            } else {
                dropped = dropped || !candidate.closed;
            }
            return isWanted({moved, 0});
        });
        tiesUntil_ = 0;
        for (std::int64_t steps = kFirstRound * kGrowth; !waiting.empty(); steps *= kGrowth) {
            progress_(std::ranges::min(waiting, {}, &Candidate::least).least);
            for (Candidate& candidate : waiting) {
                advance(candidate, steps);
            }
            std::erase_if(waiting, [](const Candidate& candidate) { return candidate.closed; });
        }
        sound_ = sound_ && !(dropped && isWanted({moved, 0}));
    }
}

/// Lets one pin after another stay, for as long as the rest still packs.
void NearestSearch::searchGreedily(Loose loose) {
    const auto packs = [&](const Loose& trial) {
        bool packed = false;
        effort_.within(kFirstRound * model_.size(), [&] { packed = canPack(trial); });
        return packed;
    };
    const auto settleFor = [&](const Loose& choice) {
        Candidate candidate = candidateFor(choice);
        advance(candidate, kFallback);
    };
    std::vector<int> pinned;
    for (int index = 0; index < model_.size(); ++index) {
        if (loose[index] && model_.items[index].home) {
            pinned.push_back(index);
        }
    }
    std::ranges::sort(pinned, {}, [&](int index) { return *model_.items[index].home + model_.items[index].size; });
    // Runs of pins are tried at once, and halved where they fail.
    for (std::size_t next = 0, run = 1; next < pinned.size();) {
        Loose trial = loose;
        run = std::min(run, pinned.size() - next);
        for (std::size_t at = next; at < next + run; ++at) {
            trial[pinned[at]] = 0;
        }
        if (packs(trial)) {
            loose = std::move(trial);
            next += run;
            run *= 2;
        } else if (run > 1) {
            run /= 2;
        } else {
            ++next;
        }
    }
    settleFor(loose);
}

/// Works on a candidate from below, to rule out costs, and from above, to better the best.
void NearestSearch::advance(Candidate& candidate, std::int64_t steps) {
    const auto isOpen = [&] {
        candidate.closed = candidate.closed || candidate.least.added > ceiling_.added || !isWanted(candidate.least);
        return !candidate.closed;
    };
    if (isOpen() && !candidate.packed) {
        effort_.within(steps, [&] {
            candidate.packed = canPack(candidate.loose);
            candidate.closed = !candidate.packed;
        });
    }
    if (!candidate.packed) {
        return;
    }
    effort_.within(steps, [&] {
        while (isOpen()) {
            sound_ = searchPins(candidate, candidate.least.added) && sound_;
        }
    });
    if (isOpen() && (best_.empty() || bestCost_.moved > candidate.least.moved)) {
        effort_.within(std::max(steps, kFallback), [&] { pinEverything(candidate.loose); });
    }
    // With many pins to spare a search spends them all on its first holes, so a few are tried first, then more.
    for (int extra = 1; isOpen() && steps > kFirstRound;) {
        const bool rivalled = !best_.empty() && bestCost_.moved == candidate.least.moved;
        const int most = rivalled ? bestCost_.added - 1 : ceiling_.added;
        const int newPins = std::min(candidate.least.added + extra, most);
        if (newPins <= candidate.least.added) {
            return;
        }
        Candidate trial = candidate;
        bool settled = false;
        effort_.within(steps / kGrowth, [&] { settled = searchPins(trial, newPins); });
        if (settled && !trial.closed) {
            candidate.least = trial.least;
        } else if (!settled && newPins == most) {
            return;
        } else if (!settled) {
            extra += 1 + extra / 2;
        }
    }
}

void NearestSearch::pinEverything(const Loose& loose) {
    const auto isUnpinnable = [&](const Piece& piece) { return !piece.start && !model_.items[piece.item].canPin; };
    const auto offers = [&](std::vector<Piece> pieces, Units ceiling) {
        if (!pack(pieces, ceiling)) {
            return false;
        }
        Pins pins(model_.items.size());
        for (const Piece& piece : pieces) {
            pins[piece.item] = model_.items[piece.item].canPin || !loose[piece.item] ? piece.start : std::nullopt;
        }
        if (!model_.rule->accepts(model_, pins, effort_)) {
            return false;
        }
        effort_.within(kFallback / 2, [&] { dropNeedlessPins(model_, pins, effort_); });
        offer(pins);
        return true;
    };
    std::vector<Piece> pieces = piecesOf(model_, loose, Copies::Together);
    Units unpinnable = 0;
    for (const Piece& piece : pieces) {
        unpinnable += isUnpinnable(piece) ? model_.items[piece.item].size : 0;
    }
    // The compiler may not put what has no pin where the packing has it. Then it gets the top of the pool to itself.
    if (!offers(pieces, model_.capacity) && unpinnable > 0 && !model_.sharing.empty()) {
        std::erase_if(pieces, isUnpinnable);
        effort_.within(kLargePool, [&] { offers(pieces, model_.capacity - unpinnable); });
    }
}

bool NearestSearch::searchPins(Candidate& candidate, int newPins) {
    const PinSearchResult found = model_.rule->searchPins(model_, candidate.loose, newPins, effort_);
    if (found.pins && offer(*found.pins)) {
        candidate.closed = true;
        return true;
    }
    candidate.least.added = newPins + 1;
    return !found.pins && found.proven;
}

bool NearestSearch::offer(const Pins& pins) {
    const Cost cost = costOf(model_, pins);
    if (best_.empty() || cost < bestCost_) {
        if (!judge_(pins)) {
            ++refusals_;
            sound_ = false;
            return false;
        }
        best_ = {pins};
        bestCost_ = cost;
        tiesUntil_ = cost.moved > 0 ? effort_.spent() + kTies : 0;
    } else if (cost == bestCost_ && best_.size() < kMaxTies) {
        best_.push_back(pins);
    }
    return true;
}

bool NearestSearch::isWanted(Cost cost) const {
    if (refusals_ >= kMaxRefusals) {
        return false;
    }
    return best_.empty() || cost < bestCost_ ||
           (cost == bestCost_ && best_.size() < kMaxTies && effort_.spent() < tiesUntil_);
}

}  // namespace tileplan::search
