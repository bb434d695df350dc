#include <QPainter>
#include <QStyleOption>
#include <QWidget>

#include "ui/theme/style.h"
#include "ui/theme/theme.h"

// How Style draws; its sizes are in style.cpp.
namespace tileplan::ui {
namespace {

constexpr double kRadius = 5;

/// A control being drawn. Restores the painter when it goes.
class Control {
public:
    Control(const QStyleOption* option, QPainter* painter, const QWidget* widget)
        : theme(themeOf(option->palette)), option_(*option), painter_(*painter), widget_(widget) {
        painter_.save();
        painter_.setRenderHint(QPainter::Antialiasing);
    }
    ~Control() { painter_.restore(); }
    Control(const Control&) = delete;
    Control& operator=(const Control&) = delete;

    bool is(QStyle::StateFlag flag) const { return option_.state.testFlag(flag); }
    bool enabled() const { return is(QStyle::State_Enabled); }
    bool hovered() const { return enabled() && is(QStyle::State_MouseOver); }
    bool focusedByKey() const { return is(QStyle::State_HasFocus) && is(QStyle::State_KeyboardFocusChange); }
    bool filled() const { return enabled() && emphasisOf(widget_) == Emphasis::Primary; }
    QColor ink() const { return enabled() ? theme.muted : theme.disabled; }

    void box(const QRectF& rect, const QColor& fill, const QColor& edge, double radius = kRadius) const {
        painter_.setPen(edge);
        painter_.setBrush(fill);
        painter_.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    }

