#include "ui/ruler/wording.h"

#include <QStringList>
#include <algorithm>

#include "planner_core/analysis/wait_problems.h"
#include "planner_core/base/text.h"
#include "ui/base/strings.h"
#include "ui/ruler/layout/pool_model.h"

namespace tileplan::ui {
namespace {

constexpr int kMaxProblemsDescribed = 4;

QString sharingCaption(const Kernel& kernel, const Diagnostic& problem, NumberFormat format) {
    const QString text = problem.code == Code::Overlap       ? Ui::tr("%1 overlaps %2 by %3")
                         : problem.code == Code::LiveOverlap ? Ui::tr("%1 and %2 share %3 while both are live")
                                                             : Ui::tr("%1 and %2 share %3, and may be live together");
    return text.arg(nameOf(kernel, problem.storages[0]), nameOf(kernel, problem.storages[1]),
                    sizeText(problem.range->size(), format));
}

QString hazardCaption(const Kernel& kernel, const Diagnostic& problem) {
    const auto [earlier, later] = *problem.steps;
    const QString names = namesOf(kernel, problem.storages);
    return (later <= earlier ? Ui::tr("%1: no wait between line %2 and line %3 of a later pass")
                             : Ui::tr("%1: no wait between line %2 and line %3"))
        .arg(problem.code == Code::MissingWait ? names : Ui::tr("%1 share bytes").arg(names),
             QString::number(kernel.trace->steps[earlier].where.line),
             QString::number(kernel.trace->steps[later].where.line));
}

/// Those that a tie of this kind joins with `storage`.
std::vector<StorageId> partnersOf(const Plan& plan, Tie::Kind kind, StorageId storage) {
    std::vector<StorageId> partners;
    for (const Tie& tie : plan.ties) {
        if (tie.kind == kind && (tie.first == storage || tie.second == storage)) {
            partners.push_back(tie.first == storage ? tie.second : tie.first);
        }
    }
    return partners;
}

QString someNames(const Kernel& kernel, const std::vector<StorageId>& storages, std::size_t most) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(storages.size(), most); ++i) {
        names.push_back(kernel.storages[storages[i]].name);
    }
    if (storages.size() > most) {
        names.push_back(Ui::tr("%1 more").arg(storages.size() - most).toStdString());
    }
    return oneLine(listOf(names));
}

QString overflowCaption(const Situation& shown, const Diagnostic& problem, NumberFormat format) {
    const Pool& pool = shown.kernel.pools[problem.pool];
    for (const Region& region : pool.reserved) {
        if (region.range.begin >= pool.capacity && region.range.overlaps(*problem.range)) {
            return Ui::tr("%1 runs %2 into the %3")
                .arg(nameOf(shown.kernel, problem.storages[0]),
                     sizeText(problem.range->end - region.range.begin, format), oneLine(region.name));
        }
    }
    return Ui::tr("%1 ends %2 past the end of %3")
        .arg(nameOf(shown.kernel, problem.storages[0]), sizeText(problem.range->end - pool.capacity, format),
             oneLine(pool.name));
}

}  // namespace

QString oneLine(std::string_view text) {
    // Names are asked for at every frame, and nearly all are plain words.
    if (std::ranges::all_of(text, [](char letter) { return letter > ' ' && letter <= '~'; })) {
        return qs(text);
    }
    return QString::fromStdString(printable(text)).simplified();
}

QString nameOf(const Kernel& kernel, StorageId storage) {
    return oneLine(kernel.storages[storage].name);
}

QString subjectOf(const Kernel& kernel, const std::vector<StorageId>& storages) {
    return storages.size() == 1 ? nameOf(kernel, storages[0]) : Ui::tr("%1 buffers").arg(storages.size());
}

QString namesOf(const Kernel& kernel, const std::vector<StorageId>& storages) {
    constexpr std::size_t kFew = 3;
    return storages.size() > kFew ? subjectOf(kernel, storages) : someNames(kernel, storages, kFew);
}

QString sizeLine(const Situation& shown, const Block& block, NumberFormat format) {
    const Storage& storage = shown.kernel.storages[block.storage];
    if (block.dropped) {
        return Ui::tr("unused");
    }
    if (!block.bytes) {
        return storage.footprint.certainty == Certainty::RunTime ? Ui::tr("run-time size") : Ui::tr("size unknown");
    }
    const Bytes stride = strideFor(storage, block.versions);
    if (block.versions == 1 || stride * block.versions != *block.bytes) {
        return sizeText(*block.bytes, format);
    }
    return QStringLiteral("%1%2 × %3")
        .arg(block.openCount ? QStringLiteral("1–") : QString(), QString::number(block.versions),
             sizeText(stride, format));
}

