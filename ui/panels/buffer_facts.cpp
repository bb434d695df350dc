#include "ui/panels/buffer_facts.h"

#include <algorithm>

#include "planner_core/base/text.h"
#include "planner_core/placement/pool_use.h"
#include "ui/base/strings.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {
namespace {

constexpr int kByteBits = 8;

Bytes wholeBytes(std::int64_t bits) {
    return roundUp(bits, kByteBits) / kByteBits;
}

QString shapeText(const std::vector<Extent>& shape) {
    QStringList spelled;
    for (const Extent& extent : shape) {
        const QString text = extent.expression.empty() ? qs(formatShape({extent})) : qs(extent.expression);
        spelled.append(text.contains(' ') && shape.size() > 1 ? '(' + text + ')' : text);
    }
    const QString values = qs(formatShape(shape));
    const QString expressions = spelled.join(" × ");
    return expressions == values || shape.empty() ? values : expressions + " = " + values;
}

QString elementText(const Storage& storage) {
    if (storage.dtype.empty()) {
        return Ui::tr("unknown");
    }
    const int bits = storage.elementBits;
    return withCommas({qs(storage.dtype), bits % kByteBits == 0 ? QString("%1 B").arg(bits / kByteBits)
                                                                : plural(bits, Ui::tr("%1 bit"), Ui::tr("%1 bits"))});
}

QString withReason(const QString& what, const Message& reason) {
    return reason.empty() || what.isEmpty() ? what : labelled(what, qs(reason));
}

QString versionsText(const Storage& storage, const Block& block, const Choice& choice) {
    QString text = choice.versions   ? Ui::tr("%1, declared").arg(*choice.versions)
                   : block.openCount ? Ui::tr("up to %1, as the scheduler chooses").arg(block.versions)
                                     : Ui::tr("%1, not declared").arg(block.versions);
    if (choice.versions && *choice.versions != block.versions) {
        text = Ui::tr("%1; %2 in effect").arg(text, QString::number(block.versions));
    }
    return storage.entries.versionMode.empty() ? text
                                               : Ui::tr("%1 (mode %2)").arg(text, qs(storage.entries.versionMode));
}

void addSizeFacts(std::vector<Fact>& facts, const Storage& storage, const Block& block, const Choice& choice,
                  NumberFormat format) {
    const Footprint& footprint = storage.footprint;
    facts.push_back({Ui::tr("layout"), withReason(qs(footprint.layout), footprint.layoutReason)});
    if (!block.bytes) {
        facts.push_back({Ui::tr("size"), bytesText(storage, block, NumberFormat::Decimal)});
        facts.push_back({Ui::tr("needs"), qs(listOf(storage.needs))});
        return;
    }
    const Bytes slot = wholeBytes(footprint.slotBits);
    if (const Bytes data = wholeBytes(footprint.dataBits); data < slot) {
        facts.push_back({Ui::tr("data"), sizeText(data, format)});
        facts.push_back({Ui::tr("padding"), withReason(sizeText(slot - data, format), footprint.padding)});
    }
    const Bytes stride = strideFor(storage, block.versions);
    if (block.versions > 1) {
        facts.push_back({Ui::tr("one version"),
                         stride > slot ? Ui::tr("%1, spaced %2").arg(sizeText(slot, format), sizeText(stride, format))
                                       : sizeText(slot, format)});
    }
    if (block.versions > 1 || choice.versions) {
        facts.push_back({Ui::tr("versions"), versionsText(storage, block, choice)});
    }
    facts.push_back({Ui::tr("in all"), sizeText(*block.bytes, format)});
}

void addPlaceFacts(std::vector<Fact>& facts, const Session& session, StorageId id) {
    const Storage& storage = session.storage(id);
    for (const Block& block : std::ranges::equal_range(session.document.outcome().blocks, id, {}, &Block::storage)) {
        const QString label =
            block.space == Space::Common ? Ui::tr("bytes") : Ui::tr("bytes on %1").arg(qs(spaceName(block.space)));
        const std::optional<ByteRange> range = block.range();
        const QString place =
            range ? rangeText(*range, session.format()) : offsetText(storage, block, session.format());
        facts.push_back({label, range && !block.exact ? Ui::tr("%1, an estimate").arg(place) : place});
    }
}

}  // namespace

Bytes paddingOf(const Storage& storage, const Block& block) {
    return block.bytes ? std::max<Bytes>(0, *block.bytes - wholeBytes(storage.footprint.dataBits * block.versions)) : 0;
}

QString offsetText(const Storage& storage, const Block& block, NumberFormat format) {
    if (block.offset) {
        return (block.exact ? "" : "≈") + addressText(*block.offset, format);
    }
    if (block.dropped) {
        return Ui::tr("unused");
    }
    return block.broken && storage.footprint.certainty == Certainty::Known ? Ui::tr("no room") : Ui::tr("unknown");
}

QString countText(const Block& block) {
    return (block.openCount && block.versions > 1 ? "≤" : "") + QString::number(block.versions);
}

