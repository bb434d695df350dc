#include "planner_core/frontend/cpp/text/sources.h"

#include <algorithm>
#include <map>
#include <span>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/frontend/cpp/clang_module.h"
#include "planner_core/frontend/cpp/text/installed_layout.h"
#include "planner_core/frontend/cpp/text/library_headers.h"

namespace tileplan::ascend_c {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxFiles = 500;

class Loader {
public:
    Loader(const SourceFile& file, const std::vector<fs::path>& given, const BuildSettings& build, Side side)
        : given_(given), build_(build), side_(side) {
        requireClang(file.path.string());
        sources_.files.emplace_back("", "");
        add(file);
        std::vector<IncludeFolder> ofBuild = build.includeFolders;
        std::ranges::stable_sort(ofBuild, {}, &IncludeFolder::kind);
        for (const fs::path& path : given) {
            folders_.emplace_back(IncludeFolder{path}, isLibraryFolder(path));
        }
        for (const IncludeFolder& folder : ofBuild) {
            folders_.emplace_back(folder, isLibraryFolder(folder.path));
        }
    }

    Sources run() {
        for (const FirstHeader& header : build_.firstHeaders) {
            const Place ahead{kPreludeFile, {static_cast<TokenId>(sources_.included.size())}};
            if (const int found = load({header.path.string(), ahead, header.where}, true, false); found >= 0) {
                sources_.included[ahead] = found;
            }
        }
        for (int file = kMainFile; file < static_cast<int>(sources_.files.size()); ++file) {
            for (TokenId id = 1; id < sources_.files[file].size(); ++id) {
                const Text& text = sources_.files[file];
                if (text.token(id).directive == id - 1 && text.isAny(id, {"include", "include_next", "import"})) {
                    include({file, text.directive(id)});
                } else if (text.at(id).starts_with("__has_include") && text.at(text.next(id)) == "(") {
                    askFor({file, {id, text.partner(text.next(id))}});
                }
            }
        }
        return std::move(sources_);
    }

private:
    static fs::path identity(const fs::path& path) {
        std::error_code ignored;
        return fs::weakly_canonical(path, ignored);
    }

    int add(const SourceFile& file) {
        sources_.files.emplace_back(file.path.string(), file.text);
        return numbers_[identity(file.path)] = static_cast<int>(sources_.files.size()) - 1;
    }

    /// Empty if it is a library's, or is missing. `isNext`: a file does not find itself.
    fs::path find(const MissingHeader& wanted, bool isQuoted, bool isNext) {
        const fs::path own = sources_.files[std::max(wanted.place.file, kMainFile)].path();
        const auto has = [&](const fs::path& folder) {
            std::error_code ignored;
            return fs::is_regular_file(folder / wanted.name, ignored) &&
                   !(isNext && identity(folder / wanted.name) == identity(own));
        };
        if ((isQuoted || fs::path(wanted.name).is_absolute()) && has(own.parent_path())) {
            return own.parent_path() / wanted.name;
        }
        bool isListed = isLibraryHeader(wanted.name) || (side_ == Side::Host && isHostLibraryHeader(wanted.name));
        for (const auto& [folder, isLibrarys] : folders_) {
            if ((isQuoted || folder.kind != IncludeFolder::Kind::Quote) && has(folder.path)) {
                isListed = isListed && isLibrarys;
                if (isListed || folder.isUnsure) {
                    break;
                }
                if (std::ranges::count(given_, folder.path) == 0) {
                    sources_.foundByBuild.push_back(wanted.place);
                }
                return folder.path / wanted.name;
            }
        }
        if (fs::path installed = isQuoted && !isListed ? findInstalledHeader(own, wanted.name) : "";
            !installed.empty()) {
            return installed;
        }
        if (const std::string_view helpers = helpersIn(wanted.name); !helpers.empty()) {
            sources_.helpers.emplace(helpers);
        } else if (!isListed) {
            sources_.missingHeaders.push_back(wanted);
        }
        return {};
    }

    /// Its number, or -1.
    int load(const MissingHeader& wanted, bool isQuoted, bool isNext) {
        const fs::path path = find(wanted, isQuoted, isNext);
        if (path.empty() || isOfTestFramework(identity(path))) {
            return -1;
        }
        if (const auto known = numbers_.find(identity(path)); known != numbers_.end()) {
            return known->second;
        }
        if (sources_.files.size() > kMaxFiles + 1) {
            SourcePos where = wanted.where;
            where.file = where.file.empty() ? sources_.files[kMainFile].path() : where.file;
            throw InputError(Message("the file includes more than {} headers", kMaxFiles), where);
        }
        return add(loadSource(path));
    }

