#include "ui/ruler/input/block_drag.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "planner_core/base/text.h"
#include "planner_core/hardware/banks.h"
#include "planner_core/repair/search/unpinned_rule.h"
#include "ui/base/strings.h"
#include "ui/ruler/layout/pool_model.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {
namespace {

/// In pixels: how far a magnet reaches, and the least step of the round offsets that a drag keeps to elsewhere.
constexpr double kMagnetReach = 7;
constexpr double kGridStep = 2;

}  // namespace

BlockDrag::BlockDrag(const RulerState& state, const Hit& grabbed, double hold)
    : kernel_(state.kernel),
      plan_(state.plan),
      outcome_(state.outcome),
      pool_(grabbed.pool),
      block_(grabbed.index),
      taken_{outcome_.blocks[block_].storage} {
    const Block& held = outcome_.blocks[block_];
    // A chip is not to scale, so it is held by its start.
    grip_ = grabbed.range.empty() ? 0 : hold - grabbed.range.begin;
    above_ = held.bytes.value_or(0);
    const std::optional<Bytes> anchor = outcome_.blockOf(held.storage)->offset;
    for (const StorageId id : state.selection) {
        const Block* block = outcome_.blockOf(id);
        if (anchor && id != held.storage && kernel_->storages[id].pool == pool_ && block->offset &&
            whyImmovable(start(), id).isEmpty()) {
            taken_.push_back(id);
        }
    }
    std::ranges::sort(taken_);
    aliases_ = aliasesOf(start(), taken_);
    std::ranges::merge(taken_, aliases_, std::back_inserter(moving_));
    for (const StorageId id : moving_) {
        if (const Block* block = outcome_.blockOf(id); anchor && block->offset) {
            const Bytes distance = *block->offset - *anchor;
            below_ = std::max(below_, -distance);
            above_ = std::max(above_, distance + block->bytes.value_or(0));
        }
    }
    zones_ = landingZones(start(), held.storage, moving_);
    findMagnets();
}

bool BlockDrag::moves(StorageId storage) const {
    return std::ranges::binary_search(moving_, storage);
}

void BlockDrag::findMagnets() {
    const Pool& pool = kernel_->pools[pool_];
    const auto startAt = [&](Bytes line, const QString& reason, int neighbour = -1) {
        magnets_.push_back({roundUp(line + below_, pool.alignment), line, reason, neighbour});
    };
    const auto endAt = [&](Bytes line, const QString& reason, int neighbour = -1) {
        if (line - above_ >= below_) {
            magnets_.push_back({roundDown(line - above_, pool.alignment), line, reason, neighbour});
        }
    };
    // Of magnets at one offset, the first wins.
    startAt(0, Ui::tr("at the start of the pool"));
    endAt(pool.capacity, Ui::tr("at the end of the pool"));
    if (const std::optional<BankMap> banks = banksOf(kernel_->target, pool.name)) {
        const std::vector<Bytes> divisions = banks->divisions();
        for (const Bytes division : divisions) {
            startAt(division, divisions.size() == 1 ? Ui::tr("at the start of the upper half")
                                                    : Ui::tr("at the start of a bank"));
            endAt(division,
                  divisions.size() == 1 ? Ui::tr("at the end of the lower half") : Ui::tr("at the end of a bank"));
        }
    }
    const Storage& storage = kernel_->storages[grabbed().storage];
    // A pin holds for both copies of a storage that has two.
    const Space space = storage.residence == Residence::EachAiv ? Space::Common : grabbed().space;
    for (const int index : outcome_.pools[pool_].blocks) {
        const Block& other = outcome_.blocks[index];
        if (other.range() && !moves(other.storage) && spacesMeet(other.space, space) &&
            kernel_->storages[other.storage].address.phase == storage.address.phase) {
            startAt(other.range()->end, Ui::tr("right after %1"), index);
            endAt(other.range()->begin, Ui::tr("right before %1"), index);
            if (kernel_->policy->mayShare(*kernel_, grabbed().storage, other.storage)) {
                startAt(other.range()->begin, Ui::tr("sharing with %1"), index);
            }
        }
    }
    for (const Region& region : pool.reserved) {
        if (region.range.begin < pool.capacity) {
            endAt(region.range.begin, Ui::tr("before the reserved bytes"));
            startAt(region.range.end, Ui::tr("after the reserved bytes"));
        }
    }
    if (const std::optional<Bytes> origin = grabbed().offset; origin && *origin % pool.alignment == 0) {
        magnets_.push_back({*origin, *origin, Ui::tr("where it was")});
    }
    std::ranges::stable_sort(magnets_, {}, &Magnet::offset);
}

