#include "ui/base/strings.h"

#include <QFile>

#include "planner_core/base/text.h"

namespace tileplan::ui {

QString qs(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QStringList toStringList(const std::vector<std::string>& texts) {
    QStringList list;
    for (const std::string& text : texts) {
        list.append(qs(text));
    }
    return list;
}

QString pathText(const std::filesystem::path& path) {
    return QFile::decodeName(path.c_str());
}

std::filesystem::path toPath(const QString& text) {
    return QFile::encodeName(text).toStdString();
}

QString plural(std::int64_t count, const QString& one, const QString& other) {
    return (count == 1 ? one : other).arg(qs(formatGrouped(count)));
}

QString labelled(const QString& label, const QString& text) {
    return Ui::tr("%1: %2").arg(label, text);
}

QString withCommas(const QStringList& phrases) {
    return phrases.join(Ui::tr(", ", "between phrases"));
}

QString sentences(const QStringList& all) {
    QString text;
    for (const QString& next : all) {
        text = text.isEmpty() || next.isEmpty() ? text + next : Ui::tr("%1 %2", "two sentences").arg(text, next);
    }
    return text;
}

QString plainToolTip(const QString& text) {
    return text.isEmpty() ? QString() : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString plainCaption(QString text) {
    return text.replace('&', "&&");
}

QString withoutMnemonic(QString caption) {
    for (qsizetype at = 0; (at = caption.indexOf('&', at)) >= 0; ++at) {
        if (at > 0 && caption[at - 1] == '(' && caption.indexOf(')', at) == at + 2) {
            return caption.remove(at - 1, 4);
        }
        caption.remove(at, 1);
    }
    return caption;
}

}  // namespace tileplan::ui
