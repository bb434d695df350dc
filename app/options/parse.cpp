#include <charconv>
#include <cmath>
#include <iostream>
#include <map>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "app/options/options.h"
#include "app/options/parser_words.h"
#include "planner_core/base/offset_expression.h"
#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/formats/plan_file.h"
#include "planner_core/hardware/chips.h"
#include "planner_core/kernel/tie_comments.h"

namespace tileplan::app {

namespace {

constexpr Phrase kExitCodes = "Exit codes: 0 accepted, 1 rejected, 2 unreadable input, 3 undecided.";
constexpr Phrase kAgainstHelp =
    "Compare with the compiler's generated source, allocator log or error message; - is the standard input";

/// Which side of NAME=VALUE may itself hold a `=`: a parameter's value, or a buffer's name such as `tiles['k=0']`.
enum class Free { Name, Value };

std::pair<std::string, std::string> splitAssignment(const CLI::Option& option, const std::string& typed, Free side) {
    const std::string text = typedValue(typed);
    const std::size_t equals = side == Free::Name ? text.rfind('=') : text.find('=');
    if (equals == std::string::npos || equals == 0 || equals + 1 == text.size()) {
        throw InputError(Message("{} takes {}, not '{}'", option.get_name(), option.get_type_name(), text));
    }
    return {text.substr(0, equals), text.substr(equals + 1)};
}

int parseCount(const std::string& buffer, const std::string& text) {
    int count = 0;
    const char* const end = text.data() + text.size();
    if (text != "auto" && (std::from_chars(text.data(), end, count).ptr != end || count < 1 || count > kMaxVersions)) {
        throw InputError(Message("cannot read the version count '{}' of {}: it is from 1 to {}, or auto", text, buffer,
                                 kMaxVersions));
    }
    return count;
}

int parseCall(const std::string& text) {
    int number = 0;
    const char* const end = text.data() + text.size();
    if (text != "all" && (std::from_chars(text.data(), end, number).ptr != end || number < 1)) {
        throw InputError(Message("--call takes a number from 1, or all, not '{}'", text));
    }
    return number;
}

/// Options that may be repeated, and whose order among one another matters.
class Repeatables {
public:
    using Handler = std::function<void(const CLI::Option&, const std::string&)>;

    void add(CLI::App& app, const std::string& name, const std::string& value, Phrase help, Handler handler) {
        CLI::Option* option = app.add_option(name, CLI::callback_t(), translated(help));
        handlers_[option->type_name(value)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)] = std::move(handler);
    }