std::optional<BlockDrag::Magnet> BlockDrag::magnetNear(const Axis& axis, double offset, const Outcome& now) const {
    std::optional<Magnet> best;
    const double reach = kMagnetReach * axis.bytesPerPixel();
    for (auto magnet = std::ranges::lower_bound(magnets_, std::llround(offset - reach), {}, &Magnet::offset);
         magnet != magnets_.end() && magnet->offset <= offset + reach; ++magnet) {
        // A neighbour that the drag has pushed away leaves no magnet behind.
        const bool there = magnet->neighbour < 0 ||
                           now.blocks[magnet->neighbour].range() == outcome_.blocks[magnet->neighbour].range();
        if (there && (!best || std::abs(magnet->offset - offset) < std::abs(best->offset - offset))) {
            best = *magnet;
        }
    }
    return best;
}

bool BlockDrag::aim(const Axis& axis, double x, bool snapping, const Outcome& now) {
    const Bytes alignment = kernel_->pools[pool_].alignment;
    const Bytes lowest = roundUp(below_, alignment);
    // The block may run past the ruler's end, but its start stays in sight.
    const double highest = std::max<double>(lowest, axis.window.end() - kMagnetReach * axis.bytesPerPixel());
    const double wanted = std::clamp<double>(axis.address(x) - grip_, lowest, highest);
    snap_ = snapping ? magnetNear(axis, wanted, now) : std::nullopt;
    const Bytes step = snapping ? roundUp(axis.step(kGridStep), alignment) : alignment;
    const Bytes offset = snap_ ? snap_->offset : std::max<Bytes>(lowest, std::llround(wanted / step) * step);
    return std::exchange(offset_, std::min(offset, kMaxBytes)) != std::min(offset, kMaxBytes);
}

std::vector<Change> BlockDrag::changes() const {
    if (taken_.size() == 1) {
        return {{Change::Kind::Pin, grabbed().storage, *offset_}};
    }
    return moveBy(start(), taken_, *offset_ - *outcome_.blockOf(grabbed().storage)->offset);
}

QString BlockDrag::title() const {
    const bool pins = moving_.size() == 1 && !grabbed().pinned;
    return (pins ? Ui::tr("Pin %1") : Ui::tr("Move %1")).arg(subjectOf(*kernel_, moving_));
}

QStringList BlockDrag::consequences(const RulerState& now) const {
    QStringList lines;
    if (!aliases_.empty()) {
        lines << Ui::tr("Moves %1 too: an alias stays together").arg(namesOf(*kernel_, aliases_));
    }
    std::vector<StorageId> declared;
    std::ranges::copy_if(moving_, std::back_inserter(declared),
                         [&](StorageId id) { return !plan_.choices[id].versions && now.plan.choices[id].versions; });
    if (declared.size() == 1) {
        const int stages = kernel_->storages[declared[0]].ownership.stages;
        const QString count =
            plural(*now.plan.choices[declared[0]].versions, Ui::tr("%1 version"), Ui::tr("%1 versions"));
        const QString name = nameOf(*kernel_, declared[0]);
        lines << (stages > 1 ? Ui::tr("Declares %1 of %2, where the scheduler chose from 1 to %3")
                                   .arg(count, name, QString::number(stages))
                             : Ui::tr("Declares %1 of %2").arg(count, name));
    } else if (!declared.empty()) {
        lines << Ui::tr("Declares the version counts of %1 buffers").arg(declared.size());
    }
    if (const auto rest = kernel_->policy->unpinnedRule(*kernel_, pool_).endOfReuse();
        rest && !outcome_.pools[pool_].placed && now.outcome.pools[pool_].placed) {
        lines << Ui::tr("The first pin ends reuse in %1: %2").arg(oneLine(kernel_->pools[pool_].name), oneLine(*rest));
    }
    return lines;
}

