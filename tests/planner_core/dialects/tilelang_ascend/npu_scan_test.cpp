#include <QTest>
#include <map>
#include <numeric>
#include <random>
#include <set>

#include "planner_core/dialects/tilelang_ascend/planner.h"
#include "tests/support/suite.h"

using namespace tileplan;
using namespace tileplan::tilelang_ascend;

namespace {

constexpr Bytes kUnit = 32;
constexpr Bytes kLimit = 16 * kUnit;

using Layout = std::vector<Bytes>;

/// The planner's rules once more, for one order, on a map of the free units.
class NaivePlanner {
public:
    explicit NaivePlanner(const std::vector<Request>& requests) : requests_(requests) {}

    std::optional<Layout> run(const std::vector<int>& order) {
        Layout offsets(requests_.size());
        std::set<int> live;
        for (const int index : order) {
            const Request& request = requests_[index];
            std::erase_if(live, [&](int other) {
                const bool ends = requests_[other].last < request.first;
                mark(offsets[other], ends ? requests_[other].bytes : 0, true);
                return ends;
            });
            const std::optional<Bytes> offset = request.pin ? request.pin : choose(request);
            const auto covers = [&](int other) {
                return !requests_[other].pin && offsets[other] < *offset + request.bytes &&
                       *offset < offsets[other] + requests_[other].bytes;
            };
            if (!offset || (request.pin && std::ranges::any_of(live, covers))) {
                return std::nullopt;
            }
            if (request.pin) {
                mark(top_, *offset - top_, true);
                top_ = std::max(top_, *offset + request.bytes);
            }
            offsets[index] = *offset;
            live.insert(index);
        }
        return offsets;
    }

private:
    void mark(Bytes begin, Bytes bytes, bool free) {
        for (Bytes at = begin; at < begin + bytes; at += kUnit) {
            free_[at] = free;
        }
    }

    bool isClear(const Request& request, Bytes offset) const {
        return std::ranges::none_of(requests_, [&](const Request& pin) {
            return pin.pin && request.first < pin.last && pin.first < request.last && offset < *pin.pin + pin.bytes &&
                   *pin.pin < offset + request.bytes;
        });
    }

    std::optional<Bytes> choose(const Request& request) {
        if (top_ + request.bytes <= kLimit && isClear(request, top_)) {
            return std::exchange(top_, top_ + request.bytes);
        }
        for (Bytes begin = 0, end = 0; begin < top_; begin = end + kUnit) {
            for (end = begin; free_[end];) {
                end += kUnit;
            }
            const bool grows = end == top_ && end - begin < request.bytes && begin + request.bytes <= kLimit;
            if ((grows || end - begin >= request.bytes) && isClear(request, begin)) {
                mark(end, grows ? kLimit - end : 0, true);
                top_ = grows ? kLimit : top_;
                mark(begin, request.bytes, false);
                return begin;
            }
        }
        return std::nullopt;
    }

    const std::vector<Request>& requests_;
    std::map<Bytes, bool> free_;
    Bytes top_ = 0;
};

std::vector<Request> randomRequests(std::mt19937& random) {
    const auto below = [&](int count) { return static_cast<int>(random() % count); };
    std::vector<Request> requests(2 + below(5));
    int now = 0;
    for (Request& request : requests) {
        now += below(3);
        request = {.bytes = (1 + below(6)) * kUnit, .first = now, .last = now + below(4), .needed = {0, 1}};
        if (below(4) == 0) {
            request.pin = below(10) * kUnit;
        }
    }
    return requests;
}

/// The outcome of every order that the planner may take; with `anyOrder`, of every order at all.
std::set<std::optional<Layout>> outcomesOf(std::vector<Request> requests, bool anyOrder = false) {
    std::set<std::optional<Layout>> outcomes;
    std::vector<int> order(requests.size());
    std::iota(order.begin(), order.end(), 0);
    for (bool more = true; more; more = std::ranges::next_permutation(order).found) {
        for (int place = 0; anyOrder && place < std::ssize(order); ++place) {
            requests[order[place]].first = place;
            requests[order[place]].last = 100;
        }
        if (std::ranges::is_sorted(order, {}, [&](int index) { return requests[index].first; })) {
            outcomes.insert(NaivePlanner(requests).run(order));
        }
    }
    return outcomes;
}

}  // namespace

