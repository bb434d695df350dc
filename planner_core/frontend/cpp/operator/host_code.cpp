#include "planner_core/frontend/cpp/operator/host_code.h"

#include <algorithm>
#include <chrono>
#include <ranges>

#include "planner_core/base/parallel.h"
#include "planner_core/base/progress.h"
#include "planner_core/base/strings.h"
#include "planner_core/frontend/cpp/operator/link.h"
#include "planner_core/frontend/cpp/vendor_names.h"

namespace tileplan::ascend_c {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostFiles = 40;
constexpr std::size_t kMostChecks = 24;
constexpr std::chrono::seconds kTimeForChecks(2);

Datum datumOf(const Platform& platform) {
    Datum chip{.members = {{"name", {.text = platform.product}},
                           {"number",
                            {.number = platform.target.empty() ? 0xFFFF : std::stoll(numberOfTarget(platform.target))}},
                           {"vectorCores", {.number = platform.vectorCores}},
                           {"cubeCores", {.number = platform.cubeCores}},
                           {"held", {.number = platform.held}}}};
    // In the order of the vendor's CoreMemType.
    std::int64_t index = 0;
    for (const std::string& pool : splitAt("L0A L0B L0C L1 L2 UB HBM FB BT", ' ')) {
        const auto size = platform.sizes.find(pool);
        chip.members["sizes"].element(index++).number =
            size == platform.sizes.end() ? std::nullopt : std::optional(size->second);
    }
    return chip;
}

Tiling tilingOf(const Compilation& whole, const std::vector<Told>& all) {
    Tiling tiling;
    bool isSure = false;
    for (const auto& [what, datum, where] : all) {
        if (what == "started") {
            tiling.status = Tiling::Status::Done;
        } else if (what == "status") {
            tiling.status = datum.number.value_or(0) == 0 ? Tiling::Status::Done : Tiling::Status::Refused;
            isSure = datum.number.has_value();
            tiling.gap = datum.number == 0 ? SourcePos() : datum.where;
        } else if (what == "context") {
            const Datum& key = datum["key_"];
            // A key that nothing has set is 0.
            const bool isUnset = !datum.members.contains("key_") && datum["data_"]["size_"].number;
            tiling.key = isUnset ? 0 : key.number ? std::optional<TilingKey>(*key.number) : std::nullopt;
            tiling.keyLine = key.where;
            tiling.keyFormula = key.formula;
            tiling.blocks = datum["blocks_"].number;
        } else if (what == "tiling") {
            tiling.data.add(whole.unit, datum.type, datum);
        }
    }
    if (tiling.status == Tiling::Status::Done && (!tiling.key || !isSure || tiling.data.firstGap().line > 0)) {
        auto first = std::ranges::find(all, "gap", &Told::what);
        first = first != all.end() ? first : std::ranges::find(all, "branch", &Told::what);
        tiling.gap = tiling.data.firstGap().line > 0 ? tiling.data.firstGap()
                     : first != all.end()            ? first->where
                                                     : tiling.gap;
    }
    return tiling;
}

/// A check whose condition is not known, such as of a library's result, counts as passed if to fail it certainly ends
/// the whole tiling function: no kernel is launched then.
std::vector<Told> runPastChecks(const Compilation& whole, Launch launch, const std::stop_token& stop) {
    const std::vector<Function>& functions = whole.unit.functions;
    const auto start =
        static_cast<int>(std::ranges::find(functions, kTilingStart, &Function::name) - functions.begin());
    if (start == std::ssize(functions)) {
        return {};
    }
    std::map<const Node*, bool> areFinal;
    std::vector<const Node*> met;
    const Node* tried = nullptr;
    const auto hasTime = [end = std::chrono::steady_clock::now() + kTimeForChecks] {
        return std::chrono::steady_clock::now() < end;
    };
    launch.fails = [&](const Node& check) -> std::optional<bool> {
        if (!areFinal.contains(&check) && !tried && areFinal.size() < kMostChecks && hasTime()) {
            areFinal[&check] = true;
            met.push_back(&check);
        }
        return areFinal.contains(&check) && areFinal[&check] ? std::optional(&check == tried) : std::nullopt;
    };
    for (;;) {
        tried = nullptr;
        std::vector<Told> told = runOnHost(whole, start, launch, stop);
        bool holds = true;
        for (const Node* check : std::exchange(met, {})) {
            tried = check;
            areFinal[check] =
                hasTime() && tilingOf(whole, runOnHost(whole, start, launch, stop)).status == Tiling::Status::Refused;
            holds = holds && areFinal[check];
        }
        if (holds) {
            return told;
        }
    }
}

}  // namespace

