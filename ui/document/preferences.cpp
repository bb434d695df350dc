#include "ui/document/preferences.h"

#include <QFileInfo>
#include <QSettings>
#include <algorithm>

namespace tileplan::ui {
namespace {

constexpr qsizetype kRecentFiles = 10;

template <typename Enum>
Enum enumOf(const QVariant& value, Enum last) {
    return static_cast<Enum>(std::clamp(value.toInt(), 0, static_cast<int>(last)));
}

}  // namespace

Preferences::Preferences(Keeping keeping) {
    if (keeping == Keeping::Stored) {
        settings_ = std::make_unique<QSettings>(QSettings::IniFormat, QSettings::UserScope, "tileplan", "editor");
    }
    view_.format = enumOf(value("view/numbers"), NumberFormat::KiB);
    view_.banks = value("view/banks", view_.banks).toBool();
    view_.hints = value("view/hints", view_.hints).toBool();
    view_.snap = value("view/snap", view_.snap).toBool();
}

Preferences::~Preferences() = default;

void Preferences::setView(const RulerOptions& view) {
    view_ = view;
    setValue("view/numbers", static_cast<int>(view.format));
    setValue("view/banks", view.banks);
    setValue("view/hints", view.hints);
    setValue("view/snap", view.snap);
    emit changed();
}

ThemeChoice Preferences::theme() const {
    return enumOf(value("view/theme"), ThemeChoice::Dark);
}

void Preferences::setTheme(ThemeChoice theme) {
    setValue("view/theme", static_cast<int>(theme));
    emit themeChanged(theme);
    emit changed();
}

std::optional<Language> Preferences::language() const {
    const QString name = value("view/language").toString();
    return name == "en" ? Language::English : name == "zh_CN" ? std::optional(Language::Chinese) : std::nullopt;
}

void Preferences::setLanguage(std::optional<Language> chosen) {
    setValue("view/language", !chosen ? "system" : *chosen == Language::Chinese ? "zh_CN" : "en");
    emit changed();
}

WriteOptions Preferences::writeOptions() const {
    const QVariant chosen = value("write/spelling");
    return chosen.isValid() ? WriteOptions{.fallbackSpelling = enumOf(chosen, Spelling::Addresses)} : WriteOptions{};
}

void Preferences::setSpelling(Spelling spelling) {
    setValue("write/spelling", static_cast<int>(spelling));
    emit changed();
}

QStringList Preferences::recentFiles() const {
    return value("files/recent").toStringList();
}

void Preferences::addRecentFile(const QString& path) {
    const QString absolute = QFileInfo(path).absoluteFilePath();
    QStringList files = recentFiles();
    files.removeAll(absolute);
    files.prepend(absolute);
    setValue("files/recent", files.mid(0, kRecentFiles));
}

void Preferences::clearRecentFiles() {
    setValue("files/recent", QStringList());
}

QVariant Preferences::value(const QString& key, const QVariant& fallback) const {
    return settings_ ? settings_->value(key, fallback) : transient_.value(key, fallback);
}

void Preferences::setValue(const QString& key, const QVariant& value) {
    if (settings_) {
        settings_->setValue(key, value);
    } else {
        transient_[key] = value;
    }
}

}  // namespace tileplan::ui
