#include "planner_core/source/file_version.h"

#include <utility>

#include "planner_core/source/platform.h"

namespace tileplan {

FileVersion readVersion(const std::filesystem::path& path) {
    std::error_code unknown;
    if (!std::filesystem::exists(path, unknown) && !unknown) {
        return {path};
    }
    return {path, platform::readFile(path, platform::kMaxFileBytes)};
}

void replaceVersion(const FileVersion& seen, std::string_view bytes, std::function<void()> first) {
    const auto lastCheck = [&](const std::optional<std::string>& found) {
        if (found != seen.bytes) {
            throw FileChanged(found ? "the file has changed on disk since it was read; nothing was written"
                                    : "there is no such file any more; nothing was written",
                              {.file = seen.path.string()});
        }
        if (first) {
            std::exchange(first, {})();
        }
    };
    if (seen.bytes == bytes) {
        lastCheck(readVersion(seen.path).bytes);
    } else {
        platform::replaceFile(seen.path, bytes, lastCheck);
    }
}

}  // namespace tileplan
