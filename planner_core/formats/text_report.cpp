#include "planner_core/formats/text_report.h"

#include <fmt/format.h>

#include "planner_core/analysis/added_waits.h"
#include "planner_core/analysis/wait_problems.h"
#include "planner_core/base/shell.h"
#include "planner_core/base/text.h"
#include "planner_core/formats/buffer_rows.h"
#include "planner_core/formats/text_table.h"
#include "planner_core/placement/pool_use.h"
#include "planner_core/project/comparison_wording.h"
#include "planner_core/project/missing_values.h"

namespace tileplan {

namespace {

using Table = std::vector<std::vector<std::string>>;

constexpr Bytes kBarCells = 72;

/// Capitals for pinned blocks and small letters for the others.
char markOf(std::size_t row, const Block& block) {
    return static_cast<char>((block.pinned ? 'A' : 'a') + row % 26);
}

/// '.' is free, '/' reserved, '!' a rejected overlap, '+' shared bytes, and '>' after the bar an overflow.
std::string barOf(const Report& report, PoolId id, const std::vector<BufferRow>& rows, Space lane) {
    const Pool& pool = report.kernel->pools[id];
    std::string bar(kBarCells, '.');
    const auto fill = [&](ByteRange range, char mark) {
        range = {std::min(range.begin, pool.extent()), std::min(range.end, pool.extent())};
        const Bytes first = range.begin * kBarCells / pool.extent();
        const Bytes end = std::max(first + 1, (range.end * kBarCells + pool.extent() / 2) / pool.extent());
        for (Bytes cell = first; cell < std::min(end, kBarCells); ++cell) {
            bar[cell] = mark;
        }
    };
    for (const Region& region : pool.reserved) {
        fill(region.range, '/');
    }
    std::vector<std::pair<ByteRange, char>> shared;
    const Block* highest = nullptr;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const Block& block = *rows[row].block;
        if (!block.range() || !spacesMeet(block.space, lane)) {
            continue;
        }
        fill(*block.range(), markOf(row, block));
        if (highest != nullptr && highest->range()->overlaps(*block.range())) {
            shared.emplace_back(highest->range()->intersection(*block.range()),
                                block.broken && highest->broken ? '!' : '+');
        }
        highest = highest == nullptr || block.range()->end > highest->range()->end ? &block : highest;
    }
    for (const auto& [range, mark] : shared) {
        fill(range, mark);
    }
    const Bytes over = highest == nullptr ? 0 : highest->range()->end - pool.capacity;
    return "|" + bar + "|" + (over > 0 ? "> " + translated("{} over", formatSize(over)) : "");
}

std::string poolText(const Report& report, PoolId pool) {
    const Kernel& kernel = *report.kernel;
    const std::vector<BufferRow> rows = bufferRows(kernel, report.outcome, pool);
    std::string text =
        printable(translated("{}: {}", kernel.pools[pool].name, summarisePool(kernel, report.outcome, pool))) + "\n";
    if (report.outcome.pools[pool].split) {
        text += fmt::format("  V0 {}\n  V1 {}\n", barOf(report, pool, rows, Space::V0),
                            barOf(report, pool, rows, Space::V1));
    } else {
        text += fmt::format("  {}\n", barOf(report, pool, rows, Space::Common));
    }
    Table table{headingsOf({"", "buffer", "shape", "versions", "size", "range"})};
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const BufferRow& row = rows[index];
        table.push_back({std::string(1, row.block->range() ? markOf(index, *row.block) : ' '), row.name, row.shape,
                         row.versions, row.size, row.range, row.notes});
    }
    return text + formatTable(table, "lllrr", "  ");
}

std::string fixText(const Kernel& kernel, const Fix& fix, Phrase label) {
    return printable("    " +
                     translated("{}: {}: {}", label, fix.title, shellWords(changeArguments(kernel, fix.changes)))) +
           "\n";
}

std::string headline(const Report& report, const Diagnostic& diagnostic) {
    return printable(fmt::format("{}: {}: {} [{}]", formatPosition(report.locate(diagnostic.where)),
                                 severityName(diagnostic.severity), diagnostic.message.shown(),
                                 entryOf(diagnostic.code).name));
}

Message originOf(const Parameter& parameter) {
    if (parameter.needed) {
        return "needed: give it with -D";
    }
    return parameter.formula.empty() || parameter.origin == "given"
               ? parameter.origin
               : Message("= {}, {}", parameter.formula, parameter.origin);
}

