#pragma once

#include <QFont>
#include <QHash>
#include <QStaticText>
#include <array>

namespace tileplan::ui {

enum class Face { Title, Body, Name, Small, SmallBold };

/// The rulers' fonts. It keeps the texts that it has laid out, which is most of what a frame would otherwise cost.
class Typesetter {
public:
    explicit Typesetter(const QFont& base);

    const QFont& font(Face face) const { return faces_[static_cast<std::size_t>(face)].font; }
    double height(Face face) const { return faces_[static_cast<std::size_t>(face)].height; }
    /// Plain text on one line.
    QStaticText text(Face face, const QString& words) const;
    double width(Face face, const QString& words) const { return text(face, words).size().width(); }
    /// Cut short with an ellipsis if it is wider than `room`.
    QString fitted(Face face, const QString& words, double room, Qt::TextElideMode cut = Qt::ElideRight) const;

private:
    struct Cut {
        QFont font;
        double height = 0;
        mutable QHash<QString, QStaticText> texts;
    };

    std::array<Cut, 5> faces_;
};

}  // namespace tileplan::ui
