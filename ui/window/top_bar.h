#pragma once

#include <QToolBar>

#include "ui/document/session.h"

class QComboBox;
class QLabel;

namespace tileplan::ui {

class Commands;
class FileActions;
class VerdictPill;

/// The kernel and the target, the main commands, and the verdict.
class TopBar : public QToolBar {
public:
    TopBar(const Session& session, FileActions& files);

    void populate(const Commands& commands);
    void pickKernel();
    void pickTarget();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void makeRoom();
    QAction* addButton(QAction* action, bool primary = false);
    void listChoices();
    void showStatus();
    void showProgress();
    void chooseKernel(int index);
    void chooseTarget(int index);

    Session session_;
    FileActions& files_;
    QComboBox* kernels_;
    QComboBox* targets_;
    QLabel* busy_;
    VerdictPill* verdict_;
    /// The main button is one or the other.
    QAction* write_ = nullptr;
    QAction* export_ = nullptr;
    QAction* cancel_ = nullptr;
    /// What the reading under way has come to.
    QString step_;
    /// What gives way to the verdict in a narrow window, in that order. The menus have it all.
    QList<QAction*> spare_;
};

}  // namespace tileplan::ui
