#include "planner_core/frontend/cpp/text/build_settings.h"

#include <algorithm>
#include <iterator>
#include <ranges>

#include "planner_core/base/strings.h"
#include "planner_core/frontend/cpp/clang_module.h"
#include "planner_core/frontend/cpp/text/cmake_script.h"
#include "planner_core/frontend/cpp/text/name_patterns.h"
#include "planner_core/frontend/cpp/vendor_names.h"
#include "planner_core/source/source_file.h"

namespace tileplan::ascend_c {
namespace {

namespace fs = std::filesystem;

constexpr int kMostFlagFiles = 100;

/// The flags that define none of the user's macros, and change no type's size.
const NamePatterns kHarmlessFlags(
    // What to make, and where to put it.
    "-c -S -E -o* -x* -M* -dc -pipe -v -save-temps* --shared "
    // Warnings, debugging and code generation.
    "-W* -w -pedantic* -g* -O* -f* -m* -std=* --std=* --coverage -pg -pthread -pie -no-pie "
    // Linking.
    "-l* -L* -shared -static* -rdynamic -s "
    // Where the toolchain is, and the words that only pass on the next.
    "--gcc-toolchain=* --sysroot* -isysroot* --target=* -target -stdlib=* -nostd* -B* -Xclang -Xpreprocessor -Xaicore* "
    "-Xhost* "
    // The vendor's switches for its code generator.
    "--cce-* -cce-* --enable-simt --run-mode=* -sanitizer --asc-*");
/// Those among them that do change a size or a value.
const NamePatterns kSizeFlags("-fshort-* -fpack-struct* -fsigned-char -fno-unsigned-char -m32");

class FlagReader {
public:
    FlagReader(BuildSettings& settings, const fs::path& folder, const SourcePos& where)
        : settings_(settings), folder_(folder), where_(where) {}

    void read(std::vector<std::string> words) {
        pending_.assign(std::make_move_iterator(words.rbegin()), std::make_move_iterator(words.rend()));
        while (!pending_.empty()) {
            isSure_ = true;
            readFlag(next());
        }
    }

private:
    std::string next() {
        std::string word = std::move(pending_.back());
        pending_.pop_back();
        isSure_ = isSure_ && !cmake::isUnknown(word);
        return cmake::surely(std::move(word));
    }

    void putBack(const std::vector<std::string>& words) {
        for (const std::string& word : words | std::views::reverse) {
            pending_.push_back(isSure_ ? word : cmake::kMaybe + word);
        }
    }

    void readFlag(const std::string& word) {
        std::string value;
        const auto takes = [&](std::string_view flag) {
            if (!word.starts_with(flag)) {
                return false;
            }
            // As in `-Xclang -include -Xclang name`.
            if (word == flag && !pending_.empty() && pending_.back().starts_with("-X")) {
                pending_.pop_back();
            }
            value = word == flag && !pending_.empty() ? next() : word.substr(flag.size());
            value.erase(0, flag.starts_with("--") && value.starts_with('=') ? 1 : 0);
            return true;
        };
        if (takes("-D") || takes("--define-macro")) {
            define(value, true);
        } else if (takes("-U") || takes("--undefine-macro")) {
            define(value, false);
        } else if (takes("-I") || takes("--include-directory") || takes("-iquote") || takes("-isystem") ||
                   takes("-idirafter")) {
            using enum IncludeFolder::Kind;
            const auto kind = word.starts_with("-iq")   ? Quote
                              : word.starts_with("-is") ? System
                              : word.starts_with("-id") ? After
                                                        : Plain;
            settings_.includeFolders.push_back({(folder_ / value).lexically_normal(), kind, !isSure_});
        } else if (takes("-include") || takes("--include") || takes("-imacros")) {
            addHeader(value);
        } else if (takes("--npu-arch") || takes("--cce-aicore-arch")) {
            setTarget(value);
        } else if (word == "--cce-auto-sync" || word.starts_with("--cce-auto-sync=")) {
            settings_.insertsWaits = word == "--cce-auto-sync" || word.ends_with("=on");
        } else if (takes("-Wp,")) {
            putBack(splitAt(value, ','));
        } else if (word.starts_with('@')) {
            readFile(folder_ / word.substr(1));
        } else if (cmake::isUnknown(word) && !kHarmlessFlags.has(word)) {
            settings_.gaps.push_back({where_, "the compiler's flags here are not known"});
        } else if (word.starts_with('-') && (!kHarmlessFlags.has(word) || kSizeFlags.has(word))) {
            settings_.gaps.push_back({where_, {"the flag {} is not read", word}, "", kSizeFlags.has(word)});
        }
    }

