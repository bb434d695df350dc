#include "planner_core/frontend/cpp/settler.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/frontend/cpp/clang_module.h"

namespace tileplan::ascend_c {
namespace {

/// Each pass uncovers errors that others hid; a handful is usual.
constexpr int kMaxPasses = 40;
constexpr std::chrono::seconds kMostTime(3);

TokenId strayBracket(const Text& text) {
    std::vector<TokenId> open;
    for (TokenId id = 0; id < text.size(); ++id) {
        if (text.isCode(id) && text.isAny(id, {"(", "[", "{"})) {
            open.push_back(id);
        } else if (text.isCode(id) && text.isAny(id, {")", "]", "}"})) {
            const std::string_view opener = text.at(id) == ")" ? "(" : text.at(id) == "]" ? "[" : "{";
            if (open.empty() || text.at(open.back()) != opener) {
                return open.empty() ? id : open.back();
            }
            open.pop_back();
        }
    }
    return open.empty() ? kNoToken : open.back();
}

}  // namespace

Settler::Settler(Sources& sources, const Defines& macros, Side side, const std::stop_token& stop)
    : sources_(sources), stop_(stop), recovery_(sources, side), request_{.isLinked = side == Side::Host} {
    for (const auto& [name, value] : macros) {
        request_.macros.push_back(name + "=" + value);
    }
}

Unit Settler::settle() {
    for (int pass = 1;; ++pass) {
        if (stop_.stop_requested()) {
            throw Cancelled();
        }
        request_.files.clear();
        for (Text& text : sources_.files) {
            request_.files.push_back(text.render());
        }
        Unit unit = runClang(request_, sources_.files[kMainFile].path());
        if (unit.crashed) {
            const Place place = sources_.placeOf(unit.errors[0].used);
            SourcePos where = sources_.position(place);
            where.file = sources_.files[std::max(place.file, kMainFile)].path();
            throw InputError(Message::recognised(unit.errors[0].message), where);
        }
        std::map<int, std::vector<Tokens>> skipped;
        for (const Span& span : unit.skipped) {
            if (span.file > kPreludeFile) {
                skipped[span.file].push_back(sources_.placeOf(span).tokens);
            }
        }
        for (const auto& [file, ranges] : skipped) {
            sources_.files[file].markSkipped(ranges);
        }
        checkBrackets(unit);
        unit.timeOfPasses = spent_ += unit.parseTime;
        if (pass == kMaxPasses || isOutOfTime() || !recovery_.repair(unit.errors)) {
            return unit;
        }
    }
}

bool Settler::isOutOfTime() const {
    return spent_ >= kMostTime;
}

void Settler::useUpTime() {
    spent_ = kMostTime;
}

/// Statements cannot be told apart in a file whose brackets do not pair up.
void Settler::checkBrackets(const Unit& unit) const {
    std::set<int> files;
    for (const CompileError& error : unit.errors) {
        if (error.isSyntax && error.used.file > kPreludeFile) {
            files.insert(error.used.file);
        }
    }
    for (const int file : files) {
        const Text& text = sources_.files[file];
        if (const TokenId stray = strayBracket(text); stray >= 0) {
            SourcePos where = text.position(stray);
            where.file = text.path();
            throw InputError(Message("this '{}' has no partner", text.at(stray)), where);
        }
    }
}

}  // namespace tileplan::ascend_c
