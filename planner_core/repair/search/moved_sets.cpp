#include "planner_core/repair/search/moved_sets.h"

#include <algorithm>
#include <numeric>

#include "planner_core/repair/search/packing.h"

namespace tileplan::search {

MovedSets::MovedSets(const PoolProblem& model, Effort& effort)
    : model_(model), effort_(effort), seats_(model.lanes.size()), bySize_(model.items.size()) {
    std::iota(bySize_.begin(), bySize_.end(), 0);
    std::ranges::stable_sort(bySize_, std::greater{}, [&](int index) { return model.items[index].size; });
    findClashes();
}

void MovedSets::findClashes() {
    Loose loose;
    for (const Item& item : model_.items) {
        loose.push_back(item.home ? 0 : 1);
    }
    std::vector<Piece> pieces = piecesOf(model_, loose, Copies::Apart);
    std::erase_if(pieces, [](const Piece& piece) { return !piece.start; });
    std::ranges::stable_sort(pieces, {}, &Piece::start);
    std::vector<char> clashes(model_.items.size());
    for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
        const Stretch span{*piece->start, *piece->start + model_.items[piece->item].size};
        for (std::size_t lane = 0; lane < seats_.size(); ++lane) {
            if (isIn(model_.lanes[lane], *piece)) {
                seats_[lane].push_back({piece->item, span});
            }
        }
        for (auto other = piece + 1; other != pieces.end() && *other->start < span.end; ++other) {
            effort_.spend(100);
            if (spacesMeet(piece->space, other->space) &&
                model_.clash(piece->item, span.begin, other->item, *other->start)) {
                clashes_.emplace_back(piece->item, other->item);
                clashes[piece->item] = clashes[other->item] = 1;
            }
        }
    }
    for (int index = 0; index < model_.size(); ++index) {
        if (clashes[index] && model_.items[index].home) {
            clashing_.push_back(index);
        }
    }
    std::ranges::sort(clashing_, {}, [&](int index) { return *model_.items[index].home + model_.items[index].size; });
}

void MovedSets::list(int count, const Visitor& visit) {
    states_.clear();
    for (const Item& item : model_.items) {
        if (item.locked || !item.anchors.empty()) {
            states_.push_back(State::Firm);
        } else {
            states_.push_back(item.home ? State::Open : State::Loose);
            count -= item.pinned && !item.home ? item.weight() : 0;
        }
    }
    if (count >= 0) {
        explore(count, visit);
    }
}

bool MovedSets::explore(int budget, const Visitor& visit) {
    std::optional<Suspects> suspects = suspectsOfClash(budget);
    for (std::size_t lane = 0; lane < seats_.size() && !(suspects && suspects->empty()); ++lane) {
        std::optional<Suspects> crowding = suspectsOfCrowding(lane, budget);
        if (crowding && (!suspects || crowding->size() < suspects->size())) {
            suspects = std::move(crowding);
        }
    }
    if (!suspects && budget == 0) {
        Loose loose(states_.size());
        for (int index = 0; index < model_.size(); ++index) {
            loose[index] = states_[index] == State::Loose || !model_.items[index].home ? 1 : 0;
        }
        return visit(loose);
    }
    if (!suspects) {
        suspects.emplace(bySize_.rbegin(), bySize_.rend());
        std::erase_if(*suspects, [&](int index) { return states_[index] != State::Open; });
    }
    for (const int index : *suspects) {
        states_[index] = State::Loose;
        if (model_.items[index].weight() <= budget && !explore(budget - model_.items[index].weight(), visit)) {
            return false;
        }
        states_[index] = State::Firm;
    }
    for (const int index : *suspects) {
        states_[index] = State::Open;
    }
    return true;
}

std::optional<MovedSets::Suspects> MovedSets::suspectsOfClash(int budget) {
    effort_.spend(clashes_.size() + 1);
    std::optional<Suspects> suspects;
    for (const auto& [a, b] : clashes_) {
        if (states_[a] == State::Loose || states_[b] == State::Loose) {
            continue;
        }
        if (states_[a] == State::Firm && states_[b] == State::Firm) {
            return Suspects{};
        }
        if (states_[a] == State::Firm || states_[b] == State::Firm) {
            suspects = {states_[a] == State::Firm ? b : a};
        } else if (!suspects) {
            suspects = {b, a};
        }
    }
    return suspects && std::max(1, fewestToPart()) > budget ? Suspects{} : suspects;
}

/// A lower bound: of pins that all overlap each other, only one can stay.
int MovedSets::fewestToPart() {
    int count = 0;
    std::vector<int> pile;
    for (const int index : clashing_) {
        if (states_[index] == State::Loose) {
            continue;
        }
        effort_.spend(2 * pile.size() + 1);
        const auto clashes = [&](int other) {
            return model_.clash(index, *model_.items[index].home, other, *model_.items[other].home);
        };
        if (!pile.empty() && std::ranges::all_of(pile, clashes)) {
            ++count;
        } else {
            pile.clear();
        }
        pile.push_back(index);
    }
    return count;
}

/// The largest size such that the lane's holes cannot take its loose items of at least that size.
std::optional<Units> MovedSets::crowdedSize(std::size_t lane) {
    effort_.spend(3 * states_.size());
    holes_.clear();
    Units reach = 0;
    for (const Seat& seat : seats_[lane]) {
        if (states_[seat.item] != State::Loose) {
            if (seat.span.begin > reach) {
                holes_.push_back(seat.span.begin - reach);
            }
            reach = std::max(reach, seat.span.end);
        }
    }
    holes_.push_back(model_.capacity - reach);
    std::ranges::sort(holes_, std::greater{});

    Units volume = 0;
    Units count = 0;
    for (const int index : bySize_) {
        if (states_[index] != State::Loose || !model_.lanes[lane].holds[index]) {
            continue;
        }
        const Units size = model_.items[index].size;
        volume += size;
        ++count;
        Units room = 0;
        Units places = 0;
        for (auto hole = holes_.begin(); hole != holes_.end() && *hole >= size; ++hole) {
            effort_.spend(1);
            room += *hole;
            places += *hole / size;
        }
        if (room < volume || places < count) {
            return size;
        }
    }
    return std::nullopt;
}

/// A crowded item must come to lie on some pin. Each pin is a suspect that could be the lowest under it.
std::optional<MovedSets::Suspects> MovedSets::suspectsOfCrowding(std::size_t lane, int budget) {
    const std::optional<Units> size = crowdedSize(lane);
    if (!size) {
        return std::nullopt;
    }
    Suspects suspects;
    const std::vector<Seat>& seats = seats_[lane];
    Units reach = 0;
    for (auto first = seats.begin(); first != seats.end() && budget > 0 && reach + *size <= model_.capacity; ++first) {
        if (states_[first->item] == State::Loose) {
            continue;
        }
        // The item starts between `reach` and the end of `first`; these pins lie under it wherever that is.
        int evicted = states_[first->item] == State::Firm ? budget + 1 : 1;
        for (auto next = first + 1; next != seats.end() && next->span.begin < reach + *size && evicted <= budget;
             ++next) {
            effort_.spend(1);
            if (states_[next->item] != State::Loose && next->span.end > std::max(reach, first->span.end - 1)) {
                evicted += states_[next->item] == State::Firm ? budget + 1 : 1;
            }
        }
        if (evicted <= budget) {
            suspects.push_back(first->item);
        }
        reach = std::max(reach, first->span.end);
    }
    return suspects;
}

}  // namespace tileplan::search
