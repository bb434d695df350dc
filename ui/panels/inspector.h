#pragma once

#include "ui/panels/panel.h"

class QGridLayout;
class QLabel;

namespace tileplan::ui {

struct Fact;
class Link;
class SharersView;
class ValueField;

/// The selected buffer: who shares its bytes, how its size comes about, and fields for its offset and its count.
class Inspector : public Panel {
    Q_OBJECT

public:
    /// Each of `actions` gets a button, which is there while it is enabled.
    Inspector(const Session& session, const QList<QAction*>& actions);

    void editOffset();
    void editVersions();

signals:
    /// Enter in a field whose value was taken.
    void entered();

private:
    QWidget* makeFields();
    void refresh() override;
    void showBuffer(StorageId id);
    void showFacts(const std::vector<Fact>& facts);
    void edit(ValueField* field);
    void commitOffset();
    void commitVersions();
    void stepOffset(int steps);
    void stepVersions(int steps);
    void finishEdit(ValueField* field, const QString& refusal);
    /// What the fields are for; kNoStorage if the selection has moved on since they were filled.
    StorageId subject() const;

    QLabel* title_;
    QLabel* standing_;
    Link* line_;
    QLabel* hint_;
    ValueField* offset_;
    ValueField* versions_;
    QLabel* versionsLabel_;
    QWidget* fields_;
    QLabel* error_;
    QWidget* buttons_;
    SharersView* sharers_;
    QGridLayout* grid_;
    std::vector<std::pair<QLabel*, QLabel*>> facts_;
    std::string shownName_;
};

}  // namespace tileplan::ui
