#include "planner_core/rewrite/python/dict_edits.h"

#include <algorithm>
#include <map>
#include <utility>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python/text.h"
#include "planner_core/rewrite/python/lines.h"
#include "planner_core/rewrite/python/style.h"

namespace tileplan::annotations {
namespace {

/// The text of `key: value` or `**value`, brackets included.
struct Item {
    std::size_t begin = 0;
    std::size_t end = 0;
    /// After its comma; `end` if it has none.
    std::size_t stop = 0;

    bool hasComma() const { return stop != end; }
};

std::vector<Item> itemsOf(const py::Node& dict) {
    const std::string_view text = dict.tree->text;
    std::vector<Item> items;
    for (const py::Node* value : dict.items) {
        Item item{nextToken(text, items.empty() ? dict.begin + 1 : items.back().stop), value->end};
        std::size_t next = nextToken(text, item.end);
        for (; text[next] == ')'; next = nextToken(text, item.end)) {
            item.end = next + 1;
        }
        item.stop = text[next] == ',' ? next + 1 : item.end;
        items.push_back(item);
    }
    return items;
}

class DictEditor {
public:
    DictEditor(const py::Node& dict, DictChange change, std::size_t width)
        : dict_(dict), text_(dict.tree->text), items_(itemsOf(dict)), change_(std::move(change)), width_(width) {}

    std::vector<TextEdit> edits() && {
        if (items_.empty()) {
            fillEmpty();
            return std::move(edits_);
        }
        if (change_.removed.size() == items_.size() && !change_.added.empty() && !hasOwnLine(items_.size() - 1)) {
            reuseLastItem();
        }
        const std::size_t tail = lastKept(false).value_or(items_.size() - 1);
        const std::size_t keyed = lastKept(true).value_or(tail);
        std::map<std::size_t, std::vector<std::string>> followers;
        for (NewItem& item : change_.added) {
            const bool placed = item.after && kept(*item.after) && hasOwnLine(*item.after);
            followers[item.last ? tail : placed ? *item.after : keyed].push_back(std::move(item.text));
        }
        // The dict keeps its trailing comma, or its lack of one.
        bool strayComma = !items_.back().hasComma() && items_[tail].hasComma();
        for (const auto& [index, texts] : followers) {
            if (onePerLine(index) && endsLine(text_, items_[index].stop)) {
                addLines(index, texts, index != tail || items_.back().hasComma());
                strayComma = strayComma && index != tail;
            } else {
                addInline(index, texts);
            }
        }
        if (strayComma) {
            erase(items_[tail].stop - 1, items_[tail].stop);
        }
        removeItems();
        return std::move(edits_);
    }

private:
    bool kept(std::size_t index) const { return index < items_.size() && !change_.removed.contains(index); }
    bool hasOwnLine(std::size_t index) const {
        return startsLine(text_, items_[index].begin) && endsLine(text_, items_[index].stop);
    }
    bool sharesLineWithNext(std::size_t index) const {
        return index + 1 < items_.size() && !endsLine(text_, items_[index].stop);
    }
    bool onePerLine(std::size_t index) const {
        const bool alone = !sharesLineWithNext(index) && (index == 0 || !sharesLineWithNext(index - 1));
        return hasOwnLine(index) || (alone && items_.size() > 1);
    }
    bool holdsComment(std::size_t begin, std::size_t end) const { return !commentLines(text_, begin, end, "").empty(); }

    std::optional<std::size_t> lastKept(bool keyedOnly) const {
        for (std::size_t index = items_.size(); index-- > 0;) {
            if (kept(index) && (!keyedOnly || dict_.keys[index])) {
                return index;
            }
        }
        return std::nullopt;
    }

    /// The blanks that reach the column of the first item on this one's line.
    std::string alignmentOf(std::size_t index) const {
        while (index > 0 && sharesLineWithNext(index - 1)) {
            --index;
        }
        const std::size_t begin = items_[index].begin;
        std::string blanks(indentAt(text_, begin));
        const std::size_t from = lineStart(text_, begin) + blanks.size();

        return blanks.append(std::ranges::count_if(text_.substr(from, begin - from), py::startsCharacter), ' ');
    }