    /// The header that the tokens name, after the first two.
    MissingHeader nameIn(const Place& place) const {
        const std::string_view written = sources_.at({place.file, {place.tokens.first + 2, place.tokens.last}});
        const std::size_t end = written.find_first_of("\">", 1);
        const bool isSpelled = written.find_first_of("\"<") == 0 && end != std::string_view::npos;
        return {std::string(isSpelled ? written.substr(1, end - 1) : written), place, sources_.position(place)};
    }

    bool isQuoted(const Place& place) const {
        return sources_.at({place.file, {place.tokens.first + 2, place.tokens.last}}).starts_with('"');
    }

    void include(const Place& line) {
        const bool isNext = sources_.files[line.file].at(line.tokens.first + 1) == "include_next";
        const int found = load(nameIn(line), isQuoted(line), isNext);
        if (found >= 0) {
            sources_.included[line] = found;
        }
        sources_.files[line.file].replace(line.tokens, found < 0 ? "" : fmt::format("#include \"/{}\"", found));
    }

    /// Answers `__has_include`, since Clang is shown no folder.
    void askFor(const Place& question) {
        const MissingHeader wanted = nameIn(question);
        const bool isThere = !find(wanted, isQuoted(question), false).empty() || isLibraryHeader(wanted.name);
        sources_.files[question.file].replace(question.tokens, isThere ? "1" : "0");
    }

    const std::vector<fs::path>& given_;
    const BuildSettings& build_;
    Side side_;
    /// In the order of the search, each with whether it is a library's.
    std::vector<std::pair<IncludeFolder, bool>> folders_;
    Sources sources_;
    std::map<fs::path, int> numbers_;
};

}  // namespace

Place Sources::placeOf(const Span& span) const {
    if (span.file <= kPreludeFile) {
        return {};
    }
    return {span.file, {files[span.file].tokenAt(span.first), files[span.file].tokenAt(span.last)}};
}

SourcePos Sources::position(const Place& place) const {
    if (place.file <= kPreludeFile) {
        return {};
    }
    SourcePos where = files[place.file].position(place.tokens.first);
    where.file = place.file == kMainFile ? "" : files[place.file].path();
    return where;
}

std::string_view Sources::at(const Place& place) const {
    return place.file < 0 ? std::string_view() : files[place.file].at(place.tokens);
}

void Sources::setPrelude(std::string text) {
    files[kPreludeFile] = Text("", std::move(text));
    for (auto line = included.begin(); line != included.end() && line->first.file == kPreludeFile; ++line) {
        files[kPreludeFile].append(fmt::format("#include \"/{}\"\n", line->second));
    }
}

std::set<std::string_view> Sources::words() const {
    std::set<std::string_view> all;
    for (const Text& text : std::span(files).subspan(kMainFile)) {
        for (TokenId id = 0; id < text.size(); ++id) {
            if (text.isWord(id)) {
                all.insert(text.at(id));
            }
        }
    }
    return all;
}

void Sources::findCompiledFiles() {
    for (std::vector<int> pending = {kPreludeFile, kMainFile}; !pending.empty();) {
        const int file = pending.back();
        pending.pop_back();
        if (!compiledFiles.insert(file).second) {
            continue;
        }
        for (auto line = included.lower_bound({file}); line != included.end() && line->first.file == file; ++line) {
            if (isCompiled(line->first)) {
                pending.push_back(line->second);
            }
        }
    }
}

bool Sources::isCompiled(const Place& place) const {
    return place.file == kPreludeFile ||
           (compiledFiles.contains(place.file) && !files[place.file].isSkipped(place.tokens.first));
}

bool Sources::lacksHeader() const {
    return std::ranges::any_of(missingHeaders, [&](const MissingHeader& header) { return isCompiled(header.place); });
}

Sources loadSources(const SourceFile& file, const std::vector<fs::path>& includeFolders, const BuildSettings& build,
                    Side side) {
    return Loader(file, includeFolders, build, side).run();
}

bool mayBeIncluded(const fs::path& path) {
    if (path.extension() == ".h" || path.extension() == ".hpp") {
        return true;
    }
    std::error_code error;
    std::size_t searched = 0;
    for (fs::directory_iterator entry(fs::absolute(path, error).parent_path(), error);
         !error && entry != fs::directory_iterator() && searched < kMaxFiles; entry.increment(error)) {
        std::error_code ignored;
        if (!isAscendCFile(entry->path()) || !entry->is_regular_file(ignored)) {
            continue;
        }
        ++searched;
        if (includesName(entry->path(), path.filename().string())) {
            return true;
        }
    }
    return false;
}

bool isAscendCFile(const std::filesystem::path& path) {
    constexpr std::string_view kExtensions[] = {".asc", ".cce", ".cpp", ".cc", ".cxx", ".h", ".hpp"};
    return std::ranges::count(kExtensions, lowered(path.extension().string())) > 0;
}

}  // namespace tileplan::ascend_c
