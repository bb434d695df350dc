#pragma once

#include <QMainWindow>
#include <memory>

#include "ui/document/session.h"

namespace tileplan::ui {

class Notices;
class Pages;
class Recovery;
class Workspace;
struct WindowParts;

/// The size of a screenshot, and of a new window where the screen has room for it.
inline constexpr QSize kWindowSize{1400, 840};

class MainWindow : public QMainWindow {
public:
    /// The document may be opening, but is not yet open. With stored preferences the window also keeps unsaved work
    /// safe from a crash, and offers what an earlier one left.
    explicit MainWindow(const Session& session);
    ~MainWindow() override;

    /// Shows the window with the least delay to the rulers: it gives the document a moment to open, so that they are
    /// in the first frame, and leaves the panels for the second.
    void showRulersFirst();

    Pages& pages() const { return *pages_; }
    Workspace& workspace() const { return *workspace_; }
    /// Whether anything is still being read, searched or refreshed.
    bool isBusy() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void connectParts();
    void say(const QString& message);
    void showTitle();
    void showOpened();
    void rememberFile();
    void followPage();

    Session session_;
    Workspace* workspace_;
    Pages* pages_ = nullptr;
    Notices* notices_ = nullptr;
    Recovery* recovery_ = nullptr;
    std::unique_ptr<WindowParts> parts_;
    /// The user has answered for their unsaved work.
    bool mayClose_ = false;
    bool firstFrameDue_ = false;
};

}  // namespace tileplan::ui
