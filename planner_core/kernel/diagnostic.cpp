#include "planner_core/kernel/diagnostic.h"

#include <fmt/ranges.h>

namespace tileplan {

Message askingFor(const Message& what, const std::vector<std::string>& names) {
    return names.empty() ? what
                         : Message("{}: give {}", what, fmt::format("-D {}=VALUE", fmt::join(names, "=VALUE -D ")));
}

}  // namespace tileplan