class NpuScanTest : public QObject {
    Q_OBJECT

private slots:
    void agreesWithEveryOrderTakenSingly() {
        std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
        std::map<std::pair<bool, bool>, int> kinds;
        for (int round = 0; round < 1500; ++round) {
            const std::vector<Request> requests = randomRequests(random);
            const Scan scanned = scan(requests, kLimit).value();
            if (scanned.cutAt) {
                continue;
            }
            std::set<std::optional<Layout>> outcomes = outcomesOf(requests);
            QCOMPARE(scanned.stop.has_value(), outcomes.erase(std::nullopt) > 0);
            QCOMPARE(scanned.compiles, !outcomes.empty());
            QVERIFY(!scanned.compiles || outcomes.contains(scanned.offsets));
            ++kinds[{scanned.compiles, scanned.stop.has_value()}];
            for (int index = 0; !scanned.stop && index < std::ssize(requests); ++index) {
                Starts starts;
                for (const std::optional<Layout>& layout : outcomes) {
                    starts.add(layout->at(index));
                }
                QCOMPARE(scanned.starts[index].lowest, starts.lowest);
                QCOMPARE(scanned.starts[index].highest, starts.highest);
            }
        }
        QCOMPARE(kinds.size(), 3U);
        QVERIFY(std::ranges::all_of(kinds, [](const auto& kind) { return kind.second > 50; }));
    }

    void listsEveryPairThatSomeOrderPutsOnTheSameBytes() {
        std::mt19937 random(8);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
        std::size_t pairs = 0;
        for (int round = 0; round < 600; ++round) {
            const std::vector<Request> requests = randomRequests(random);
            const Scan scanned = scan(requests, kLimit).value();
            if (scanned.stop || scanned.cutAt) {
                continue;
            }
            std::set<std::pair<int, int>> listed;
            for (const Meeting& meeting : scanned.meetings) {
                listed.insert(std::minmax(meeting.earlier, meeting.later));
            }
            std::set<std::pair<int, int>> expected;
            for (const std::optional<Layout>& layout : outcomesOf(requests)) {
                const auto rangeOf = [&](int at) {
                    return ByteRange{(*layout)[at], (*layout)[at] + requests[at].bytes};
                };
                for (int b = 0; b < std::ssize(requests); ++b) {
                    for (int a = 0; a < b; ++a) {
                        if (!(requests[a].pin && requests[b].pin) && rangeOf(a).overlaps(rangeOf(b))) {
                            expected.emplace(a, b);
                        }
                    }
                }
            }
            QVERIFY(listed == expected);
            pairs += listed.size();
        }
        QVERIFY(pairs > 100);
    }

    void whatFitsInAnyOrderNeverStops() {
        std::mt19937 random(9);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
        int fitting = 0;
        for (int round = 0; round < 300; ++round) {
            if (const std::vector<Request> requests = randomRequests(random); fitsInAnyOrder(requests, kLimit)) {
                ++fitting;
                QVERIFY(!outcomesOf(requests, true).contains(std::nullopt));
            }
        }
        QVERIFY(fitting > 30);
    }

    void ordersThatEndAlikeAreFollowedAsOne() {
        std::vector<Request> requests;
        for (int statement = 0; statement < 100; ++statement) {
            requests.push_back({.bytes = kUnit, .first = statement, .last = statement});
            requests.push_back({.bytes = 3 * kUnit, .first = statement, .last = statement});
        }
        const Scan merged = scan(requests, kLimit).value();
        QVERIFY(merged.compiles && !merged.stop && !merged.cutAt);

        // Here all stay live, so each statement doubles the layouts.
        for (Request& request : requests) {
            request.last = 100;
        }
        QCOMPARE(scan(requests, 400 * kUnit).value().cutAt, 2 * 7);
    }
};

TILEPLAN_SUITE(NpuScanTest)
#include "npu_scan_test.moc"
