#include "planner_core/rewrite/cpp/wait_edits.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "planner_core/analysis/added_waits.h"
#include "planner_core/analysis/term_values.h"
#include "planner_core/analysis/wait_problems.h"
#include "planner_core/base/text.h"
#include "planner_core/frontend/cpp/text/statements.h"
#include "planner_core/frontend/cpp/vendor_names.h"
#include "planner_core/rewrite/cpp/insertions.h"

namespace tileplan::ascend_c {
namespace {

/// The vendor keeps the ids 6 and 7 for itself.
constexpr int kAuthorsIds = 6;

/// Spells a wait as the file does, with an id that nothing else has at that time.
class WaitSpelling {
public:
    WaitSpelling(const Text& text, const Kernel& kernel) : text_(text), kernel_(kernel), trace_(*kernel.trace) {
        for (TokenId id = 0; id < text.size(); ++id) {
            if (text.isWord(id)) {
                words_.insert(text.at(id));
            }
            if (text.isCode(id) && text.at(id) == "using" && text.at(text.next(id)) == "namespace" &&
                text.at(text.next(text.next(id))) == "AscendC" && text.enclosing(id) < 0) {
                firstUsing_ = std::min(firstUsing_, id);
            }
        }
    }

    std::vector<std::string> statementsFor(const AddedWait& wait, const Tokens& statement) const {
        const bool isBare = firstUsing_ < statement.first && text_.at(statement.first) != "AscendC";
        const std::string space = isBare ? "" : "AscendC::";
        const bool isBuiltIn = (words_.contains("set_flag") || words_.contains("pipe_barrier")) &&
                               !words_.contains("SetFlag") && !words_.contains("PipeBarrier");
        const std::string_view from = pipeName(wait.from);
        const std::string_view to = pipeName(wait.to);
        const std::string event = fmt::format("{}HardEvent::{}_{}", space, from, to);
        const std::string id = wait.from == wait.to || !isHardEvent(wait.from, wait.to) ? ""
                               : hasPipe()                                              ? fetchedId(wait, event)
                                                                                        : statedId(wait);
        if (id.empty()) {
            const std::string_view pipe = pipeName(wait.from == wait.to ? wait.from : Pipe::All);
            return {isBuiltIn ? fmt::format("pipe_barrier(PIPE_{});", pipe)
                              : fmt::format("{}PipeBarrier<PIPE_{}>();", space, pipe)};
        }
        if (isBuiltIn && !hasPipe()) {
            const std::string arguments = fmt::format("(PIPE_{}, PIPE_{}, {});", from, to, id);
            return {"set_flag" + arguments, "wait_flag" + arguments};
        }
        return {fmt::format("{}SetFlag<{}>({});", space, event, id),
                fmt::format("{}WaitFlag<{}>({});", space, event, id)};
    }

private:
    static bool isFlagOn(const Wait& wait, const AddedWait& added) {
        return wait.kind == Wait::Kind::SetFlag && wait.from == added.from && wait.to == added.to;
    }

    /// A library's call leaves no flag open, but the author's own code may.
    bool seesAllFlags() const {
        return std::ranges::none_of(trace_.gaps, [](const TraceGap& gap) { return gap.storages.empty(); });
    }

    bool hasPipe() const {
        return std::ranges::any_of(kernel_.storages, [](const Storage& storage) {
            const AddressOrigin origin = storage.address.facts->origin;
            return origin == AddressOrigin::Pipe || origin == AddressOrigin::PipeTop || origin == AddressOrigin::Slot;
        });
    }

