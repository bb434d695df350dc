#pragma once

#include <QFont>
#include <thread>

namespace tileplan::ui {

/// Has fontconfig read its settings and its list of fonts on another thread, while the QApplication is made and waits
/// for the display. Join it before the first use of a font.
std::jthread preloadFonts();

/// Inter where it is installed, else the system's font.
QFont interfaceFont();
/// For code, names and addresses; sized to go with the application's font.
QFont codeFont();
/// `font` at `scale` times its size.
QFont scaledFont(QFont font, double scale, QFont::Weight weight = QFont::Normal);

}  // namespace tileplan::ui