    /// Comments in the range stay, on lines of their own.
    void erase(std::size_t begin, std::size_t end) {
        const std::string_view indent = indentAt(text_, begin);
        const std::string comments = commentLines(text_, begin, end, indent);
        edits_.push_back({begin, end, comments.empty() ? "" : comments.substr(indent.size()).append(indent)});
    }

    void fillEmpty() {
        std::vector<std::string> texts;
        std::ranges::transform(change_.added, std::back_inserter(texts), &NewItem::text);
        const std::string map = mapText(*dict_.statement(), texts, dict_.begin - lineStart(text_, dict_.begin));
        const std::string whole = indented(map, indentAt(text_, dict_.begin));
        edits_.push_back({dict_.begin, dict_.begin + 1, whole.substr(0, whole.size() - 1)});
    }

    void reuseLastItem() {
        erase(items_.back().begin, items_.back().end);
        edits_.back().replacement += change_.added.front().text;
        change_.added.erase(change_.added.begin());
        change_.removed.erase(items_.size() - 1);
    }

    void addLines(std::size_t index, const std::vector<std::string>& texts, bool lastComma) {
        const Item& item = items_[index];
        if (!item.hasComma() && kept(index)) {
            edits_.push_back({item.end, item.end, ","});
        }
        const std::string blanks = alignmentOf(index);
        const std::size_t at = lineEnd(text_, item.stop) + 1;
        edits_.push_back({at, at, blanks + join(texts, ",\n" + blanks) + (lastComma ? ",\n" : "\n")});
    }

    void addInline(std::size_t index, const std::vector<std::string>& texts) {
        constexpr std::size_t kPunctuation = std::string_view(", })").size();
        const std::size_t at = items_[index].end;
        const std::string blanks = alignmentOf(index);
        std::size_t column = at - lineStart(text_, at);
        std::string added;
        for (const std::string& text : texts) {
            const bool wraps = onePerLine(index) || column + text.size() + kPunctuation > width_;
            added += (wraps ? ",\n" + blanks : ", ") + text;
            column = (wraps ? blanks.size() : column + 2) + text.size();
        }
        edits_.push_back({at, at, std::move(added)});
    }

    void removeItems() {
        for (std::size_t first = 0; first < items_.size(); ++first) {
            if (!kept(first)) {
                std::size_t last = first;
                while (sharesLineWithNext(last) && !kept(last + 1)) {
                    ++last;
                }
                removeRun(first, last);
                first = last;
            }
        }
    }

    /// Neighbours on one line.
    void removeRun(std::size_t first, std::size_t last) {
        const std::size_t begin = items_[first].begin;
        const std::size_t stop = items_[last].stop;
        const bool starts = startsLine(text_, begin);
        const bool keptBefore = first > 0 && kept(first - 1) && !holdsComment(items_[first - 1].stop, begin);
        const bool keptAfter = kept(last + 1) && !holdsComment(stop, items_[last + 1].begin);
        if (starts && endsLine(text_, stop)) {
            edits_.push_back(replaceLines(text_, begin, stop));
        } else if (keptAfter && (sharesLineWithNext(last) || first == 0)) {
            erase(begin, items_[last + 1].begin);
        } else if (keptBefore && !(starts && addsLinesAt(lineStart(text_, begin)))) {
            erase(items_[first - 1].stop, stop);
        } else {
            erase(begin, stop);
        }
    }

    bool addsLinesAt(std::size_t at) const { return std::ranges::count(edits_, at, &TextEdit::begin) > 0; }

    const py::Node& dict_;
    std::string_view text_;
    std::vector<Item> items_;
    DictChange change_;
    std::size_t width_;
    std::vector<TextEdit> edits_;
};

}  // namespace

std::vector<TextEdit> dictEdits(const py::Node& dict, DictChange change, std::size_t width) {
    return DictEditor(dict, std::move(change), width).edits();
}

}  // namespace tileplan::annotations
