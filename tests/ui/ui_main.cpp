#include <QApplication>

#include "tests/support/suite.h"

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    QApplication::setAttribute(Qt::AA_Use96Dpi);
    return tileplan::test::runSuite(argc, argv);
}
