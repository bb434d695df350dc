#include "ui/base/bundle.h"

#include "planner_core/source/platform.h"

namespace tileplan::ui {

void useFilesOfBundle() {
    const std::filesystem::path top = platform::bundleFolder();
    if (top.empty()) {
        return;
    }
    environmentOfUser();
    for (const char* name :
         {"QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH", "FONTCONFIG_PATH", "FONTCONFIG_SYSROOT"}) {
        qunsetenv(name);
    }
    qputenv("FONTCONFIG_FILE", (top / "share/tileplan/bundle/fonts.conf").c_str());
    qputenv("XKB_CONFIG_ROOT", (top / "share/X11/xkb").c_str());
    qputenv("XLOCALEDIR", (top / "share/X11/locale").c_str());
}

const QProcessEnvironment& environmentOfUser() {
    static const QProcessEnvironment kAtStart = QProcessEnvironment::systemEnvironment();
    return kAtStart;
}

}  // namespace tileplan::ui
