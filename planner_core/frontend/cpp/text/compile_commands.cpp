#include "planner_core/frontend/cpp/text/compile_commands.h"

#include <map>
#include <mutex>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "planner_core/frontend/cpp/clang_module.h"
#include "planner_core/hardware/pool.h"
#include "planner_core/source/platform.h"

namespace tileplan::ascend_c {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxDatabaseBytes = std::size_t{512} << 20;

/// The folders of -isystem are left out, since the system's and the vendor's headers are never read.
BuildSettings settingsOfCommand(const std::vector<std::string>& words, const fs::path& folder) {
    BuildSettings settings;
    for (std::size_t i = 1; i < words.size(); ++i) {
        std::string value;
        const auto takes = [&](std::string_view flag) {
            if (!words[i].starts_with(flag)) {
                return false;
            }
            value = words[i] == flag && i + 1 < words.size() ? words[++i] : words[i].substr(flag.size());
            return !value.empty();
        };
        if (takes("-D")) {
            const std::size_t equals = value.find('=');
            settings.macros[value.substr(0, equals)] = equals == std::string::npos ? "1" : value.substr(equals + 1);
        } else if (takes("-U")) {
            settings.macros.erase(value);
        } else if (takes("-I") || takes("-iquote")) {
            settings.includeFolders.push_back((folder / value).lexically_normal());
        } else if (takes("--npu-arch")) {
            settings.target = value.substr(value.starts_with('=') ? 1 : 0);
        } else if (takes("--cce-aicore-arch=")) {
            // The older flag names the core, as in dav-c220-vec.
            settings.target = value.starts_with("dav-c220")   ? kDav2201
                              : value.starts_with("dav-c310") ? kDav3510
                                                              : std::string_view(value);
        }
    }
    for (const auto& [name, value] : settings.macros) {
        settings.recordedMacros.insert(name);
    }
    return settings;
}

BuildSettings readEntryFor(const fs::path& source, const fs::path& database) {
    const std::string text = platform::readFile(database, kMaxDatabaseBytes);
    try {
        for (const nlohmann::json& entry : nlohmann::json::parse(text)) {
            const fs::path folder = database.parent_path() / entry.at("directory").get<std::string>();
            const fs::path file = folder / entry.at("file").get<std::string>();
            if (std::error_code ignored;
                file.filename() == source.filename() && fs::equivalent(file, source, ignored)) {
                requireClang(source.string());
                BuildSettings settings = settingsOfCommand(entry.contains("arguments")
                                                               ? entry.at("arguments").get<std::vector<std::string>>()
                                                               : splitCommand(entry.at("command").get<std::string>()),
                                                           folder);
                settings.database = database;
                return settings;
            }
        }
    } catch (const nlohmann::json::exception& error) {
        if (text.find(source.filename().string()) != std::string::npos) {
            const std::string_view reason = error.what();
            throw InputError(
                fmt::format("this is not a valid compilation database ({}): generate it again, or delete it",
                            reason.substr(reason.find(' ') + 1)),
                {.file = database.string()});
        }
    }
    return {};
}

/// A database may be large, and is asked again for each build that a write tries.
BuildSettings cachedEntryFor(const fs::path& source, const fs::path& database) {
    static std::mutex mutex;
    static std::map<std::pair<fs::path, fs::path>, std::pair<platform::Stamp, BuildSettings>> cache;
    const std::scoped_lock lock(mutex);
    auto& [seen, settings] = cache[{source, database}];
    if (const platform::Stamp stamp = platform::stampOf(database); stamp != seen) {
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
