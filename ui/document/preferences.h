#pragma once

#include <QObject>
#include <QVariant>
#include <memory>
#include <optional>

#include "planner_core/base/language.h"
#include "planner_core/dialects/dialect.h"
#include "ui/ruler/ruler_state.h"
#include "ui/theme/appearance.h"

class QSettings;

namespace tileplan::ui {

/// What the user has chosen, as opposed to what they have made.
class Preferences : public QObject {
    Q_OBJECT

public:
    enum class Keeping {
        /// In the user's settings file.
        Stored,
        /// Starts from the defaults and leaves nothing behind: for pictures that must not depend on who takes them.
        Transient,
    };

    explicit Preferences(Keeping keeping);
    ~Preferences() override;

    bool isStored() const { return settings_ != nullptr; }

    const RulerOptions& view() const { return view_; }
    void setView(const RulerOptions& view);
    ThemeChoice theme() const;
    void setTheme(ThemeChoice theme);
    /// Nothing for that of the environment.
    std::optional<Language> language() const;
    void setLanguage(std::optional<Language> chosen);
    WriteOptions writeOptions() const;
    void setSpelling(Spelling spelling);

    /// The latest first.
    QStringList recentFiles() const;
    void addRecentFile(const QString& path);
    void clearRecentFiles();

    /// For what only one part of the window needs, such as its layout.
    QVariant value(const QString& key, const QVariant& fallback = {}) const;
    void setValue(const QString& key, const QVariant& value);

signals:
    /// The view, the theme, the language or the spelling.
    void changed();
    void themeChanged(tileplan::ui::ThemeChoice theme);

private:
    std::unique_ptr<QSettings> settings_;
    QVariantMap transient_;
    RulerOptions view_;
};

}  // namespace tileplan::ui
