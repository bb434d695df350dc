#include <limits>

#include "planner_core/frontend/python/library/library.h"

// os, sys and pathlib. Paths are only text here, so that a script can add its neighbours to sys.path; the environment
// holds only what the script itself puts there.
namespace tileplan::py {
namespace {

namespace fs = std::filesystem;

/// It was there before any condition under which it is first named.
Value fromTheStart(Value container) {
    container.object()->serial = 0;
    return container;
}

fs::path normalised(const fs::path& path) {
    const fs::path normal = path.lexically_normal();
    return normal.has_filename() || !normal.has_relative_path() ? normal : normal.parent_path();
}

class Path final : public Native {
public:
    explicit Path(fs::path path) : path_(std::move(path)) {}
    std::string describe() const override { return path_.string(); }

    static fs::path of(In in, Value value) {
        constexpr std::size_t kLongest = 4096;
        const auto* path = value.as<Path>();
        std::string text = path != nullptr ? path->describe() : needString(in, value);
        if (text.size() > kLongest) {
            unsupported(in, "a path that is too long");
        }
        spend(in, static_cast<std::int64_t>(text.size()));
        reserve(in, 8 * text.size());
        return text;
    }

    static fs::path joined(In in, Args args) {
        fs::path path;
        for (const Value part : args.positional) {
            path = of(in, in.string((path / of(in, part)).string()));
        }
        return path;
    }

    std::optional<Value> attribute(In in, std::string_view name) override {
        if (name == "parent") {
            return in.make<Path>(of(in, this).parent_path());
        }
        if (name == "parents") {
            std::vector<Value> parents;
            for (fs::path above = path_; above.has_relative_path();) {
                above = of(in, in.string(above.parent_path().string()));
                parents.emplace_back(in.make<Path>(above));
            }
            return in.tuple(std::move(parents));
        }
        if (name == "name" || name == "stem") {
            return in.string((name == "name" ? path_.filename() : path_.stem()).string());
        }
        if ((name == "resolve" || name == "absolute") && path_.is_absolute()) {
            return in.function(name, [this](In inner, Args) { return inner.make<Path>(normalised(of(inner, this))); });
        }
        return std::nullopt;
    }

    std::optional<Value> binary(In in, Op op, Value other, bool reflected) override {
        return op == Op::Div && !reflected ? std::optional<Value>(in.make<Path>(joined(in, {{this, other}})))
                                           : std::nullopt;
    }

private:
    fs::path path_;
};

/// sys.modules, sys._getframe and their like in `inspect`, which lead to the variables of any module.
struct Reflection final : Native {
    explicit Reflection(In in) { captured = in.tuple({in.state().mainModule}).object(); }
    std::string describe() const override { return phrase().text(); }
    Message phrase() const override { return "the modules in sys"; }
    std::optional<Value> attribute(In in, std::string_view /*name*/) override { return anyModule(in); }
    std::optional<Value> call(In in, Args /*args*/) override { return anyModule(in); }
    std::optional<Value> operand(In in) override { return in.unknown(phrase()); }
    std::optional<Value> item(In in, Value index) override {
        Module* own = in.state().scope().module;
        const auto name = index.asString();
        return !name                                     ? anyModule(in)
               : name == own->name || name == "__main__" ? Value(name == "__main__" ? in.state().mainModule : own)
                                                         : importModule(in, *name);
    }

    void setItem(In in, Value index, Value value) override {
        if (const auto name = index.asString()) {
            in.state().modules.insert_or_assign(std::string(*name), value);
        }
    }

    Value anyModule(In in) const {
        return standingFor(in, in.unknown(phrase()),
                           {in.state().mainModule, in.state().scope().module, in.tuple(finishedModules(in))});
    }
};

fs::path pathArgument(In in, Args args) {
    return Path::of(in, needArgument(in, args, 0));
}

Value absolutePath(In in, Args args) {
    if (!pathArgument(in, args).is_absolute()) {
        unsupported(in, "the working directory");
    }
    return in.string(normalised(pathArgument(in, args)).string());
}

constexpr TableEntry kOs[] = {
    {"getenv",
     [](In in, Args args) {
         return callWith(in, in.attribute(settle(environment(in)), "get"),
                         {needArgument(in, args, 0, "key"), args.get(1, "default").value_or(Value())});
     }},
};

constexpr TableEntry kOsPath[] = {
    {"join", [](In in, Args args) { return in.string(Path::joined(in, args).string()); }},
    {"dirname", [](In in, Args args) { return in.string(pathArgument(in, args).parent_path().string()); }},
    {"basename", [](In in, Args args) { return in.string(pathArgument(in, args).filename().string()); }},
    {"normpath", [](In in, Args args) { return in.string(normalised(pathArgument(in, args)).string()); }},
    {"abspath", absolutePath},
    {"realpath", absolutePath},
};

constexpr TableEntry kPathlib[] = {
    {"Path", [](In in, Args args) -> Value { return in.make<Path>(Path::joined(in, args)); }}};

constexpr TableEntry kImportlib[] = {
    {"import_module",
     [](In in, Args args) {
         const auto name = needArgument(in, args, 0, "name").asString();
         if (!name || name->empty() || name->starts_with('.')) {
             expose(in, finishedModules(in), Reach::Changes, Until::Forever);
             unsupported(in, "a module whose name is not known");
         }
         return importModule(in, *name);
     }},
};

constexpr TableEntry kSys[] = {
    {"exit",
     [](In in, Args args) {
         if (in.state().pace == Pace::Exact) {
             in.raise("SystemExit", Message::verbatim(args.get(0) ? in.str(*args.get(0)) : ""));
         }
         return Value();
     }},
    {"setrecursionlimit", nothing},
};

}  // namespace

Value environment(In in) {
    return once(in, "os.environ", [&] { return fromTheStart(in.dict()); });
}

std::optional<Value> inspectAttribute(In in, std::string_view name) {
    const bool reflects = name == "currentframe" || name == "stack" || name == "getmodule";
    return reflects ? sysAttribute(in, "_getframe") : std::nullopt;
}

std::optional<Value> importlibAttribute(In in, std::string_view name) {
    return fromTable(in, kImportlib, name);
}

std::optional<Value> osAttribute(In in, std::string_view name) {
    return name == "environ" ? environment(in) : fromTable(in, kOs, name);
}
std::optional<Value> osPathAttribute(In in, std::string_view name) {
    return fromTable(in, kOsPath, name);
}
std::optional<Value> pathlibAttribute(In in, std::string_view name) {
    return fromTable(in, kPathlib, name);
}

std::optional<Value> sysAttribute(In in, std::string_view name) {
    Module* main = in.state().mainModule;
    if (name == "path") {
        const auto file =
            main != nullptr && !main->tree->path.empty() ? main->scope.variables.find("__file__") : std::nullopt;
        return fromTheStart(file && file->asString()
                                ? in.list({in.string(fs::path(*file->asString()).parent_path().string())})
                                : in.list({}));
    }
    if (name == "argv") {
        return fromTheStart(in.list({in.unknown("the script's name")}));
    }
    if (main != nullptr && (name == "modules" || name == "_getframe")) {
        return in.make<Reflection>(in);
    }
    return name == "maxsize" ? Value::integer(std::numeric_limits<std::int64_t>::max()) : fromTable(in, kSys, name);
}

}  // namespace tileplan::py
