#include "tests/benchmarks/operators/expected_tiling.h"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "planner_core/base/strings.h"
#include "planner_core/hardware/chips.h"

namespace tileplan::bench {
namespace {

using namespace ascend_c;

/// The best comes first.
enum class Match { Same, Unknown, Different };

struct Compared {
    Match match = Match::Different;
    std::string words;
};

Platform platformOfTest(const TilingCase& call, const std::string& target, bool isChipNamed) {
    Platform platform = platformOf(target, call.cores);
    if (!isChipNamed) {
        platform = {.sizes = platform.sizes};
    }
    platform.vectorCores = platform.cubeCores = call.cores;
    platform.compileInfo = call.setting.compileInfo;
    if (call.setting.ubBytes) {
        platform.sizes["UB"] = *call.setting.ubBytes;
    }
    const auto hardware = nlohmann::json::parse(call.setting.hardware, nullptr, false);
    const auto stated = [&](const std::string& name) -> std::optional<std::int64_t> {
        const nlohmann::json::json_pointer path("/hardware_info/" + name);
        if (hardware.is_object() && hardware.contains(path) && hardware[path].is_number_integer()) {
            return hardware[path].get<std::int64_t>();
        }
        return std::nullopt;
    };
    for (auto& [pool, bytes] : platform.sizes) {
        bytes = stated(pool + "_SIZE").value_or(bytes);
    }
    platform.cubeCores = stated("cube_core_cnt") ? stated("cube_core_cnt") : platform.cubeCores;
    return platform;
}

Compared compare(const Tiling& tiling, const TestSetting& expected, int wordBytes) {
    if (tiling.status != Tiling::Status::Done) {
        return tiling.status == Tiling::Status::Refused ? Compared{Match::Different, "refused"}
                                                        : Compared{Match::Unknown};
    }
    Compared result{tiling.key ? Match::Same : Match::Unknown, tiling.key ? fmt::format("key {}:", *tiling.key) : ""};
    if (tiling.key && expected.expectedKey && tiling.key != expected.expectedKey) {
        result.match = Match::Different;
    }
    std::int64_t offset = 0;
    for (const std::string& word : splitAt(expected.expectedData, ' ')) {
        // The width of a fraction is not known, and so neither is the place of any later word.
        if (word.find('.') != std::string::npos) {
            break;
        }
        const std::optional<std::int64_t> own = tiling.data.wordAt(offset, wordBytes);
        const auto mask = ~std::uint64_t{0} >> (64 - 8 * wordBytes);
        // A test may leave a word open, and may print it with a sign or without.
        if (word != "*") {
            const auto bits = std::strtoull(word.c_str(), nullptr, 10) ^ static_cast<std::uint64_t>(own.value_or(0));
            result.match = std::max(result.match, !own                 ? Match::Unknown
                                                  : (bits & mask) == 0 ? Match::Same
                                                                       : Match::Different);
        }
        result.words += own ? fmt::format(" {}", *own) : " ?";
        offset += wordBytes;
    }
    return result;
}

/// A test does not say how wide its words are, and often not which chip its build names.
Compared compare(const Operator& op, const TilingCase& call) {
    Compared best;
    for (const auto& [target, file] : op.filesByTarget({})) {
        if (call.generation != Generation::Any && call.generation != generationOfChip(target)) {
            continue;
        }
        for (const bool isChipNamed : {true, false}) {
            const Platform platform = platformOfTest(call, target, isChipNamed);
            const Tiling tiling = op.host().run(call, platform, {}, {});
            for (const int wordBytes : {8, 4}) {
                Compared one = compare(tiling, call.setting, wordBytes);
                best = best.words.empty() || one.match < best.match ? std::move(one) : best;
            }
            if (best.match == Match::Same) {
                return best;
            }
        }
    }
    return best.words.empty() ? Compared{Match::Unknown} : best;
}

}  // namespace

Agreement compareWithTests(const Operator& op) {
    Agreement agreement;
    for (const TilingCase& call : op.cases({})) {
        if (splitAt(call.setting.expectedData, ' ').empty()) {
            continue;
        }
        const Compared result = compare(op, call);
        agreement.same += result.match == Match::Same ? 1 : 0;
        agreement.unknown += result.match == Match::Unknown ? 1 : 0;
        if (result.match == Match::Different) {
            agreement.different.push_back(fmt::format("{}:{}\n    test: key {}: {}\n    ours: {}", call.where.file,
                                                      call.where.line, call.setting.expectedKey.value_or(0),
                                                      call.setting.expectedData, result.words));
        }
    }
    return agreement;
}

}  // namespace tileplan::bench
