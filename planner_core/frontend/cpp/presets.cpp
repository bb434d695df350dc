#include "planner_core/frontend/cpp/presets.h"

#include <algorithm>
#include <iterator>
#include <numeric>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/cpp/text/macro_values.h"
#include "planner_core/frontend/cpp/text/macros.h"
#include "planner_core/frontend/cpp/tiling_keys.h"
#include "planner_core/frontend/cpp/vendor_names.h"

namespace tileplan::ascend_c {
namespace {

/// With more combinations than this, each value is tried only with the defaults of the other names.
constexpr std::size_t kMostCombinations = 24;

/// Names with their values, the default first. An empty value leaves the name out.
using Choices = std::map<std::string, std::vector<std::string>>;

std::vector<Defines> combinationsOf(const Choices& choices) {
    std::vector<Defines> all(1);
    std::size_t product = 1;
    for (const auto& [name, values] : choices) {
        all[0][name] = values[0];
        product = std::min(product * values.size(), kMostCombinations + 1);
    }
    for (const auto& [name, values] : choices) {
        const std::size_t known = product <= kMostCombinations ? all.size() : 1;
        for (std::size_t i = 1; i < values.size(); ++i) {
            for (std::size_t base = 0; base < known; ++base) {
                Defines varied = all[base];
                varied[name] = values[i];
                all.push_back(std::move(varied));
            }
        }
    }
    for (Defines& defines : all) {
        std::erase_if(defines, [](const auto& define) { return define.second.empty(); });
    }
    return all;
}

std::string titleOf(const Defines& defines) {
    std::vector<std::string> parts;
    parts.reserve(defines.size());
    for (const auto& [name, value] : defines) {
        parts.push_back(name == kTargetMacro ? targetNumbered(value) : name + "=" + value);
    }
    return join(parts, ", ");
}

class Builds {
public:
    explicit Builds(const Compilation& compilation)
        : compilation_(compilation), path_(compilation.sources.files[kMainFile].path()) {}

    std::vector<Preset> list() {
        const BuildChoices offered = readBuildChoices(path_);
        usual_ = offered.usual;
        for (const auto& [name, values] : offered.variables) {
            addVariable(name, values);
        }
        addMacros(offered.targets);
        for (const TilingKey key : testedKeys(compilation_.unit)) {
            addValues(kTilingKey, {"", std::to_string(key)});
        }
        std::vector<Preset> presets;
        for (Defines& defines : combinationsOf(choices_)) {
            if (!defines.empty() && settingsFor(defines).stops <= usual_.stops) {
                const bool isScenario = std::ranges::any_of(
                    defines, [&](const auto& define) { return usual_.scenarios.contains(define.first); });
                presets.push_back(
                    {Message::verbatim((isScenario ? "CMakeLists.txt: " : "") + titleOf(defines)), std::move(defines)});
            }
        }
        return presets;
    }

private:
    std::string targetOf(const Defines& defines) const {
        const auto given = defines.find(kTargetMacro);
        return given == defines.end() ? compilation_.target : targetNumbered(given->second);
    }

    BuildSettings settingsFor(const Defines& defines) const {
        return readBuildSettings(path_, defines, targetOf(defines));
    }

    /// Keeps the values that make a difference to the compiler.
    void addVariable(const std::string& name, const std::vector<std::string>& values) {
        for (const std::string& value : values) {
            const Defines macros = readBuildSettings(path_, {{name, value}}, "").macros;
            if (macros == usual_.macros) {
                continue;
            }
            choices_.try_emplace(name, std::vector{values[0]}).first->second.push_back(value);
            Defines changed;
            std::ranges::set_symmetric_difference(macros, usual_.macros, std::inserter(changed, changed.end()));
            changed.erase(name);
            derived_.merge(changed);
        }
    }

    void addMacros(const Words& targets) {
        const std::string own = numberOfTarget(compilation_.target);
        const std::string other = numberOfTarget(compilation_.target == kDav2201 ? kDav3510 : kDav2201);
        bool hasOtherTarget = targets.contains(targetNumbered(other));
        Defines macros = usual_.macros;
        macros[kTargetMacro] = own;
        for (const auto& [name, values] : comparedValues(compilation_.sources, macros)) {
            if (values[0] == own || values[0] == other) {
                hasOtherTarget = true;
            } else if (!derived_.contains(name)) {
                addValues(name, values);
            }
        }
        if (hasOtherTarget) {
            choices_[kTargetMacro] = {compilation_.sources.given.contains(kTargetMacro) ? own : "", other};
        }
    }

    void addValues(const std::string& name, const std::vector<std::string>& values) {
        std::vector<std::string>& known = choices_[name];
        for (const std::string& value : values) {
            if (std::ranges::count(known, value) == 0) {
                known.push_back(value);
            }
        }
        // Only the default is named, so there is an `else` for some other value.
        if (known.size() == 1) {
            known.push_back(std::to_string(wholeNumber(known[0]).value_or(0) % kMaxBytes + 1));
        }
    }

    const Compilation& compilation_;
    std::filesystem::path path_;
    BuildSettings usual_;
    Choices choices_;
    /// The macros that follow from a variable of another name.
    Defines derived_;
};

}  // namespace

std::vector<Preset> listPresets(const Compilation& compilation, const Entry& entry) {
    std::vector<Preset> presets = Builds(compilation).list();
    for (const Launch& launch : entry.repeats) {
        Defines defines;
        for (const auto& [path, number] : launch.arguments) {
            const auto first = entry.launch.arguments.find(path);
            if (first == entry.launch.arguments.end() || first->second != number) {
                defines[std::accumulate(path.begin(), path.end(), std::string(), joinPath)] = std::to_string(number);
            }
        }
        if (launch.blocks && launch.blocks != entry.launch.blocks) {
            defines["GetBlockNum"] = std::to_string(*launch.blocks);
        }
        if (!defines.empty()) {
            const int line = compilation.sources.position(launch.place).line;
            presets.push_back({Message("line {}: {}", line, titleOf(defines)), std::move(defines)});
        }
    }
    return presets;
}

}  // namespace tileplan::ascend_c
