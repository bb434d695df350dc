#include "planner_core/frontend/cpp/operator/tests.h"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "planner_core/base/strings.h"
#include "planner_core/frontend/cpp/operator/host_compilation.h"
#include "planner_core/frontend/cpp/text/installed_layout.h"

namespace tileplan::ascend_c {
namespace {

constexpr std::string_view kTestMark = "test ";

/// Calls `visit` with the name and the place of each test, and what its run has told.
void forEachTest(const Compilation& test, const std::stop_token& stop, const auto& visit) {
    for (int index = 0; index < std::ssize(test.unit.functions); ++index) {
        const Function& function = test.unit.functions[index];
        if (!function.annotations.empty() && function.annotations[0].starts_with(kTestMark)) {
            SourcePos where = test.sources.position(test.sources.placeOf(function.span));
            where.file = where.file.empty() ? test.sources.files[kMainFile].path() : where.file;
            visit(function.annotations[0].substr(kTestMark.size()), where, runOnHost(test, index, {}, stop));
        }
    }
}

std::optional<std::int64_t> coresIn(const std::string& hardware) {
    const auto json = nlohmann::json::parse(hardware, nullptr, false);
    for (const char* name : {"/hardware_info/vector_core_cnt", "/hardware_info/CORE_NUM"}) {
        if (const nlohmann::json::json_pointer path(name);
            json.is_object() && json.contains(path) && json[path].is_number_integer()) {
            return json[path].get<std::int64_t>();
        }
    }
    return std::nullopt;
}

/// From `-DDTYPE_X=half` and `#define DTYPE_X half`. The first holds.
void addTypes(std::string text, Defines& types) {
    std::ranges::replace_if(
        text, [](char c) { return std::string_view("=\";)\n\t").find(c) != std::string_view::npos; }, ' ');
    const std::vector<std::string> words = splitAt(text, ' ');
    for (std::size_t i = 1; i + 1 < words.size(); ++i) {
        if ((words[i].starts_with("-DDTYPE_") || (words[i].starts_with("DTYPE_") && words[i - 1] == "#define")) &&
            dataTypeNamed(words[i + 1])) {
            types.emplace(lowered(words[i].substr(words[i].find('_') + 1)) + ".dtype", words[i + 1]);
        }
    }
}

bool leavesOutScalars(const OperatorFolder& folder) {
    return std::ranges::any_of(foldersAbove(folder.root), [](const std::filesystem::path& above) {
        std::error_code ignored;
        return std::filesystem::exists(above / "tests/ut/framework_normal", ignored);
    });
}

}  // namespace

std::vector<TilingCase> readTilingTest(const Compilation& test, const OperatorFolder& folder,
                                       const std::stop_token& stop) {
    const bool isScalarAbsent = leavesOutScalars(folder);
    std::vector<TilingCase> cases;
    forEachTest(test, stop, [&](const std::string& name, const SourcePos& where, const std::vector<Told>& all) {
        const std::size_t first = cases.size();
        std::map<std::string, Datum, std::less<>> last;
        TilingCase* open = nullptr;
        for (const auto& [what, datum, at] : all) {
            last[what] = datum;
            if (what == "expected key" && open && datum.number) {
                open->setting.expectedKey = *datum.number;
            } else if (what == "expected data" && open) {
                open->setting.expectedData = datum.string();
            } else if (what == "case") {
                auto call = caseOf(datum, isScalarAbsent && last.contains("cores"));
                open = call ? &cases.emplace_back(std::move(*call)) : nullptr;
            }
            if (what == "case" && open) {
                open->title = cases.size() == first + 1 ? name : fmt::format("{}/{}", name, cases.size() - first);
                open->where = where;
                open->generation = generationOf(where.file, folder.root);
                open->type = last.contains("type") ? last["type"].string() : open->type;
                open->setting = {last["chip"].string(), last["hardware"].string(), last["UB"].number,
                                 last.contains("parsed") ? Datum() : last["compile info"]};
                open->cores = coresIn(open->setting.hardware);
                open->cores = open->cores || !last.contains("cores") ? open->cores : last["cores"].number;
            }
        }
    });
    return cases;
}

std::vector<KernelTest> readKernelTest(const Compilation& test, const OperatorFolder& folder,
                                       const std::stop_token& stop) {
    std::vector<KernelTest> runs;
    const std::filesystem::path file = test.sources.files[kMainFile].path();
    Defines types;
    for (const std::filesystem::path& stated :
         {file, file.parent_path() / "CMakeLists.txt", file.parent_path().parent_path() / "CMakeLists.txt",
          folder.root / "CMakeLists.txt"}) {
        addTypes(textOf(stated), types);
    }
    forEachTest(test, stop, [&](const std::string& name, const SourcePos& where, const std::vector<Told>& all) {
        Tiling tiling{.status = Tiling::Status::Done};
        for (const auto& [what, datum, at] : all) {
            const Datum& pointee = datum[Datum::kPointee];
            if (what == "key" && datum.number) {
                tiling.key = *datum.number;
            } else if (what == "blocks") {
                tiling.blocks = datum.number;
            } else if (what == "tiling" && pointee.type >= 0 && !pointee.element(0).members.empty()) {
                runs.push_back({name, where, generationOf(where.file, folder.root), tiling, types});
                runs.back().tiling.data.add(test.unit, pointee.type, pointee.element(0));
            }
        }
    });
    return runs;
}

}  // namespace tileplan::ascend_c
