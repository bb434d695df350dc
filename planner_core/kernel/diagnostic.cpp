#include "planner_core/kernel/diagnostic.h"

#include "planner_core/base/shell.h"

namespace tileplan {

std::vector<std::string> flagsToGive(const std::vector<std::string>& names) {
    std::vector<std::string> words;
    for (const std::string& name : names) {
        words.insert(words.end(), {"-D", name + "=VALUE"});
    }
    return words;
}

Message askingFor(const Message& what, const std::vector<std::string>& names) {
    return names.empty() ? what : Message::asking(what, {"give {}", shellWords(flagsToGive(names))}, names);
}

}  // namespace tileplan
