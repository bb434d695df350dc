#pragma once

#include <QWidget>
#include <vector>

#include "ui/document/session.h"

class QGridLayout;
class QLabel;

namespace tileplan {
struct Sharer;
}

namespace tileplan::ui {

class Link;

/// Who shares a buffer's bytes, when, and whether that is safe.
class SharersView : public QWidget {
public:
    explicit SharersView(const Session& session);

    /// It hides for kNoStorage, and for a buffer with no place.
    void showBuffer(StorageId storage);

private:
    struct Row {
        QLabel* mark;
        Link* name;
        QLabel* when;
        QLabel* why;
        std::string buffer;
    };

    void addRow();
    void fillRow(Row& row, const Sharer& sharer, bool withReason);

    Session session_;
    QLabel* summary_;
    Link* more_;
    QGridLayout* grid_;
    std::vector<Row> rows_;
    StorageId storage_ = kNoStorage;
    bool showsAll_ = false;
};

}  // namespace tileplan::ui
