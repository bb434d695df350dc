#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planner_core/project/known_uses.h"

namespace tileplan {

/// Something other than the layout that a new text changes, or a layout that it breaks.
struct Fault {
    /// A sentence that names the values and the line.
    std::string message;
    /// The use that breaks, as the old text reads. Null for the one that is being written.
    std::shared_ptr<const Kernel> use;
    /// False for a layout that breaks only at guessed values, or only comes into doubt: worth avoiding, but no reason
    /// to refuse.
    bool forbids = true;
};

struct Judgement {
    std::vector<Fault> faults;
    std::vector<std::string> notes;
};

/// Compares new texts of a source with the old one, at every use that is known.
class Proof {
public:
    /// `request` names the kernel that is being written. Throws Cancelled, as judge() does.
    Proof(const Program& program, const ReadRequest& request, std::stop_token stop);

    /// The first is the one that is being written.
    const std::vector<KnownUse>& uses() const { return known_.uses; }
    /// `kernel` is what `written` reads for the request, `trial` is Rewrite::trial, and `spared` is
    /// WriteOptions::spared.
    Judgement judge(const Program& written, const std::shared_ptr<const Kernel>& kernel, std::vector<TextEdit> trial,
                    const std::vector<std::shared_ptr<const Kernel>>& spared) const;

private:
    /// As a clause; empty if the use does all that it did.
    std::string changeIn(std::size_t use, const Program& written, const Kernel& after) const;

    const Program& program_;
    std::stop_token stop_;
    KnownUses known_;
};

/// " (line 12)" for a place in `after`, by the lines of `before`, which is the text that the user has. Empty for none.
std::string placeIn(const SourceFile& before, const SourceFile& after, const SourcePos& where);

}  // namespace tileplan
