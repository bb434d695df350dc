#pragma once

#include <QString>
#include <QStringList>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// Between the core's UTF-8 and Qt's strings.
namespace tileplan::ui {

QString qs(std::string_view text);
QStringList toStringList(const std::vector<std::string>& texts);
QString pathText(const std::filesystem::path& path);
std::filesystem::path toPath(const QString& text);

/// For a tooltip, which would otherwise take text that looks like markup for markup.
QString plainToolTip(const QString& text);
/// For a button, a tab or a menu entry, which would otherwise take "&" for the mark of a mnemonic.
QString plainCaption(QString text);

}  // namespace tileplan::ui
