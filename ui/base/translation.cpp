#include "ui/base/translation.h"

#include <QCoreApplication>
#include <QLibraryInfo>
#include <tuple>

#include "planner_core/base/language.h"

namespace tileplan::ui {

namespace {

/// Newer versions of Qt have these texts, and no translation of them.
[[maybe_unused]] constexpr const char* kLackedByQt[] = {QT_TRANSLATE_NOOP("QFileDialog", "&Look in:"),
                                                        QT_TRANSLATE_NOOP("QFileDialog", "Files of &type:")};

}  // namespace

Translation::Translation() {
    if (tileplan::language() == Language::Chinese && load(":/translations/editor_zh_CN.qm")) {
        // Without it, only Qt's own dialogs and menus stay English.
        std::ignore = ofQt_.load("qtbase_zh_CN", QLibraryInfo::path(QLibraryInfo::TranslationsPath));
        QCoreApplication::installTranslator(this);
    }
}

QString Translation::translate(const char* context, const char* text, const char* meaning, int count) const {
    if (tileplan::language() == Language::English) {
        return {};
    }
    const QString own = QTranslator::translate(context, text, meaning, count);
    return own.isNull() ? ofQt_.translate(context, text, meaning, count) : own;
}

}  // namespace tileplan::ui
