#include "planner_core/dialects/tilelang_ascend/planner_pin_search.h"

#include <algorithm>
#include <limits>

#include "planner_core/dialects/tilelang_ascend/planner.h"
#include "planner_core/dialects/tilelang_ascend/reserved.h"
#include "planner_core/repair/search/simulation.h"

namespace tileplan::tilelang_ascend {

namespace {

using search::Item;
using search::Pins;
using search::PoolProblem;
using search::Units;

/// What it costs to set up one request of a scan, in the search's steps.
constexpr std::size_t kStepsPerRequest = 30;

/// Runs the planner on a pool's items, with one set of pins after another.
class PinTrials {
public:
    /// How far the planner gets.
    struct Progress {
        /// The first request with which something is wrong; their number if there is none.
        int fault = 0;
        /// By request; empty if the planner cannot be followed.
        std::vector<Bytes> offsets;
    };

    PinTrials(const PoolProblem& model, search::Effort& effort) : model_(model), effort_(effort) {
        const Kernel& kernel = *model.kernel;
        const Lifetimes* lifetimes = lifetimesOf(kernel);
        known_ = knowsThePlannersInput(kernel);
        std::vector<std::pair<Request, int>> all;
        for (int item = 0; item < model.size(); ++item) {
            for (const StorageId id : model.items[item].storages) {
                const Storage& storage = kernel.storages[id];
                if (!storage.used) {
                    continue;
                }
                const Bytes bytes = *bytesFor(storage, storage.ownership.stages);
                limit_ = plannersLimit(kernel.pools[storage.pool]);
                if (isPtoScratch(storage)) {
                    above_ = bytes;
                } else if (!isStaging(storage)) {
                    known_ = known_ && storage.life;
                    all.emplace_back(storage.life ? requestFor(kernel, lifetimes, id, bytes) : Request{id, bytes},
                                     item);
                }
            }
        }
        std::ranges::sort(all, {}, [](const auto& one) { return std::pair(one.first.first, -one.first.storage); });
        for (const auto& [request, item] : all) {
            requests_.push_back(request);
            items_.push_back(item);
            const Item& own = model.items[item];
            shifts_.push_back(own.shifts[std::ranges::find(own.storages, request.storage) - own.storages.begin()]);
            // The scan then lists all that come to lie on each other, and not only those that are live together.
            if (model.partsMore) {
                requests_.back().needed = {0, std::numeric_limits<int>::max()};
            }
        }
    }

    int count() const { return static_cast<int>(requests_.size()); }

    /// For pins that do not clash.
    Progress run(const Pins& pins) {
        effort_.spend(kStepsPerRequest * requests_.size());
        int fault = count();
        for (int index = count() - 1; index >= 0; --index) {
            const std::optional<Units> pin = pins[items_[index]];
            const Item& item = model_.items[items_[index]];
            std::optional<Bytes>& offset = requests_[index].pin;
            offset.reset();
            if (pin) {
                offset = (pin == item.home ? *item.origin : *pin * model_.alignment) + shifts_[index];
            }
            fault = (pin ? *offset + requests_[index].bytes > ceiling() : !item.canFree) ? index : fault;
        }
        std::optional<Scan> scanned = known_ ? scan(requests_, limit_) : std::nullopt;
        effort_.spend(scanned ? scanned->steps : known_ ? kMaxScanSteps : 0);
        if (!scanned || scanned->cutAt) {
            const auto unpinned =
                std::ranges::find_if(requests_, [](const Request& one) { return !one.pin; }) - requests_.begin();
            const bool fits = fitsInAnyOrder(requests_, std::min(limit_, ceiling()));
            return {fits ? fault : std::min(fault, static_cast<int>(unpinned))};
        }
        if (scanned->stop) {
            fault = std::min(fault, scanned->stop->request);
        }
        for (const Meeting& meeting : scanned->meetings) {
            if (!model_.mayShare(items_[meeting.earlier], items_[meeting.later])) {
                fault = std::min(fault, requests_[meeting.later].pin ? meeting.earlier : meeting.later);
            }
        }
        for (int index = 0; index < fault; ++index) {
            fault = requests_[index].pin || isLegal(index, scanned->starts[index]) ? fault : index;
        }
        return {fault, std::move(scanned->offsets)};
    }