std::string poolUse(const SweepRun& run, const std::string& name) {
    const PoolId pool = run.kernel ? run.kernel->findPool(name) : kNoPool;
    if (pool == kNoPool || run.outcome.pools[pool].blocks.empty()) {
        return "-";
    }
    // Its pins may overlap, and so cover few bytes.
    if (pool == run.full) {
        return translated("full");
    }
    const PoolUse use = useOf(*run.kernel, run.outcome, pool);
    return fmt::format("{} {:>3}%", formatUsed(use), use.percent());
}

std::string stopperOf(const KnobLimit& limit) {
    const std::string stopper =
        limit.isProven ? limit.stoppedBy : translated("{} (not proven largest)", limit.stoppedBy);
    return limit.verdict == Verdict::Undecided ? translated("{} (undecided)", stopper) : stopper;
}

std::vector<std::string> poolsUsed(const std::vector<SweepRun>& runs) {
    std::vector<std::string> names;
    for (const SweepRun& run : runs) {
        for (std::size_t pool = 0; pool < run.outcome.pools.size(); ++pool) {
            const std::string& name = run.kernel->pools[pool].name;
            if (!run.outcome.pools[pool].blocks.empty() && std::ranges::count(names, name) == 0) {
                names.push_back(name);
            }
        }
    }
    return names;
}

std::string noteLine(const Report& report, const SourcePos& where, const Message& message) {
    return printable(fmt::format("{}: note: {}", formatPosition(report.locate(where)), message.shown())) + "\n";
}

}  // namespace

std::string textProblems(const Report& report) {
    std::string text;
    for (std::size_t index = 0; index < report.outcome.diagnostics.size(); ++index) {
        const Diagnostic& diagnostic = report.outcome.diagnostics[index];
        text += headline(report, diagnostic) + "\n";
        if (!diagnostic.cause.empty()) {
            text += "    " + printable(diagnostic.cause.shown()) + "\n";
        }
        for (const RelatedLine& related : diagnostic.related) {
            text += "    " + noteLine(report, related.where, related.label);
        }
        if (!valuesAskedBy(diagnostic).empty() && !report.command.empty()) {
            text += "    " + printable(translated("run: {}", report.commandWithValues())) + "\n";
        }
        for (std::size_t fix = 0; index < report.fixes.size() && fix < report.fixes[index].size(); ++fix) {
            text += fixText(*report.kernel, report.fixes[index][fix], "fix");
        }
    }
    return text;
}

std::string textFit(const Report& report) {
    const FitResult& fit = *report.fit;
    std::string text = printable(fit.summary) + "\n";
    if (!fit.changes.empty()) {
        text += "    " + printable(shellWords(changeArguments(*report.kernel, fit.changes))) + "\n";
    }
    for (const std::string& reason : fit.reasons) {
        text += "    " + printable(reason) + "\n";
    }
    for (const Fix& reduction : fit.reductions) {
        text += fixText(*report.kernel, reduction, "would fit");
    }
    return text;
}

std::string textAdditions(const Report& report) {
    const Kernel& kernel = *report.kernel;
    std::string text;
    for (const NewSharing& sharing : report.fit ? report.fit->sharings : std::vector<NewSharing>()) {
        const Storage& second = kernel.storages[sharing.second];
        const Message shares = Message("{} now shares {} with {}, at {}", second.name, formatSize(sharing.bytes.size()),
                                       kernel.storages[sharing.first].name, formatRange(sharing.bytes));
        text +=
            noteLine(report, second.where, sharing.needsWait ? Message("{}; this needs a new wait", shares) : shares);
    }
    for (const AddedWait& wait : waitsToAdd(kernel, report.plan, report.outcome)) {
        const Message what = describeWait(wait.from, wait.to);
        text += noteLine(report, wait.before,
                         Message("the plan adds {} before this line",
                                 wait.hasId() ? Message("{} with the id {}", what, wait.event) : what));
    }
    return text;
}

std::string textCall(const Report& report) {
    const std::string call = summariseCall(report.kernel->call, report.calls);
    const OwnCall& own = report.kernel->call;
    return (own.unreachedKeys.empty()
                ? ""
                : noteLine(report, {.line = report.kernel->where.line},
                           {"no call has these tiling keys, so they are not judged: {}", own.unreachedKeys})) +
           (call.empty() ? "" : noteLine(report, {.line = own.line, .file = own.file}, {"this is {}", call}));
}

std::string textVerdict(const Report& report) {
    return printable(fmt::format("{}: {}: {}", report.file, report.kernel->name,
                                 summariseVerdict(report.verdict(), report.outcome))) +
           "\n";
}

