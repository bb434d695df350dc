#pragma once

#include <string_view>

// The language in which the user reads messages. Codes, flags, JSON and all that goes into a file stay English.
namespace tileplan {

enum class Language { English, Chinese };

/// Whether the text goes to a terminal, which shows only the character set of its locale.
enum class Medium { Terminal, Window };

/// As gettext chooses it: from LANGUAGE, LC_ALL, LC_MESSAGES and LANG. The locale need not be installed.
Language languageOfEnvironment(Medium medium);

/// English, until a program sets another.
Language language();
void setLanguage(Language chosen);

/// While it lives, language() is English on this thread.
class InEnglish {
public:
    InEnglish();
    ~InEnglish();
    InEnglish(const InEnglish&) = delete;
    InEnglish& operator=(const InEnglish&) = delete;

private:
    bool wasEnglish_;
};

/// The id of a Message in language(); the id itself if it has no translation.
std::string_view translationOf(std::string_view id);

/// The catalog's own copy of an id, which lasts; "" if it has none that reads so.
const char* findId(std::string_view english);

/// Each id and its Chinese, all ended by '\0'. The build makes it from resources/translations/core_zh_CN.ts.
std::string_view chineseCatalog();

}  // namespace tileplan