Platform platformOf(const std::string& target, std::optional<std::int64_t> cores) {
    const Chip& chip = chipOf(target);
    Platform platform{.target = target, .product = std::string(chip.shortName), .held = target == kDav2201 ? 256 : 0};
    platform.vectorCores =
        chip.vectorCores == 0 ? cores : std::min<std::int64_t>(cores.value_or(chip.vectorCores), chip.vectorCores);
    platform.cubeCores =
        chip.cubeCores == 0 ? platform.vectorCores : std::max<std::int64_t>(*platform.vectorCores / 2, 1);
    for (const Pool& pool : poolsOf(target, false)) {
        if (isCapacityKnown(target, pool.name)) {
            platform.sizes[pool.name] = pool.name == "UB" && target == kDav3510 ? chip.freeUbKiB * kKiB : pool.capacity;
        }
    }
    return platform;
}

std::shared_ptr<const Compilation> HostCode::compiled(const fs::path& file, HostFile kind,
                                                      const std::stop_token& stop) const {
    const std::scoped_lock lock(mutex_);
    compileAll({{file, kind}}, stop);
    return compiled_.at(file);
}

void HostCode::prepare(Generation generation, const std::stop_token& stop) const {
    std::vector<Wanted> files;
    if (!folder_.definition.empty()) {
        files.emplace_back(folder_.definition, HostFile::Code);
    }
    for (const fs::path& file : folder_.tilingTests) {
        files.emplace_back(file, HostFile::Test);
    }
    for (const fs::path& file : folder_.hostFiles) {
        const Generation own = generationOf(file, folder_.root);
        if ((own == Generation::Any || own == generation) && files.size() < kMostFiles && file != folder_.definition) {
            files.emplace_back(file.lexically_normal(), HostFile::Code);
        }
    }
    const std::scoped_lock lock(mutex_);
    compileAll(std::move(files), stop);
}

void HostCode::compileAll(std::vector<Wanted> files, const std::stop_token& stop) const {
    std::erase_if(files, [&](const Wanted& file) { return compiled_.contains(file.first); });
    if (files.empty()) {
        return;
    }
    noteProgress(files.size() == 1 ? Message("Reading {}", files[0].first.filename().string())
                                   : Message("Reading {} files of the host", files.size()));
    std::vector<std::shared_ptr<const Compilation>> made(files.size());
    std::vector<std::optional<InputError>> errors(files.size());
    const auto compileOne = [&](std::size_t index) {
        try {
            const auto& [file, kind] = files[index];
            made[index] = compileForHost(file, kind, folder_.hostIncludes, {}, stop);
            const bool isKernelTest = std::ranges::count(folder_.kernelTests, file) > 0;
            if (const fs::path header =
                    isKernelTest ? tilingHeaderFor(folder_, file, made[index]->sources.unknownTypes) : "";
                !header.empty()) {
                made[index] = compileForHost(file, kind, folder_.hostIncludes, header, stop);
            }
        } catch (const InputError& error) {
            errors[index] = error;
        }
    };
    forEachIndex(files.size(), compileOne, stop);
    for (std::size_t index = 0; index < files.size(); ++index) {
        compiled_[files[index].first] = made[index];
        if (const std::optional<InputError>& error = errors[index]) {
            failures_.push_back(*error);
        } else if (made[index]) {
            keepSyntaxErrors(made[index]->sources);
        }
    }
}

void HostCode::keepSyntaxErrors(const Sources& sources) const {
    for (const Loss& loss : sources.losses) {
        if (!loss.isSyntax || loss.place.file < kMainFile) {
            continue;
        }
        SourcePos where = sources.position(loss.place);
        where.file = sources.files[loss.place.file].path();
        if (!fs::absolute(where.file).lexically_normal().lexically_relative(folder_.root).string().starts_with("..")) {
            syntaxErrors_.try_emplace(where.file, Message::verbatim(loss.reason), where);
        }
    }
}