    void run(const CLI::App& app) const {
        std::map<const CLI::Option*, std::size_t> seen;
        for (const CLI::Option* option : app.parse_order()) {
            if (const auto handler = handlers_.find(option); handler != handlers_.end()) {
                handler->second(*option, option->results().at(seen[option]++));
            }
        }
    }

private:
    std::map<const CLI::Option*, Handler> handlers_;
};

CLI::Option* addPath(CLI::App& app, const char* name, std::filesystem::path& path, Phrase help) {
    return app.add_option_function<std::string>(
        name, [&path](const std::string& text) { path = text; }, translated(help));
}

void addReadOptions(CLI::App& app, Repeatables& repeatables, Options& options) {
    ReadRequest& request = options.request;
    app.option_defaults()->take_last();
    app.add_option("--kernel", request.kernel, translated("The kernel, as `tileplan list` names it"))
        ->type_name("NAME");
    repeatables.add(
        app, "--dialect", "NAME", "Read the file in this dialect, where its own cannot be told",
        [&request](const CLI::Option&, const std::string& text) { request.dialect = dialectNamed(text).name(); });
    addPath(app, "--source", options.source, "For a plan file: the kernel's source, in place of the one that it names")
        ->type_name("FILE");
    repeatables.add(app, "-D", "NAME=VALUE", "The value of a parameter or a constant: a Python literal or a bare word",
                    [&request](const CLI::Option& option, const std::string& text) {
                        const auto [name, value] = splitAssignment(option, text, Free::Value);
                        request.defines[name] = value;
                    });
    repeatables.add(
        app, "--call", "N|all", "One of the file's own calls, as `tileplan list` numbers them; by default all",
        [&options](const CLI::Option&, const std::string& text) { options.call = parseCall(narrowed(text)); });
    repeatables.add(
        app, "-I", "FOLDER", "A folder to look for C++ headers in",
        [&request](const CLI::Option&, const std::string& text) { request.includeFolders.emplace_back(text); });
    app.add_option("--target", request.target, translated("The chip; by default the dialect's own"))
        ->type_name("TARGET")
        ->check(CLI::IsMember(allChips()).description(""));
}

void addTieOptions(CLI::App& app, Repeatables& repeatables, std::vector<BufferFlag>& flags, Tie::Kind tie,
                   Phrase help) {
    const auto handler = [&flags, tie](Change::Kind kind) {
        return [&flags, tie, kind](const CLI::Option& option, const std::string& text) {
            std::vector<std::string> names = splitNames(narrowed(text));
            const std::size_t fewest = tie == Tie::Kind::Wait ? 1 : 2;
            if (names.size() < fewest || names.size() > kMaxTiedNames) {
                throw InputError(Message("{} takes {} to {} buffers with commas between them, not '{}'",
                                         option.get_name(), fewest, kMaxTiedNames, text));
            }
            if (names.size() == 1) {
                names.push_back(names.front());
            }
            for (auto one = names.begin(); one != names.end(); ++one) {
                std::for_each(one + 1, names.end(),
                              [&](const std::string& other) { flags.push_back({kind, *one, 0, tie, other}); });
            }
        };
    };
    const std::string name(tieName(tie));
    const std::string value = tie == Tie::Kind::Wait ? "A[,B...]" : "A,B[,...]";
    repeatables.add(app, "--" + name, value, help, handler(Change::Kind::Tie));
    repeatables.add(app, "--no-" + name, value, "Take that back", handler(Change::Kind::Untie));
}

void addPlanOptions(CLI::App& app, Repeatables& repeatables, Options& options) {
    addReadOptions(app, repeatables, options);
    std::vector<BufferFlag>& flags = options.flags;
    repeatables.add(app, "--pin", "NAME=OFFSET", "Pin a buffer at 4096, 0x1000 or 4K, with a count if it has none",
                    [&flags](const CLI::Option& option, const std::string& text) {
                        const auto [name, value] = splitAssignment(option, text, Free::Name);
                        try {
                            flags.push_back({Change::Kind::Pin, name, parseOffset(value)});
                        } catch (const InputError& error) {
                            throw InputError(Message("--pin {}: {}", text, error.message()));
                        }
                    });
    repeatables.add(
        app, "--free", "NAME", "Remove a buffer's pin",
        [&flags](const CLI::Option&, const std::string& name) { flags.push_back({Change::Kind::Free, name}); });
    repeatables.add(app, "--versions", "NAME=N", "Declare a version count; auto leaves it to the scheduler",
                    [&flags](const CLI::Option& option, const std::string& text) {
                        const auto [name, value] = splitAssignment(option, text, Free::Name);
                        flags.push_back({Change::Kind::Versions, name, parseCount(name, value)});
                    });
    repeatables.add(
        app, "--keep", "NAME", "Lock a buffer, so that no fix or search moves it",
        [&flags](const CLI::Option&, const std::string& name) { flags.push_back({Change::Kind::Lock, name, 1}); });
    repeatables.add(
        app, "--unlimit", "POOL", "Lift the budget that TileLang's scheduler has for each loop in a pool",
        [&flags](const CLI::Option&, const std::string& name) { flags.push_back({Change::Kind::Unlimit, name}); });
    addTieOptions(app, repeatables, flags, Tie::Kind::Alias, "These are names for one piece of data, and move as one");
    addTieOptions(app, repeatables, flags, Tie::Kind::Share, "Vouch for the bytes that these share");
    addTieOptions(app, repeatables, flags, Tie::Kind::Apart, "These may share no byte");
    addTieOptions(app, repeatables, flags, Tie::Kind::Wait, "Add the waits that these buffers, or one, need");
}

void addAgainst(CLI::App& app, Options& options, Phrase help) {
    app.add_option_function<std::string>(
           "--against", [&options](const std::string& text) { options.against = text; }, translated(help))
        ->type_name("OUTPUT");
}

/// Of those that can be exported to, each with a comma after it.
std::string dialectNames() {
    std::string names;
    for (const Dialect* dialect : pinningDialects()) {
        names += fmt::format("{}, ", dialect->name());
    }
    return names;
}

void addWriteOptions(CLI::App& app, Repeatables& repeatables, Command& command) {
    CLI::Option* diff =
        app.add_flag("--diff", command.diff, translated("Print the change to the source as a unified diff"));
    app.add_flag("--write", command.write, translated("Make the change in the source"))->excludes(diff);
    app.add_flag("--with-values", command.withValues,
                 translated("With --diff or --write: also put the -D values where the source has its own"));
    app.add_flag("--symbolic", command.symbolic, translated("Write offsets as expressions of the sizes"));
    repeatables.add(app, "--spelling", "offsets|addresses",
                    "The name of TileLang's pinning call, for a file that has none yet",
                    [&command](const CLI::Option&, const std::string& text) {
                        if (text != "offsets" && text != "addresses") {
                            throw InputError(Message("--spelling takes offsets or addresses, not '{}'", text));
                        }
                        command.spelling = text == "offsets" ? Spelling::Offsets : Spelling::Addresses;
                    });
}

/// Throws InputError for flags that do not go together, and fills in what follows from others.
void completeCommand(Command& command, const std::vector<std::string>& files) {
    if (command.verb == Command::Verb::Diff && files.size() != (command.base ? 1 : 2)) {
        throw InputError("diff takes two files, or one file and --base REV");
    }
    if (files.size() > 1 && !command.all && command.verb != Command::Verb::Diff) {
        throw InputError(Message("one file is expected, but there are {}; `check --all` takes several", listOf(files)));
    }
    if (command.all && command.options.call.value_or(0) != 0) {
        throw InputError("--call N is for one kernel, so it does not go with --all");
    }
    if (command.options.against && command.all) {
        throw InputError("--against is for one kernel, so it does not go with --all");
    }
    if (command.options.against && command.verb == Command::Verb::Export && command.format != "markdown") {
        throw InputError("export takes --against only with --format markdown");
    }
    const bool edits = command.diff || command.write;
    const bool printsCode = command.verb == Command::Verb::Export && command.format != "plan" &&
                            command.format != "markdown" && !isPlanFile(command.output);
    if (!edits && (command.withValues || (command.symbolic && !printsCode))) {
        throw InputError(Message("{} goes with --diff or --write",
                                 std::string(command.withValues ? "--with-values" : "--symbolic")));
    }
    const auto isFormat = [&](const Dialect* dialect) { return dialect->name() == command.format; };
    if (printsCode && !command.format.empty() && std::ranges::none_of(allDialects(), isFormat)) {
        throw InputError(Message("--format takes {}plan or markdown, not '{}'", dialectNames(), command.format));
    }
    if (std::isnan(command.timeLimitSeconds)) {
        throw InputError("--time-limit takes a number of seconds");
    }
    if (command.output == "-") {
        command.output.clear();
    }
    if (isPlanFile(command.output) && command.format.empty() && !command.diff) {
        command.format = "plan";
    }
    command.files.assign(files.begin(), files.end());
}

/// Nothing if all is well.
std::optional<int> parse(CLI::App& app, int argc, const char* const* argv, const std::function<void()>& finish) {
    app.set_version_flag("--version", app.get_name() + " " TILEPLAN_VERSION)
        ->description(translated("Display program version information and exit"));
    translateHelp(app);
    Message complaint;
    try {
        app.parse(argc, argv);
        finish();
        return std::nullopt;
    } catch (const CLI::Success& done) {
        return app.exit(done);
    } catch (const CLI::ParseError& error) {
        const bool unknownVerb = argc > 1 && !app.get_subcommands({}).empty() && app.get_subcommands().empty();
        complaint =
            unknownVerb
                ? Message("'{}' is not a command; there are list, check, export, fit, sweep, grow, diff and explain",
                          std::string(argv[1]))
                : complaintOf(error);
    } catch (const InputError& error) {
        complaint = error.message();
    }
    std::cerr << fmt::format("{}: error: {}\n{}\n", app.get_name(), printable(complaint.shown()),
                             translated("See {} --help.", app.get_name()));
    return kExitUnreadable;
}

}  // namespace

