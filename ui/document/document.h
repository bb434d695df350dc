#pragma once

#include <QObject>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "planner_core/placement/arrange.h"
#include "planner_core/repair/fit.h"
#include "ui/document/reading.h"
#include "ui/document/shared_edits.h"

class QUndoStack;

namespace tileplan {
struct Checked;
struct CheckRequest;
struct CheckSteps;
struct Comparison;
struct CompilerOutput;
struct PreparedWrite;
}  // namespace tileplan

namespace tileplan::ui {

class FileWatcher;
class History;
class Job;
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
        /// What the user asked for. If it fails while nothing is open, it is tried again when this file changes.
        std::filesystem::path file;
        /// The project is not what any file holds.
        bool unsaved = false;
    };

    struct ChangedPlan {
        FileVersion version;
        /// Why it cannot be opened; empty if it can.
        QString error;
    };

    explicit Document(QObject* parent = nullptr);
    ~Document() override;

    /// Source or a plan file. Ends in opened() or openFailed().
    void open(const std::filesystem::path& path);
    void open(const Opening& opening);
    void newDesign();
    /// Opens the same work on another copy of its source, or settles that this one is meant.
    void chooseSource(const std::filesystem::path& path);
    /// Reads the source and the plan file again. This happens by itself when either changes on disk. The edits stay,
    /// unless the plan file has changed and they were all saved.
    void reload();
    /// Reloads if anything has changed, without waiting to be told.
    void lookAtFiles();
    /// Takes the plan file as it now is, also in place of unsaved changes. Undo brings those back.
    void revertToPlanFile();
    /// Saves the plan in place of that version of a file. Both throw InputError, or FileChanged.
    void savePlan(const FileVersion& replaced);
    void writeSource(const PreparedWrite& write);

    /// Gives up the file or the values that the user has asked for, and keeps what is shown.
    void cancelReading();
    bool canCancelReading() const;

    bool isOpen() const { return revision_ != nullptr; }
    bool isReading() const;
    /// Whether it reads, or looks for late problems.
    bool isBusy() const;
    bool canReload() const { return isOpen() ? !file().empty() : failed_.has_value(); }
    bool isDesign() const;
    /// Whether there is a source to write to.
    bool hasSource() const;
    /// Whether the pins or counts differ from the source's own.
    bool differsFromSource() const;
    bool hasUnsavedWork() const;
    const std::filesystem::path& sourcePath() const { return source_; }
    /// Whether the file is the plan file, the source, or one that the source imports or includes.
    bool reads(const std::filesystem::path& path) const;
    /// As it was last read or saved. Its path is empty if this work has none.
    const FileVersion& planFile() const;
    /// Set while the plan file is another version than planFile(), and has not been taken.
    const ChangedPlan* changedPlan() const {
        return changedPlan_ && !planFile().path.empty() ? &*changedPlan_ : nullptr;
    }
    /// The plan file, or else the source. Empty for a design that was never saved.
    const std::filesystem::path& file() const { return planFile().path.empty() ? source_ : planFile().path; }
    /// As Project::sourceCopy.
    const std::filesystem::path& sourceCopy() const { return sourceCopy_; }
    /// Why the source as it now is on disk cannot be read; empty if it can.
    const QString& reloadError() const { return reloadError_; }
    /// An undo or a redo may have to read the source. Until that is done, the document stays as it was before.
    QUndoStack& undoStack();
    /// Does that reading at once, so that what is saved next is what the undo leads to.
    void finishUndo();

    // All below is for an open document.

    const std::shared_ptr<const Reading>& reading() const { return reading_; }
    const Kernel& kernel() const { return *reading()->kernel; }
    const Plan& plan() const { return plan_; }
    /// Its lateProblemsOf() are found in the background; until lateProblemsChanged(), they are an earlier plan's.
    const Outcome& outcome() const { return *outcome_; }
    /// How each of the file's own calls fares. They follow the plan as late as those problems do.
    const std::vector<CallVerdict>& callVerdicts() const { return verdicts_; }
    /// The check of the plan at all calls, for background work.
    CheckRequest checkRequest(CheckSteps steps) const;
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
    /// Steps in a row with the same `gesture`, unless that is 0, become one.
    void setRequest(ReadRequest request, const QString& title, int gesture = 0);
    /// The same, and these edits take the place of the present ones.
    void setRequestAndEdits(ReadRequest request, const Edits& edits, const QString& title);
    /// The same, but the edits and the values go along: the user says that they are for this kernel.
    void moveToKernel(const std::string& name);
    /// Shows the kernel at another of the file's own calls, as setRequest() does.
    void showCall(int number);
    /// Takes the project's design, request and edits at once, as one undo step. Returns why not; empty if it did.
    QString reviseDesign(const Project& project, const QString& title, int gesture = 0);

    /// Whether the pins were last touched at other sizes than these.
    bool hasOtherSizes() const;
    /// Gives a function that finds the kernel at those sizes, on any thread.
    std::function<PinnedFor(const std::stop_token&)> pinnedForReader() const;
    /// Whether the pins were made to follow new values, and have not been written since.
    bool followsValues() const { return followsValues_; }
    void noteFollowsValues() { followsValues_ = true; }

    /// Compares every plan from now on with the compiler's output, at the call that it is for. `read` runs in the
    /// background, and may throw InputError. Ends in compared() or compareFailed().
    void compareWith(std::function<CompilerOutput()> read);
    void stopComparing();
    bool isComparing() const { return against_ != nullptr; }
    /// Null while there is no output. Also if that is an error which an earlier plan had too, and this one has not: it
    /// was fixed, so it is no doubt.
    const std::shared_ptr<const Comparison>& comparison() const { return comparison_; }
    /// The same for another plan's outcome.
    std::shared_ptr<const Comparison> comparisonFor(const Outcome& outcome) const;

    void beginDrag();
    /// `changes` apply to the plan as it was at beginDrag().
    void dragTo(const std::vector<Change>& changes);
    void commitDrag(const QString& title);
    void abortDrag();
    bool isDragging() const { return dragStart_.has_value(); }

