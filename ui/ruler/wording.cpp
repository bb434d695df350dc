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
    const char* text = problem.code == Code::Overlap       ? "%1 overlaps %2 by %3"
                       : problem.code == Code::LiveOverlap ? "%1 and %2 share %3 while both are live"
                                                           : "%1 and %2 share %3, and may be live together";
    return QString::fromUtf8(text).arg(nameOf(kernel, problem.storages[0]), nameOf(kernel, problem.storages[1]),
                                       sizeText(problem.range->size(), format));
}

QString hazardCaption(const Kernel& kernel, const Diagnostic& problem) {
    const auto [earlier, later] = *problem.steps;
    const QString names = namesOf(kernel, problem.storages);
    return QStringLiteral("%1: no wait between line %2 and line %3%4")
        .arg(problem.code == Code::MissingWait ? names : names + QStringLiteral(" share bytes"),
             QString::number(kernel.trace->steps[earlier].where.line),
             QString::number(kernel.trace->steps[later].where.line),
             later <= earlier ? QStringLiteral(" of a later pass") : QString());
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

std::string someNames(const Kernel& kernel, const std::vector<StorageId>& storages, std::size_t most) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(storages.size(), most); ++i) {
        names.push_back(kernel.storages[storages[i]].name);
    }
    if (storages.size() > most) {
        names.push_back(std::to_string(storages.size() - most) + " more");
    }
    return listed(names);
}

QString overflowCaption(const Situation& shown, const Diagnostic& problem, NumberFormat format) {
    const Pool& pool = shown.kernel.pools[problem.pool];
    for (const Region& region : pool.reserved) {
        if (region.range.begin >= pool.capacity && region.range.overlaps(*problem.range)) {
            return QStringLiteral("%1 runs %2 into the %3")
                .arg(nameOf(shown.kernel, problem.storages[0]),
                     sizeText(problem.range->end - region.range.begin, format), oneLine(region.name));
        }
    }
    return QStringLiteral("%1 ends %2 past the end of %3")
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
    return storages.size() == 1 ? nameOf(kernel, storages[0]) : QStringLiteral("%1 buffers").arg(storages.size());
}

QString namesOf(const Kernel& kernel, const std::vector<StorageId>& storages) {
    constexpr std::size_t kFew = 3;
    return storages.size() > kFew ? subjectOf(kernel, storages) : oneLine(someNames(kernel, storages, kFew));
}