QString stateOf(const Situation& shown, const Block& block) {
    const Storage& storage = shown.kernel.storages[block.storage];
    QStringList parts{storage.hidden                ? Ui::tr("hidden scratch")
                      : block.pinned                ? Ui::tr("pinned")
                      : storage.address.fixedOffset ? Ui::tr("placed by the source")
                                                    : Ui::tr("free", "not pinned")};
    if (block.offset && !block.exact) {
        parts << Ui::tr("estimated");
    }
    if (shown.plan.choices[block.storage].locked) {
        parts << Ui::tr("locked");
    }
    if (block.space != Space::Common) {
        parts << Ui::tr("on %1", "a vector core").arg(oneLine(spaceName(block.space)).toUpper());
    }
    if (block.broken) {
        parts << Ui::tr("rejected");
    }
    return withCommas(parts);
}

QStringList describe(const Situation& shown, const Block& block, NumberFormat format) {
    const Storage& storage = shown.kernel.storages[block.storage];
    QStringList lines{labelled(nameOf(shown.kernel, block.storage), stateOf(shown, block))};
    if (const auto range = block.range()) {
        lines << extentText(*range, format);
    } else if (block.dropped) {
        lines << Ui::tr("Never read or written, so it takes no room.");
    } else {
        lines << (block.offset ? Ui::tr("At %1").arg(addressText(*block.offset, format))
                               : Ui::tr("It has no address."));
    }
    lines << oneLine(explainSize(storage, block.versions).shown());
    if (block.openCount) {
        lines << Ui::tr("The scheduler picks the count, from 1 to %1.").arg(storage.ownership.stages);
    }
    if (storage.hidden) {
        lines << Ui::tr("Needed by %1.").arg(oneLine(storage.hiddenReason.shown()));
    }
    for (const TieText& tie : tiesOf(shown, block.storage)) {
        lines << tie.line;
    }
    int described = 0;
    for (const Diagnostic& problem : shown.outcome.diagnostics) {
        if (problem.severity != Severity::Hint && std::ranges::count(problem.storages, block.storage) > 0 &&
            ++described <= kMaxProblemsDescribed) {
            lines << oneLine(problem.message.withoutRequest().shown());
        }
    }
    return lines;
}

QStringList describe(const Situation& shown, const Counterpart& theirs, NumberFormat format) {
    const auto place = [&](Bytes offset, std::optional<Bytes> bytes) {
        return bytes ? extentText({offset, offset + *bytes}, format) : addressText(offset, format);
    };
    QStringList lines{theirs.name.empty() ? Ui::tr("An address in the compiler's output:")
                                          : Ui::tr("%1 in the compiler's output:").arg(oneLine(theirs.name)),
                      place(theirs.offset, theirs.bytes)};
    const Block* ours = shown.outcome.blockOf(theirs.storage);
    if (ours == nullptr) {
        lines << Ui::tr("tileplan has no such buffer.");
    } else if (!ours->offset) {
        lines << Ui::tr("tileplan has no place for %1.").arg(nameOf(shown.kernel, theirs.storage));
    } else if (theirs.agreement != Agreement::Same) {
        lines << (ours->exact ? Ui::tr("%1 in tileplan:") : Ui::tr("%1 in tileplan, by estimate:"))
                     .arg(nameOf(shown.kernel, theirs.storage))
              << place(*ours->offset, ours->bytes);
    }
    return lines;
}

QString describe(const Situation& shown, const Baseline& baseline, int ghost, NumberFormat format) {
    const Baseline::Ghost& old = baseline.ghosts[ghost];

    QString now = Ui::tr("gone");
    if (const Block* block = shown.outcome.blockOf(old.storage)) {
        const PoolId pool = shown.kernel.storages[old.storage].pool;
        now = (pool == old.pool ? QString() : oneLine(shown.kernel.pools[pool].name) + u' ') +
              (block->range() ? extentText(*block->range(), format)
                              : Ui::tr("%1, with no place").arg(sizeLine(shown, *block, format)));
    }
    return old.name + u'\n' + labelled(baseline.caption(), extentText(old.range, format)) + u'\n' +
           Ui::tr("now: %1").arg(now);
}

QString describeStep(const Kernel& kernel, int step) {
    constexpr std::size_t kMostOperands = 5;
    const Step& operation = kernel.trace->steps[step];
    QStringList deeds;
    for (const auto& [kind, verb] :
         {std::pair(Access::Kind::Read, Ui::tr("reads %1")), std::pair(Access::Kind::Write, Ui::tr("writes %1")),
          std::pair(Access::Kind::Unknown, Ui::tr("may read or write %1"))}) {
        std::vector<StorageId> storages;
        for (const Access& access : operation.accesses) {
            if (access.kind == kind && std::ranges::count(storages, access.storage) == 0) {
                storages.push_back(access.storage);
            }
        }
        if (!storages.empty()) {
            deeds << verb.arg(someNames(kernel, storages, kMostOperands));
        }
    }
    return Ui::tr("%1 on line %2 %3.")
        .arg(oneLine(operation.operation), QString::number(operation.where.line),
             deeds.join(Ui::tr(", and ", "between what a step reads and what it writes")));
}

