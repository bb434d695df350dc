#pragma once

#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "planner_core/frontend/cpp/compilation.h"
#include "planner_core/frontend/cpp/run/recording.h"
#include "planner_core/frontend/cpp/text/macros.h"

namespace tileplan::ascend_c {

/// Where the value of a variable goes, itself or through other variables.
struct Reach {
    /// The uses that are no tensor's address.
    std::set<SourcePos> others;
    /// Perhaps further than can be seen: through a macro, or into a file that was not read.
    bool isOpen = false;
    /// The addresses that this kernel does not reach.
    std::set<SourcePos> unreached;
    std::set<SourcePos> assertions;
};

/// Follows names through the text, whether it is compiled or not.
class Mentions {
public:
    Mentions(const Compilation& compilation, const Recording& recording);

    /// For the variable that takes the knob's value; for an argument that is one word, for that word.
    const Reach& reachOf(const Knob& knob);

private:
    struct Name {
        std::string_view word;
        /// The block of a local variable; no file for any other name.
        Place scope;

        auto operator<=>(const Name&) const = default;
    };

    struct Destination {
        enum class Kind { Nowhere, Variable, Address, UnreachedAddress, MacroAddress, Other };

        Kind kind = Kind::Other;
        Name name;
        /// The variable is declared here, so nothing but its name leads to it.
        bool isDeclared = false;
        /// The linker lets other files read it.
        bool isExported = false;
        bool isAssertion = false;
    };

    void follow(const Name& name, Reach& reach, std::vector<Name>& takers);
    std::vector<Place> mentionsOf(const Name& name) const;
    const Destination& destinationOf(const Place& mention);
    Destination findDestination(const Place& mention) const;
    /// The variable `word` that is given the value which starts at `value`.
    Destination variableAt(std::string_view word, int file, TokenId value) const;
    const Knob* knobAround(const Place& mention, TokenId from) const;
    bool isHandedOn(const Text& text, TokenId from, TokenId id) const;
    bool isAssertion(const Place& statement) const;
    bool isChecked(const Place& assertion) const;
    bool isSeenByUnreadFiles(const Knob& knob);

    const Compilation& compilation_;
    const Sources& sources_;
    const Recording& recording_;
    Macros macros_;
    std::map<std::string_view, std::vector<Place>> places_;
    std::map<Place, Destination> destinations_;
    std::map<Place, Reach> reaches_;
    std::optional<bool> isIncluded_;
};

}  // namespace tileplan::ascend_c