    /// The TPipe knows which ids its queues hold, but not those of a flag that the kernel has set and not yet waited
    /// for. Empty if there may be such a flag, or if the queues may hold all ids.
    std::string fetchedId(const AddedWait& added, const std::string& event) const {
        std::set<StorageId> queues;
        for (auto wait = trace_.waits.begin(); wait != trace_.waits.end(); ++wait) {
            const auto next = wait + 1;
            if (isFlagOn(*wait, added) &&
                (next == trace_.waits.end() || next->kind != Wait::Kind::WaitFlag || next->from != wait->from ||
                 next->to != wait->to || next->event != wait->event || next->point.nextStep != wait->point.nextStep ||
                 next->point.scope != wait->point.scope)) {
                return {};
            }
            if (wait->queue != kNoStorage && std::minmax(wait->from, wait->to) == std::minmax(added.from, added.to)) {
                queues.insert(wait->queue);
            }
        }
        int slots = 0;
        for (const StorageId queue : queues) {
            slots += kernel_.sourcePlan.choices[queue].versions.value_or(1);
        }
        return slots < queueIdsFor({added.from, added.to}, kernel_.target) && seesAllFlags()
                   ? fmt::format("GetTPipePtr()->FetchEventID({})", event)
                   : "";
    }

    /// Best is one that the file never names, since it may have code that this kernel does not run.
    std::string statedId(const AddedWait& added) const {
        TermValues values(trace_.terms);
        std::string best;
        for (int id = kAuthorsIds - 1; id >= 0 && seesAllFlags(); --id) {
            const std::string name = fmt::format("EVENT_ID{}", id);
            const bool isTaken = std::ranges::any_of(trace_.waits, [&](const Wait& wait) {
                return isFlagOn(wait, added) && values.of(wait.event).low <= id && id <= values.of(wait.event).high;
            });
            if (!isTaken && (best.empty() || (words_.contains(best) && !words_.contains(name)))) {
                best = name;
            }
        }
        return best;
    }

    const Text& text_;
    const Kernel& kernel_;
    const Trace& trace_;
    std::set<std::string_view> words_;
    TokenId firstUsing_ = INT32_MAX;
};

class WaitPlaces {
public:
    WaitPlaces(const Text& text, const Trace& trace) : text_(text), trace_(trace) {}

    /// Why no wait can stand before the statement that holds this token; empty if one can.
    Message faultOf(TokenId token, const Statement& statement) const {
        const SourcePos where = text_.position(token);
        const auto step = std::ranges::find(trace_.steps, where, &Step::where);
        if (statement.scope != Statement::Scope::Function) {
            return "it is not in a statement";
        }
        if (step == trace_.steps.end() ? !isLoopHead(statement) : !spellsCall(token, step->operation)) {
            return "a macro makes that code";
        }
        if (step != trace_.steps.end() && (statement.isControl || isUnbraced(statement))) {
            if (statement.isControl && (text_.at(statement.tokens.first) != "if" || isUnbraced(statement))) {
                return "the call is in the condition of a loop or an `else if`";
            }
            const TokenId before = text_.previous(statement.tokens.first);
            for (TokenId id = before; id <= statement.tokens.last; ++id) {
                if (!text_.isCode(id) || (id == statement.tokens.last && !statement.isControl && text_.at(id) != ";")) {
                    return "it needs braces, and has preprocessor lines around it";
                }
            }
        } else if (isUnbraced(statement)) {
            return "the loop is a body without braces";
        }
        return step == trace_.steps.end() || isAlone(where, statement)
                   ? ""
                   : "its statement makes other calls that touch buffers or wait";
    }

    bool isUnbraced(const Statement& statement) const {
        return !text_.isAny(text_.previous(statement.tokens.first), {";", "{", "}", ":"});
    }

    /// Its first token, or that of a `#pragma` which belongs to it.
    TokenId startOf(const Statement& statement) const {
        TokenId start = statement.tokens.first;
        while (start > 0 && text_.token(start - 1).directive >= 0 &&
               text_.at(text_.token(start - 1).directive + 1) == "pragma") {
            start = text_.token(start - 1).directive;
        }
        return start;
    }

private:
    bool isLoopHead(const Statement& statement) const {
        return statement.isControl && text_.isAny(statement.tokens.first, {"for", "while"});
    }

