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
        return "unknown";
    }
    const int bits = storage.elementBits;
    return qs(storage.dtype + ", " +
              (bits % kByteBits == 0 ? std::to_string(bits / kByteBits) + " B" : counted(bits, "bit")));
}

QString withReason(const std::string& what, const std::string& reason) {
    return qs(reason.empty() || what.empty() ? what : what + ": " + reason);
}

QString versionsText(const Storage& storage, const Block& block, const Choice& choice) {
    const std::string count = std::to_string(block.versions);
    std::string text = choice.versions   ? std::to_string(*choice.versions) + ", declared"
                       : block.openCount ? "up to " + count + ", as the scheduler chooses"
                                         : count + ", not declared";
    if (choice.versions && *choice.versions != block.versions) {
        text += "; " + count + " in effect";
    }
    return qs(storage.entries.versionMode.empty() ? text : text + " (mode " + storage.entries.versionMode + ")");
}

void addSizeFacts(std::vector<Fact>& facts, const Storage& storage, const Block& block, const Choice& choice,
                  NumberFormat format) {
    const Footprint& footprint = storage.footprint;
    facts.push_back({"layout", withReason(footprint.layout, footprint.layoutReason.text())});
    if (!block.bytes) {
        facts.push_back({"size", bytesText(storage, block, NumberFormat::Decimal)});
        facts.push_back({"needs", qs(listed(storage.needs))});
        return;
    }
    const Bytes slot = wholeBytes(footprint.slotBits);
    if (const Bytes data = wholeBytes(footprint.dataBits); data < slot) {
        facts.push_back({"data", sizeText(data, format)});
        facts.push_back({"padding", withReason(sizeText(slot - data, format).toStdString(), footprint.padding.text())});
    }
    const Bytes stride = strideFor(storage, block.versions);
    if (block.versions > 1) {
        facts.push_back(
            {"one version", sizeText(slot, format) + (stride > slot ? ", spaced " + sizeText(stride, format) : "")});
    }
    if (block.versions > 1 || choice.versions) {
        facts.push_back({"versions", versionsText(storage, block, choice)});
    }
    facts.push_back({"in all", sizeText(*block.bytes, format)});
}

void addPlaceFacts(std::vector<Fact>& facts, const Session& session, StorageId id) {
    const Storage& storage = session.storage(id);
    for (const Block& block : std::ranges::equal_range(session.document.outcome().blocks, id, {}, &Block::storage)) {
        const QString label = block.space == Space::Common ? "bytes" : "bytes on " + qs(spaceName(block.space));
        const std::optional<ByteRange> range = block.range();
        facts.push_back({label, range ? rangeText(*range, session.format()) + (block.exact ? "" : ", an estimate")
                                      : offsetText(storage, block, session.format())});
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
        return "unused";
    }
    return block.broken && storage.footprint.certainty == Certainty::Known ? "no room" : "unknown";
}

QString countText(const Block& block) {
    return (block.openCount && block.versions > 1 ? "≤" : "") + QString::number(block.versions);
}

QString bytesText(const Storage& storage, const Block& block, NumberFormat format) {
    if (block.bytes) {
        return sizeText(*block.bytes, format);
    }
    return block.dropped ? "–" : storage.footprint.certainty == Certainty::RunTime ? "run time" : "unknown";
}

QString standingOf(const Session& session, StorageId id) {
    const Storage& storage = session.storage(id);
    const Block* block = session.document.outcome().blockOf(id);
    if (block == nullptr) {
        return storage.scale.tile != kNoStorage ? "scale-factor handle" : "outside the pools";
    }
    QStringList parts{qs(session.pool(storage.pool).name)};
    parts.append(storage.hidden                ? "compiler's scratch"
                 : block->dropped              ? "never used"
                 : storage.address.fixedOffset ? "placed by the source"
                 : block->pinned               ? "pinned"
                                               : "free");
    if (session.choice(id).locked) {
        parts.append("locked");
    }
    return parts.join(" · ");
}

std::vector<Fact> bufferFacts(const Session& session, StorageId id) {
    const Storage& storage = session.storage(id);
    const Kernel& kernel = session.document.kernel();
    std::vector<Fact> facts{{"needed by", qs(storage.hiddenReason.text())},
                            {"shape", shapeText(storage.shape)},
                            {"element", elementText(storage)}};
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
    facts.insert(facts.end(),
                 {{storage.ownership.owned == true ? "owner" : "no owner", qs(storage.ownership.reason.text())},
                  {"views", qs(join(storage.views, ", "))},
                  {"scale handle", qs(nameOf(storage.scale.handle))},
                  {"follows", qs(nameOf(storage.scale.tile))},
                  {"moves with it", qs(listed(followers))},
                  {"phase", phased ? qs(kernel.phases[static_cast<std::size_t>(storage.address.phase)]) : ""},
                  {"cannot move", qs(storage.address.immovable)}});
    std::vector<Fact> ties;
    for (const auto& [kind, names] : tiesOf(session.document.situation(), id)) {
        ties.push_back({kind, names});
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
    return {{"names", qs(join(names, ", ")) + (ids.size() > kNamed ? ", …" : "")},
            {"in all", (lacksSizes ? "≥ " : "") + sizeText(bytes, session.format())},
            {"padding", padding > 0 ? sizeText(padding, session.format()) : "none"},
            {"pinned", QString("%1 of %2").arg(pinned).arg(ids.size())}};
}

std::vector<Fact> kernelFacts(const Session& session) {
    const Kernel& kernel = session.document.kernel();
    const Outcome& outcome = session.document.outcome();
    std::vector<Fact> facts;
    for (PoolId id = 0; id < std::ssize(kernel.pools); ++id) {
        if (const PoolOutcome& pool = outcome.pools[static_cast<std::size_t>(id)]; !pool.blocks.empty()) {
            const PoolUse use = useOf(kernel, outcome, id);
            facts.push_back({qs(use.pool), QString("%1, %2, %3")
                                               .arg(qs(counted(std::ssize(pool.blocks), "block")),
                                                    usedText(use, session.format()), leftText(use, session.format()))});
        }
    }
    return facts;
}

}  // namespace tileplan::ui