std::variant<Command, int> parseCommand(int argc, const char* const* argv) {
    Command command;
    command.words.assign(argv, argv + argc);
    std::vector<std::string> files;
    Repeatables repeatables;
    CLI::App app(translated("Lays out the on-chip memory of Ascend NPU kernels. tileplan-editor does it in a window."),
                 "tileplan");
    app.footer(translated(kExitCodes))->require_subcommand(1);

    const auto addVerb = [&](const char* name, Command::Verb verb, Phrase help) -> CLI::App& {
        CLI::App& sub =
            *app.add_subcommand(name, translated(help))->callback([&command, verb] { command.verb = verb; });
        sub.add_option("FILE", files, translated("A kernel's source, or a .tileplan"))->required()->type_name("");
        if (verb == Command::Verb::List || verb == Command::Verb::Diff) {
            addReadOptions(sub, repeatables, command.options);
        } else {
            addPlanOptions(sub, repeatables, command.options);
        }
        if (verb != Command::Verb::Export) {
            sub.add_flag("--json", command.json, translated("Print JSON"));
        }
        return sub;
    };
    const auto addHints = [&](CLI::App& sub) {
        sub.add_flag_callback(
            "--no-hints", [&command] { command.hints = false; }, translated("Leave out the hints on bank conflicts"));
    };
    const auto addTimeLimit = [&](CLI::App& sub) {
        sub.add_option("--time-limit", command.timeLimitSeconds, translated("How long to search; 10 by default"))
            ->type_name("SECONDS")
            ->transform([](const std::string& text) { return narrowed(text); })
            ->check(CLI::Range(0.0, 1e6).description(""));
    };
    const auto addAxes = [&](CLI::App& sub) {
        repeatables.add(sub, "-S", "NAME=V1,V2,...", "A parameter and its values; 64..256:32 is a range",
                        [&command](const CLI::Option& option, const std::string& text) {
                            const auto [name, values] = splitAssignment(option, text, Free::Value);
                            command.axes.push_back({name, parseSweepValues(values)});
                        });
    };

    addVerb("list", Command::Verb::List, "List a file's kernels and their parameters");

    CLI::App& check =
        addVerb("check", Command::Verb::Check, "Show the layout, the verdict, and every problem with its fixes");
    check.add_flag("--all", command.all,
                   translated("Check every kernel of every file and folder, and skip files that have none"));
    check
        .add_flag("--summary", command.summary,
                  translated("With --all: a line for each kernel, with each pool's use, and totals"))
        ->needs("--all");
    addAgainst(check, command.options, kAgainstHelp);
    addHints(check);

    CLI::App& exporter = addVerb("export", Command::Verb::Export, "Print the annotations, or write them to the source");
    exporter
        .add_option("--format", command.format,
                    translated("{}plan or markdown; by default the file's own", dialectNames()))
        ->type_name("FORMAT");
    addAgainst(exporter, command.options, "With --format markdown: compare with the compiler's output, as check does");
    addWriteOptions(exporter, repeatables, command);
    exporter.add_flag("--force", command.force, translated("Export a rejected plan too"));
    CLI::Option* output =
        addPath(exporter, "-o", command.output, "Save what would be printed")->type_name("FILE")->excludes("--write");
    exporter
        .add_flag("--overwrite", command.overwrite,
                  translated("Let -o replace a file that holds another plan or a kernel"))
        ->needs(output);

    CLI::App& fit = addVerb("fit", Command::Verb::Fit, "Find the accepted plan that is nearest to this one");
    fit.add_option("--pool", command.pool, translated("Fix this pool alone"))->type_name("NAME");
    fit.add_flag("--keep-order", command.keepsOrder,
                 translated("Keep the order and the sharing of the pins, and let them follow the sizes"));
    addTimeLimit(fit);
    addWriteOptions(fit, repeatables, command);
    addHints(fit);

    CLI::App& sweeper =
        addVerb("sweep", Command::Verb::Sweep, "Check the plan at every combination of some parameters' values");
    addAxes(sweeper);
    sweeper.get_option("-S")->required();
    sweeper.add_flag("--fit", command.refits, translated("Repin each point that does not fit as it is pinned"));

    CLI::App& grower =
        addVerb("grow", Command::Verb::Grow, "Find the largest value of each size parameter that can be made to fit");
    addAxes(grower);
    addTimeLimit(grower);

    addVerb("diff", Command::Verb::Diff, "Compare the layouts of two files, or of a file and a git revision")
        .footer(translated("Exit codes: 0 the same, 1 different, 2 trouble."))
        ->add_option_function<std::string>(
            "--base", [&command](const std::string& text) { command.base = text; },
            translated("Compare the one file with itself in this git revision"))
        ->type_name("REV");

    app.add_subcommand("explain", translated("Say what a problem's code means, or list all codes"))
        ->callback([&command] { command.verb = Command::Verb::Explain; })
        ->add_option("CODE", command.code, translated("As a report shows it in brackets, such as no-room"))
        ->type_name("");

    const std::optional<int> exit = parse(app, argc, argv, [&] {
        repeatables.run(*app.get_subcommands().front());
        completeCommand(command, files);
    });
    return exit ? std::variant<Command, int>(*exit) : command;
}

