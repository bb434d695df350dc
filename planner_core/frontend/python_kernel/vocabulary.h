#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/frontend/python_kernel/launch.h"

namespace tileplan::pykernel {

/// The words of a list that is separated by spaces or commas.
std::vector<std::string_view> splitWords(std::string_view list);

/// One call of a word.
struct Call {
    Walk& walk;
    py::Interpreter& in;
    /// "tile.add". It lives as long as the Interpreter.
    std::string_view word;
    const py::Arguments& args;

    /// Raises TypeError if the call does not give it.
    py::Value required(std::size_t index, std::string_view name) const;
};

using Intrinsic = std::function<py::Value(const Call&)>;

/// The parameters of an operation, in order, and what it does with each: "dst:w src:r scalar acc:rw".
/// One with no mark is a number: an element given for it is read, and a larger part counts as an unknown access.
class Signature {
public:
    explicit Signature(std::string_view text);

    struct Parameter {
        std::string name;
        bool read = false;
        bool written = false;
    };
    const std::vector<Parameter>& parameters() const { return parameters_; }

private:
    std::vector<Parameter> parameters_;
};

/// What a dialect's `T.*` and `tilelang.*` calls do. A word is a function's name, whichever module it is taken from,
/// after its family if it has one: "copy", "make_ascend_nz_layout", "simd.vld". "simd.*" stands for the rest of a
/// family. A call that is no word reads the elements that it is given; larger parts count as unknown accesses.
class Vocabulary {
public:
    /// In all of these `words` is separated by spaces, and a later definition replaces an earlier one.
    void define(std::string_view words, const Intrinsic& word);
    /// `word(shape, dtype, scope=)`. `dtype` is the default, if there is one.
    void allocator(std::string_view words, std::string_view scope, std::string_view dtype = {});
    /// Records an operation, and gives a run-time value.
    void operation(std::string_view words, std::string_view signature);
    /// `with word(...):`, which opens a Block scope.
    void block(std::string_view words, Core core = Core::Any);
    /// `word(map)`, which is recorded as an Annotation.
    void annotation(std::string_view words);
    /// Records a Wait like `usual`. The signature says which arguments give the rest of it: "src:from dst:to id:event".
    /// `:pipes` marks one that names both, such as "MTE2_V".
    void wait(std::string_view words, const Wait& usual, std::string_view signature = {});
    /// Calls that access no buffer, even if they name one. They give a run-time value.
    void inert(std::string_view words);

    /// Null if there is none. `word` is without its family.
    const Intrinsic* find(std::string_view family, std::string_view word) const;
    bool isFamily(std::string_view name) const;
    std::vector<std::string_view> words() const;

private:
    std::map<std::string, Intrinsic, std::less<>> words_;
};

/// What every TileLang has: dtypes, tensors, views, loops, macros, decorators, arithmetic, `T.Kernel` with one index
/// for each extent, copy, fill, clear, reduce_*, alloc_fragment, alloc_local, alloc_var, annotate_layout.
Vocabulary commonVocabulary();

/// Of an operation's `src` and `dst`, an element on one side is where a part of the other side's size starts.
void shareExtents(Operation& operation);
/// Records a call of `word(src, dst, ...)`, with shareExtents().
py::Value recordCopy(const Call& call);
/// What a launch word returns, for `with`. `indices` is called once the launch has begun, for the value of its `as`.
py::Value makeLaunch(const Call& call, std::function<py::Value(Walk&)> indices);
/// What a block word returns, for `with`. `target` is the value of its `as`.
py::Value makeBlock(const Call& call, Core core = Core::Any, py::Value target = {});

}  // namespace tileplan::pykernel
