#include "ui/theme/fonts.h"

#include <QFontDatabase>
#include <QGuiApplication>
#include <QLibrary>
#include <algorithm>

#include "planner_core/base/language.h"

namespace tileplan::ui {
namespace {

/// Desktops ask for 9 to 11 points. A dense tool looks right in this range; a larger font is a choice that we keep.
constexpr double kLeastPoints = 9.5;
constexpr double kMostPoints = 10;
constexpr double kDeliberatePoints = 12.5;

/// Empty if none is.
QString firstInstalled(std::initializer_list<const char*> wanted) {
    // hasFamily() would take a millisecond for each name.
    static const QStringList installed = QFontDatabase::families();
    for (const char* family : wanted) {
        if (installed.contains(QLatin1String(family))) {
            return QLatin1String(family);
        }
    }
    return {};
}

/// The first of `wanted` that is installed, or else the family of the system's font. A font that lists a missing
/// family falls back to any font at all, and not to the system's.
QString familyOf(std::initializer_list<const char*> wanted, QFontDatabase::SystemFont fallback) {
    const QString family = firstInstalled(wanted);
    return family.isEmpty() ? QFontDatabase::systemFont(fallback).family() : family;
}

/// Left to itself, fontconfig may give Chinese the Japanese forms of its characters.
QStringList withChinese(const QString& family) {
    const QString chinese =
        language() == Language::Chinese
            ? firstInstalled({"Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "WenQuanYi Micro Hei"})
            : QString();
    return chinese.isEmpty() ? QStringList{family} : QStringList{family, chinese};
}

}  // namespace

std::jthread preloadFonts() {
    // By name, so as to get the copy that Qt has loaded.
    const auto init = reinterpret_cast<int (*)()>(QLibrary::resolve(QStringLiteral("fontconfig"), 1, "FcInit"));
    return std::jthread([init] {
        if (init != nullptr) {
            init();
        }
    });
}

QFont interfaceFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::GeneralFont);
    font.setFamilies(withChinese(familyOf({"Inter", "Inter Variable"}, QFontDatabase::GeneralFont)));
    if (font.pointSizeF() > 0 && font.pointSizeF() < kDeliberatePoints) {
        font.setPointSizeF(std::clamp(font.pointSizeF(), kLeastPoints, kMostPoints));
    }
#if QT_VERSION >= QT_VERSION_CHECK(6, 7, 0)
    font.setFeature("calt", 0);
#else
    // Inter's contextual alternates would turn the x of 0x4000 into a multiplication sign.
    font.setStyleStrategy(QFont::PreferNoShaping);
#endif
    return font;
}

QFont codeFont() {
    QFont font = scaledFont(QGuiApplication::font(), 0.95);
    static const QString family = familyOf({"JetBrains Mono", "DejaVu Sans Mono"}, QFontDatabase::FixedFont);
    font.setFamilies(withChinese(family));
    font.setStyleHint(QFont::Monospace, font.styleStrategy());
    return font;
}

QFont scaledFont(QFont font, double scale, QFont::Weight weight) {
    if (font.pointSizeF() > 0) {
        font.setPointSizeF(font.pointSizeF() * scale);
    } else {
        font.setPixelSize(qRound(font.pixelSize() * scale));
    }
    font.setWeight(weight);
    return font;
}

}  // namespace tileplan::ui