signals:
    void opened();
    /// While it reads: "Reading add_tiling.cpp".
    void progressed(const QString& step);
    void openFailed(const QString& message);
    /// After openFailed(), if naming a dialect may help.
    void foundForeign(const Opening& opening);
    void requestFailed(const QString& message);
    void compared();
    void compareFailed(const QString& message);
    void refused(const QString& reason);
    /// Storage ids change their meaning between these two. planChanged() follows.
    void kernelAboutToChange();
    void kernelChanged();
    /// The plan, the outcome or isDragging() has changed.
    void planChanged();
    /// Only the outcome's late problems, its verdict with them, or callVerdicts() have changed.
    void lateProblemsChanged();
    /// Any of the file names, isReading(), hasUnsavedWork(), changedPlan() and reloadError() may have changed.
    void statusChanged();

private:
    /// The edits that a write has put into the source, until that is read again.
    struct Written {
        std::string bytes;
        Edits edits;
        /// The stale ones too.
        Edits all;
        /// The names of the given values that it holds too.
        Defines values;
    };

    /// Whether a request leads to another kernel, and how.
    enum class Going { Nowhere, WithEdits, WithoutEdits };

    /// `edits` replace the present ones.
    void startReading(ReadRequest request, Going going, const QString& title, int gesture = 0,
                      const std::optional<Edits>& edits = {});
    Project projectOf(const Subject& subject) const;
    void show(std::shared_ptr<Revision> revision, std::shared_ptr<const Reading> reading);
    void setPlan(Plan plan);
    /// Shows `late` until those of this plan are found.
    void takeChecked(Checked checked, const std::vector<Diagnostic>& late);
    void takeComparison(const Checked& checked);
    /// The output, where a difference from it is a doubt.
    std::shared_ptr<const CompilerOutput> doubtedAgainst() const { return isErrorExplained_ ? nullptr : against_; }
    void takeLateProblems(const Checked& checked);

    void push(const std::shared_ptr<const Reading>& reading, const Edits& edits, const QString& title, int work,
              int gesture = 0);
    void pushEdits(const Edits& edits, const QString& title);
    void restore(const std::shared_ptr<Revision>& revision);
    bool awaitsAnotherKernel() const { return awaited_ && awaited_ != nearest_; }
    void readAwaited();
    void showAwaited(const std::shared_ptr<const Reading>& reading);
    void showAwaitedUnread(const QString& why);
    std::shared_ptr<Revision> endWaiting();
    /// Gives a function that reads it from the source at hand, on any thread, and throws InputError or Cancelled.
    std::function<std::shared_ptr<const Reading>(const std::stop_token&)> readerOf(const Subject& subject,
                                                                                   const Edits& edits) const;
    std::shared_ptr<const Reading> standIn(const Subject& subject, const std::string& why) const;

    void adopt(const Project& project, Reading reading, bool unsaved);
    void noteChanges(const std::vector<FileVersion>& files);
    void reloadSource();
    void finishReload(Reading reading);
    /// Whether the user has put nothing into this document that belongs to one kernel.
    bool isUntouched() const;
    std::vector<FileVersion> filesRead() const;

    void reloadPlanFile(bool evenIfEdited);
    void finishPlanReload(const Project& project, Reading reading, bool evenIfEdited);
    void notePlanChange(std::optional<ChangedPlan> change);
    void markSaved(FileVersion version);
    bool differsFromSaved() const;

    std::filesystem::path source_;
    std::filesystem::path sourceCopy_;
    FileVersion planFile_;
    std::optional<ChangedPlan> changedPlan_;
    /// What the plan file holds, or a new design began as. Null if that is not known.
    std::unique_ptr<const Revision> saved_;
    /// The Revision::work that the plan file is for, and the highest so far.
    int planWork_ = 0;
    int lastWork_ = 0;
    /// The reload of the plan file that is under way replaces unsaved changes too.
    bool reverting_ = false;
    std::optional<Written> written_;

    std::shared_ptr<Revision> revision_;
    std::shared_ptr<const Reading> reading_;
    /// The revision that the undo stack is at, while it is being read; else null.
    std::shared_ptr<Revision> awaited_;
    /// Meanwhile: the last revision of the shown kernel that the stack was at.
    std::shared_ptr<Revision> nearest_;
    RecentReadings recent_;
    /// The other kernels that undo can lead to, without their syntax, in case they are gone by then.
    std::map<std::string, std::shared_ptr<const Kernel>> earlierKernels_;
    SharedEdits sourceEntries_;
    /// The revision's, in one piece.
    Edits edits_;
    Plan plan_;
    std::shared_ptr<const Outcome> outcome_;
    std::vector<CallVerdict> verdicts_;
    std::optional<Plan> dragStart_;
    /// The kernel and the plan when the edits last changed, or when the source last held a plan that is not rejected.
    PinnedFor lastPinned_;
    /// Those pins are all the source's, and that kernel was read with given values.
    bool pinsAreForOwnValues_ = false;
    bool followsValues_ = false;
    std::shared_ptr<const CompilerOutput> against_;
    std::shared_ptr<const Comparison> comparison_;
    /// The output is an error, and some plan has had its fault.
    bool isErrorExplained_ = false;

    /// While nothing is open: what could not be opened.
    std::optional<Opening> failed_;
    ReadRequest pendingRequest_;
    int generation_ = 0;
    QString reloadError_;

    std::unique_ptr<History> history_;
    std::unique_ptr<FileWatcher> watcher_;
    Job* opener_;
    Job* reader_;
    Job* reloader_;
    Job* planReloader_;
    Job* undoReader_;
    Job* lateFinder_;
    Job* comparer_;
};

}  // namespace tileplan::ui