QString sizeLine(const Situation& shown, const Block& block, NumberFormat format) {
    const Storage& storage = shown.kernel.storages[block.storage];
    if (block.dropped) {
        return QStringLiteral("unused");
    }
    if (!block.bytes) {
        return storage.footprint.certainty == Certainty::RunTime ? QStringLiteral("run-time size")
                                                                 : QStringLiteral("size unknown");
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
    QStringList parts{storage.hidden                ? QStringLiteral("hidden scratch")
                      : block.pinned                ? QStringLiteral("pinned")
                      : storage.address.fixedOffset ? QStringLiteral("placed by the source")
                                                    : QStringLiteral("free")};
    if (block.offset && !block.exact) {
        parts << QStringLiteral("estimated");
    }
    if (shown.plan.choices[block.storage].locked) {
        parts << QStringLiteral("locked");
    }
    if (block.space != Space::Common) {
        parts << QStringLiteral("on ") + oneLine(spaceName(block.space)).toUpper();
    }
    if (block.broken) {
        parts << QStringLiteral("rejected");
    }
    return parts.join(QLatin1String(", "));
}

QStringList describe(const Situation& shown, const Block& block, NumberFormat format) {
    const Storage& storage = shown.kernel.storages[block.storage];
    QStringList lines{nameOf(shown.kernel, block.storage) + QStringLiteral(": ") + stateOf(shown, block)};
    if (const auto range = block.range()) {
        lines << rangeText(*range, format) + QStringLiteral(", ") + sizeText(range->size(), format);
    } else if (block.dropped) {
        lines << QStringLiteral("Never read or written, so it takes no room.");
    } else {
        lines << (block.offset ? QStringLiteral("At ") + addressText(*block.offset, format)
                               : QStringLiteral("It has no address."));
    }
    lines << oneLine(explainSize(storage, block.versions).text());
    if (block.openCount) {
        lines << QStringLiteral("The scheduler picks the count, from 1 to %1.").arg(storage.ownership.stages);
    }
    if (storage.hidden) {
        lines << QStringLiteral("Needed by %1.").arg(oneLine(storage.hiddenReason.text()));
    }
    for (const auto& [kind, names] : tiesOf(shown, block.storage)) {
        lines << kind.left(1).toUpper() + kind.mid(1) + QStringLiteral(": ") + names;
    }
    int described = 0;
    for (const Diagnostic& problem : shown.outcome.diagnostics) {
        if (problem.severity != Severity::Hint && std::ranges::count(problem.storages, block.storage) > 0 &&
            ++described <= kMaxProblemsDescribed) {
            lines << oneLine(problem.message.withoutRequest().text());
        }
    }
    return lines;
}

QStringList describe(const Situation& shown, const Counterpart& theirs, NumberFormat format) {
    const auto place = [&](Bytes offset, std::optional<Bytes> bytes) {
        return bytes ? rangeText({offset, offset + *bytes}, format) + QStringLiteral(", ") + sizeText(*bytes, format)
                     : addressText(offset, format);
    };
    QStringList lines{(theirs.name.empty() ? QStringLiteral("An address") : oneLine(theirs.name)) +
                          QStringLiteral(" in the compiler's output:"),
                      place(theirs.offset, theirs.bytes)};
    const Block* ours = shown.outcome.blockOf(theirs.storage);
    if (ours == nullptr) {
        lines << QStringLiteral("tileplan has no such buffer.");
    } else if (!ours->offset) {
        lines << QStringLiteral("tileplan has no place for %1.").arg(nameOf(shown.kernel, theirs.storage));
    } else if (theirs.agreement != Agreement::Same) {
        lines << QStringLiteral("%1 in tileplan%2:")
                     .arg(nameOf(shown.kernel, theirs.storage),
                          ours->exact ? QString() : QStringLiteral(", by estimate"))
              << place(*ours->offset, ours->bytes);
    }
    return lines;
}

QString describe(const Situation& shown, const Baseline& baseline, int ghost, NumberFormat format) {
    const Baseline::Ghost& old = baseline.ghosts[ghost];
    const auto place = [&](ByteRange range) {
        return rangeText(range, format) + ", " + sizeText(range.size(), format);
    };
    QString now = QStringLiteral("gone");
    if (const Block* block = shown.outcome.blockOf(old.storage)) {
        const PoolId pool = shown.kernel.storages[old.storage].pool;
        now = (pool == old.pool ? QString() : oneLine(shown.kernel.pools[pool].name) + u' ') +
              (block->range() ? place(*block->range()) : sizeLine(shown, *block, format) + ", with no place");
    }
    return QStringLiteral("%1\n%2: %3\nnow: %4").arg(old.name, baseline.caption, place(old.range), now);
}

QString describeStep(const Kernel& kernel, int step) {
    constexpr std::size_t kMostOperands = 5;
    const Step& operation = kernel.trace->steps[step];
    QStringList deeds;
    for (const auto& [kind, verb] : {std::pair(Access::Kind::Read, "reads "), std::pair(Access::Kind::Write, "writes "),
                                     std::pair(Access::Kind::Unknown, "may read or write ")}) {
        std::vector<StorageId> storages;
        for (const Access& access : operation.accesses) {
            if (access.kind == kind && std::ranges::count(storages, access.storage) == 0) {
                storages.push_back(access.storage);
            }
        }
        if (!storages.empty()) {
            deeds << verb + oneLine(someNames(kernel, storages, kMostOperands));
        }
    }
    return QStringLiteral("%1 on line %2 %3.")
        .arg(oneLine(operation.operation), QString::number(operation.where.line), deeds.join(", and "));
}

std::vector<std::pair<QString, QString>> tiesOf(const Situation& shown, StorageId storage) {
    constexpr std::size_t kMostNamed = 12;
    std::vector<std::pair<QString, QString>> ties;
    const auto add = [&](const char* kind, const std::vector<StorageId>& others) {
        if (!others.empty()) {
            ties.emplace_back(kind, oneLine(someNames(shown.kernel, others, kMostNamed)));
        }
    };
    const std::vector<StorageId> declared = partnersOf(shown.plan, Tie::Kind::Alias, storage);
    std::vector<StorageId> inferred = aliasesOf(shown, {storage});
    std::erase_if(inferred, [&](StorageId id) { return std::ranges::count(declared, id) > 0; });
    add("alias of", declared);
    add("moves with", inferred);
    add("may share with", partnersOf(shown.plan, Tie::Kind::Share, storage));
    add("apart from", partnersOf(shown.plan, Tie::Kind::Apart, storage));
    add("added waits for", partnersOf(shown.plan, Tie::Kind::Wait, storage));
    return ties;
}

QString waitName(Pipe from, Pipe to) {
    return from == Pipe::All ? QStringLiteral("barrier of all pipes")
           : from == to      ? QStringLiteral("barrier of ") + oneLine(pipeName(from))
                             : QStringLiteral("flag %1 → %2").arg(oneLine(pipeName(from)), oneLine(pipeName(to)));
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
            return QStringLiteral("mutex");
        case Wait::Kind::SetCrossFlag:
        case Wait::Kind::WaitCrossFlag:
        case Wait::Kind::AllCores:
            return QStringLiteral("wait for other cores");
        default:
            return QStringLiteral("queue");
    }
}

