#pragma once

#include <QObject>
#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "planner_core/placement/arrange.h"
#include "ui/document/reading.h"
#include "ui/document/shared_edits.h"

class QUndoStack;

namespace tileplan {
struct PreparedWrite;
}

namespace tileplan::ui {

class History;
class Job;
class SourceWatcher;
struct Revision;

/// What a window has open: a project, its plan and its outcome, the undo stack, and the state of the files behind
/// them. Source is read in the background, and input that cannot be read changes nothing.
class Document : public QObject {
    Q_OBJECT

public:
    /// How to open something. Both functions run in the background, and may throw InputError.
    struct Opening {
        std::function<Project()> project;
        /// Optional: changes the project's edits once its kernel is known.
        std::function<Edits(const Kernel&, Edits)> edit;
        /// Where the plan is saved; empty if nowhere yet.
        std::filesystem::path planFile;
        /// What the user asked for. If it fails while nothing is open, it is tried again when this file changes.
        std::filesystem::path file;
        /// The project is not what any file holds.
        bool unsaved = false;
    };

    explicit Document(QObject* parent = nullptr);
    ~Document() override;

    /// Source or a plan file. Ends in opened() or openFailed().
    void open(const std::filesystem::path& path);
    void open(const Opening& opening);
    void newDesign();
    /// Reads the source again and keeps the edits. This happens by itself when the source changes on disk.
    void reload();
    /// These two throw InputError.
    void savePlan(const std::filesystem::path& path);
    void writeSource(const PreparedWrite& write);

    bool isOpen() const { return revision_ != nullptr; }
    bool isReading() const;
    bool canReload() const { return isOpen() ? !isDesign() : failed_.has_value(); }
    bool isDesign() const;
    /// Whether there is a source to write to.
    bool hasSource() const;
    /// Whether the pins or counts differ from the source's own.
    bool differsFromSource() const;
    bool hasUnsavedWork() const;
    const std::filesystem::path& sourcePath() const { return source_; }
    /// Whether the file is the source, or one that it imports or includes.
    bool isSource(const QString& path) const;
    const std::filesystem::path& planFile() const { return planFile_; }
    /// The plan file, or else the source. Empty for a design that was never saved.
    const std::filesystem::path& file() const { return planFile_.empty() ? source_ : planFile_; }
    /// Why the source as it now is on disk cannot be read; empty if it can.
    const QString& reloadError() const { return reloadError_; }
    QUndoStack& undoStack();

    // All below is for an open document.

    const std::shared_ptr<const Reading>& reading() const { return reading_; }
    const Kernel& kernel() const { return *reading()->kernel; }
    const Plan& plan() const { return plan_; }
    const Outcome& outcome() const { return *outcome_; }
    /// For background work to hold on to.
    std::shared_ptr<const Outcome> sharedOutcome() const { return outcome_; }
    Situation situation() const { return {kernel(), plan_, *outcome_}; }
    const Edits& edits() const { return edits_; }
    Project project() const;

    /// One undo step. False, after refused(), if a change cannot be made.
    bool apply(const std::vector<Change>& changes, const QString& title);
    void setEdits(const Edits& edits, const QString& title);

    /// The request being read, or else the one that was.
    const ReadRequest& request() const;
    /// One undo step, once it is read; or requestFailed(). Another kernel starts without edits.
    void setRequest(ReadRequest request, const QString& title);
    /// Takes the project's design, request and edits at once, as one undo step. Returns why not; empty if it did.
    QString reviseDesign(const Project& project, const QString& title);

    void beginDrag();
    /// `changes` apply to the plan as it was at beginDrag().
    void dragTo(const std::vector<Change>& changes);
    void commitDrag(const QString& title);
    void abortDrag();
    bool isDragging() const { return dragStart_.has_value(); }

signals:
    void opened();
    void openFailed(const QString& message);
    void requestFailed(const QString& message);
    void refused(const QString& reason);
    /// Storage ids change their meaning between these two. planChanged() follows.
    void kernelAboutToChange();
    void kernelChanged();
    /// The plan, the outcome or isDragging() has changed.
    void planChanged();
    /// Any of the file names, isReading(), hasUnsavedWork() and reloadError() may have changed.
    void statusChanged();

private:
    void adopt(const Opening& opening, const Project& project, Reading reading);
    void push(const std::shared_ptr<const Reading>& reading, const Edits& edits, const QString& title);
    void restore(const std::shared_ptr<Revision>& revision);
    /// Throws InputError.
    std::shared_ptr<const Reading> readNow(const Subject& subject) const;
    void show(std::shared_ptr<Revision> revision, std::shared_ptr<const Reading> reading);
    void finishReload(Reading reading);
    void setPlan(Plan plan);
    QStringList sourceFiles() const;

    std::filesystem::path source_;
    std::filesystem::path planFile_;
    std::shared_ptr<Revision> revision_;
    /// The revision that is on disk, if any is.
    std::shared_ptr<Revision> saved_;
    std::shared_ptr<const Reading> reading_;
    RecentReadings recent_;
    SharedEdits sourceEntries_;
    /// The revision's, in one piece.
    Edits edits_;
    Plan plan_;
    std::shared_ptr<const Outcome> outcome_;
    std::optional<Plan> dragStart_;

    /// While nothing is open: what could not be opened.
    std::optional<Opening> failed_;
    ReadRequest pendingRequest_;
    int generation_ = 0;
    QString reloadError_;

    std::unique_ptr<History> history_;
    std::unique_ptr<SourceWatcher> watcher_;
    Job* opener_;
    Job* reader_;
    Job* reloader_;
};

}  // namespace tileplan::ui