std::string textReport(const Report& report, const std::string& additions) {
    const Kernel& kernel = *report.kernel;
    std::string text = printable(translated("{}({}): {} on {}", kernel.name, summariseParameters(kernel),
                                            kernel.dialect, kernel.target)) +
                       "\n\n";
    for (PoolId pool = 0; pool < std::ssize(kernel.pools); ++pool) {
        if (!report.outcome.pools[pool].blocks.empty()) {
            text += poolText(report, pool) + "\n";
        }
    }
    if (report.comparison) {
        text += printable(summariseComparison(*report.comparison).shown()) + "\n" +
                formatTable(differenceRows(kernel, *report.comparison), "lllrr", "  ") + "\n";
    }
    if (!report.outcome.diagnostics.empty()) {
        text += textProblems(report) + "\n";
    }
    if (report.fit) {
        text += textFit(report) + "\n";
    }
    return text + additions + textCall(report) + textVerdict(report);
}

std::string textKernels(const std::vector<ListedKernel>& kernels, const std::string& file) {
    std::string text;
    for (const ListedKernel& listed : kernels) {
        text += printable(fmt::format("{}: {}", formatPosition({.line = listed.entry.line, .file = file}),
                                      listed.entry.name)) +
                "\n";
        if (!listed.kernel) {
            text += "    " + printable(listed.error) + "\n";
            continue;
        }
        Table table;
        for (const Parameter& parameter : listed.kernel->parameters) {
            table.push_back({parameter.name, parameter.shownValue(), originOf(parameter).shown()});
        }
        for (const Parameter& derived : listed.kernel->derived) {
            table.push_back({derived.name, derived.value.value_or("?"),
                             translated("= {}, on {}", derived.formula, derived.origin)});
        }
        text += formatTable(table, "", "    ");
        for (const OwnCall& call : listed.calls) {
            text += "    " + printable(translated("call {} on {}", call.number, call.title())) + "\n";
        }
        for (const Preset& preset : listed.kernel->presets) {
            text += "    " + printable(translated("preset {}", preset.title)) + "\n";
        }
    }
    return text;
}

std::string textSweep(const std::vector<SweepRun>& runs, const std::vector<SweepAxis>& axes, const std::string& file) {
    const std::vector<std::string> pools = poolsUsed(runs);
    Table table(1);
    for (const SweepAxis& axis : axes) {
        table.front().push_back(axis.name);
    }
    table.front().push_back(translated("verdict"));
    table.front().insert(table.front().end(), pools.begin(), pools.end());
    table.front().push_back(translated("padding"));

    std::string problems;
    for (const SweepRun& run : runs) {
        std::vector<std::string>& row = table.emplace_back();
        std::vector<std::string> point;
        for (const SweepAxis& axis : axes) {
            row.push_back(run.point.at(axis.name));
            point.push_back(axis.name + "=" + row.back());
        }
        row.push_back(translated(run.fit ? describeFitState(*run.fit) : verdictPhrase(run.verdict())));
        for (const std::string& pool : pools) {
            row.push_back(poolUse(run, pool));
        }
        Bytes padding = 0;
        for (PoolId pool = 0; pool < std::ssize(run.outcome.pools); ++pool) {
            padding += occupancyOf(*run.kernel, run.outcome, pool).padding;
        }
        row.push_back(run.kernel ? formatSize(padding) : "-");
        if (run.verdict() != Verdict::Accepted) {
            problems += !run.kernel ? printable(run.error)
                        : !run.reason.empty()
                            ? printable(run.reason)
                            : headline({.file = file, .kernel = run.kernel}, run.outcome.diagnostics.front());
            const Message values("with {}", join(point, ", "));
            problems += "\n    " +
                        printable(run.hasSeveralCalls ? translated("{}, at call {} on {}", values,
                                                                   run.kernel->call.number, run.kernel->call.title())
                                                      : values.shown()) +
                        "\n";
        }
    }
    const std::string alignment = std::string(axes.size(), 'r') + "l" + std::string(pools.size() + 1, 'r');
    return formatTable(table, alignment, "") + (problems.empty() ? "" : "\n" + problems);
}

std::string textLimits(const std::vector<KnobLimit>& limits) {
    if (limits.empty()) {
        return translated("No size of this kernel depends on a number that can be set.") + "\n";
    }
    Table table{headingsOf({"parameter", "value", "largest", "stopped by"})};
    std::string reasons;
    for (const KnobLimit& limit : limits) {
        const std::string largest = limit.largest             ? std::to_string(*limit.largest)
                                    : limit.stoppedBy.empty() ? translated("any")
                                                              : translated("none");
        table.push_back({limit.name, std::to_string(limit.value), largest, stopperOf(limit)});
        if (!limit.reason.empty()) {
            reasons += printable(translated("{}={}: {}", limit.name, limit.tooLarge, limit.reason)) + "\n";
        }
    }
    return formatTable(table, "lrr", "") + (reasons.empty() ? "" : "\n" + reasons);
}

}  // namespace tileplan
