#pragma once

#include <QWidget>
#include <vector>

#include "ui/document/session.h"

class QGridLayout;
class QLabel;

namespace tileplan::ui {

class Link;

/// What fills a pool when it is fullest: the largest buffers, the parameters behind them, and the bytes that are lost.
/// The pool is the selection's; else one that overflows; else the first.
class PeakView : public QWidget {
public:
    explicit PeakView(const Session& session);

    void refresh();

private:
    struct Row {
        Link* name;
        QLabel* size;
        QLabel* knobs;
        StorageId storage = kNoStorage;
    };

    PoolId shownPool() const;
    void showBuffers(std::vector<const Block*> blocks);

    Session session_;
    QLabel* title_;
    Link* line_;
    QLabel* losses_;
    QLabel* rest_;
    std::vector<Row> rows_;
    SourcePos where_;
};

}  // namespace tileplan::ui