std::variant<EditorCommand, int> parseEditorCommand(int argc, const char* const* argv) {
    EditorCommand command;
    Repeatables repeatables;
    CLI::App app(translated("An editor for the on-chip memory of Ascend NPU kernels."), "tileplan-editor");
    addPath(app, "FILE", command.file, "A kernel's source, a .tileplan or a folder; by default an example")
        ->type_name("");
    addPlanOptions(app, repeatables, command.options);
    addAgainst(app, command.options, kAgainstHelp);
    addPath(app, "--screenshot", command.screenshot, "Save a picture of the window, and exit")->type_name("OUT.png");
    addPath(app, "--export-image", command.exportImage, "Save the rulers as .png or .svg, and exit")->type_name("OUT");
    const std::optional<int> exit = parse(app, argc, argv, [&] {
        repeatables.run(app);
        std::error_code missing;
        command.isFolder =
            std::filesystem::is_directory(command.file, missing) && filesMeantBy(command.file).front() == command.file;
        const Options& options = command.options;
        if (command.isFolder && (!command.exportImage.empty() || !options.flags.empty() || options.against ||
                                 options.call || !options.source.empty() || !options.request.kernel.empty())) {
            throw InputError("a folder takes only -D, -I, --target, --dialect and --screenshot");
        }
    });
    return exit ? std::variant<EditorCommand, int>(*exit) : command;
}

}  // namespace tileplan::app