QString bytesText(const Storage& storage, const Block& block, NumberFormat format) {
    if (block.bytes) {
        return sizeText(*block.bytes, format);
    }
    return block.dropped                                       ? "–"
           : storage.footprint.certainty == Certainty::RunTime ? Ui::tr("run time")
                                                               : Ui::tr("unknown");
}

QString standingOf(const Session& session, StorageId id) {
    const Storage& storage = session.storage(id);
    const Block* block = session.document.outcome().blockOf(id);
    if (block == nullptr) {
        return storage.scale.tile != kNoStorage ? Ui::tr("scale-factor handle") : Ui::tr("outside the pools");
    }
    QStringList parts{qs(session.pool(storage.pool).name)};
    parts.append(storage.hidden                ? Ui::tr("compiler's scratch")
                 : block->dropped              ? Ui::tr("never used")
                 : storage.address.fixedOffset ? Ui::tr("placed by the source")
                 : block->pinned               ? Ui::tr("pinned")
                                               : Ui::tr("free", "not pinned"));
    if (session.choice(id).locked) {
        parts.append(Ui::tr("locked"));
    }
    return parts.join(" · ");
}

std::vector<Fact> bufferFacts(const Session& session, StorageId id) {
    const Storage& storage = session.storage(id);
    const Kernel& kernel = session.document.kernel();
    std::vector<Fact> facts{{Ui::tr("needed by"), qs(storage.hiddenReason)},
                            {Ui::tr("shape"), shapeText(storage.shape)},
                            {Ui::tr("element"), elementText(storage)}};
    if (const Block* block = session.document.outcome().blockOf(id)) {
        addSizeFacts(facts, storage, *block, session.choice(id), session.format());
        addPlaceFacts(facts, session, id);
    }
    const auto nameOf = [&](StorageId other) { return other == kNoStorage ? "" : session.storage(other).name; };
    std::vector<std::string> followers;
    followers.reserve(storage.address.followers.size());
    for (const Follower& follower : storage.address.followers) {
        followers.push_back(nameOf(follower.storage));
    }
    const bool phased = storage.address.phase < std::ssize(kernel.phases);
    facts.insert(
        facts.end(),
        {{storage.ownership.owned == true ? Ui::tr("owner") : Ui::tr("no owner"), qs(storage.ownership.reason)},
         {Ui::tr("views"), qs(join(storage.views, ", "))},
         {Ui::tr("scale handle"), qs(nameOf(storage.scale.handle))},
         {Ui::tr("follows"), qs(nameOf(storage.scale.tile))},
         {Ui::tr("moves with it"), qs(listOf(followers))},
         {Ui::tr("phase"), phased ? qs(kernel.phases[static_cast<std::size_t>(storage.address.phase)]) : ""},
         {Ui::tr("cannot move"), qs(storage.address.immovable)}});
    std::vector<Fact> ties;
    for (const TieText& tie : tiesOf(session.document.situation(), id)) {
        ties.push_back({tie.kind, tie.names});
    }
    facts.insert(facts.begin(), ties.begin(), ties.end());
    std::erase_if(facts, [](const Fact& fact) { return fact.value.isEmpty(); });
    return facts;
}

std::vector<Fact> groupFacts(const Session& session, const std::vector<StorageId>& ids) {
    constexpr std::size_t kNamed = 12;
    std::vector<std::string> names;
    Bytes bytes = 0;
    Bytes padding = 0;
    int pinned = 0;
    bool lacksSizes = false;
    for (const StorageId id : ids) {
        if (names.size() < kNamed) {
            names.push_back(session.storage(id).name);
        }
        if (const Block* block = session.document.outcome().blockOf(id)) {
            bytes += block->bytes.value_or(0);
            lacksSizes = lacksSizes || (!block->bytes && !block->dropped);
            padding += paddingOf(session.storage(id), *block);
            pinned += block->pinned ? 1 : 0;
        }
    }
    return {{Ui::tr("names"), qs(join(names, ", ")) + (ids.size() > kNamed ? ", …" : "")},
            {Ui::tr("in all"), (lacksSizes ? "≥ " : "") + sizeText(bytes, session.format())},
            {Ui::tr("padding"), padding > 0 ? sizeText(padding, session.format()) : Ui::tr("none")},
            {Ui::tr("pinned"), Ui::tr("%1 of %2").arg(pinned).arg(ids.size())}};
}

std::vector<Fact> kernelFacts(const Session& session) {
    const Kernel& kernel = session.document.kernel();
    const Outcome& outcome = session.document.outcome();
    std::vector<Fact> facts;
    for (PoolId id = 0; id < std::ssize(kernel.pools); ++id) {
        if (const PoolOutcome& pool = outcome.pools[static_cast<std::size_t>(id)]; !pool.blocks.empty()) {
            const PoolUse use = useOf(kernel, outcome, id);
            facts.push_back(
                {qs(use.pool), withCommas({plural(std::ssize(pool.blocks), Ui::tr("%1 block"), Ui::tr("%1 blocks")),
                                           usedText(use, session.format()), leftText(use, session.format())})});
        }
    }
    return facts;
}

}  // namespace tileplan::ui
