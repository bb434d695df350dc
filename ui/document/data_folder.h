#pragma once

#include <QString>
#include <filesystem>
#include <vector>

// What the editor keeps in the user's data folder.
namespace tileplan::ui {

/// A folder below the editor's own, made if need be.
QString dataFolder(const QString& name);

struct Example {
    QString file;
    /// For Ui::tr().
    const char* title;
};

/// The first opens when no file is given.
const std::vector<Example>& examples();
/// The user's own copy of an example, which they may write to; made at first use. Throws InputError.
std::filesystem::path copyOfExample(const Example& example);
bool isExampleCopy(const QString& path);

}  // namespace tileplan::ui
