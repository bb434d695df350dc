#include "planner_core/frontend/cpp/text/compile_commands.h"

#include <map>
#include <mutex>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "planner_core/frontend/cpp/clang_module.h"
#include "planner_core/source/platform.h"

namespace tileplan::ascend_c {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxDatabaseBytes = std::size_t{512} << 20;

BuildSettings readEntryFor(const fs::path& source, const fs::path& database) {
    const std::string text = platform::readFile(database, kMaxDatabaseBytes);
    BuildSettings first;
    try {
        for (const nlohmann::json& entry : nlohmann::json::parse(text)) {
            const fs::path folder = database.parent_path() / entry.at("directory").get<std::string>();
            const fs::path file = folder / entry.at("file").get<std::string>();
            if (std::error_code ignored;
                file.filename() == source.filename() && fs::equivalent(file, source, ignored)) {
                requireClang(source.string());
                const SourcePos where{.file = database.string()};
                BuildSettings settings{.database = database};
                settings.addFlags(entry.contains("arguments") ? entry.at("arguments").get<std::vector<std::string>>()
                                                              : splitCommand(entry.at("command").get<std::string>()),
                                  folder, where);
                if (first.database.empty()) {
                    first = std::move(settings);
                } else {
                    first.compareWith(settings, where);
                }
            }
        }
    } catch (const nlohmann::json::exception& error) {
        if (text.find(source.filename().string()) != std::string::npos) {
            const std::string_view reason = error.what();
            throw InputError(Message("this is not a valid compilation database ({}): generate it again, or delete it",
                                     reason.substr(reason.find(' ') + 1)),
                             {.file = database.string()});
        }
    }
    for (const auto& [name, value] : first.macros) {
        first.recordedMacros.insert(name);
    }
    return first;
}

/// A database may be large, and is asked again for each build that a write tries.
BuildSettings cachedEntryFor(const fs::path& source, const fs::path& database) {
    static std::mutex mutex;
    static std::map<std::pair<fs::path, fs::path>, std::pair<platform::Stamp, BuildSettings>> cache;
    const std::scoped_lock lock(mutex);
    auto& [seen, settings] = cache[{source, database}];
    // An `@` file may have changed since.
    if (const platform::Stamp stamp = platform::stampOf(database);
        stamp != seen || !settings.files.empty() || !settings.gaps.empty()) {
        settings = readEntryFor(source, database);
        seen = stamp;
    }
    return settings;
}

}  // namespace

BuildSettings readCompileCommand(const fs::path& source) {
    std::error_code ignored;
    const fs::path real =
        fs::weakly_canonical(fs::absolute(source, ignored).parent_path(), ignored) / source.filename();
    for (fs::path folder = real; folder.has_relative_path();) {
        folder = folder.parent_path();
        for (const char* name : {"compile_commands.json", "build/compile_commands.json"}) {
            if (!fs::is_regular_file(folder / name, ignored)) {
                continue;
            }
            if (BuildSettings settings = cachedEntryFor(real, folder / name); !settings.database.empty()) {
                return settings;
            }
        }
    }
    return {};
}

}  // namespace tileplan::ascend_c
