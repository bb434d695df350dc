#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/text/cmake_run.h"

namespace tileplan::ascend_c::cmake {

/// A project's variables, and the commands that set them.
class Variables {
public:
    struct Context {
        /// The command may not run.
        bool isUnsure = false;
        /// Its folder holds the file, or a folder that does.
        bool isOnTheWay = false;
        std::filesystem::path folder;
    };

    /// Notes in `settings` what is used of the request's values, and the advice of a FATAL_ERROR.
    Variables(const Request& request, BuildSettings& settings);

    std::optional<std::string> find(const std::string& name);
    void set(const std::string& name, std::optional<std::string> value) { scopes_.back()[name] = std::move(value); }
    /// Starts and ends the scope of a folder or a function.
    void open(const Defines& initial = {}) { scopes_.emplace_back(initial.begin(), initial.end()); }
    void close() { scopes_.pop_back(); }

    /// False if it is no command that only sets variables.
    bool obey(const std::string& name, const Strings& words, const Context& context);
    /// Each word may name a variable that a command has set.
    void forget(const Strings& words);
    /// So may each name that starts with the prefix and `_`.
    void forgetAll(const std::string& prefix);
    /// For the arguments of `foreach`.
    Strings itemsOfLoop(const Strings& words);

    /// A script that stops with "please give -DNAME=1, 2 or 3" is read with the first value that it offers.
    void takeAdvice(const std::string& message);
    /// Marks a variable as one that the user may give. The second lists those, with their values.
    void letYield(const std::string& name) { yielding_.insert(name); }
    Defines yielding();

private:
    void assign(const std::string& name, std::optional<std::string> value, std::size_t scopesUp = 0);
    void obeySet(const std::string& name, Strings values, const Context& context);
    void append(const std::string& name, const std::string& separator, const std::string& text);
    bool obeyList(const Strings& words);
    bool obeyString(const Strings& words);
    void parseArguments(Strings words);
    void glob(const Strings& words, const std::filesystem::path& folder);

    const Request& request_;
    BuildSettings& settings_;
    /// A variable that has been unset has no value.
    std::vector<std::map<std::string, std::optional<std::string>>> scopes_;
    Defines cache_;
    Words unknownPrefixes_;
    Words yielding_;
    bool isUnsure_ = false;
};

}  // namespace tileplan::ascend_c::cmake
