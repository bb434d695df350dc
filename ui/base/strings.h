#pragma once

#include <QCoreApplication>
#include <QString>
#include <QStringList>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/base/language.h"
#include "planner_core/base/message.h"

// Between the core's UTF-8 and Qt's strings.
namespace tileplan::ui {

/// Ui::tr("Pin %1") is the editor's text in the user's language. One context serves all classes and functions.
class Ui {
    Q_DECLARE_TR_FUNCTIONS(tileplan::ui::Ui)
};

QString qs(std::string_view text);
/// In the user's language.
QString qs(const std::same_as<Message> auto& message) {
    return qs(message.shown());
}
QStringList toStringList(const std::vector<std::string>& texts);
QString pathText(const std::filesystem::path& path);
std::filesystem::path toPath(const QString& text);

/// What `make` returns while the language is English: for what goes into a file or is copied.
auto inEnglish(const std::invocable auto& make) {
    const InEnglish english;
    return make();
}

/// `one` or `other`, with the count in place of %1.
QString plural(std::int64_t count, const QString& one, const QString& other);
/// "label: text"
QString labelled(const QString& label, const QString& text);
/// "a, b, c", for phrases. For names there is listOf().
QString withCommas(const QStringList& phrases);
/// Those that are not empty, one after another.
QString sentences(const QStringList& all);

/// For a tooltip, which would otherwise take text that looks like markup for markup.
QString plainToolTip(const QString& text);
/// For a button, a tab or a menu entry, which would otherwise take "&" for the mark of a mnemonic.
QString plainCaption(QString text);
/// "File", of "&File" and of a translation's "File(&F)".
QString withoutMnemonic(QString caption);

}  // namespace tileplan::ui
