#include "ui/document/shared_edits.h"

#include <algorithm>

namespace tileplan::ui {

SharedEdits::SharedEdits(const Edits& edits, const SharedEdits& like) {
    std::array<Edits, kParts> parts;
    for (const auto& entry : edits) {
        Edits& part = parts[std::hash<std::string>()(entry.first) % kParts];
        part.insert(part.end(), entry);
    }
    for (std::size_t index = 0; index < kParts; ++index) {
        if (like.parts_[index] && *like.parts_[index] == parts[index]) {
            parts_[index] = like.parts_[index];
        } else if (!parts[index].empty()) {
            parts_[index] = std::make_shared<const Edits>(std::move(parts[index]));
        }
    }
}

Edits SharedEdits::whole() const {
    Edits edits;
    for (const auto& part : parts_) {
        if (part) {
            edits.insert(part->begin(), part->end());
        }
    }
    return edits;
}

bool SharedEdits::operator==(const SharedEdits& other) const {
    return std::ranges::equal(parts_, other.parts_, [](const auto& ours, const auto& theirs) {
        return ours == theirs || (ours && theirs && *ours == *theirs);
    });
}

}  // namespace tileplan::ui