QString describe(const AddedWait& wait) {
    return QStringLiteral("Before line %1: %2%3")
        .arg(QString::number(wait.before.line), oneLine(describeWait(wait.from, wait.to).text()),
             wait.hasId() ? QStringLiteral(", with id %1").arg(wait.event) : QString());
}

QString countText(std::int64_t count, Severity severity) {
    constexpr const char* kNouns[] = {"error", "question", "warning", "hint"};
    return qs(counted(count, kNouns[static_cast<int>(severity)]));
}

QString caption(const Situation& shown, const Diagnostic& problem, NumberFormat format) {
    const Kernel& kernel = shown.kernel;
    if (problem.storages.empty() || problem.code == Code::DiffersFromCompiler) {
        return oneLine(problem.message.withoutRequest().text());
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
        return QStringLiteral("%1 starts at %2, which is no multiple of %3")
            .arg(name, addressText(*block->offset, format), QString::number(kernel.pools[problem.pool].alignment));
    }
    if (problem.code == Code::UnsupportedScope && kernel.storages[problem.storages[0]].scale.tile != kNoStorage) {
        return QStringLiteral("%1 follows its tile, so it cannot be pinned").arg(name);
    }
    // The table's words fit beside a block, where they name it.
    const QString brief = qs(entryOf(problem.code).message);
    return brief.contains("{}") && !isOverlap(problem.code) ? QString(brief).replace("{}", name)
                                                            : oneLine(problem.message.withoutRequest().text());
}

QString whyImmovable(const Situation& now, StorageId storage) {
    if (const std::string refusal = refusalOf(now.kernel, {Change::Kind::Pin, storage, 0}); !refusal.empty()) {
        return oneLine(refusal);
    }
    return now.plan.choices[storage].locked
               ? QStringLiteral("%1 is locked. Unlock it to move it.").arg(nameOf(now.kernel, storage))
               : QString();
}

}  // namespace tileplan::ui
