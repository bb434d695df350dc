#include "ui/widgets/code_view.h"

#include <QPainter>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <algorithm>
#include <limits>

#include "ui/theme/fonts.h"
#include "ui/widgets/highlighter.h"

namespace tileplan::ui {
namespace {

constexpr int kDotRoom = 14;

/// The length of a blank line's indentation is the line's own.
qsizetype indentOf(const QString& line) {
    return std::ranges::find_if_not(line, [](QChar character) { return character.isSpace(); }) - line.begin();
}

void dedent(QStringList& lines) {
    qsizetype shared = std::numeric_limits<int>::max();
    for (const QString& line : std::as_const(lines)) {
        if (const qsizetype indent = indentOf(line); indent < line.size()) {
            shared = std::min(shared, indent);
        }
    }
    for (QString& line : lines) {
        line = line.mid(shared);
    }
}

}  // namespace

CodeView::CodeView(const char* name, const QString& accessibleName)
    : highlighter_(new Highlighter(document())), gutter_(new QWidget(this)) {
    setObjectName(name);
    setAccessibleName(accessibleName);
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setTabChangesFocus(true);
    setLineWrapMode(NoWrap);
    // Code runs left to right, even where a line starts with a comment in another script.
    QTextOption option = document()->defaultTextOption();
    option.setTextDirection(Qt::LeftToRight);
    document()->setDefaultTextOption(option);
    setFrameShape(NoFrame);
    setAcceptDrops(false);
    setCornerWidget(new QWidget);
    setFont(codeFont());
    setTabStopDistance(4 * fontMetrics().horizontalAdvance(' '));
    // A blinking cursor would keep an idle window busy; the gutter marks the current line.
    setCursorWidth(0);
    highlighter_->setTheme(themeOf(palette()));
    gutter_->installEventFilter(this);
    connect(this, &QPlainTextEdit::updateRequest, gutter_, [this] { gutter_->update(); });
    connect(this, &QPlainTextEdit::cursorPositionChanged, gutter_, [this] { gutter_->update(); });
}

void CodeView::setCode(const QString& text, bool numbered) {
    margins_.clear();
    for (qsizetype line = 1, last = numbered ? text.count('\n') + 1 : 0; line <= last; ++line) {
        margins_.push_back(QString::number(line));
    }
    replaceText(text, false);
}

void CodeView::setDiff(const QString& diff) {
    static const QRegularExpression hunk(R"(^@@ -\S+ \+(\d+))");
    QStringList lines;
    std::map<int, ToneRole> tints;
    margins_.clear();
    int number = -1;
    for (const QString& line : diff.split('\n', Qt::SkipEmptyParts)) {
        if (const QRegularExpressionMatch match = hunk.match(line); match.hasMatch()) {
            if (number >= 0) {
                lines.append(QString());
                margins_.emplace_back("⋯  ");
            }
            number = match.captured(1).toInt();
        } else if (number >= 0 && line[0] != '\\') {
            lines.append(line.mid(1));
            margins_.push_back(line[0] == '-' ? QString("−") : QString::number(number++) + ' ' + line[0]);
            if (line[0] != ' ') {
                tints[static_cast<int>(lines.size())] = line[0] == '+' ? &Theme::success : &Theme::error;
            }
        }
    }
    dedent(lines);
    replaceText(lines.join('\n'), true);
    setTints(std::move(tints));
}

void CodeView::replaceText(const QString& text, bool fragments) {
    if (text != text_) {
        text_ = text;
        const int top = verticalScrollBar()->value();
        const int left = horizontalScrollBar()->value();
        highlighter_->setSyntax(guessSyntax(text), fragments);
        // Qt would break lines at these two, which no compiler does.
        setPlainText(QString(text).replace(QChar::ParagraphSeparator, ' ').replace(QChar::LineSeparator, ' '));
        verticalScrollBar()->setValue(top);
        horizontalScrollBar()->setValue(left);
    }
    placeGutter();
}

void CodeView::setTints(std::map<int, ToneRole> tints) {
    tints_ = std::move(tints);
    applyTints();
}

void CodeView::setDots(std::map<int, QColor> dots) {
    dots_ = std::move(dots);
    gutter_->update();
}

void CodeView::reveal(int line, int other) {
    const QTextBlock block = document()->findBlockByNumber(line - 1);
    if (!block.isValid()) {
        return;
    }
    QTextCursor cursor(block);
    cursor.setPosition(block.position() + static_cast<int>(indentOf(block.text())));
    const auto isInSight = [this](int number) {
        const QTextCursor start(document()->findBlockByNumber(number - 1));
        return viewport()->rect().contains(QPoint(0, cursorRect(start).bottom()));
    };
    constexpr int kLead = 4;
    const int rows = viewport()->height() / fontMetrics().lineSpacing();
    other = other > 0 && std::abs(other - line) + kLead < rows ? other : line;
    const bool inSight = isInSight(line) && isInSight(other);
    setTextCursor(cursor);
    if (!inSight) {
        verticalScrollBar()->setValue(std::max(0, std::min(line, other) - kLead));
    }
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() + cursorRect().x() -
                                    4 * fontMetrics().horizontalAdvance(' ') - 4);
}

