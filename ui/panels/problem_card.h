#pragma once

#include <QWidget>

#include "planner_core/repair/fixes.h"
#include "ui/document/session.h"

class QLabel;

namespace tileplan::ui {

class FixButton;
class FlowLayout;
class Link;

/// One problem: what is wrong, why, the lines that it involves, and its fixes.
class ProblemCard : public QWidget {
    Q_OBJECT

public:
    explicit ProblemCard(const Session& session);

    /// `index` is into the outcome's diagnostics.
    void setProblem(int index, const std::vector<Fix>& fixes);

signals:
    /// Up or Down.
    void stepped(int steps);
    void applyingFix();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void showRelated();
    void showFixes(const std::vector<Fix>& fixes);
    QString placeOf(const SourcePos& where) const;

    Session session_;
    int index_ = -1;
    Diagnostic problem_;
    QLabel* message_;
    Link* place_;
    QLabel* cause_;
    /// Does what the problem tells a user of the command line to do.
    Link* action_;
    FlowLayout* relatedFlow_;
    FlowLayout* fixFlow_;
    std::vector<Link*> related_;
    std::vector<FixButton*> fixes_;
};

}  // namespace tileplan::ui