    void addHeader(const std::string& name) {
        if (std::error_code ignored; isSure_) {
            settings_.firstHeaders.push_back(
                {fs::exists(folder_ / name, ignored) ? folder_ / name : fs::path(name), where_});
        } else {
            settings_.gaps.push_back({where_, "it is not known which header the build puts first", "", true});
        }
    }

    void define(const std::string& definition, bool isDefined) {
        const std::size_t equals = definition.find('=');
        const std::string head = definition.substr(0, equals);
        const std::string name = head.substr(0, head.find('('));
        if (cmake::isUnknown(name)) {
            settings_.gaps.push_back({where_, "the name of a macro is not known"});
        } else if (!isSure_) {
            settings_.gaps.push_back({where_, {"what the build makes of {} is not known", name}, name});
        } else if (!isDefined) {
            settings_.macros.erase(name);
        } else if (definition.ends_with('=') && settings_.database.empty()) {
            settings_.openMacros.insert(name);
        } else if (!name.empty()) {
            const std::string value = equals == std::string::npos ? "1" : definition.substr(equals + 1);
            // Which of two definitions wins depends on how CMake orders them.
            if (settings_.macros.emplace(head, value).first->second != value && settings_.database.empty()) {
                settings_.gaps.push_back({where_, {"the build gives {} a second value", name}, name});
            }
            settings_.macros[head] = value;
        }
    }

    void setTarget(const std::string& value) {
        if (!isSure_) {
            settings_.gaps.push_back({where_, "the build's target is not known", kTargetMacro});
        } else if (!value.empty()) {
            // The older flag names the core, as in dav-c220-vec.
            settings_.target = value.starts_with("dav-c220")   ? kDav2201
                               : value.starts_with("dav-c310") ? kDav3510
                                                               : std::string_view(value);
        }
    }

    void readFile(const fs::path& path) {
        std::error_code ignored;
        if (++files_ > kMostFlagFiles || !fs::is_regular_file(path, ignored)) {
            settings_.gaps.push_back({where_, {"the flags in {} could not be read", path.filename().string()}});
            return;
        }
        settings_.files.push_back(path);
        putBack(splitCommand(loadSource(path).text));
    }

    BuildSettings& settings_;
    const fs::path& folder_;
    const SourcePos& where_;
    /// The next is last.
    std::vector<std::string> pending_;
    /// The flag that is being read is known, and is certain to be given.
    bool isSure_ = true;
    int files_ = 0;
};

}  // namespace

void BuildSettings::addFlags(std::vector<std::string> words, const fs::path& folder, const SourcePos& where) {
    FlagReader(*this, folder, where).read(std::move(words));
}

void BuildSettings::compareWith(const BuildSettings& other, const SourcePos& where) {
    Defines changed;
    std::ranges::set_symmetric_difference(macros, other.macros, std::inserter(changed, changed.end()));
    for (const auto& [name, value] : changed) {
        gaps.push_back({where, {"the file is also built with another {}", name}, name});
    }
    for (IncludeFolder& folder : includeFolders) {
        folder.isUnsure |= std::ranges::count(other.includeFolders, folder.path, &IncludeFolder::path) == 0;
    }
    if (!std::ranges::equal(firstHeaders, other.firstHeaders, {}, &FirstHeader::path, &FirstHeader::path)) {
        gaps.push_back({where, "the file is also built with another header put first", "", true});
    }
    if (other.target != target && !other.target.empty() && !target.empty()) {
        gaps.push_back({where, {"the file is also built for {}", other.target}, kTargetMacro});
    }
    insertsWaits = insertsWaits && other.insertsWaits;
    gaps.insert(gaps.end(), other.gaps.begin(), other.gaps.end());
}

}  // namespace tileplan::ascend_c
