#include "planner_core/source/line_matches.h"

#include <algorithm>
#include <unordered_map>

namespace tileplan {
namespace {

/// A line that has more equals is paired only with those that are nearest to its own place among them.
constexpr int kMostPartners = 8;

/// The longest run of the pairs that rises in both texts, by the method of Hunt and Szymanski. The pairs of one old
/// line must come with the last new line first.
std::vector<LineMatch> longestRun(const std::vector<LineMatch>& pairs) {
    std::vector<int> previous(pairs.size());
    std::vector<int> ends;
    for (int index = 0; index < std::ssize(pairs); ++index) {
        const auto end =
            std::ranges::lower_bound(ends, pairs[index].after, {}, [&](int at) { return pairs[at].after; });
        previous[index] = end == ends.begin() ? -1 : end[-1];
        if (end == ends.end()) {
            ends.push_back(index);
        } else if (pairs[index].after < pairs[*end].after) {
            *end = index;
        }
    }
    std::vector<LineMatch> run;
    for (int index = ends.empty() ? -1 : ends.back(); index >= 0; index = previous[index]) {
        run.push_back(pairs[index]);
    }
    std::ranges::reverse(run);
    return run;
}

/// For the lines from `from` up to `to`.
std::vector<LineMatch> runWithin(const Lines& before, const Lines& after, LineMatch from, LineMatch to) {
    struct Places {
        std::vector<int> inNew;
        int seenInOld = 0;
    };
    std::unordered_map<std::string_view, Places> places;
    for (int line = from.after; line < to.after; ++line) {
        places[after[line]].inNew.push_back(line);
    }
    std::vector<LineMatch> pairs;
    for (int line = from.before; line < to.before; ++line) {
        auto& [partners, seen] = places[before[line]];
        const auto count = static_cast<int>(partners.size());
        const int last = std::min(count, std::max(seen++ + kMostPartners / 2, kMostPartners));
        for (int partner = last - 1; partner >= std::max(last - kMostPartners, 0); --partner) {
            pairs.push_back({line, partners[partner]});
        }
    }
    return longestRun(pairs);
}

/// What one run has missed lies between its matches, where each line has fewer equals.
void addMatches(const Lines& before, const Lines& after, LineMatch from, LineMatch to, int rounds,
                std::vector<LineMatch>& matches) {
    if (rounds == 0 || from.before == to.before || from.after == to.after) {
        return;
    }
    for (const LineMatch& match : runWithin(before, after, from, to)) {
        addMatches(before, after, from, match, rounds - 1, matches);
        matches.push_back(match);
        from = {match.before + 1, match.after + 1};
    }
    addMatches(before, after, from, to, rounds - 1, matches);
}

}  // namespace

std::vector<LineMatch> matchLines(const Lines& before, const Lines& after) {
    std::vector<LineMatch> matches;
    addMatches(before, after, {}, {static_cast<int>(before.size()), static_cast<int>(after.size())}, 3, matches);
    return matches;
}

}  // namespace tileplan
