#include "planner_core/frontend/cpp/variant.h"

#include <algorithm>
#include <functional>
#include <span>

#include <fmt/format.h>

#include "planner_core/frontend/cpp/clang_module.h"
#include "planner_core/frontend/cpp/data_types.h"
#include "planner_core/frontend/cpp/text/overrides.h"
#include "planner_core/frontend/cpp/vendor_names.h"

namespace tileplan::ascend_c {
namespace {

using Mentioned = std::set<std::string_view>;

const NamePatterns kKeywords("__aicore__ __global__ __gm__ __ubuf__ __cbuf__ __ca__ __cb__ __cc__ __fbuf__");

/// As ASCENDC_TPL_INPUT(0) and ASCENDC_TPL_OUTPUT(0).
constexpr std::uint64_t kFirstInput = 100'000'000;
constexpr std::uint64_t kFirstOutput = 900'000'000;

/// The names that the user's files declare, or use as members of something.
Mentioned ownNames(const Sources& sources) {
    Mentioned names;
    for (const Text& text : std::span(sources.files).subspan(kMainFile)) {
        for (TokenId id = 2; id + 1 < text.size(); ++id) {
            // `alignas(8)` or an attribute may stand between.
            const TokenId key = text.at(id - 1) == ")" ? text.partner(id - 1) - 2 : id - 1;
            const bool isDeclared =
                (key >= 0 && text.isAny(key, {"struct", "class"}) && text.isAny(id + 1, {"{", ":", "final"})) ||
                text.at(id - 1) == "define" || text.at(id + 1) == "=" || text.at(id - 2) == "BEGIN_TILING_DATA_DEF";
            if (text.isWord(id) && (isDeclared || text.at(id - 1) == "::")) {
                names.insert(text.at(id));
            }
        }
    }
    return names;
}

/// DT_FLOAT and FORMAT_ND are macros on the device. Host code in the same file has them as names in `ge`.
void addFrameworkNumbers(const Mentioned& own, const std::function<bool(const std::string&)>& isUsed, Defines& macros) {
    const auto add = [&](const std::string& name, std::size_t number) {
        for (const std::string& spelling : {name, "C_" + name}) {
            if (isUsed(spelling) && !own.contains(spelling)) {
                macros.emplace(spelling, std::to_string(number));
            }
        }
    };
    for (const DataType& type : allDataTypes()) {
        add(std::string(type.name), type.number);
    }
    for (std::size_t number = 0; number < allFormats().size(); ++number) {
        add("FORMAT_" + allFormats()[number], number);
    }
}

/// With nothing else to go by, the tiling struct is the one such type that the kernel uses and does not declare.
std::string undeclaredTilingStruct(Sources& sources, const Mentioned& words, const Mentioned& own) {
    std::vector<std::string_view> found;
    std::ranges::copy_if(words, std::back_inserter(found), [&](std::string_view word) {
        return word.ends_with("TilingData") && std::isupper(static_cast<unsigned char>(word[0])) != 0 &&
               !own.contains(word) && !word.starts_with("Parse") && !word.starts_with("Init") &&
               !word.starts_with("Get") && !word.starts_with("Copy");
    });
    if (found.size() != 1) {
        return "tileplan_Any";
    }
    sources.unknownTypes.emplace_back(found[0]);
    return fmt::format("tileplan_Named<{}>", sources.unknownTypes.size() - 1);
}

/// The build finds REGISTER_TILING_DEFAULT wherever it stands, and the prelude's holds only from there on.
void registerEarlier(Text& text) {
    std::vector<TokenId> earlier;
    for (TokenId id = 0; id < text.size(); ++id) {
        if (text.at(id) == "GET_TILING_DATA" && text.at(text.next(id)) == "(" &&
            text.at(text.previous(id)) != "define") {
            earlier.push_back(id);
        } else if (text.at(id) == "REGISTER_TILING_DEFAULT" && text.at(text.next(id)) == "(") {
            const std::string_view type = text.at({id + 2, text.partner(id + 1) - 1});
            for (const TokenId use : earlier) {
                if (text.enclosing(use) == text.enclosing(id) && type.find('\n') == std::string_view::npos) {
                    text.replace({use, use + 1}, fmt::format("GET_TILING_DATA_WITH_STRUCT({},", type));
                }
            }
            return;
        }
    }
}

std::string tilingDeclarations(Sources& sources, const Mentioned& words, const Mentioned& own, const Variant* variant) {
    std::string text;
    std::string chosen;
    if (variant) {
        sources.unknownTypes = variant->structs.unknownTypes;
        for (const auto& [name, definition] : variant->structs.all) {
            // One that the kernel declares too is kept apart, for the structs that hold it.
            text += fmt::format("namespace tileplan_host {{ {} }}\n", definition);
            text += own.contains(name) ? "" : fmt::format("using tileplan_host::{};\n", name);
            chosen = name == variant->tilingStruct && !own.contains(name) ? name : chosen;
        }
    }
    return text + fmt::format("using tileplan_Tiling = {};\n",
                              chosen.empty() ? undeclaredTilingStruct(sources, words, own) : chosen);
}

}  // namespace

bool VariantUse::isSameFor(const Variant& a, const Variant& b) const {
    const auto valueIn = [](const Variant& variant, const std::string& name) {
        const auto found = variant.macros.find(name);
        return found == variant.macros.end() ? std::string_view() : found->second;
    };
    return a.build.target == b.build.target && (!key || a.key == b.key) &&
           (!tilingStruct || a.tilingStruct == b.tilingStruct) &&
           (!types || (a.inputTypes == b.inputTypes && a.outputTypes == b.outputTypes)) &&
           std::ranges::all_of(macros, [&](const std::string& name) { return valueIn(a, name) == valueIn(b, name); });
}

Defines prepareForDevice(Sources& sources, const std::string& target, const Variant* variant, VariantUse& asked) {
    const Mentioned words = sources.words();
    const Mentioned own = ownNames(sources);
    const Chip& chip = chipOf(target);
    Defines macros = {{kTargetMacro, numberOfTarget(target)},
                      {"TILEPLAN_UB", std::to_string(chip.statedUbKiB * kKiB)},
                      {"TILEPLAN_FREE_UB", std::to_string(chip.freeUbKiB * kKiB)},
                      {"TILEPLAN_L1", std::to_string(topOfL1(target))},
                      {"TILEPLAN_L0C", std::to_string(chip.l0cKiB * kKiB)}};
    for (const std::string& helpers : sources.helpers) {
        macros[helpers];
    }
    if (variant) {
        for (const std::string_view word : words) {
            if (word.starts_with("DTYPE_") || word.starts_with("ORIG_DTYPE_") || word.starts_with("FORMAT_")) {
                asked.macros.emplace(word);
            }
        }
        for (const auto& [name, value] : variant->macros) {
            // A macro may paste the name together.
            if (words.contains(name) || words.contains(name.substr(0, name.find("E_") + 2))) {
                asked.macros.insert(name);
                macros[name] = value;
            }
        }
        asked.hasTypes = !variant->macros.empty();
        asked.key = words.contains("TILING_KEY_VAR");
        asked.types = words.contains("ASCENDC_TPL_INPUT") || words.contains("ASCENDC_TPL_OUTPUT");
        asked.tilingStruct = words.contains("GET_TILING_DATA");
        if (variant->key) {
            macros["TILEPLAN_HAS_KEY"];
            macros["TILING_KEY_VAR"] = fmt::format("{}UL", *variant->key);
        }
    }
    addFrameworkNumbers(
        own,
        [&](const std::string& name) {
            return words.contains(name) ||
                   std::ranges::any_of(sources.given, [&](const auto& given) { return given.second == name; });
        },
        macros);
    keepPreludeMacros(sources, kKeywords);
    registerEarlier(sources.files[kMainFile]);
    sources.setPrelude(preludeOf("standard keywords unknown traits layout vendor template_key") +
                       std::string(sources.helpers.empty() ? "" : preludePart("helpers")) +
                       tilingDeclarations(sources, words, own, variant));
    return macros;
}

Defines coreMacros(const Sources& sources, const Defines& ofBuild, const std::string& target, Core core) {
    const auto namesOf = [&](std::string_view kind) -> std::vector<std::string> {
        return {fmt::format("__DAV_{}__", kind),
                fmt::format("__DAV_{}_{}__", target == kDav2201 ? "C220" : "C310", kind)};
    };
    const auto isCore = [](const auto& macro) { return macro.first.starts_with("__DAV_"); };
    if (chipOf(target).cubeCores == 0 || std::ranges::any_of(sources.given, isCore) ||
        std::ranges::any_of(ofBuild, isCore)) {
        return {};
    }
    const Mentioned words = sources.words();
    const auto isAsked = [&](std::string_view kind) {
        return std::ranges::any_of(namesOf(kind), [&](const std::string& name) { return words.contains(name); });
    };
    Defines macros;
    for (const std::string& name : isAsked("VEC") || isAsked("CUBE") ? namesOf(core == Core::Cube ? "CUBE" : "VEC")
                                                                     : std::vector<std::string>()) {
        macros[name] = "1";
    }
    return macros;
}

std::vector<std::string> spelledArguments(const Definition& kernel, const std::vector<std::uint64_t>& numbers,
                                          const Variant* variant) {
    std::vector<std::string> arguments;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        std::uint64_t number = numbers[i];
        if (variant && number >= kFirstInput) {
            const std::vector<int>& types = number >= kFirstOutput ? variant->outputTypes : variant->inputTypes;
            const std::uint64_t index = number - (number >= kFirstOutput ? kFirstOutput : kFirstInput);
            number = index < types.size() ? types[index] : number;
        }
        const DataType* type = dataTypeNumbered(static_cast<std::int64_t>(number));
        arguments.push_back(kernel.parameters[i].type < 0 ? std::to_string(numbers[i])
                                                          : std::string(type ? spellingOf(*type) : ""));
    }
    return arguments;
}

}  // namespace tileplan::ascend_c
