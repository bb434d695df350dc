#pragma once

#include <QWidget>
#include <vector>

#include "ui/document/session.h"

class QBoxLayout;
class QSplitter;

namespace tileplan::ui {

class BufferTable;
class CodePanel;
class Commands;
class FitBar;
class Inspector;
class OrderBar;
class PalettePanel;
class ParameterPanel;
class ProblemsPanel;
class RulerView;
class SourcePanel;
class Tabs;

/// The rulers, with the panels around them.
class Workspace : public QWidget {
    Q_OBJECT

public:
    enum class Place { Rulers, Parameters, Palette, Buffers, Problems, Occupancy, Sweep, Source, Changes, Code };
    enum class Side { Left, Bottom, Right };

    explicit Workspace(const Session& session);

    /// Sets the panels up, some of which have buttons for commands. Each is made when it is first needed.
    void populate(const Commands& commands);
    /// While they are held, the panels' places are blank. Whatever needs a panel releases them.
    void holdPanels();
    void releasePanels();

    RulerView& rulers() const { return *rulers_; }
    FitBar& fitBar() const { return *fitBar_; }
    OrderBar& orderBar() const { return *orderBar_; }
    BufferTable& table();
    /// These bring their panel into sight.
    ProblemsPanel& problems();
    SourcePanel& source();
    CodePanel& code();
    /// kNoPool for all.
    void makeItFit(PoolId pool);
    void find();
    void editOffset();
    void editVersions();
    /// Also gives it the keyboard.
    void goTo(Place place);

    bool isShown(Side side) const;
    void setShown(Side side, bool shown);
    /// Whether the right side has half of the window, in place of the left side.
    bool isWide() const { return !beforeWide_.isEmpty(); }
    void setWide(bool wide);
    void resetLayout();
    /// Ends what lasts only for a while, such as a wide source.
    void saveLayout();

signals:
    /// For the status bar.
    void statusMessage(const QString& message);
    void menuRequested(const QPoint& globalPosition, bool onBuffer);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    /// The tabs are in the order of Place.
    static int tabOf(Place place) {
        return static_cast<int>(place) - static_cast<int>(place >= Place::Source ? Place::Source : Place::Problems);
    }

    template <typename Made>
    Made* forwardStatus(Made* panel);
    void populateLeft(const Commands& commands);
    void populateRight(const Commands& commands);
    void populateTabs();
    void connectRulers();
    void restoreLayout();
    void followDocument();
    void countProblems();
    void balance();
    /// Hides all sides for a pool that has the whole window, or brings back those that it hid.
    void makeRoomForRulers(bool wanted);
    QWidget* widgetAt(Side side) const;
    QWidget* reveal(Place place);

    Session session_;
    RulerView* rulers_;
    FitBar* fitBar_;
    OrderBar* orderBar_;
    QSplitter* across_;
    QSplitter* left_;
    QSplitter* centre_;
    QSplitter* right_;
    Tabs* bottomTabs_;
    Tabs* rightTabs_;
    const Commands* commands_ = nullptr;
    bool held_ = false;
    bool narrow_ = false;
    /// The right side was hidden for want of room, and not by the user.
    bool rightFolded_ = false;
    std::vector<Side> hiddenForRulers_;
    /// While the source is wide: the widths of the three columns before that.
    QList<int> beforeWide_;
    QBoxLayout* inspectorColumn_ = nullptr;
    QBoxLayout* bufferColumn_ = nullptr;
    ParameterPanel* parameters_ = nullptr;
    /// Made for the first design.
    PalettePanel* palette_ = nullptr;
    BufferTable* table_ = nullptr;
    Inspector* inspector_ = nullptr;
    /// Until the user drags the line under the rulers, it goes where the rulers and the open tab need it.
    bool balancing_ = true;
};

}  // namespace tileplan::ui
