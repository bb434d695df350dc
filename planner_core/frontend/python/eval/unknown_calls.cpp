// What a call of code that is not evaluated gives, and what it may change.

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/frontend/python/eval/eval.h"
#include "planner_core/frontend/python/library/library.h"
#include "planner_core/frontend/python/packages.h"
#include "planner_core/frontend/python/text.h"

namespace tileplan::py {

namespace {

/// The user's modules that strings such as "config.ROWS" name, as in `mock.patch("config.ROWS", 8)`.
std::vector<Value> modulesNamed(In in, std::span<const Value> arguments) {
    const State& state = in.state();
    std::vector<Value> named;
    for (const Value argument : arguments) {
        const std::string_view text = argument.asString().value_or("");
        const std::string_view path = text.substr(0, text.rfind('.'));
        if (const auto found = state.modules.find(path); found != state.modules.end()) {
            named.push_back(path == "os" ? environment(in) : found->second);
        } else if (state.mainModule != nullptr && path != text &&
                   (path == "__main__" || path == state.mainModule->name)) {
            named.emplace_back(state.mainModule);
        }
    }
    return named;
}

}  // namespace

void Interpreter::mayCall(const Arguments& args) {
    expose(*this, args.values(), Reach::Calls, Until::Forever);
}

Value callOpaque(In in, Opaque& callee, Args args) {
    std::vector<Value> given = args.values();
    if (callee.type == Type::RunTime) {
        return reach(in, callee, "()", given);
    }
    const std::optional<Value> hosted = in.state().host.callUnknown(in, callee, args);
    const Value result = hosted ? *hosted : reach(in, callee, "()", given);
    if (!callee.inert || callee.captured != nullptr) {
        std::ranges::copy(modulesNamed(in, given), std::back_inserter(given));
        given.emplace_back(&callee);
        if (!callee.path.empty() && !isListedPackage(callee.path)) {
            given.push_back(environment(in));
        }
        expose(in, given, Reach::Changes, Until::Forever);
    } else if (!hosted || hosted->isOpaque()) {
        in.mayCall(args);
        if (auto* unknown = result.as<Opaque>()) {
            // It may give back an instance, or an element of a container.
            std::erase_if(given, [&](Value value) { return !value.is(Type::Instance) && isFlat(in, value); });
            capture(in, *unknown, given);
            unknown->inert = true;
        }
    }
    if (result.isUnknown()) {
        notePossibleError(in, result, nullptr);
    }
    return result;
}

Value callDecorated(In in, Function& function, Args args) {
    const Message what("the decorator {}", abridged(function.unreadDecorator->source()));
    expose(in, args.values(), Reach::Changes, Until::Forever);
    std::vector<Value> parameters;
    std::ranges::generate_n(std::back_inserter(parameters), std::ssize(function.node->items),
                            [&] { return in.unknown(what); });
    const Value result = in.invoke(function, parameters);
    expose(in, {&result, 1}, Reach::Changes, Until::Forever);
    return in.unknown(what);
}

}  // namespace tileplan::py
