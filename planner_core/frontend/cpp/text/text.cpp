#include "planner_core/frontend/cpp/text/text.h"

#include <algorithm>
#include <utility>

#include "planner_core/frontend/cpp/clang_module.h"

namespace tileplan::ascend_c {
namespace {

/// No list of template arguments is looked for that is longer than this, in tokens.
constexpr int kLongestAngles = 1000;

/// 1 for an opening bracket, -1 for a closing one.
int nesting(std::string_view token) {
    const char sign = token.size() == 1 ? token[0] : ' ';
    if (sign == '(' || sign == '[' || sign == '{') {
        return 1;
    }
    return sign == ')' || sign == ']' || sign == '}' ? -1 : 0;
}

}  // namespace

Text::Text(std::string path, std::string content)
    : path_(std::move(path)),
      content_(std::move(content)),
      tokens_(tokenize(content_)),
      lineStarts_{0},
      skipped_(tokens_.size()) {
    for (std::size_t at = content_.find('\n'); at != std::string::npos; at = content_.find('\n', at + 1)) {
        lineStarts_.push_back(at + 1);
    }
    pairBrackets();
}

void Text::pairBrackets() {
    partners_.assign(tokens_.size(), kNoToken);
    enclosers_.assign(tokens_.size(), kNoToken);
    std::vector<TokenId> inCode;
    std::vector<TokenId> inSkipped;
    std::vector<TokenId> inLine;
    for (TokenId id = 0; id < size(); ++id) {
        if (tokens_[id].directive == id) {
            inLine.clear();
        }
        std::vector<TokenId>& open = tokens_[id].directive != kNoToken ? inLine : skipped_[id] ? inSkipped : inCode;
        const int change = nesting(at(id));
        if (change < 0 && !open.empty()) {
            partners_[id] = open.back();
            partners_[open.back()] = id;
            open.pop_back();
        }
        enclosers_[id] = open.empty() ? kNoToken : open.back();
        if (change > 0) {
            open.push_back(id);
        } else if (change == 0) {
            partners_[id] = id;
        }
    }
}

std::string_view Text::at(TokenId id) const {
    return at(Tokens{id, id});
}

std::string_view Text::at(Tokens range) const {
    if (range.first < 0 || range.last < range.first) {
        return {};
    }
    const std::size_t begin = tokens_[range.first].begin;
    return {content_.data() + begin, tokens_[range.last].end - begin};
}

bool Text::isAny(TokenId id, std::initializer_list<std::string_view> spellings) const {
    return std::ranges::find(spellings, at(id)) != spellings.end();
}

SourcePos Text::position(TokenId id) const {
    if (id < 0) {
        return {};
    }
    const std::size_t offset = tokens_[id].begin;
    const auto line = std::ranges::upper_bound(lineStarts_, offset);
    const std::string_view before(content_.data() + *(line - 1), offset - *(line - 1));
    const auto characters = std::ranges::count_if(before, [](unsigned char c) { return (c & 0xC0U) != 0x80; });
    return {.line = static_cast<int>(line - lineStarts_.begin()), .column = static_cast<int>(characters) + 1};
}

TokenId Text::step(TokenId id, int direction) const {
    if (id < 0) {
        return kNoToken;
    }
    const TokenId line = tokens_[id].directive;
    for (TokenId other = id + direction; other >= 0 && other < size(); other += direction) {
        if (line != kNoToken) {
            return tokens_[other].directive == line ? other : kNoToken;
        }
        if (tokens_[other].directive == kNoToken && skipped_[other] == skipped_[id]) {
            return other;
        }
    }
    return kNoToken;
}

TokenId Text::partner(TokenId id) const {
    return id < 0 ? kNoToken : partners_[id];
}

TokenId Text::anglePartner(TokenId id) const {
    if (!isAny(id, {"<", ">"})) {
        return kNoToken;
    }
    const std::string_view own = at(id);
    const int direction = own == "<" ? 1 : -1;
    for (int depth = 1, steps = 0; steps < kLongestAngles; ++steps) {
        id = step(id, direction);
        if (id < 0 || isAny(id, {";", "?", "&&", "||", "="}) || nesting(at(id)) == -direction) {
            break;
        }
        if (isAny(id, {"<", ">"})) {
            depth += at(id) == own ? 1 : -1;
        }
        if (depth == 0) {
            return id;
        }
        id = partner(id);
    }
    return kNoToken;
}

TokenId Text::enclosing(TokenId id) const {
    return id < 0 ? kNoToken : enclosers_[id];
}

std::vector<Tokens> Text::arguments(TokenId open, TokenId close) const {
    std::vector<Tokens> parts;
    bool starts = true;
    for (TokenId id = next(open); id >= 0 && id < close; id = next(id)) {
        if (at(id) == ",") {
            starts = true;
            continue;
        }
        if (std::exchange(starts, false)) {
            parts.push_back({id, id});
        }
        const TokenId angle = at(id) == "<" ? anglePartner(id) : kNoToken;
        id = angle >= 0 && angle < close ? angle : std::max(id, partner(id));
        parts.back().last = id;
    }
    return parts;
}

Tokens Text::directive(TokenId id) const {
    Tokens line{tokens_[id].directive, id};
    while (next(line.last) >= 0) {
        ++line.last;
    }
    return line;
}

void Text::replace(Tokens range, std::string with) {
    for (TokenId id = range.first; id >= 0 && id <= range.last; id = next(id)) {
        replacements_[id].clear();
    }
    if (range.first >= 0) {
        replacements_[range.first] = std::move(with);
    }
}

const std::string* Text::replacement(TokenId id) const {
    const auto found = replacements_.find(id);
    return found == replacements_.end() ? nullptr : &found->second;
}

std::string Text::render() {
    std::string result;
    rendered_.clear();
    std::size_t copied = 0;
    auto pending = replacements_.begin();
    for (TokenId id = 0; id < size(); ++id) {
        rendered_.push_back(result.size() + tokens_[id].begin - copied);
        if (pending != replacements_.end() && pending->first == id) {
            result.append(content_, copied, tokens_[id].begin - copied).append(" " + pending->second + " ");
            copied = tokens_[id].end;
            ++pending;
        }
    }
    result.append(content_, copied).append("\n\n");
    rendered_.push_back(result.size());
    return result + appendix_;
}

TokenId Text::tokenAt(std::size_t offset) const {
    const auto after = std::ranges::upper_bound(rendered_, offset);
    return after == rendered_.end() ? kNoToken : static_cast<TokenId>(after - rendered_.begin()) - 1;
}

void Text::markSkippedAs(const Text* other) {
    skipped_ = other ? other->skipped_ : std::vector<bool>(tokens_.size());
    pairBrackets();
}

void Text::markSkipped(const std::vector<Tokens>& ranges) {
    for (const Tokens range : ranges) {
        // The lines that open and close the range are themselves obeyed.
        if (range.first >= 0 && range.last >= 0 && tokens_[range.first].directive != kNoToken) {
            for (TokenId id = directive(range.first).last + 1; id < tokens_[range.last].directive; ++id) {
                skipped_[id] = true;
            }
        }
    }
    pairBrackets();
}

}  // namespace tileplan::ascend_c
