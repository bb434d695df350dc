#include "planner_core/dialects/ascend_c/unread_code.h"

#include <algorithm>

#include "planner_core/base/strings.h"
#include "planner_core/frontend/cpp/text/macros.h"

namespace tileplan::ascend_c {
namespace {

constexpr std::size_t kListedLosses = 20;

bool holdsAllocation(const Text& text, Tokens range) {
    for (TokenId id = range.first; id >= 0 && id <= range.last; id = text.next(id)) {
        if (isAllocation(text, id) || text.at(id) == "__global__") {
            return true;
        }
    }
    return false;
}

class UnreadCode {
public:
    UnreadCode(const Compilation& compilation, const Entry& entry, const ReachedCode& reached, Recording& recording)
        : compilation_(compilation),
          sources_(compilation.sources),
          entry_(entry),
          reached_(reached),
          recording_(recording) {}

    void run(const Trace& trace, bool isBuildKnown) {
        isBuildKnown_ = isBuildKnown;
        std::set<SourcePos> passed;
        for (const TraceGap& gap : trace.gaps) {
            passed.insert(gap.point.where);
        }
        for (const Loss& loss : sources_.losses) {
            reportLoss(loss, passed.contains(sources_.position(loss.place)));
        }
        reportErrors();
        reportSwallowedLines();
        reportMethodTemplates();
    }

private:
    void report(Code code, const Place& place, Message message, Message cause = {},
                Severity severity = Severity::Doubt) {
        if (++reported_[severity] <= kListedLosses) {
            recording_.report({.code = code,
                               .severity = severity,
                               .where = sources_.position(place),
                               .message = std::move(message),
                               .cause = std::move(cause)});
        }
    }

    /// `isPassed`: the kernel's run came by it, and has forgotten what it may change.
    void reportLoss(const Loss& loss, bool isPassed) {
        const Text& text = sources_.files[loss.place.file];
        const TokenId first = loss.place.tokens.first;
        const Message cause("Clang says: {}.", Message::recognised(loss.reason));
        if (text.at(first) == "#") {
            report(Code::UnknownValue, loss.place, {"the preprocessor refuses this line: {}", loss.reason});
            return;
        }
        const Statement::Scope scope = statementAround(text, first).scope;
        if (loss.reason.starts_with("static assertion failed")) {
            const bool isSure = failsForCertain(loss.place, scope);
            report(Code::StaticAssert, loss.place, Message::verbatim(loss.reason),
                   isSure ? "" : "It may hold with the values that are not known.",
                   isSure ? Severity::Error : Severity::Doubt);
        } else if (scope != Statement::Scope::Function && holdsAllocation(text, loss.place.tokens)) {
            report(Code::UnknownValue, loss.place, "this definition may allocate, and could not be read", cause);
        } else if (scope != Statement::Scope::Function && changesOtherCode(loss.place, scope)) {
            report(Code::UnreadCode, loss.place, "this definition may change the kernel, and could not be read", cause);
        } else if (findOutermost(text, loss.place.tokens, "<<<") >= 0) {
            report(Code::UnreadCode, loss.place, "this launch could not be read", cause);
        } else if (loss.isSyntax && isPassed) {
            report(Code::UnreadCode, loss.place, "the kernel runs this, and it could not be read", cause);
        }
    }

    /// Without its declaration a name is unknown, and that is followed. But where the name has another meaning, as
    /// beside an overload or a specialisation, the code takes that one. And a class without a member has another size.
    bool changesOtherCode(const Place& place, Statement::Scope scope) const {
        const Text& text = sources_.files[place.file];
        const Tokens lost = place.tokens;
        const std::string* marker = text.replacement(lost.first);
        if (text.isAny(lost.first, {"static_assert", "friend"}) || (marker && !marker->empty())) {
            return false;
        }
        if (scope == Statement::Scope::Class && findOutermost(text, lost, "(") < 0 && text.at(lost.first) != "using") {
            return true;
        }
        for (TokenId id = lost.first; id >= 0 && id <= lost.last; id = text.next(std::max(id, text.partner(id)))) {
            const auto isIt = [&](const Definition& definition) { return definition.name == text.at(id); };
            const bool isDeclared = text.isWord(id) && text.isAny(text.next(id), {"(", "<", "{", "=", ":", ";", "["});
            if (text.at(id) == "operator" ||
                (isDeclared &&
                 (reached_.names.contains(text.at(id)) || std::ranges::any_of(compilation_.unit.definitions, isIt)))) {
                return true;
            }
        }
        return false;
    }

    /// False if the assertion may fail only for the sake of what stands in for unknown things.
    bool failsForCertain(const Place& assertion, Statement::Scope scope) {
        if (!isBuildKnown_ || !compilation_.foreignTarget.empty()) {
            return false;
        }
        findDefinitions();
        // Code that the real compiler never instantiates may have been instantiated here.
        if (scope != Statement::Scope::Namespace && (hasOpenedBranch_ || !compilation_.hasEntry) &&
            isInTemplate(assertion)) {
            return false;
        }
        Words seen;
        for (std::vector<Place> pending = {assertion}; !pending.empty();) {
            const Place place = pending.back();
            pending.pop_back();
            const Text& text = sources_.files[place.file];
            for (TokenId id = place.tokens.first; id >= 0 && id <= place.tokens.last; id = text.next(id)) {
                if (std::ranges::count(sources_.unknownTypes, text.at(id)) > 0) {
                    return false;
                }
                if (seen.emplace(text.at(id)).second) {
                    for (auto [entry, end] = definitions_.equal_range(text.at(id)); entry != end; ++entry) {
                        pending.push_back(entry->second);
                    }
                }
            }
        }
        return true;
    }

