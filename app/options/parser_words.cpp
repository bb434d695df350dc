#include "app/options/parser_words.h"

#include <memory>
#include <string>
#include <vector>

#include "planner_core/base/strings.h"

namespace tileplan::app {
namespace {

class HelpFormatter : public CLI::Formatter {
public:
    HelpFormatter() {
        for (const Phrase word : std::initializer_list<Phrase>{"Usage", "Positionals", "Options", "OPTIONS",
                                                               "SUBCOMMAND", "REQUIRED", "Needs", "Excludes"}) {
            label(word.id, translated(word));
        }
        label("POSITIONALS", translated("Positionals"));
    }

    std::string make_group(std::string group, bool isPositional,
                           std::vector<const CLI::Option*> options) const override {
        return Formatter::make_group(get_label(group), isPositional, std::move(options));
    }

    /// CLI11 pads by bytes, and its newer versions break lines by bytes too.
    std::string make_option(const CLI::Option* option, bool isPositional) const override {
        const std::string name = "  " + make_option_name(option, isPositional) + make_option_opts(option);
        const std::size_t column = get_column_width();
        const std::size_t width = widthOf(name);
        return name + (width < column ? std::string(column - width, ' ') : "\n" + std::string(column, ' ')) +
               make_option_desc(option) + "\n";
    }
};

/// What stands for each `{}` of `form` in `text`; empty if the text is not of that form.
std::vector<std::string> argumentsIn(std::string_view text, std::string_view form) {
    std::vector<std::string> arguments;
    for (std::size_t hole = form.find("{}"); hole != std::string_view::npos; hole = form.find("{}")) {
        if (!text.starts_with(form.substr(0, hole))) {
            return {};
        }
        text.remove_prefix(hole);
        form.remove_prefix(hole + 2);
        const std::string_view next = form.substr(0, form.find("{}"));
        arguments.emplace_back(text.substr(0, next.empty() ? text.size() : text.find(next)));
        text.remove_prefix(arguments.back().size());
    }
    return text == form ? arguments : std::vector<std::string>();
}

}  // namespace

void translateHelp(CLI::App& app) {
    app.formatter(std::make_shared<HelpFormatter>());
    app.get_help_ptr()->description(translated("Print this help message and exit"));
    for (CLI::App* command : app.get_subcommands({})) {
        translateHelp(*command->group(translated("Subcommands")));
    }
}

Message complaintOf(const CLI::ParseError& error) {
    constexpr Pattern<std::string> kOfOne[] = {"The following argument was not expected: {}",
                                               "The following arguments were not expected: {}", "{} is required"};
    constexpr Pattern<std::string, std::string> kOfTwo[] = {"Could not convert: {} = {}",
                                                            "{}: 1 required {} missing",
                                                            "{} requires {}",
                                                            "{} excludes {}",
                                                            "{}: Value {} could not be converted",
                                                            "{} not in {}"};
    std::string words = error.what();
    // Newer versions name the command first.
    words.erase(0, containsAny(words, {": The following"}) ? words.find("The following") : 0);
    if (words == "A subcommand is required") {
        return "A subcommand is required";
    }
    constexpr Pattern<std::string, std::string, std::string, std::string> kRange = "{}: Value {} not in range {} to {}";
    for (const std::string_view form : {kRange.id, "{}: Value {} not in range [{} - {}]"}) {
        if (const std::vector<std::string> found = argumentsIn(words, form); !found.empty()) {
            return {kRange, found[0], found[1], found[2], found[3]};
        }
    }
    for (const auto form : kOfOne) {
        if (const std::vector<std::string> found = argumentsIn(words, form.id); !found.empty()) {
            return {form, found[0]};
        }
    }
    for (const auto form : kOfTwo) {
        if (const std::vector<std::string> found = argumentsIn(words, form.id); !found.empty()) {
            return {form, found[0], found[1]};
        }
    }
    return Message::verbatim(words);
}

}  // namespace tileplan::app
