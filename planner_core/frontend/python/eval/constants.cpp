#include <algorithm>

#include <utf8.h>

#include "planner_core/frontend/python/eval/eval.h"
#include "planner_core/frontend/python/parser/convert.h"

// CPython itself computes its pure built-ins on numbers and strings. It is given no object of the user's, so none of
// the user's code can run.
namespace tileplan::py {
namespace {

/// A number, a string, None, or a tuple of those.
Value needConstant(In in, Value value, bool inTuple = false) {
    value = needKnown(in, callSpecial(in, value, "__index__").value_or(value));
    if (value.is(Type::Tuple) && !inTuple) {
        std::vector<Value> items = collect(in, value);
        std::ranges::transform(items, items.begin(), [&](Value item) { return needConstant(in, item, true); });
        return in.tuple(std::move(items));
    }
    const std::string_view text = value.is(Type::Str) ? needString(in, value) : std::string_view();
    if (!utf8::is_valid(text.begin(), text.end()) || !(value.is(Type::Str) || value.isNumber() || value.isNone())) {
        unsupported(in, {"a built-in function of {}", typeName(in, value)});
    }
    return value;
}

Reference toPython(Value value) {
    if (const auto* string = value.as<Str>()) {
        return Reference(PyUnicode_FromStringAndSize(string->text.c_str(), std::ssize(string->text)));
    }
    if (const auto items = value.asItems()) {
        Reference tuple(PyTuple_New(std::ssize(*items)));
        for (Py_ssize_t index = 0; index < std::ssize(*items); ++index) {
            PyTuple_SetItem(tuple.get(), index, toPython((*items)[index]).release());
        }
        return tuple;
    }
    return Reference(value.is(Type::Int)     ? PyLong_FromString(integerText(value.wide()).c_str(), nullptr, 10)
                     : value.is(Type::Float) ? PyFloat_FromDouble(value.toDouble())
                     : value.is(Type::Bool)  ? PyBool_FromLong(static_cast<int>(value.wide()))
                                             : Py_NewRef(Py_None));
}

std::string textOf(PyObject* text) {
    const Reference bytes(PyUnicode_AsEncodedString(text, "utf-8", "surrogatepass"));
    return {PyBytes_AsString(bytes.get()), static_cast<std::size_t>(PyBytes_Size(bytes.get()))};
}

Value fromPython(In in, PyObject* object) {
    if (PyUnicode_Check(object)) {
        return in.string(textOf(object));
    }
    if (PyList_Check(object) || PyTuple_Check(object)) {
        std::vector<Value> items;
        for (PyObject* item : std::span(PySequence_Fast_ITEMS(object), PySequence_Fast_GET_SIZE(object))) {
            items.push_back(fromPython(in, item));
        }
        return PyList_Check(object) ? in.list(std::move(items)) : in.tuple(std::move(items));
    }
    const auto scalar = scalarOf(object);
    if (!scalar) {
        unsupported(in, "a complex number, or an integer of more than 127 bits");
    }
    return *scalar;
}

}  // namespace

Value compute(In in, std::string_view function, Args args) {
    constexpr int kCostOfACall = 8;
    spend(in, kCostOfACall);
    if (args.rest != nullptr) {
        stuck(in, args.rest);
    }
    std::vector<Value> given = args.values();
    std::ranges::transform(given, given.begin(), [&](Value value) { return needConstant(in, value); });
    const Value positional = in.tuple({given.begin(), given.begin() + std::ssize(args.positional)});
    std::vector<Value> names;
    names.reserve(args.keywords.size());
    for (const auto& [name, value] : args.keywords) {
        names.push_back(needConstant(in, in.string(std::string(name))));
    }
    std::string error;
    std::string cause;
    {
        const Gil gil;
        const Reference keywords(PyDict_New());
        for (std::size_t index = 0; index < names.size(); ++index) {
            PyDict_SetItem(keywords.get(), toPython(names[index]).get(),
                           toPython(given[args.positional.size() + index]).get());
        }
        const std::size_t dot = function.find('.');
        PyObject* owner = PyDict_GetItemString(PyEval_GetBuiltins(), std::string(function.substr(0, dot)).c_str());
        const Reference callee = dot == std::string_view::npos
                                     ? Reference(Py_NewRef(owner))
                                     : fieldOf(owner, std::string(function.substr(dot + 1)).c_str());
        if (const Reference result{PyObject_Call(callee.get(), toPython(positional).get(), keywords.get())}) {
            return fromPython(in, result.get());
        }
        const Reference raised = takeError();
        error = Py_TYPE(raised.get())->tp_name;
        cause = textOf(Reference(PyObject_Str(raised.get())).get());
    }
    in.raise(error, Message::verbatim(cause));
}

}  // namespace tileplan::py
