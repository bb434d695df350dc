#pragma once

#include "ui/document/session.h"
#include "ui/widgets/banner.h"

namespace tileplan::ui {

class EarlierLayout;

/// Says how the layout differs from an earlier one, and copies that as a table for a review.
class ChangeNotice : public Banner {
public:
    ChangeNotice(const Session& session, EarlierLayout& earlier);

private:
    void refresh();
    QString describe() const;

    Session session_;
    EarlierLayout& earlier_;
    QPushButton* copy_;
};

}  // namespace tileplan::ui
