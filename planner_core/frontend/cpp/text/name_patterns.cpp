#include "planner_core/frontend/cpp/text/name_patterns.h"

#include <algorithm>

#include "planner_core/base/strings.h"

namespace tileplan::ascend_c {

bool fitsPattern(std::string_view text, std::string_view pattern) {
    for (bool isFirst = true;; isFirst = false) {
        const std::size_t star = pattern.find('*');
        if (star == std::string_view::npos) {
            return isFirst ? text == pattern : text.ends_with(pattern);
        }
        const std::size_t at = text.find(pattern.substr(0, star));
        if (at == std::string_view::npos || (isFirst && at > 0)) {
            return false;
        }
        text.remove_prefix(at + star);
        pattern.remove_prefix(star + 1);
    }
}

NamePatterns::NamePatterns(std::string_view list) {
    for (std::string& name : splitAt(list, ' ')) {
        if (name.find('*') == std::string::npos) {
            names_.insert(std::move(name));
        } else {
            patterns_.push_back(std::move(name));
        }
    }
}

bool NamePatterns::has(std::string_view name) const {
    return names_.contains(name) ||
           std::ranges::any_of(patterns_, [&](const std::string& pattern) { return fitsPattern(name, pattern); });
}

}  // namespace tileplan::ascend_c
