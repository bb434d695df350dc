// The yardstick for the editor's start: an empty window of the same size.
#include <QApplication>
#include <QMainWindow>

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    QMainWindow window;
    window.resize(1400, 840);
    window.show();
    return QApplication::exec();
}
