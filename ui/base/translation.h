#pragma once

#include <QTranslator>

namespace tileplan::ui {

/// While it lives, Ui::tr() and Qt's own dialogs speak language(). It needs the QApplication, and setLanguage() before.
class Translation : public QTranslator {
public:
    Translation();

    bool isEmpty() const override { return false; }
    QString translate(const char* context, const char* text, const char* meaning, int count) const override;

private:
    QTranslator ofQt_;
};

}  // namespace tileplan::ui