std::shared_ptr<const Compilation> HostCode::linked(Generation generation, const std::stop_token& stop) const {
    const std::scoped_lock lock(mutex_);
    if (!programs_[generation].whole) {
        extend(generation, folder_.hostFiles, nullptr, stop);
    }
    return programs_[generation].whole;
}

bool HostCode::extend(Generation generation, const std::vector<fs::path>& files, const Compilation* known,
                      const std::stop_token& stop) const {
    const std::scoped_lock lock(mutex_);
    Program& program = programs_[generation];
    std::vector<fs::path> all = program.files;
    for (const fs::path& file : files) {
        const Generation own = generationOf(file, folder_.root);
        if ((own == Generation::Any || own == generation || files.size() == 1) && all.size() < kMostFiles &&
            std::ranges::count(all, file.lexically_normal()) == 0) {
            all.push_back(file.lexically_normal());
        }
    }
    if (program.whole && all.size() == program.files.size()) {
        return program.whole.get() != known;
    }
    // The last function that is registered for an operator is the one that runs.
    std::ranges::stable_partition(all,
                                  [&](const fs::path& file) { return generationOf(file, folder_.root) != generation; });
    std::vector<Wanted> wanted;
    std::ranges::transform(all, std::back_inserter(wanted),
                           [](const fs::path& file) { return Wanted(file, HostFile::Code); });
    compileAll(std::move(wanted), stop);
    std::vector<std::shared_ptr<const Compilation>> parts;
    for (const fs::path& file : all) {
        if (auto part = compiled_.at(file)) {
            parts.push_back(std::move(part));
        }
    }
    program = {all, std::make_shared<const Compilation>(link(parts))};
    return true;
}

bool HostCode::addRegistered(Generation generation, const std::string& type, const std::stop_token& stop) const {
    const std::scoped_lock lock(mutex_);
    const auto [entry, isNew] = searched_.try_emplace({"", type});
    entry->second = isNew ? filesThatRegister(folder_, type) : entry->second;
    return extend(generation, entry->second, linked(generation, stop).get(), stop);
}

Tiling HostCode::run(const TilingCase& call, const Platform& platform, const Defines& given,
                     const std::stop_token& stop) const {
    const Generation generation = generationOfChip(platform.target);
    Launch launch;
    launch.supply = [&](std::string_view what, const Unit&, int) {
        return what == "chip" ? datumOf(platform) : what == "case" ? datumOf(call) : platform.compileInfo;
    };
    for (;;) {
        const std::shared_ptr<const Compilation> whole = linked(generation, stop);
        const Unit& unit = whole->unit;
        launch.given = given;
        std::erase_if(launch.given, [&](const auto& define) {
            return std::ranges::none_of(unit.variables, [&](const Variable& one) {
                return one.isStatic && one.isConst && one.name == define.first;
            });
        });
        const std::vector<Told> told = runPastChecks(*whole, launch, stop);
        Tiling tiling = tilingOf(*whole, told);

        const std::scoped_lock lock(mutex_);
        bool hasGrown = tiling.status == Tiling::Status::NoFunction &&
                        (addRegistered(generation, call.type, stop) || linked(generation, stop) != whole);
        for (const auto& [what, datum, where] : told) {
            if (what == "undefined") {
                const auto [entry, isNew] = searched_.try_emplace({where.file, *datum.text});
                entry->second = isNew ? sourcesThatDefine(*datum.text, where.file) : entry->second;
                hasGrown = extend(generation, entry->second, whole.get(), stop) || hasGrown;
            }
        }
        if (!hasGrown) {
            for (const auto& define : launch.given) {
                tiling.usedDefines.insert(define.first);
            }
            return tiling;
        }
    }
}

std::vector<InputError> HostCode::failures() const {
    const std::scoped_lock lock(mutex_);
    return failures_;
}

std::vector<InputError> HostCode::syntaxErrors() const {
    const std::scoped_lock lock(mutex_);
    const auto errors = std::views::values(syntaxErrors_);
    return {errors.begin(), errors.end()};
}

std::vector<std::string> HostCode::dependencies() const {
    const std::scoped_lock lock(mutex_);
    std::set<std::string> files;
    for (const auto& [path, compilation] : compiled_) {
        files.insert(path.string());
        for (int file = kMainFile; compilation && file < std::ssize(compilation->sources.files); ++file) {
            files.insert(compilation->sources.files[file].path());
        }
    }
    return {files.begin(), files.end()};
}

}  // namespace tileplan::ascend_c
