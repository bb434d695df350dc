#include "ui/document/data_folder.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

#include "planner_core/base/error.h"
#include "planner_core/source/source_file.h"
#include "ui/base/strings.h"

namespace tileplan::ui {

QString dataFolder(const QString& name) {
    QString folder = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/tileplan/" + name;
    if (QDir().mkpath(folder)) {
        return folder;
    }
    // An account with no home, as on a build server.
    folder = QStandardPaths::writableLocation(QStandardPaths::RuntimeLocation) + "/tileplan/" + name;
    QDir().mkpath(folder);
    return folder;
}

const std::vector<Example>& examples() {
    static const std::vector<Example> all{
        {"attention.py", QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Pipelined attention")},
        {"fp4_matmul.py", QT_TRANSLATE_NOOP("tileplan::ui::Ui", "Block-scaled fp4 matmul")},
        {"rejected_plan.py", QT_TRANSLATE_NOOP("tileplan::ui::Ui", "A rejected plan")},
        {"softmax.py", QT_TRANSLATE_NOOP("tileplan::ui::Ui", "A softmax with offsets by hand")}};
    return all;
}

std::filesystem::path copyOfExample(const Example& example) {
    QFile original(":/examples/" + example.file);
    if (!original.open(QIODevice::ReadOnly)) {
        throw InputError(Message("this build has no example {}", example.file.toStdString()));
    }
    const QByteArray bytes = original.readAll();
    // The folder is named for the text, so a newer example does not replace a copy that the user has worked on.
    const QString edition = QCryptographicHash::hash(bytes, QCryptographicHash::Sha1).toHex().left(8);
    const QString copy = dataFolder("examples/" + edition) + '/' + example.file;
    if (!QFile::exists(copy)) {
        writeFileAtomically(toPath(copy), bytes.toStdString());
    }
    return toPath(copy);
}

bool isExampleCopy(const QString& path) {
    // By its shape, since asking for the folder would make it.
    static const QRegularExpression shape("/tileplan/examples/[0-9a-f]{8}/[^/]+$");
    return path.contains(shape);
}

}  // namespace tileplan::ui
