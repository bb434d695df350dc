#include <QSplitter>
#include <algorithm>
#include <array>

#include "ui/ruler/ruler_scene.h"
#include "ui/ruler/ruler_view.h"
#include "ui/widgets/tabs.h"
#include "ui/window/workspace.h"

// The half of Workspace that deals out its room: which panels are in sight, how large, and what is kept of that.
namespace tileplan::ui {
namespace {

constexpr std::array kSides{Workspace::Side::Left, Workspace::Side::Bottom, Workspace::Side::Right};

/// Room under the rulers for the labels and lanes that a drag adds.
constexpr int kSlack = 12;

QString keyOf(const QObject* part) {
    return "layout/" + part->objectName();
}

}  // namespace

void Workspace::holdPanels() {
    held_ = true;
    for (const Side side : kSides) {
        widgetAt(side)->hide();
    }
}

void Workspace::releasePanels() {
    if (table_ == nullptr) {
        populateLeft(*commands_);
        populateRight(*commands_);
    }
    if (std::exchange(held_, false)) {
        if (session_.document.isOpen()) {
            followDocument();
        }
        for (const Side side : kSides) {
            widgetAt(side)->show();
        }
    }
}

void Workspace::resizeEvent(QResizeEvent*) {
    // Half of a 1920-pixel screen, beside the author's own editor, has no room for both sides.
    constexpr int kLeastForBothSides = 1080;
    if (const bool narrow = window()->width() < kLeastForBothSides; std::exchange(narrow_, narrow) != narrow) {
        if (narrow ? isShown(Side::Left) && isShown(Side::Right) : rightFolded_) {
            setShown(Side::Right, !narrow);
            rightFolded_ = narrow;
        }
    }
    balance();
}

void Workspace::showEvent(QShowEvent*) {
    balance();
}

void Workspace::balance() {
    if (!balancing_ || !session_.document.isOpen()) {
        return;
    }
    const int total = height();
    const int tab = bottomTabs_->currentIndex();
    const int problems = session_.shownProblems();
    const bool sweeps = tab == tabOf(Place::Sweep);
    const bool readsProblem = tab == tabOf(Place::Problems) && problems > 2 && session_.selection.problem() >= 0;
    const int least = sweeps ? 380 : readsProblem ? 280 : tab == tabOf(Place::Occupancy) || problems > 0 ? 220 : 110;
    // A sweep is what the user looks at while it is open.
    const int most = total * (sweeps ? 62 : 42) / 100;
    const int bottom = std::min(std::max(total - static_cast<int>(rulers_->scene().height()) - kSlack, least), most);
    centre_->setSizes({total - bottom, bottom});
}

QWidget* Workspace::widgetAt(Side side) const {
    return side == Side::Bottom ? static_cast<QWidget*>(bottomTabs_) : side == Side::Left ? left_ : right_;
}

bool Workspace::isShown(Side side) const {
    return widgetAt(side)->parentWidget()->isVisibleTo(this);
}

void Workspace::setShown(Side side, bool shown) {
    if (!shown && widgetAt(side)->isAncestorOf(window()->focusWidget())) {
        rulers_->setFocus();
    }
    widgetAt(side)->parentWidget()->setVisible(shown);
    rightFolded_ = rightFolded_ && side != Side::Right;
}

void Workspace::makeRoomForRulers(bool wanted) {
    for (const Side side : kSides) {
        if (wanted && isShown(side)) {
            setShown(side, false);
            hiddenForRulers_.push_back(side);
        } else if (!wanted && std::erase(hiddenForRulers_, side) > 0) {
            setShown(side, true);
        }
    }
}

void Workspace::setWide(bool wide) {
    if (wide && !isWide()) {
        reveal(Place::Source);
        beforeWide_ = across_->sizes();
        setShown(Side::Left, false);
        across_->setSizes({0, width() / 2, width() / 2});
    } else if (!wide && isWide()) {
        setShown(Side::Left, beforeWide_.front() > 0);
        across_->setSizes(std::exchange(beforeWide_, {}));
    }
}

void Workspace::resetLayout() {
    rulers_->setWholePool(kNoPool);
    beforeWide_.clear();
    const QSize whole = window()->size();
    const int left = std::clamp(whole.width() * 22 / 100, 300, 340);
    const int right = std::clamp(whole.width() * 28 / 100, 320, 620);
    const int inspector = std::clamp(whole.height() * 38 / 100, 250, 360);
    for (const Side side : kSides) {
        setShown(side, true);
    }
    // What is left over goes to the parts that stretch.
    across_->setSizes({left, 1, right});
    right_->setSizes({1, inspector});
    balancing_ = true;
    balance();
}

void Workspace::restoreLayout() {
    resetLayout();
    const Preferences& preferences = session_.preferences;
    for (QSplitter* splitter : {across_, centre_, right_}) {
        splitter->restoreState(preferences.value(keyOf(splitter)).toByteArray());
    }
    for (const Side side : kSides) {
        setShown(side, preferences.value(keyOf(widgetAt(side)) + "Shown", true).toBool());
    }
    balancing_ = preferences.value("layout/balancing", true).toBool();
    rightTabs_->setCurrentIndex(preferences.value(keyOf(rightTabs_)).toInt());
}

void Workspace::saveLayout() {
    rulers_->setWholePool(kNoPool);
    setWide(false);
    Preferences& preferences = session_.preferences;
    for (const QSplitter* splitter : {across_, centre_, right_}) {
        preferences.setValue(keyOf(splitter), splitter->saveState());
    }
    for (const Side side : kSides) {
        preferences.setValue(keyOf(widgetAt(side)) + "Shown", isShown(side) || (side == Side::Right && rightFolded_));
    }
    preferences.setValue("layout/balancing", balancing_);
    if (!session_.document.isDesign()) {
        preferences.setValue(keyOf(rightTabs_), rightTabs_->currentIndex());
    }
}

}  // namespace tileplan::ui
