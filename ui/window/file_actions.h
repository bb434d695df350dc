#pragma once

#include <QObject>
#include <functional>

#include "ui/document/session.h"

class QMenu;

namespace tileplan::ui {

struct Example;
class Workspace;

/// Opening, saving and exporting, with their dialogs. None waits for its dialog, and none drops unsaved work unasked.
class FileActions : public QObject {
    Q_OBJECT

public:
    using Then = std::function<void()>;

    FileActions(const Session& session, Workspace& workspace, QWidget* window);

    void newDesign();
    void chooseFile();
    void chooseFolder();
    /// A file or a folder.
    void open(const QString& path);
    /// The kernel that `request` names, with its values.
    void open(const std::filesystem::path& file, const ReadRequest& request);
    /// Fills the menu with the dialects. Each opens what `opening` then gives, as --dialect does.
    void offerDialects(QMenu* menu, const std::function<Document::Opening()>& opening);
    /// Asks where the open work's source is now.
    void findSource();
    /// Another kernel of the same file, without this one's edits and values.
    void openKernel(const std::string& name);
    void openExample(const Example& example);

    /// `then` runs if and when the work is saved.
    void save(const Then& then = {});
    void savePlanAs(const Then& then = {});
    /// Saves over a version of the plan file that the user has been told of.
    void overwritePlan(const FileVersion& version, const Then& then = {});
    void writeToSource(const Then& then = {});
    /// Runs `then` once there is no unsaved work, or the user has let it go.
    void whenSaved(const Then& then);

    /// Each compares the plan with the compiler's output.
    void pasteOutput();
    void chooseOutput();

    void exportCode();
    void exportImage();
    void exportMarkdown();
    void copyCode();
    void copyMarkdown();

    /// Reports a failure; an empty message is none.
    void complain(const QString& message);

signals:
    void statusMessage(const QString& message);
    void failed(const QString& message);
    void folderWanted(const QString& path);

private:
    /// Whether `work` got through without an InputError.
    bool attempt(const std::function<void()>& work);
    void savePlan(const std::filesystem::path& path, const Then& then);
    void askAboutChangedPlan(const FileVersion& found, const Then& then);
    void askWhatToOpen(const QString& title, const QString& filter, const std::function<void(const QString&)>& chosen);
    /// `filters` are such as "PNG (*.png)"; a name typed with no suffix gets that of the chosen filter.
    void askWhereToSave(const QString& title, const QString& name, const QStringList& filters,
                        const std::function<void(const QString&)>& chosen);
    void exportTo(const QString& title, const QString& name, const QStringList& filters,
                  const std::function<void(const QString&)>& write);
    QString folder() const;
    QString stem() const;

    Session session_;
    Workspace& workspace_;
    QWidget* window_;
};

}  // namespace tileplan::ui
