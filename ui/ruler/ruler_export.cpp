#include "ui/ruler/ruler_export.h"

#include <QBuffer>
#include <QGuiApplication>
#include <QPainter>
#include <QRegularExpression>
#include <QScreen>
#include <QSvgGenerator>
#include <algorithm>

#include "planner_core/base/language.h"
#include "planner_core/source/source_file.h"
#include "ui/ruler/ruler_scene.h"
#include "ui/theme/theme.h"

namespace tileplan::ui {
namespace {

constexpr int kLeastHeight = 80;

/// A scene that is as high as its rulers need.
class Picture {
public:
    Picture(RulerState state, int width) : scene_(QGuiApplication::font(), withoutSelection(std::move(state))) {
        scene_.resize(QSizeF(width, 8 * kLeastHeight));
        if (scene_.rulers().empty()) {
            scene_.resize(QSizeF(width, kLeastHeight));
        }
        size_ = {width, std::max(kLeastHeight, static_cast<int>(scene_.height()))};
    }

    QSize size() const { return size_; }

    void paintOn(QPaintDevice* device, const Theme& theme) const {
        QPainter painter(device);
        scene_.paint(painter, theme, {}, QRectF(QPointF(), size_));
    }

private:
    static RulerState withoutSelection(RulerState state) {
        state.selection.clear();
        state.problem = -1;
        return state;
    }

    RulerScene scene_;
    QSize size_;
};

}  // namespace

QImage rulerImage(const RulerState& state, const Theme& theme, int width, double scale) {
    const InEnglish english;
    const Picture picture(state, width);
    QImage image(picture.size() * scale, QImage::Format_RGB32);
    image.setDevicePixelRatio(scale);
    picture.paintOn(&image, theme);
    return image;
}

QByteArray rulerSvg(const RulerState& state, const Theme& theme, int width) {
    const InEnglish english;
    const Picture picture(state, width);
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setSize(picture.size());
    svg.setViewBox(QRect(QPoint(), picture.size()));
    // Text was measured for the screen.
    svg.setResolution(qRound(QGuiApplication::primaryScreen()->logicalDotsPerInchY()));
    // Qt 6.4 writes these two unescaped, so nothing of the user's goes in them.
    svg.setTitle(QStringLiteral("On-chip memory layout"));
    svg.setDescription(QStringLiteral("Drawn by tileplan"));
    picture.paintOn(&svg, theme);
    // Where the font is missing, a viewer would otherwise take one with serifs.
    const QString family = "font-family=\"" + QGuiApplication::font().family();
    // XML has no way to write these, and Qt passes them on from a name.
    static const QRegularExpression forbidden(R"([\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}])");
    return QString::fromUtf8(buffer.data())
        .replace(family + '"', family + ", sans-serif\"")
        .replace(forbidden, QChar(QChar::ReplacementCharacter))
        .toUtf8();
}

void exportRulers(const RulerState& state, const Theme& theme, const QString& path) {
    const SourcePos where{.file = path.toStdString()};
    const bool svg = path.endsWith(QLatin1String(".svg"), Qt::CaseInsensitive);
    if (!svg && !path.endsWith(QLatin1String(".png"), Qt::CaseInsensitive)) {
        throw InputError("the name of a picture must end in .png or .svg", where);
    }
    QBuffer bytes;
    if (svg) {
        bytes.setData(rulerSvg(state, theme));
    } else if (!rulerImage(state, theme).save(&bytes, "PNG")) {
        throw InputError("the picture is too large to draw", where);
    }
    writeFileAtomically(where.file, bytes.data().toStdString());
}

}  // namespace tileplan::ui