    /// Pins one item after another, each time the one that takes the planner furthest.
    std::optional<Pins> extend(Pins pins, int newPins) {
        for (Progress now = run(pins); now.fault < count();) {
            std::optional<std::pair<int, Units>> best;
            Progress furthest{now.fault};
            // The buffer at fault first, and then those that the planner meets before it.
            for (int step = 0; step < count() && furthest.fault < count(); ++step) {
                const int index = step <= now.fault ? now.fault - step : step;
                const int item = items_[index];
                if (pins[item] || !model_.items[item].canPin || (!model_.items[item].pinned && newPins == 0)) {
                    continue;
                }
                for (const Units start : startsFor(index, pins, now)) {
                    pins[item] = start;
                    if (Progress next = run(pins); next.fault > furthest.fault) {
                        furthest = std::move(next);
                        best = {item, start};
                    }
                }
                pins[item].reset();
            }
            if (!best) {
                return std::nullopt;
            }
            pins[best->first] = best->second;
            newPins -= model_.items[best->first].pinned ? 0 : 1;
            now = std::move(furthest);
        }
        return pins;
    }

private:
    Bytes ceiling() const { return model_.capacity * model_.alignment - above_; }

    bool isLegal(int index, const Starts& starts) const {
        const std::vector<Units>& anchors = model_.items[items_[index]].anchors;
        return starts.bits % model_.alignment == 0 && starts.highest + requests_[index].bytes <= ceiling() &&
               (anchors.empty() || (starts.lowest == starts.highest && starts.lowest == anchors[0] * model_.alignment));
    }

    /// Both ends of each hole that is left by what the request may not share with: the pins, and the buffers that the
    /// planner has placed before. And above the lowest hole's start, room for what the planner places after it.
    std::vector<Units> startsFor(int index, const Pins& pins, const Progress& now) const {
        const int own = items_[index];
        const Item& item = model_.items[own];
        std::vector<search::Stretch> taken;
        Units unpinnable = 0;
        effort_.spend(requests_.size());
        for (int other = 0; other < count(); ++other) {
            const int neighbour = items_[other];
            const Units size = model_.items[neighbour].size;
            const bool placed = other < std::min(index, now.fault) && !now.offsets.empty();
            if (neighbour != own && (pins[neighbour] || placed) && !model_.mayShare(own, neighbour)) {
                const Units start = pins[neighbour] ? *pins[neighbour] : now.offsets[other] / model_.alignment;
                taken.push_back({start, start + size});
            }
            unpinnable += model_.items[neighbour].canPin ? 0 : size;
        }
        std::vector<Units> starts;
        const Units limit = std::min(limit_, ceiling()) / model_.alignment;
        for (const search::Stretch hole : search::holesBetween(std::move(taken), ceiling() / model_.alignment)) {
            const Units last = std::min(hole.end, limit) - item.size;
            for (const Units start : item.anchors.empty()
                                         ? std::vector{hole.begin, hole.begin + unpinnable, last - unpinnable, last}
                                         : item.anchors) {
                if (start >= hole.begin && start + item.size <= hole.end && std::ranges::count(starts, start) == 0) {
                    starts.push_back(start);
                }
            }
        }
        return starts;
    }

    const PoolProblem& model_;
    search::Effort& effort_;
    /// In the planner's order, with the item of each and its place within that.
    std::vector<Request> requests_;
    std::vector<int> items_;
    std::vector<Bytes> shifts_;
    Bytes limit_ = 0;
    /// What must stay free above the highest buffer.
    Bytes above_ = 0;
    bool known_ = false;
};

class LinearScanRule final : public search::UnpinnedRule {
public:
    bool accepts(const PoolProblem& model, const Pins& pins, search::Effort& effort) const override {
        PinTrials trials(model, effort);
        return !findClash(model, pins, effort) && trials.run(pins).fault == trials.count();
    }

    /// The planner is not monotone, so a search that finds nothing proves that only where there is nothing to choose.
    search::PinSearchResult searchPins(const PoolProblem& model, const search::Loose& loose, int newPins,
                                       search::Effort& effort) const override {
        bool chooses = false;
        for (int index = 0; index < model.size(); ++index) {
            const Item& item = model.items[index];
            chooses = chooses || (loose[index] && item.canPin && (item.pinned || newPins > 0));
        }
        return {PinTrials(model, effort).extend(keptPins(model, loose), newPins), !chooses};
    }
};

}  // namespace

const search::UnpinnedRule& linearScanRule() {
    static const LinearScanRule kRule;
    return kRule;
}

}  // namespace tileplan::tilelang_ascend