std::vector<TieText> tiesOf(const Situation& shown, StorageId storage) {
    constexpr std::size_t kMostNamed = 12;
    std::vector<TieText> ties;
    const auto add = [&](const QString& kind, const QString& line, const std::vector<StorageId>& others) {
        if (!others.empty()) {
            const QString names = someNames(shown.kernel, others, kMostNamed);
            ties.push_back({kind, names, line.arg(names)});
        }
    };
    const std::vector<StorageId> declared = partnersOf(shown.plan, Tie::Kind::Alias, storage);
    std::vector<StorageId> inferred = aliasesOf(shown, {storage});
    std::erase_if(inferred, [&](StorageId id) { return std::ranges::count(declared, id) > 0; });
    add(Ui::tr("alias of"), Ui::tr("Alias of: %1"), declared);
    add(Ui::tr("moves with"), Ui::tr("Moves with: %1"), inferred);
    add(Ui::tr("may share with"), Ui::tr("May share with: %1"), partnersOf(shown.plan, Tie::Kind::Share, storage));
    add(Ui::tr("apart from"), Ui::tr("Apart from: %1"), partnersOf(shown.plan, Tie::Kind::Apart, storage));
    add(Ui::tr("added waits for"), Ui::tr("Added waits for: %1"), partnersOf(shown.plan, Tie::Kind::Wait, storage));
    return ties;
}

QString waitName(Pipe from, Pipe to) {
    return from == Pipe::All ? Ui::tr("barrier of all pipes")
           : from == to      ? Ui::tr("barrier of %1").arg(oneLine(pipeName(from)))
                             : Ui::tr("flag %1 → %2").arg(oneLine(pipeName(from)), oneLine(pipeName(to)));
}

QString waitName(const Wait& wait) {
    switch (wait.kind) {
        case Wait::Kind::SetFlag:
        case Wait::Kind::WaitFlag:
            return waitName(wait.from, wait.to);
        case Wait::Kind::Barrier:
            return waitName(wait.from, wait.from);
        case Wait::Kind::Lock:
        case Wait::Kind::Unlock:
            return Ui::tr("mutex");
        case Wait::Kind::SetCrossFlag:
        case Wait::Kind::WaitCrossFlag:
        case Wait::Kind::AllCores:
            return Ui::tr("wait for other cores");
        default:
            return Ui::tr("queue");
    }
}

QString describe(const AddedWait& wait) {
    const QString line = QString::number(wait.before.line);
    const QString what = oneLine(describeWait(wait.from, wait.to).shown());
    return wait.hasId() ? Ui::tr("Before line %1: %2, with id %3").arg(line, what, QString::number(wait.event))
                        : Ui::tr("Before line %1: %2").arg(line, what);
}

QString countText(std::int64_t count, Severity severity) {
    return severity == Severity::Error     ? plural(count, Ui::tr("%1 error"), Ui::tr("%1 errors"))
           : severity == Severity::Doubt   ? plural(count, Ui::tr("%1 question"), Ui::tr("%1 questions"))
           : severity == Severity::Warning ? plural(count, Ui::tr("%1 warning"), Ui::tr("%1 warnings"))
                                           : plural(count, Ui::tr("%1 hint"), Ui::tr("%1 hints"));
}

QString caption(const Situation& shown, const Diagnostic& problem, NumberFormat format) {
    const Kernel& kernel = shown.kernel;
    if (problem.storages.empty() || problem.code == Code::DiffersFromCompiler) {
        return oneLine(problem.message.withoutRequest().shown());
    }
    const QString name = nameOf(kernel, problem.storages[0]);
    const Block* block = shown.outcome.blockOf(problem.storages[0]);
    if (problem.steps) {
        return hazardCaption(kernel, problem);
    }
    if (isOverlap(problem.code) && problem.storages.size() == 2 && problem.range) {
        return sharingCaption(kernel, problem, format);
    }
    if (problem.code == Code::OverCapacity && problem.range && problem.pool != kNoPool) {
        return overflowCaption(shown, problem, format);
    }
    if (problem.code == Code::Misaligned && block != nullptr && block->offset && problem.pool != kNoPool) {
        return Ui::tr("%1 starts at %2, which is no multiple of %3")
            .arg(name, addressText(*block->offset, format), QString::number(kernel.pools[problem.pool].alignment));
    }
    if (problem.code == Code::UnsupportedScope && kernel.storages[problem.storages[0]].scale.tile != kNoStorage) {
        return Ui::tr("%1 follows its tile, so it cannot be pinned").arg(name);
    }
    // The table's words fit beside a block, where they name it.
    const auto& brief = entryOf(problem.code).message;
    return std::string_view(brief.id).find("{}") != std::string_view::npos && !isOverlap(problem.code)
               ? qs(Message(brief, name.toStdString()))
               : oneLine(problem.message.withoutRequest());
}

QString whyImmovable(const Situation& now, StorageId storage) {
    if (const Message refusal = refusalOf(now.kernel, {Change::Kind::Pin, storage, 0}); !refusal.empty()) {
        return oneLine(refusal);
    }
    return now.plan.choices[storage].locked
               ? Ui::tr("%1 is locked. Unlock it to move it.").arg(nameOf(now.kernel, storage))
               : QString();
}

}  // namespace tileplan::ui