void CodeView::setMatches(QList<int> starts, int length) {
    // Each costs time at every repaint.
    constexpr qsizetype kMostMarked = 500;
    matches_ = starts.size() > kMostMarked ? QList<int>() : std::move(starts);
    matchLength_ = length;
    applyTints();
}

void CodeView::select(int start, int length) {
    reveal(document()->findBlock(start).blockNumber() + 1);
    QTextCursor cursor(document());
    cursor.setPosition(start);
    cursor.setPosition(start + length, QTextCursor::KeepAnchor);
    setTextCursor(cursor);
}

int CodeView::currentLine() const {
    return textCursor().blockNumber() + 1;
}

void CodeView::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        highlighter_->setTheme(themeOf(palette()));
        applyTints();
    }
}

void CodeView::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    placeGutter();
}

void CodeView::mouseReleaseEvent(QMouseEvent* event) {
    QPlainTextEdit::mouseReleaseEvent(event);
    if (event->button() == Qt::LeftButton && !textCursor().hasSelection()) {
        emit lineChosen(currentLine());
    }
}

void CodeView::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        emit lineChosen(currentLine());
    } else {
        QPlainTextEdit::keyPressEvent(event);
    }
}

bool CodeView::eventFilter(QObject* watched, QEvent* event) {
    if (watched == gutter_ && event->type() == QEvent::Paint) {
        paintGutter();
        return true;
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

void CodeView::placeGutter() {
    const auto widest = std::ranges::max_element(margins_, {}, &QString::size);
    const int width = widest == margins_.end() ? 8 : fontMetrics().horizontalAdvance(*widest) + kDotRoom + 6;
    if (viewportMargins().left() != width) {
        setViewportMargins(width, 0, 0, 0);
    }
    gutter_->setGeometry(0, 0, width, height());
    gutter_->update();
}

void CodeView::paintGutter() {
    const Theme& theme = themeOf(palette());
    QPainter painter(gutter_);
    painter.fillRect(gutter_->rect(), palette().base());
    painter.setClipRect(0, 0, gutter_->width(), viewport()->height());
    painter.setRenderHint(QPainter::Antialiasing);
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const int line = block.blockNumber() + 1;
        const qreal top = blockBoundingGeometry(block).translated(contentOffset()).top();
        if (top > height() || line > std::ssize(margins_)) {
            break;
        }
        const QRectF row(0, top, gutter_->width(), block.layout()->boundingRect().height());
        QColor ink = hasFocus() && line == currentLine() ? theme.accent.ink : theme.disabled;
        if (const auto tint = tints_.find(line); tint != tints_.end()) {
            painter.fillRect(row, (theme.*tint->second).wash);
            ink = (theme.*tint->second).ink;
        }
        painter.setPen(ink);
        painter.drawText(row.adjusted(0, 0, -4, 0), Qt::AlignRight | Qt::AlignVCenter,
                         margins_[static_cast<std::size_t>(line - 1)]);
        if (const auto dot = dots_.find(line); dot != dots_.end()) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(dot->second);
            painter.drawRoundedRect(QRectF(4, row.center().y() - 4, 8, 8), 2, 2);
        }
    }
}

void CodeView::applyTints() {
    QList<QTextEdit::ExtraSelection> selections;
    for (const auto& [line, tone] : tints_) {
        if (const QTextBlock block = document()->findBlockByNumber(line - 1); block.isValid()) {
            QTextEdit::ExtraSelection selection{QTextCursor(block), {}};
            selection.format.setBackground((themeOf(palette()).*tone).wash);
            selection.format.setProperty(QTextFormat::FullWidthSelection, true);
            selections.append(selection);
        }
    }
    const Tone& found = themeOf(palette()).warning;
    for (const int start : std::as_const(matches_)) {
        QTextEdit::ExtraSelection selection{QTextCursor(document()), {}};
        selection.cursor.setPosition(std::min(start, document()->characterCount() - 1));
        selection.cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor, matchLength_);
        selection.format.setBackground(mix(found.wash, found.ink, 0.2));
        selections.append(selection);
    }
    setExtraSelections(selections);
    gutter_->update();
}

}  // namespace tileplan::ui
