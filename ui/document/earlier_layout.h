#pragma once

#include <QObject>
#include <memory>
#include <optional>

#include "planner_core/kernel/program.h"
#include "planner_core/placement/edits.h"
#include "planner_core/project/layout_change.h"
#include "ui/ruler/ruler_state.h"

namespace tileplan::ui {

class Document;
class Job;

/// The layout that the document's kernel had earlier, to lay under the present one. It is read in the background.
class EarlierLayout : public QObject {
    Q_OBJECT
public:
    enum class When { Never, Opened, Head };

    EarlierLayout(Document& document, QObject* parent);

    When when() const { return when_; }
    void compareWith(When when);
    /// Reads it again, since HEAD may have moved.
    void lookAgain();

    /// As Baseline::caption().
    QString caption() const;
    /// False while it is read, and if that has failed.
    bool isKnown() const { return isKnown_; }
    /// Why it could not be read; empty if it could.
    const QString& error() const { return error_; }

    // Both only once it is known.
    /// From it to the document's plan.
    LayoutChange change() const;
    std::shared_ptr<const Baseline> baseline() const;

signals:
    void changed();

private:
    /// It holds no kernel and no syntax tree.
    struct Opened {
        /// Nothing for a design, or if the source was missing.
        std::optional<SourceFile> source;
        ReadRequest key;
        Defines values;
        Edits edits;
        LayoutRecord layout;
    };

    /// What the document's kernel is compared as. Other values of its parameters change nothing of that.
    ReadRequest keyNow() const;
    void follow();
    void read();

    Document& document_;
    Job* reader_;
    When when_ = When::Never;
    std::shared_ptr<const Opened> opened_;
    ReadRequest key_;
    bool isKnown_ = false;
    /// Nothing if the kernel was not there.
    std::optional<LayoutRecord> record_;
    QString error_;
};

}  // namespace tileplan::ui
