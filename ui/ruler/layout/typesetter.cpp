#include "ui/ruler/layout/typesetter.h"

#include <QFontMetricsF>
#include <cmath>

#include "ui/theme/fonts.h"

namespace tileplan::ui {
namespace {

/// For each face. A drag makes new texts without end.
constexpr qsizetype kMostTextsKept = 1024;

}  // namespace

Typesetter::Typesetter(const QFont& base)
    : faces_{{{scaledFont(base, 1.1, QFont::Bold)},
              {scaledFont(base, 0.95)},
              {scaledFont(base, 0.95, QFont::DemiBold)},
              {scaledFont(base, 0.85)},
              {scaledFont(base, 0.85, QFont::DemiBold)}}} {
    for (Cut& cut : faces_) {
        cut.height = std::ceil(QFontMetricsF(cut.font).height());
    }
}

QStaticText Typesetter::text(Face face, const QString& words) const {
    const Cut& cut = faces_[static_cast<std::size_t>(face)];
    if (const auto kept = cut.texts.constFind(words); kept != cut.texts.constEnd()) {
        return *kept;
    }
    if (cut.texts.size() >= kMostTextsKept) {
        cut.texts.clear();
    }
    QStaticText text(words);
    text.setTextFormat(Qt::PlainText);
    text.prepare(QTransform(), cut.font);
    return *cut.texts.insert(words, text);
}

QString Typesetter::fitted(Face face, const QString& words, double room, Qt::TextElideMode cut) const {
    return width(face, words) <= room + 0.5 ? words : QFontMetricsF(font(face)).elidedText(words, cut, room);
}

}  // namespace tileplan::ui
