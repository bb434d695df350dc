#include "ui/ruler/paint/block_look.h"

namespace tileplan::ui {

std::optional<Glyph> glyphOf(const Situation& shown, const Block& block) {
    const Choice& choice = shown.plan.choices[block.storage];
    if (shown.kernel.storages[block.storage].hidden) {
        return Glyph::Scratch;
    }
    if (choice.offsetState == EntryState::Invalid) {
        return Glyph::BarredPin;
    }
    if (choice.locked) {
        return Glyph::Lock;
    }
    return block.pinned ? std::optional(Glyph::Pin) : std::nullopt;
}

double glyphRoom(std::optional<Glyph> glyph) {
    return glyph ? kGlyphSize + 1 : 0;
}

QColor inkOf(Glyph glyph, const Theme& theme) {
    return glyph == Glyph::BarredPin ? theme.error.ink : theme.text;
}

BlockLook lookOf(const Storage& storage, const Block& block, const QColor& colour, const Theme& theme) {
    const QColor deep = mix(colour, theme.text, theme.dark ? 0.3 : 0.4);
    BlockLook look{mix(theme.panel, colour, theme.dark ? 0.66 : 0.55), {deep}};
    if (block.pinned || (storage.address.fixedOffset && !storage.hidden)) {
        look = {colour, {mix(colour, theme.text, theme.dark ? 0.7 : 0.85)}};
    } else if (storage.hidden) {
        look.edge.style = Qt::DotLine;
    } else if (!block.exact) {
        look = {mix(theme.panel, colour, theme.dark ? 0.5 : 0.38), {deep, 1, Qt::DashLine}};
    }
    if (block.broken) {
        look.edge = {theme.error.ink, 2};
    }
    return look;
}

}  // namespace tileplan::ui
