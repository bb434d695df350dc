#include "planner_core/base/language.h"

#include <atomic>
#include <cstdlib>
#include <string>
#include <unordered_map>
#include <utility>

#include "planner_core/base/strings.h"

namespace tileplan {
namespace {

std::atomic<Language> languageOfProgram = Language::English;
thread_local bool isThreadEnglish = false;

std::string firstVariableOf(std::initializer_list<const char*> names) {
    for (const char* name : names) {
        const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): read before any thread starts
        if (value != nullptr && *value != '\0') {
            return lowered(value);
        }
    }
    return {};
}

std::unordered_map<std::string_view, std::string_view> readCatalog(std::string_view catalog) {
    const auto take = [&] {
        const std::string_view text = catalog.substr(0, catalog.find('\0'));
        catalog.remove_prefix(text.size() + 1);
        return text;
    };
    std::unordered_map<std::string_view, std::string_view> translations;
    while (!catalog.empty()) {
        const std::string_view id = take();
        translations[id] = take();
    }
    return translations;
}

const auto& chineseById() {
    static const auto kChinese = readCatalog(chineseCatalog());
    return kChinese;
}

}  // namespace

Language languageOfEnvironment(Medium medium) {
    const std::string locale = firstVariableOf({"LC_ALL", "LC_MESSAGES", "LANG"});
    const std::string characters = firstVariableOf({"LC_ALL", "LC_CTYPE", "LANG"});
    const bool showsUtf8 = !containsAny(characters, {"."}) || containsAny(characters, {".utf-8", ".utf8"});
    if (locale == "c" || locale == "posix" || (medium == Medium::Terminal && !showsUtf8)) {
        return Language::English;
    }
    for (const std::string& wish : splitAt(firstVariableOf({"LANGUAGE"}) + ":" + locale, ':')) {
        const std::string name = wish.substr(0, wish.find_first_of(".@"));
        if (name == "zh" || name == "zh_cn" || name == "zh_sg" || name.starts_with("zh_hans")) {
            return Language::Chinese;
        }
        if (name == "en" || name.starts_with("en_")) {
            break;
        }
    }
    return Language::English;
}

Language language() {
    return isThreadEnglish ? Language::English : languageOfProgram.load();
}

void setLanguage(Language chosen) {
    languageOfProgram = chosen;
}

InEnglish::InEnglish() : wasEnglish_(std::exchange(isThreadEnglish, true)) {}

InEnglish::~InEnglish() {
    isThreadEnglish = wasEnglish_;
}

std::string_view translationOf(std::string_view id) {
    if (language() == Language::English) {
        return id;
    }
    const auto found = chineseById().find(id);
    return found == chineseById().end() ? id : found->second;
}

const char* findId(std::string_view english) {
    const auto found = chineseById().find(english);
    return found == chineseById().end() ? "" : found->first.data();
}

}  // namespace tileplan