    bool spellsCall(TokenId token, std::string_view name) const {
        TokenId id = token;
        while (id >= 0 && text_.at(id) != name && !text_.isAny(id, {";", ",", ")", "{"})) {
            id = text_.next(std::max({id, text_.partner(id), text_.anglePartner(id)}));
        }
        return text_.at(id) == name;
    }

    /// Nothing else that the trace has may come between the start of the statement and the call.
    bool isAlone(const SourcePos& where, const Statement& statement) const {
        const SourcePos first = text_.position(statement.tokens.first);
        const SourcePos last = text_.position(statement.tokens.last);
        const auto isOther = [&](const SourcePos& other) {
            return other.file.empty() && other != where && first <= other && other <= last;
        };
        return std::ranges::none_of(trace_.steps, isOther, &Step::where) &&
               std::ranges::none_of(trace_.waits, [&](const Wait& wait) { return isOther(wait.point.where); });
    }

    const Text& text_;
    const Trace& trace_;
};

/// Makes a block of a statement that is a body without braces.
void encloseWith(const Text& text, const Tokens& statement, const std::vector<std::string>& lines, Rewrite& rewrite) {
    const std::size_t head = text.token(text.previous(statement.first)).end;
    const std::size_t end = text.token(statement.last).end;
    rewrite.edits.push_back({head, head, " {"});
    rewrite.edits.push_back(linesBefore(text, statement.first, lines));
    const std::size_t lineEnd = std::min(text.content().find('\n', end), text.content().size());
    const bool ownsLines = isFirstOnLine(text, text.token(statement.first).begin) &&
                           (statement.last + 1 == text.size() || text.token(statement.last + 1).begin > lineEnd) &&
                           text.content().find("/*", end) >= lineEnd;
    rewrite.edits.push_back(ownsLines ? TextEdit{lineEnd, lineEnd, "\n" + indentationAt(text, head) + "}"}
                                      : TextEdit{end, end, " }"});
}

}  // namespace

void insertWaits(const AddressMap& map, const Kernel& kernel, const Plan& plan, Rewrite& rewrite) {
    if (std::ranges::count(plan.ties, Tie::Kind::Wait, &Tie::kind) == 0) {
        return;
    }
    const Text& text = *map.text;
    const WaitSpelling spelling(text, kernel);
    const WaitPlaces places(text, *kernel.trace);
    std::map<TokenId, std::vector<std::string>> added;
    for (const AddedWait& wait : waitsToAdd(kernel, plan, solve(kernel, plan))) {
        const TokenId token = tokenAtPosition(text, wait.before);
        const Statement statement = token < 0 ? Statement() : statementAround(text, token);
        if (const Message fault = token < 0 ? "it is not in this file" : places.faultOf(token, statement);
            !fault.empty()) {
            rewrite.obstacles.push_back(translated("There is no safe place for {} before line {}: {}.",
                                                   describeWait(wait.from, wait.to), wait.before.line, fault));
            continue;
        }
        std::vector<std::string>& lines = added[statement.tokens.first];
        for (std::string& line : spelling.statementsFor(wait, statement.tokens)) {
            if (std::ranges::count(lines, line) == 0) {
                lines.push_back(std::move(line));
            }
        }
    }
    for (const auto& [first, lines] : added) {
        const Statement statement = statementAround(text, first);
        if (places.isUnbraced(statement)) {
            encloseWith(text, statement.tokens, lines, rewrite);
            continue;
        }
        // A `#pragma` may not be indented as its loop is.
        TextEdit edit = linesBefore(text, first, lines);
        if (const TokenId start = places.startOf(statement); start != first) {
            edit = {linesBefore(text, start, {}).begin, linesBefore(text, start, {}).begin, edit.replacement};
        }
        rewrite.edits.push_back(std::move(edit));
    }
}

}  // namespace tileplan::ascend_c
