#include "planner_core/frontend/cpp/run/datum.h"

#include <fmt/format.h>

namespace tileplan::ascend_c {

const Datum& Datum::operator[](std::string_view name) const {
    static const Datum kNone;
    const auto found = members.find(name);
    return found == members.end() ? kNone : found->second;
}

const Datum& Datum::element(std::int64_t index) const {
    return (*this)[fmt::format("[{}]", index)];
}

Datum& Datum::element(std::int64_t index) {
    return members[fmt::format("[{}]", index)];
}

std::string Datum::string() const {
    return (*this)["text_"].text.value_or("");
}

std::optional<std::vector<Datum>> Datum::items() const {
    constexpr std::int64_t kMostItems = 100'000;
    const std::int64_t size = (*this)["size_"].number.value_or(-1);
    if (size < 0 || size > kMostItems) {
        return std::nullopt;
    }
    std::vector<Datum> all;
    all.reserve(size);
    for (std::int64_t i = 0; i < size; ++i) {
        all.push_back((*this)["store_"].element(i));
    }
    return all;
}

Datum Datum::ofString(std::string content) {
    return {.members = {{"text_", {.text = std::move(content)}}}};
}

Datum Datum::ofItems(std::vector<Datum> items) {
    Datum list{.members = {{"size_", {.number = std::ssize(items)}}}};
    for (std::int64_t i = 0; i < std::ssize(items); ++i) {
        list.members["store_"].element(i) = std::move(items[i]);
    }
    return list;
}

}  // namespace tileplan::ascend_c