/// The gravest of the pool, and of those the first that is about a moving block.
const Diagnostic* BlockDrag::worstProblem(const Outcome& now) const {
    const Diagnostic* worst = nullptr;
    for (const Diagnostic& problem : now.diagnostics) {
        if (problem.severity > (worst == nullptr ? Severity::Warning : worst->severity)) {
            break;
        }
        // Any move differs from the compiler's output, and none mends a missing wait. Neither says if the move is good.
        const auto isOld = [&](const Diagnostic& old) {
            return old.code == problem.code && old.steps == problem.steps;
        };
        if (problem.pool != pool_ || problem.code == Code::DiffersFromCompiler ||
            (problem.code == Code::MissingWait && std::ranges::any_of(outcome_.diagnostics, isOld))) {
            continue;
        }
        if (std::ranges::any_of(problem.storages, [&](StorageId id) { return moves(id); })) {
            return &problem;
        }
        worst = worst == nullptr && problem.severity != Severity::Warning ? &problem : worst;
    }
    return worst;
}

std::vector<ByteRange> BlockDrag::unsafeZones(const ShownWaits& waits) const {
    std::vector<ByteRange> unsafe;
    for (const StorageId id : waits.held == grabbed().storage ? waits.unordered : std::vector<StorageId>()) {
        const Block& other = *outcome_.blockOf(id);
        const bool stays = other.pinned || kernel_->storages[id].address.fixedOffset;
        if (!stays || !other.range() || moves(id) || plan_.hasTie(Tie::Kind::Share, waits.held, id) ||
            plan_.hasTie(Tie::Kind::Wait, waits.held, id)) {
            continue;
        }
        for (const ByteRange zone : zones_) {
            if (zone.overlaps(*other.range())) {
                unsafe.push_back(zone.intersection(*other.range()));
            }
        }
    }
    return unsafe;
}

DragPicture BlockDrag::picture(const RulerState& now) const {
    DragPicture picture{.pool = pool_,
                        .block = block_,
                        .origin = grabbed().range(),
                        .zones = zones_,
                        .unsafeZones = unsafeZones(now.waits)};
    const NumberFormat format = now.options.format;
    QStringList parts{subjectOf(*kernel_, taken_) + QStringLiteral(" → ") +
                      addressText(offset_.value_or(below_) - (taken_.size() == 1 ? 0 : below_), format)};
    if (snap_) {
        picture.snap = snap_->line;
        parts << (snap_->neighbour < 0
                      ? snap_->reason
                      : snap_->reason.arg(nameOf(*kernel_, outcome_.blocks[snap_->neighbour].storage)));
    }

    QStringList why;
    if (const Diagnostic* worst = worstProblem(now.outcome)) {
        const bool own = std::ranges::any_of(worst->storages, [&](StorageId id) { return moves(id); });
        picture.verdict = worst->severity == Severity::Error ? Verdict::Rejected : Verdict::Undecided;
        const QString fault = caption({*kernel_, now.plan, now.outcome}, *worst, format);
        parts << (own ? fault : Ui::tr("but %1").arg(fault));
        if (own && picture.verdict == Verdict::Undecided) {
            picture.doubted = moving_;
        }
        if (own && worst->steps) {
            why << oneLine(worst->cause.shown());
        }
    } else {
        parts << Ui::tr("fits");
    }
    picture.tip = QStringList{parts.join(QStringLiteral("  ·  "))} + why + consequences(now);
    return picture;
}

}  // namespace tileplan::ui
