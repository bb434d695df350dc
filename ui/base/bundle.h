#pragma once

#include <QProcessEnvironment>

namespace tileplan::ui {

/// In a bundle, points Qt at the bundle's own plugins, fonts and keyboard data, whatever the user's conda has set. Call
/// it before anything else of Qt.
void useFilesOfBundle();

/// The environment from before that, for the programs that the editor starts.
const QProcessEnvironment& environmentOfUser();

}  // namespace tileplan::ui
