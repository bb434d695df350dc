#include "planner_core/formats/summary_report.h"

#include <algorithm>

#include "planner_core/base/language.h"
#include "planner_core/formats/json.h"
#include "planner_core/formats/text_table.h"

namespace tileplan {

std::string textSummaries(const std::vector<KernelSummary>& summaries) {
    std::vector<std::string> pools;
    for (const KernelSummary& one : summaries) {
        for (const PoolUse& use : one.pools) {
            if (std::ranges::count(pools, use.pool) == 0) {
                pools.push_back(use.pool);
            }
        }
    }
    std::vector<std::vector<std::string>> rows{headingsOf({"file", "kernel", "verdict"})};
    rows.front().insert(rows.front().end(), pools.begin(), pools.end());
    std::ranges::move(headingsOf({"tightest", "room", "first reason"}), std::back_inserter(rows.front()));
    for (const KernelSummary& one : summaries) {
        std::vector<std::string>& row = rows.emplace_back(std::vector<std::string>{
            one.file.string(), one.kernel.empty() ? "-" : one.kernel, translated(standingName(one.standing))});
        for (const std::string& pool : pools) {
            const auto use = std::ranges::find(one.pools, pool, &PoolUse::pool);
            row.push_back(use == one.pools.end() ? "-" : formatPercent(*use));
        }
        const PoolUse* tightest = tightestOf(one.pools);
        row.push_back(tightest != nullptr ? tightest->pool : "-");
        row.push_back(tightest != nullptr ? formatLeft(*tightest) : "-");
        row.push_back(one.reasonWithLine());
    }
    const std::string table = formatTable(rows, "lll" + std::string(pools.size(), 'r') + "lr", "") + "\n";
    return (summaries.empty() ? "" : table) + totalsOf(summaries) + "\n";
}

std::string jsonSummaries(const std::vector<KernelSummary>& summaries) {
    const InEnglish english;
    Json root = {{"kernels", Json::array()}, {"totals", Json::object()}};
    for (const Standing standing :
         {Standing::Clean, Standing::Undecided, Standing::Rejected, Standing::Unreadable, Standing::NotChecked}) {
        root["totals"][standingName(standing).id] = 0;
    }
    for (const KernelSummary& one : summaries) {
        Json pools = Json::array();
        for (const PoolUse& use : one.pools) {
            pools.push_back({{"name", use.pool},
                             {"capacity", use.capacity},
                             {"used", use.lacksSizes ? Json() : Json(use.used)},
                             {"left", use.lacksSizes ? Json() : Json(use.left)},
                             {"exact", !use.isEstimate}});
        }
        const PoolUse* tightest = tightestOf(one.pools);
        const std::string verdict(standingName(one.standing == Standing::Warned ? Standing::Clean : one.standing).id);
        root["kernels"].push_back({{"file", one.file.string()},
                                   {"kernel", one.kernel.empty() ? Json() : Json(one.kernel)},
                                   {"verdict", verdict},
                                   {"pools", std::move(pools)},
                                   {"tightest", tightest != nullptr ? Json(tightest->pool) : Json()},
                                   {"reason", one.reason.empty() ? Json() : Json(one.reason.text())},
                                   {"line", one.line > 0 ? Json(one.line) : Json()}});
        root["totals"][verdict] = root["totals"][verdict].get<int>() + 1;
    }
    return formatJson(root, 2);
}

}  // namespace tileplan
