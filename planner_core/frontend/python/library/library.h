#pragma once

#include "planner_core/frontend/python/eval/eval.h"

// The built-in names and the part of the standard library that kernels use.
namespace tileplan::py {

struct TableEntry {
    std::string_view name;
    PlainFunction call;
};
using Table = std::span<const TableEntry>;

/// The function of that name, the same object each time.
std::optional<Value> fromTable(In in, Table table, std::string_view name);
/// As fromTable, for the methods of a built-in type: their first argument is the value. With `mutating`, a container
/// that is changed under an unknown condition, or in a way that is not known, is put in doubt.
std::optional<Value> methodFromTable(In in, Table table, std::string_view name, bool mutating = false);
/// As methodFromTable, for those methods of `type` that compute() can be given once `bound` has checked their cost.
/// With no `type`, they are built-in functions.
std::optional<Value> fromCpython(In in, std::string_view type, std::span<const std::string_view> names,
                                 std::string_view name, void (*bound)(In, Args) = nullptr);
void addMethod(In in, Class& cls, const Name& name, NativeFunction body);
/// What `make` gives, made once for each Interpreter. `key` is a literal.
Value once(In in, const Name& key, const Lazy& make);
/// A class with these methods, made once for each Interpreter. `name` is a literal such as "argparse.Namespace".
Class* libraryClass(In in, std::string_view name, Table methods = {}, Class* base = nullptr);
Instance& needInstance(In in, Value value);
/// Less the positional ones before `first`.
Arguments argumentsFrom(Args args, std::size_t first);

/// Returns its first argument, as a decorator that changes nothing.
Value identity(In in, Args args);
Value nothing(In in, Args args);
/// The same, for a decorator that may first be called with options.
Value neutralDecorator(In in, Args args);

std::optional<Value> findBuiltin(In in, const Name& name);
/// A built-in type or exception class; null if there is none of that name.
Class* builtinClass(In in, std::string_view name);
std::optional<Value> builtinFunction(In in, std::string_view name);
/// A method of the built-in type `cls`.
std::optional<Value> builtinMethod(In in, const Class& cls, std::string_view name);
std::optional<Value> stringMethod(In in, std::string_view name);
std::optional<Value> containerMethod(In in, std::string_view type, std::string_view name);
Value makeInt(In in, Args args);
Value makeFloat(In in, Args args);
Value makeDict(In in, Args args);
void sortValues(In in, std::vector<Value>& items, Args options);
/// The dict that os.environ is.
Value environment(In in);
/// types.SimpleNamespace.
Class* namespaceClass(In in);
Value dictOf(In in, const Namespace& attributes);

std::optional<Value> libraryModule(In in, std::string_view name);

// The attributes of each module.
std::optional<Value> mathAttribute(In in, std::string_view name);
std::optional<Value> operatorAttribute(In in, std::string_view name);
std::optional<Value> functoolsAttribute(In in, std::string_view name);
std::optional<Value> itertoolsAttribute(In in, std::string_view name);
std::optional<Value> dataclassesAttribute(In in, std::string_view name);
std::optional<Value> collectionsAttribute(In in, std::string_view name);
std::optional<Value> enumAttribute(In in, std::string_view name);
std::optional<Value> argparseAttribute(In in, std::string_view name);
std::optional<Value> osAttribute(In in, std::string_view name);
std::optional<Value> osPathAttribute(In in, std::string_view name);
std::optional<Value> pathlibAttribute(In in, std::string_view name);
std::optional<Value> sysAttribute(In in, std::string_view name);
std::optional<Value> torchAttribute(In in, std::string_view name);
std::optional<Value> torchNnAttribute(In in, std::string_view name);
std::optional<Value> torchAutogradAttribute(In in, std::string_view name);
std::optional<Value> copyAttribute(In in, std::string_view name);
std::optional<Value> inspectAttribute(In in, std::string_view name);
std::optional<Value> jsonAttribute(In in, std::string_view name);
std::optional<Value> importlibAttribute(In in, std::string_view name);
std::optional<Value> contextlibAttribute(In in, std::string_view name);
std::optional<Value> numberMethod(In in, std::string_view type, std::string_view name);
/// typing.NamedTuple.
Class* namedTupleBase(In in);

}  // namespace tileplan::py