    bool isInTemplate(const Place& place) const {
        const Text& text = sources_.files[place.file];
        for (TokenId id = text.enclosing(place.tokens.first); id >= 0; id = text.enclosing(id)) {
            if (text.at(statementAround(text, id).tokens.first) == "template") {
                return true;
            }
        }
        return false;
    }

    /// The text that gives each constant, alias, macro and class its meaning.
    void findDefinitions() {
        if (std::exchange(hasDefinitions_, true)) {
            return;
        }
        for (int file = kMainFile; file < std::ssize(sources_.files); ++file) {
            const Text& text = sources_.files[file];
            for (TokenId id = 1; id < text.size(); ++id) {
                if (text.at(id) == "constexpr" && text.at(id - 1) == "if" && text.replacement(id)) {
                    hasOpenedBranch_ = true;
                } else if (isDefinedHere(text, id)) {
                    definitions_.emplace(text.at(id), Place{file, text.directive(id)});
                } else if (text.isWord(id) && text.at(text.next(id)) == "=") {
                    definitions_.emplace(text.at(id), Place{file, initializerAfter(text, text.next(id))});
                } else if (text.isCode(id) && text.isAny(id, {"struct", "class", "typedef"}) &&
                           !text.isAny(id - 1, {"<", ","})) {
                    const Tokens whole = statementAround(text, id).tokens;
                    const TokenId name = text.at(id) == "typedef" ? text.previous(whole.last) : text.next(id);
                    definitions_.emplace(text.at(name), Place{file, whole});
                }
            }
        }
    }

    void reportErrors() {
        for (const CompileError& error : compilation_.unit.errors) {
            if (const Place place = sources_.placeOf(error.used); place.file < 0 || place.tokens.first >= 0) {
                report(Code::UnknownValue, place,
                       {"buffers may be missing, since this does not compile: {}", error.message});
                break;
            }
        }
        for (const CompileError& error : compilation_.unit.narrowings) {
            if (error.message.find("which cannot be narrowed") != std::string::npos &&
                error.message.find("evaluates to") != std::string::npos && error.used.file > kPreludeFile) {
                report(Code::UnknownValue, sources_.placeOf(error.used), {"this does not compile: {}", error.message});
            }
        }
    }

    /// In GBK a character can end in the byte of a backslash. At the end of a `//` comment, that makes the next line
    /// part of the comment, unless the compiler is told the encoding.
    void reportSwallowedLines() {
        for (int file = kMainFile; file < std::ssize(sources_.files); ++file) {
            const std::string_view text = sources_.files[file].content();
            for (std::size_t at = text.find("\\\n", 1); at != std::string_view::npos; at = text.find("\\\n", at + 1)) {
                if (static_cast<unsigned char>(text[at - 1]) < 0x80) {
                    continue;
                }
                const std::string_view before = text.substr(0, at);
                const std::string_view line = before.substr(before.rfind('\n') + 1);
                const std::string_view next = trimmed(text.substr(at + 2, text.find('\n', at + 2) - at - 2));
                if (line.find("//") != std::string_view::npos && !next.empty() && !next.starts_with("//")) {
                    recording_.report(
                        {.code = Code::UnknownValue,
                         .where = {.line = static_cast<int>(std::ranges::count(before, '\n')) + 1,
                                   .file = file == kMainFile ? "" : sources_.files[file].path()},
                         .message = "this comment ends in the byte of a backslash, so the next line was not read",
                         .cause = "In GBK, some characters end in that byte. Add a full stop to the comment, or save "
                                  "the file as UTF-8."});
                }
            }
        }
    }

    /// In a class that is offered as a kernel, nothing need instantiate a method that is itself a template.
    void reportMethodTemplates() {
        if (compilation_.hasEntry || entry_.functions.empty() || entry_.place.tokens.first < 0) {
            return;
        }
        const Text& text = sources_.files[entry_.place.file];
        const Tokens whole = statementAround(text, entry_.place.tokens.first).tokens;
        for (TokenId id = entry_.place.tokens.first; id >= 0 && id < whole.last; id = text.next(id)) {
            if (text.at(id) != "template" || text.at(text.next(id)) != "<") {
                continue;
            }
            const Tokens method = statementAround(text, id).tokens;
            const auto isInside = [&](const Function& function) {
                return function.span.file == entry_.place.file &&
                       method.holds(sources_.placeOf(function.span).tokens.first);
            };
            if (holdsAllocation(text, method) && std::ranges::none_of(compilation_.unit.functions, isInside)) {
                report(Code::UnknownValue, {entry_.place.file, method},
                       "this method allocates, and nothing here gives its template arguments");
            }
        }
    }

    const Compilation& compilation_;
    const Sources& sources_;
    const Entry& entry_;
    const ReachedCode& reached_;
    Recording& recording_;
    std::map<Severity, std::size_t> reported_;
    bool isBuildKnown_ = true;
    bool hasDefinitions_ = false;
    std::multimap<std::string_view, Place> definitions_;
    /// Some `if constexpr` has an unknown condition, and so both its arms were compiled.
    bool hasOpenedBranch_ = false;
};

}  // namespace

void reportUnreadCode(const Compilation& compilation, const Entry& entry, const ReachedCode& reached,
                      const Trace& trace, bool isBuildKnown, Recording& recording) {
    UnreadCode(compilation, entry, reached, recording).run(trace, isBuildKnown);
}

}  // namespace tileplan::ascend_c
