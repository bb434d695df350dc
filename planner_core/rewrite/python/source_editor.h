#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "planner_core/rewrite/python/dict_edits.h"
#include "planner_core/rewrite/python/usage.h"

namespace tileplan::annotations {

/// Gathers changes to the nodes of one tree, and turns them into text edits that leave valid Python.
class SourceEditor {
public:
    SourceEditor(const py::Tree& tree, Usage& usage) : tree_(tree), usage_(usage) {}

    /// Comments within the expression stay. Lines of `text` after the first are indented as its line is.
    void replace(const py::Node& expression, const std::string& text);
    /// As replace(), for what `outer` has before and after `inner`.
    void replaceAround(const py::Node& outer, const py::Node& inner, const std::string& before,
                       const std::string& after);
    void insert(std::size_t at, std::string text);
    /// A statement, a key of a dict with its value, or what follows a `**` in one. An `if`, a `for` or a `T.block` that
    /// has nothing left to do goes too; any other block gets `pass`.
    void remove(const py::Node& node);
    /// Whether remove() was called for this node or for a statement around it.
    bool removes(const py::Node& node) const;
    void addItem(const py::Node& dict, NewItem item);
    /// `name=value`, as the last argument of a call or the last parameter of a `def`.
    void addArgument(const py::Node& callOrFunction, std::string text);
    /// A statement after `anchor`, under `if condition:` unless that is empty. Neighbours share their `if`.
    void addStatement(const py::Node& anchor, const std::string& text, const std::string& condition);
    /// Simple statements before `statement`, and before the comments that stand right above it.
    void addBefore(const py::Node& statement, const std::vector<std::string>& texts);
    /// Puts an expression statement under `if condition:`.
    void guard(const py::Node& statement, std::string condition);

    std::vector<TextEdit> finish();

private:
    struct NewStatement {
        const py::Node* anchor;
        std::string text;
        std::string condition;
    };

    bool isEmptied(py::Nodes block) const;
    void removeFromBlock(py::Nodes block);
    void removeFromLine(py::Nodes line, bool needsPass);
    TextEdit editFor(const NewStatement& added) const;
    void applyGuard(const py::Node& statement, const std::string& condition);
    void applyArguments(const py::Node& node, const std::vector<std::string>& texts);

    const py::Tree& tree_;
    Usage& usage_;
    std::vector<TextEdit> edits_;
    std::set<const py::Node*> removed_;
    std::map<const py::Node*, DictChange> dicts_;
    std::map<const py::Node*, std::vector<std::string>> arguments_;
    std::vector<NewStatement> added_;
    std::map<const py::Node*, std::string> guards_;
};

/// Appends `more` unless one of them overlaps one of `edits`. A write reads its edits back, and then asks again.
void addEditsIfApart(std::vector<TextEdit>& edits, const std::vector<TextEdit>& more);

}  // namespace tileplan::annotations