    void stroke(std::initializer_list<QPointF> points, const QColor& colour, double width = 1.4) const {
        painter_.setPen(QPen(colour, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter_.drawPolyline(points.begin(), static_cast<int>(points.size()));
    }

    /// `toward` is a unit vector.
    void chevron(const QRectF& rect, QPointF toward) const {
        const QPointF side = QPointF(toward.y(), toward.x()) * 3.5;
        const QPointF back = rect.center() - toward * 1.75;
        stroke({back - side, back + toward * 3.5, back + side}, filled() ? theme.onAccent : ink());
    }

    void button(bool framed) const {
        const double pressure = is(QStyle::State_Sunken) ? 0.16 : hovered() ? 0.07 : 0;
        const bool on = is(QStyle::State_On);
        if (filled()) {
            const QColor fill = mix(theme.accent.ink, theme.text, 1.5 * pressure);
            box(option_.rect, fill, focusedByKey() ? theme.text : fill);
        } else if (framed || on || pressure > 0 || focusedByKey()) {
            const QColor fill = mix(on ? theme.accent.wash : theme.panel, theme.text, pressure);
            const QColor edge = !framed ? fill : enabled() ? theme.outline : theme.divider;
            box(option_.rect, fill, focusedByKey() || (on && framed) ? theme.accent.ink : edge);
        }
    }

    void field(const QColor& fill) const {
        const QColor edge = emphasisOf(widget_) == Emphasis::Error ? theme.error.ink
                            : is(QStyle::State_HasFocus)           ? theme.accent.ink
                            : enabled()                            ? theme.outline
                                                                   : theme.divider;
        box(option_.rect, fill, edge);
    }

    void checkMark(QPointF centre, const QColor& colour) const {
        stroke({centre + QPointF(-3.5, 0), centre + QPointF(-1, 2.5), centre + QPointF(3.5, -2.5)}, colour, 1.7);
    }

    void indicator(bool round) const {
        const QPointF centre = QRectF(option_.rect).center();
        const bool set = is(QStyle::State_On) || is(QStyle::State_NoChange);
        const QColor strong = enabled() ? theme.accent.ink : theme.disabled;
        box(QRectF(centre - QPointF(8, 8), QSizeF(16, 16)), set ? strong : theme.panel,
            focusedByKey()     ? theme.text
            : set || hovered() ? strong
                               : theme.disabled,
            round ? 7.5 : 3.5);
        if (set && round) {
            box(QRectF(centre - QPointF(3, 3), QSizeF(6, 6)), theme.onAccent, theme.onAccent, 2.5);
        } else if (is(QStyle::State_NoChange)) {
            stroke({centre - QPointF(3.5, 0), centre + QPointF(3.5, 0)}, theme.onAccent, 1.7);
        } else if (set) {
            checkMark(centre, theme.onAccent);
        }
    }

    void fill(const QRect& rect, const QColor& colour) const { painter_.fillRect(rect, colour); }
    void underline(const QRect& rect, const QColor& colour, int width = 1) const {
        fill(QRect(rect.left(), rect.bottom() + 1 - width, rect.width(), width), colour);
    }

    void menuItem(const QStyleOptionMenuItem& item) const {
        const QRect rect = item.rect;
        if (item.menuItemType == QStyleOptionMenuItem::Separator && item.text.isEmpty()) {
            fill(QRect(rect.left() + 4, rect.center().y(), rect.width() - 8, 1), theme.divider);
            return;
        }
        if (is(QStyle::State_Selected) && enabled()) {
            box(rect, theme.selection, theme.selection, 4);
        }
        const QRect gutter(rect.left() + 4, rect.top(), 20, rect.height());
        if (item.checked) {
            checkMark(QRectF(gutter).center(), enabled() ? theme.accent.ink : theme.disabled);
        } else {
            item.icon.paint(&painter_, gutter.adjusted(2, 0, -2, 0), Qt::AlignCenter,
                            enabled() ? QIcon::Normal : QIcon::Disabled);
        }
        if (item.menuItemType == QStyleOptionMenuItem::SubMenu) {
            chevron(QRect(rect.right() - 18, rect.top(), 16, rect.height()), {1, 0});
        }
        const QRect words = rect.adjusted(28, 0, -10, 0);
        const int flags = Qt::AlignVCenter | Qt::TextSingleLine;
        const bool heading = item.menuItemType == QStyleOptionMenuItem::Separator;
        painter_.setFont(item.font);
        painter_.setPen(enabled() && !heading ? theme.text : ink());
        painter_.drawText(words, flags | Qt::TextHideMnemonic, item.text.section(u'\t', 0, 0));
        painter_.setPen(ink());
        painter_.drawText(words, flags | Qt::AlignRight, item.text.section(u'\t', 1));
    }

    const Theme& theme;

private:
    const QStyleOption& option_;
    QPainter& painter_;
    const QWidget* widget_;
};

template <typename Option>
Option withTextColour(Option option, const QColor& colour) {
    option.palette.setColor(QPalette::ButtonText, colour);
    option.palette.setColor(QPalette::WindowText, colour);
    return option;
}

}  // namespace

QIcon Style::standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const {
    if (icon != SP_ToolBarHorizontalExtensionButton) {
        return QProxyStyle::standardIcon(icon, option, widget);
    }
    // Each bar asks for this one as it is made, and a search of the desktop's icon themes would delay the start.
    QPixmap picture(32, 32);
    picture.setDevicePixelRatio(2);
    picture.fill(Qt::transparent);
    QStyleOption plain;
    plain.state = State_Enabled;
    {
        QPainter painter(&picture);
        Control(&plain, &painter, widget).chevron(QRectF(0, 0, 16, 16), {1, 0});
    }
    return picture;
}

void Style::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                          const QWidget* widget) const {
    const Control control(option, painter, widget);
    const Theme& theme = control.theme;
    const QRect rect = option->rect;
    switch (element) {
        case PE_PanelButtonCommand: {
            const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
            control.button(button == nullptr || !button->features.testFlag(QStyleOptionButton::Flat));
            break;
        }
        case PE_PanelLineEdit: {
            const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
            if (frame != nullptr && frame->lineWidth > 0) {
                control.field(theme.panel);
            } else {
                control.fill(rect, theme.panel);
            }
            break;
        }
        case PE_IndicatorCheckBox:
        case PE_IndicatorItemViewItemCheck:
        case PE_IndicatorRadioButton:
            control.indicator(element == PE_IndicatorRadioButton);
            break;
        case PE_IndicatorArrowDown:
            control.chevron(rect, {0, 1});
            break;
        case PE_IndicatorHeaderArrow: {
            const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option);
            const bool rising = header != nullptr && header->sortIndicator == QStyleOptionHeader::SortDown;
            control.chevron(rect, {0, rising ? -1.0 : 1.0});
            break;
        }
        case PE_IndicatorBranch:
            if (control.is(State_Children)) {
                control.chevron(rect, control.is(State_Open) ? QPointF(0, 1) : QPointF(1, 0));
            }
            break;
        case PE_PanelItemViewItem: {
            const auto* item = qstyleoption_cast<const QStyleOptionViewItem*>(option);
            if (control.is(State_Selected) || control.hovered()) {
                control.fill(rect, control.is(State_Selected) ? theme.selection : theme.hover);
            } else if (item != nullptr) {
                painter->fillRect(rect, item->backgroundBrush);
            }
            break;
        }
        case PE_Frame:
        case PE_FrameGroupBox:
        case PE_FrameDockWidget:
            control.box(rect, Qt::transparent, theme.divider, 0);
            break;
        case PE_PanelMenu:
            control.box(rect, theme.panel, theme.outline, 0);
            break;
        case PE_PanelScrollAreaCorner:
            control.fill(rect, theme.panel);
            break;
        case PE_PanelTipLabel:
            control.fill(rect, option->palette.color(QPalette::ToolTipBase));
            break;
        case PE_FrameTabBarBase:
            control.underline(rect, theme.divider);
            break;
        case PE_FrameTabWidget:
        case PE_PanelStatusBar:
            control.fill(QRect(rect.left(), rect.top(), rect.width(), 1), theme.divider);
            break;
        case PE_IndicatorToolBarSeparator:
            control.fill(QRect(rect.center().x(), rect.top() + 5, 1, rect.height() - 10), theme.divider);
            break;
        case PE_IndicatorDockWidgetResizeHandle:
            control.fill(rect, control.hovered() ? theme.accent.ink : theme.divider);
            break;
        case PE_FrameFocusRect:
            // Buttons and tabs show their focus themselves.
            if (control.is(State_Item) && control.is(State_KeyboardFocusChange)) {
                control.box(rect, Qt::transparent, withAlpha(theme.accent.ink, 0.5), 2);
            }
            break;
        case PE_FrameMenu:
        case PE_FrameStatusBarItem:
        case PE_IndicatorToolBarHandle:
            break;
        default:
            QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void Style::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                        const QWidget* widget) const {
    const Control control(option, painter, widget);
    const Theme& theme = control.theme;
    const QRect rect = option->rect;
    const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
    const auto* tab = qstyleoption_cast<const QStyleOptionTab*>(option);
    const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option);
    const auto* item = qstyleoption_cast<const QStyleOptionMenuItem*>(option);
    const auto* progress = qstyleoption_cast<const QStyleOptionProgressBar*>(option);
    const auto* dock = qstyleoption_cast<const QStyleOptionDockWidget*>(option);
    if (element == CE_PushButtonLabel && button != nullptr && control.filled()) {
        const auto label = withTextColour(*button, theme.onAccent);
        QProxyStyle::drawControl(element, &label, painter, widget);
    } else if (element == CE_TabBarTabShape) {
        if (control.focusedByKey()) {
            control.box(rect.adjusted(3, 4, -3, -5), theme.accent.wash, theme.accent.wash);
        }
        if (control.is(State_Selected) || control.hovered()) {
            control.underline(rect.adjusted(9, 0, -9, 0), control.is(State_Selected) ? theme.accent.ink : theme.outline,
                              2);
        }
    } else if (element == CE_TabBarTabLabel && tab != nullptr) {
        const auto label = withTextColour(*tab, control.is(State_Selected) ? theme.text : control.ink());
        QProxyStyle::drawControl(element, &label, painter, widget);
    } else if (element == CE_HeaderSection || element == CE_HeaderEmptyArea || element == CE_ToolBar) {
        control.fill(rect, theme.panel);
        control.underline(rect, theme.divider);
    } else if (element == CE_HeaderLabel && header != nullptr) {
        auto label = withTextColour(*header, control.hovered() ? theme.text : theme.muted);
        label.state &= ~State_On;
        QProxyStyle::drawControl(element, &label, painter, widget);
    } else if (element == CE_MenuItem && item != nullptr) {
        control.menuItem(*item);
    } else if (element == CE_MenuBarItem && item != nullptr) {
        control.fill(rect, theme.panel);
        if (control.is(State_Selected)) {
            control.box(rect.adjusted(0, 1, 0, -1), theme.hover, theme.hover, 4);
        }
        painter->setPen(control.enabled() ? theme.text : theme.disabled);
        painter->drawText(rect, Qt::AlignCenter | Qt::TextHideMnemonic, item->text);
    } else if (element == CE_MenuBarEmptyArea) {
        control.fill(rect, theme.panel);
    } else if (element == CE_Splitter) {
        control.fill(rect, control.hovered() ? theme.accent.ink : theme.divider);
    } else if (element == CE_DockWidgetTitle && dock != nullptr) {
        QFont font = painter->font();
        font.setWeight(QFont::DemiBold);
        painter->setFont(font);
        painter->setPen(theme.text);
        painter->drawText(rect.adjusted(10, 0, 0, 0), Qt::AlignVCenter | Qt::TextHideMnemonic, dock->title);
    } else if (element == CE_ProgressBarGroove) {
        control.box(rect, theme.hover, theme.hover, 3);
    } else if (element == CE_ProgressBarContents && progress != nullptr && progress->maximum > progress->minimum) {
        const double share = (1.0 * progress->progress - progress->minimum) / (progress->maximum - progress->minimum);
        const QColor fill = progress->textVisible ? mix(theme.accent.wash, theme.accent.ink, 0.35) : theme.accent.ink;
        if (share > 0) {
            control.box(QRectF(rect.topLeft(), QSizeF(rect.width() * share, rect.height())), fill, fill, 3);
        }
    } else if (element == CE_ProgressBarLabel && progress != nullptr) {
        painter->setPen(theme.text);
        painter->drawText(rect, Qt::AlignCenter, progress->text);
    } else if (element != CE_SizeGrip) {
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void Style::drawComplexControl(ComplexControl kind, const QStyleOptionComplex* option, QPainter* painter,
                               const QWidget* widget) const {
    const Control control(option, painter, widget);
    const Theme& theme = control.theme;
    const auto part = [&](SubControl which) { return subControlRect(kind, option, which, widget); };
    if (const auto* combo = qstyleoption_cast<const QStyleOptionComboBox*>(option)) {
        if (combo->editable) {
            control.field(theme.panel);
        } else {
            control.button(combo->frame);
        }
        control.chevron(part(SC_ComboBoxArrow).translated(-2, 0), {0, 1});
    } else if (const auto* spin = qstyleoption_cast<const QStyleOptionSpinBox*>(option)) {
        control.field(theme.panel);
        if (spin->buttonSymbols != QAbstractSpinBox::NoButtons) {
            control.chevron(part(SC_SpinBoxUp).translated(-1, 1), {0, -1});
            control.chevron(part(SC_SpinBoxDown).translated(-1, -1), {0, 1});
        }
    } else if (const auto* tool = qstyleoption_cast<const QStyleOptionToolButton*>(option)) {
        control.button(emphasisOf(widget) != Emphasis::Plain || !control.is(State_AutoRaise));
        auto label = control.filled() ? withTextColour(*tool, theme.onAccent) : *tool;
        const bool hasText = tool->toolButtonStyle != Qt::ToolButtonIconOnly;
        label.rect.adjust(hasText ? 5 : 0, 0, hasText ? -5 : 0, 0);
        if (tool->features.testFlag(QStyleOptionToolButton::MenuButtonPopup) ||
            (hasText && tool->features.testFlag(QStyleOptionToolButton::HasMenu))) {
            label.rect.adjust(0, 0, -12, 0);
            control.chevron(QRect(label.rect.right(), label.rect.top(), 10, label.rect.height()), {0, 1});
        }
        drawControl(CE_ToolButtonLabel, &label, painter, widget);
    } else if (kind == CC_ScrollBar) {
        const bool onCanvas = widget != nullptr && widget->backgroundRole() == QPalette::AlternateBase;
        control.fill(option->rect, onCanvas ? theme.canvas : theme.panel);
        const QColor thumb = control.hovered() || control.is(State_Sunken) ? theme.disabled : theme.outline;
        control.box(part(SC_ScrollBarSlider).adjusted(2, 2, -2, -2), thumb, thumb, 3);
    } else {
        QProxyStyle::drawComplexControl(kind, option, painter, widget);
    }
}

}  // namespace tileplan::ui
