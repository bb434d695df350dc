#include "planner_core/formats/plan_file.h"

#include <functional>
#include <numeric>

#include "planner_core/base/language.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/formats/plan_io.h"
#include "planner_core/placement/change.h"
#include "planner_core/source/platform.h"

namespace tileplan {

namespace {

namespace fs = std::filesystem;
using plan_fields::File;
using plan_fields::Reader;

/// Links among the folders are resolved, so that ".." means the same to us as to the system.
fs::path folderOf(const fs::path& file) {
    std::error_code error;
    const fs::path folder = fs::absolute(file, error).parent_path();
    const fs::path real = fs::weakly_canonical(folder, error);
    return error ? folder.lexically_normal() : real;
}

std::string storedPath(const fs::path& path, const fs::path& planFile) {
    const fs::path absolute = (folderOf(path) / path.filename()).lexically_normal();
    return (planFile.empty() ? absolute : absolute.lexically_proximate(folderOf(planFile))).generic_string();
}

fs::path loadedPath(const std::string& stored, const fs::path& planFile) {
    return planFile.empty() ? fs::path(stored) : (folderOf(planFile) / stored).lexically_normal();
}

/// For a source that is named by an absolute path: another file that lies as it would have, had a folder with both the
/// plan and the source in it been copied. Empty if there is none.
fs::path copyOfSource(const fs::path& source, const fs::path& planFile) {
    const fs::path real = folderOf(source) / source.filename();
    const fs::path below = real.relative_path();
    const auto holdsSource = [&](const fs::path& folder) { return *real.lexically_relative(folder).begin() != ".."; };
    for (fs::path folder = folderOf(planFile); !holdsSource(folder); folder = folder.parent_path()) {
        // The longest end of the path first.
        for (auto first = below.begin(); first != below.end(); ++first) {
            fs::path copy = std::accumulate(first, below.end(), folder, std::divides());
            std::error_code none;
            if (fs::is_regular_file(copy, none) && !fs::equivalent(copy, source, none)) {
                return copy;
            }
        }
    }
    return {};
}

Reader::Tree parseTree(std::string_view text, const fs::path& planFile) {
    try {
        return Reader::Tree::parse(text);
    } catch (const Reader::Tree::parse_error& error) {
        const std::string_view read = text.substr(0, error.byte > 0 ? error.byte - 1 : 0);
        const std::string_view what = error.what();
        throw InputError(
            Message("this is not a plan file, or it is damaged: {}", what.substr(what.find(": ") + 2, 200)),
            {.line = 1 + static_cast<int>(std::ranges::count(read, '\n')),
             .column = static_cast<int>(read.size() - (read.rfind('\n') + 1)) + 1,
             .file = planFile.string()});
    } catch (const Reader::Tree::exception& error) {
        throw InputError(Message("this plan file is damaged: {}", std::string(error.what())),
                         {.file = planFile.string()});
    }
}

/// The bounds of single fields are checked as they are read; these are the ones between fields.
void checkReferences(const Kernel& kernel) {
    const auto isBuffer = [&](StorageId id) { return id >= 0 && id < std::ssize(kernel.storages); };
    const auto isPool = [&](PoolId id) { return id < std::ssize(kernel.pools); };
    constexpr Phrase kBuffer = "an index into last_read.buffers";
    constexpr Phrase kPool = "an index into last_read.pools";
    Reader::expect(std::ssize(kernel.storages) <= kMaxStorages, "last_read.buffers", "shorter");
    std::set<std::string_view> names;
    for (std::size_t index = 0; const Storage& storage : kernel.storages) {
        const std::string path = fmt::format("last_read.buffers[{}].", index++);
        Reader::expect(names.insert(storage.name).second, path + "name", "unique");
        Reader::expect(isPool(storage.pool), path + "pool", kPool);
        Reader::expect(storage.scale.handle == kNoStorage || isBuffer(storage.scale.handle), path + "scale_handle",
                       kBuffer);
        Reader::expect(storage.scale.tile == kNoStorage ||
                           (isBuffer(storage.scale.tile) && kernel.storages[storage.scale.tile].pool != kNoPool),
                       path + "scale_tile", "the index of a buffer in a pool");
        Reader::expect(std::ranges::all_of(storage.address.followers, isBuffer, &Follower::storage), path + "followers",
                       kBuffer);
        Reader::expect(storage.address.phase == 0 || storage.address.phase < std::ssize(kernel.phases), path + "phase",
                       "an index into last_read.phases");
    }
    Reader::expect(std::ranges::all_of(kernel.sourcePlan.unlimited, [&](PoolId id) { return id >= 0 && isPool(id); }),
                   "last_read.unlimited", kPool);
    const std::vector<Tie>& ties = kernel.sourcePlan.ties;
    const auto isComment = [&](const Tie& tie) {
        return tie.kind != Tie::Kind::Wait && isBuffer(tie.first) && isBuffer(tie.second) && tie.first < tie.second &&
               refusalOf(kernel, {Change::Kind::Tie, tie.first, tie.second, tie.kind}).empty();
    };
    Reader::expect(
        std::ranges::all_of(ties, isComment) && std::ranges::adjacent_find(ties, std::greater_equal()) == ties.end(),
        "last_read.ties", "a rising list of comments, each on two buffers of one pool");
    for (std::size_t index = 0; const Finding& finding : kernel.findings) {
        using enum Finding::Holds;
        const std::string path = fmt::format("last_read.findings[{}].", index++);
        const Diagnostic& diagnostic = finding.diagnostic;
        const bool needsBuffer = finding.holds == WhileOffsetUnsound || finding.holds == WhileVersionsUnsound;
        Reader::expect(isPool(diagnostic.pool) && (finding.holds != WhilePoolPinned || diagnostic.pool != kNoPool),
                       path + "pool", kPool);
        Reader::expect(
            std::ranges::all_of(diagnostic.storages, isBuffer) && (!needsBuffer || !diagnostic.storages.empty()),
            path + "buffers", kBuffer);
    }
}

/// These go into exported code as they are.
void checkWords(const Kernel& kernel) {
    const auto check = [](const std::string& word, const std::string& path) {
        Reader::expect(printable(word) == word, "last_read." + path, "free of control characters");
    };
    check(kernel.target, "target");
    for (std::size_t index = 0; const Pool& pool : kernel.pools) {
        check(pool.name, fmt::format("pools[{}].name", index++));
    }
    for (std::size_t index = 0; const Storage& storage : kernel.storages) {
        check(storage.dtype, fmt::format("buffers[{}].dtype", index++));
    }
}

const Dialect& dialectOf(const std::string& name, const std::string& path) {
    try {
        return dialectNamed(name);
    } catch (const InputError& error) {
        throw InputError(Message("the field '{}': {}", path, error.message()));
    }
}

std::shared_ptr<const Kernel> kernelOf(plan_fields::LastRead lastRead) {
    Kernel kernel = std::move(lastRead.kernel);
    kernel.policy = &dialectOf(kernel.dialect, "last_read.dialect").policy();
    for (plan_fields::Buffer& buffer : lastRead.buffers) {
        kernel.storages.push_back(std::move(buffer.storage));
        kernel.sourcePlan.choices.push_back(buffer.choice);
    }
    checkReferences(kernel);
    checkWords(kernel);
    return std::make_shared<const Kernel>(std::move(kernel));
}

/// In format 1 a default went before a call's argument, and two codes said where that misled.
void migrateFormatOne(Reader::Tree& tree) {
    if (tree.contains("source") && !tree.contains("call")) {
        tree.emplace("defaults_first", true);
    }
    const Reader::Tree::json_pointer path("/last_read/findings");
    if (tree.contains(path) && tree[path].is_array()) {
        std::erase_if(tree[path].get_ref<Reader::Tree::array_t&>(), [](const Reader::Tree& finding) {
            const auto code = finding.find("code");
            return code != finding.end() && (*code == "differs-from-call" || *code == "rejected-call");
        });
    }
}

File fileOf(Reader::Tree& tree) {
    if (!tree.is_object()) {
        throw InputError("this is not a plan file: it holds no JSON object with a field 'format'");
    }
    if (const auto format = tree.find("format");
        format != tree.end() && format->is_number_unsigned() && format->get<std::uint64_t>() > kPlanFormat) {
        throw InputError(Message(
            "this plan has format version {}, and this tileplan reads up to version {}: it needs a newer tileplan",
            format->dump(), kPlanFormat));
    }
    if (tree.contains("format") && tree["format"] == 1) {
        migrateFormatOne(tree);
    }
    File file;
    Reader::read(tree, "", file);
    if (file.source.empty() != file.design.has_value()) {
        throw InputError("a plan must have either the field 'source' or the field 'design'");
    }
    if (!file.dialect.empty()) {
        dialectOf(file.dialect, "dialect");
    }
    if (file.design) {
        dialectOf(file.design->dialect, "design.dialect");
    }
    return file;
}

Project projectOf(File file, const fs::path& planFile) {
    // The source may have lost a parameter since, and that must not lock the user out of the plan.
    Project project{.design = std::move(file.design),
                    .request = {.kernel = file.kernel,
                                .defines = file.params,
                                .target = file.target,
                                .ignoreUnusedDefines = true,
                                .dialect = file.dialect,
                                .call = file.call,
                                .defaultsFirst = file.defaultsFirst && file.call == 0}};
    if (!file.source.empty()) {
        project.source = loadedPath(file.source, planFile);
        if (!planFile.empty() && fs::path(file.source).is_absolute()) {
            project.sourceCopy = copyOfSource(project.source, planFile);
        }
    }
    for (const std::string& folder : file.include) {
        project.request.includeFolders.push_back(loadedPath(folder, planFile));
    }
    for (const auto& [name, entry] : file.edits) {
        project.edits[name] = {.setsOffset = entry.offset.has_value(),
                               .offset = entry.offset.value_or(std::nullopt),
                               .setsVersions = entry.versions.has_value(),
                               .versions = entry.versions.value_or(std::nullopt),
                               .locked = entry.locked,
                               .unlimits = entry.unlimits};
    }
    for (const auto& [name, entry] : file.edits) {
        for (const plan_fields::TieEntry& tie : entry.ties) {
            project.edits[std::min(name, tie.with)].ties[{tie.kind, std::max(name, tie.with)}] = !tie.removed;
        }
    }
    if (file.lastRead) {
        project.lastRead = kernelOf(std::move(*file.lastRead));
        project.lastValues = file.params;
        if (file.kernel.empty() && !project.design) {
            project.request.kernel = project.lastRead->name;
        }
    }
    return project;
}

}  // namespace

bool isPlanFile(const fs::path& path) {
    return path.extension() == ".tileplan";
}

Project openProject(const fs::path& path, std::string_view target) {
    return isPlanFile(path) ? parsePlanFile(platform::readFile(path, platform::kMaxFileBytes), path)
                            : Project{.source = filesMeantBy(path, target).front()};
}

std::string formatPlanFile(const Project& project, const fs::path& planFile) {
    const InEnglish english;
    // A relative path would settle a doubt that the user has not.
    const fs::path base = project.sourceCopy.empty() ? planFile : fs::path();
    File file{.format = kPlanFormat,
              .source = project.design ? "" : storedPath(project.source, base),
              .dialect = project.request.dialect,
              .kernel = project.design ? "" : project.request.kernel,
              .target = project.request.target,
              .params = project.request.defines,
              .call = project.request.call,
              .defaultsFirst = project.request.defaultsFirst,
              .design = project.design};
    for (const fs::path& folder : project.request.includeFolders) {
        file.include.push_back(storedPath(folder, base));
    }
    for (const auto& [name, edit] : project.edits) {
        plan_fields::EditEntry& entry = file.edits[name];
        if (edit.setsOffset) {
            entry.offset.emplace(edit.offset);
        }
        if (edit.setsVersions) {
            entry.versions.emplace(edit.versions);
        }
        entry.locked = edit.locked;
        entry.unlimits = edit.unlimits;
        for (const auto& [key, isSet] : edit.ties) {
            entry.ties.push_back({key.first, key.second, !isSet});
        }
    }
    if (project.lastRead && !project.design) {
        const Kernel& kernel = *project.lastRead;
        file.lastRead = {.kernel = kernel};
        for (std::size_t id = 0; id < kernel.storages.size(); ++id) {
            file.lastRead->buffers.push_back({kernel.storages[id], kernel.sourcePlan.choices[id]});
        }
    }
    return formatJson(plan_fields::Writer::write(file), 3);
}

Project parsePlanFile(std::string_view text, const fs::path& planFile) {
    Reader::Tree tree = parseTree(text, planFile);
    try {
        Project project = projectOf(fileOf(tree), planFile);
        project.planFile = {planFile, std::string(text)};
        return project;
    } catch (const InputError& error) {
        throw InputError(error.message(), {.file = planFile.string()});
    }
}

}  // namespace tileplan
