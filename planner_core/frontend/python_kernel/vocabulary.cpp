#include "planner_core/frontend/python_kernel/vocabulary.h"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "planner_core/frontend/python_kernel/walk.h"

namespace tileplan::pykernel {

std::vector<std::string_view> splitWords(std::string_view list) {
    std::vector<std::string_view> words;
    for (std::size_t begin = 0; begin < list.size();) {
        const std::size_t end = std::min(list.find_first_of(" ,", begin), list.size());
        if (end > begin) {
            words.push_back(list.substr(begin, end - begin));
        }
        begin = end + 1;
    }
    return words;
}

py::Value Call::required(std::size_t index, std::string_view name) const {
    if (const auto value = args.get(index, name)) {
        return *value;
    }
    if (args.rest == nullptr) {
        in.raise("TypeError", Message("{}() needs the argument '{}'", word, name));
    }
    return args.rest;
}

Signature::Signature(std::string_view text) {
    for (const std::string_view word : splitWords(text)) {
        const std::size_t colon = std::min(word.find(':'), word.size());
        const std::string_view marks = word.substr(colon);
        parameters_.push_back({std::string(word.substr(0, colon)), marks.find('r') != std::string_view::npos,
                               marks.find('w') != std::string_view::npos});
    }
}

void Vocabulary::define(std::string_view words, const Intrinsic& word) {
    for (const std::string_view name : splitWords(words)) {
        words_.insert_or_assign(std::string(name), word);
    }
}

void Vocabulary::allocator(std::string_view words, std::string_view scope, std::string_view dtype) {
    define(words, [scope = std::string(scope), dtype = std::string(dtype)](const Call& call) -> py::Value {
        const py::Value type =
            dtype.empty() || call.args.get(1, "dtype") ? call.required(1, "dtype") : call.in.string(dtype);
        const std::optional<py::Value> given = call.args.get(2, "scope");
        const bool unknown = given && given->isOpaque();
        if (unknown) {
            call.walk.addGap({call.in.currentCall(), "the scope of this buffer is not known", *given});
        }
        const std::string_view chosen = given ? given->asString().value_or(scope) : scope;
        return call.walk.allocate(call, call.required(0, "shape"), type, std::string(unknown ? "" : chosen));
    });
}

void Vocabulary::operation(std::string_view words, std::string_view signature) {
    define(words, [parsed = Signature(signature)](const Call& call) {
        return call.walk.record(call.walk.describe(call, parsed));
    });
}

void Vocabulary::block(std::string_view words, Core core) {
    define(words, [core](const Call& call) { return makeBlock(call, core, call.walk.runTime()); });
}

void Vocabulary::annotation(std::string_view words) {
    define(words, [](const Call& call) {
        const bool byKeyword = call.args.positional.empty() && call.args.keywords.size() == 1;
        call.walk.annotate(call, byKeyword ? call.args.keywords.front().second : call.required(0, "map"));
        return py::Value();
    });
}

void Vocabulary::wait(std::string_view words, const Wait& usual, std::string_view signature) {
    const std::vector<std::string_view> listed = splitWords(signature);
    define(words, [usual, parameters = std::vector<std::string>(listed.begin(), listed.end())](const Call& call) {
        Wait made = usual;
        py::Value event;
        for (std::size_t i = 0; i < parameters.size(); ++i) {
            const std::string_view parameter = parameters[i];
            const std::optional<py::Value> given = call.args.get(i, parameter.substr(0, parameter.find(':')));
            if (!given) {
                continue;
            }
            const std::string_view text = given->asString().value_or("");
            if (parameter.ends_with(":event")) {
                event = call.walk.number(*given);
            } else if (parameter.ends_with(":pipes")) {
                std::tie(made.from, made.to) = pipesOfEvent(text);
            } else if (parameter.ends_with(":from")) {
                made.from = pipeNamed(text);
            } else if (parameter.ends_with(":to")) {
                made.to = pipeNamed(text);
            }
        }
        call.walk.addWait(std::move(made), event);
        return call.walk.runTime(call.args.positional);
    });
}

void Vocabulary::inert(std::string_view words) {
    define(words, [](const Call& call) { return call.walk.runTime(call.args.positional); });
}

const Intrinsic* Vocabulary::find(std::string_view family, std::string_view word) const {
    auto found = family.empty() ? words_.find(word) : words_.find(fmt::format("{}.{}", family, word));
    if (found == words_.end() && !family.empty()) {
        found = words_.find(fmt::format("{}.*", family));
    }
    return found == words_.end() ? nullptr : &found->second;
}

bool Vocabulary::isFamily(std::string_view name) const {
    const std::string prefix = fmt::format("{}.", name);
    const auto next = words_.lower_bound(prefix);
    return next != words_.end() && next->first.starts_with(prefix);
}

std::vector<std::string_view> Vocabulary::words() const {
    std::vector<std::string_view> names;
    names.reserve(words_.size());
    for (const auto& entry : words_) {
        names.emplace_back(entry.first);
    }
    return names;
}

}  // namespace tileplan::pykernel
