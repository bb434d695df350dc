#pragma once

#include <set>
#include <string>
#include <type_traits>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/formats/json.h"
#include "planner_core/formats/plan_fields.h"

// The writer and the reader that plan_fields.h is walked with.
namespace tileplan::plan_fields {

template <typename T, template <typename...> typename Template>
inline constexpr bool kIs = false;
template <template <typename...> typename Template, typename... Arguments>
inline constexpr bool kIs<Template<Arguments...>, Template> = true;

/// Writes every field of one object. A second one, run over a default object, tells which to leave out.
class Writer {
public:
    template <typename T, typename... Rule>
    static Json write(T& value, const Rule&... rule) {
        if constexpr (kIs<T, std::optional>) {
            return value ? write(*value, rule...) : Json();
        } else if constexpr (kIs<T, std::vector>) {
            Json list = Json::array();
            for (auto& item : value) {
                list.push_back(write(item, rule...));
            }
            return list;
        } else if constexpr (kIs<T, std::map>) {
            Json::object_t object;
            for (auto& [key, item] : value) {
                object.emplace_back(key, write(item));
            }
            return object;
        } else if constexpr (std::is_same_v<T, Message>) {
            return value.text();
        } else if constexpr (std::is_same_v<T, Code>) {
            return entryOf(value).name;
        } else if constexpr (std::is_enum_v<T>) {
            return (rule.at(static_cast<std::size_t>(value)), ...);
        } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
            return value;
        } else {
            static const Json kDefaults = allFieldsOf(T{});
            Writer writer(&kDefaults);
            fields(writer, value);
            return std::move(writer.object_);
        }
    }

    void need(const char* name, auto& value, const auto&... rule) { object_[name] = write(value, rule...); }

    template <typename T>
    void operator()(const char* name, T& value, const auto&... rule) {
        Json written = write(value, rule...);
        // A field that is set to "nothing" is null, as one that is not set is, but must be told from it.
        bool set = false;
        if constexpr (kIs<T, std::optional>) {
            set = kIs<typename T::value_type, std::optional> && value.has_value();
        }
        if (set || defaults_ == nullptr || defaults_->at(name) != written) {
            object_[name] = std::move(written);
        }
    }

private:
    explicit Writer(const Json* defaults) : defaults_(defaults) {}

    static Json allFieldsOf(auto value) {
        Writer writer(nullptr);
        fields(writer, value);
        return std::move(writer.object_);
    }

    const Json* defaults_;
    Json object_ = Json::object();
};

/// Reads one object. Throws InputError, with no position, that names the field by its path.
class Reader {
public:
    /// Unlike Json, finds a key in O(log n).
    using Tree = nlohmann::json;

    template <typename T, typename... Rule>
    static void read(const Tree& tree, const std::string& path, T& value, const Rule&... rule) {
        if constexpr (kIs<T, std::optional>) {
            value.reset();
            if (!tree.is_null() || kIs<typename T::value_type, std::optional>) {
                read(tree, path, value.emplace(), rule...);
            }
        } else if constexpr (kIs<T, std::vector>) {
            expect(tree.is_array(), path, "a list");
            value.resize(tree.size());
            for (std::size_t index = 0; index < tree.size(); ++index) {
                read(tree[index], fmt::format("{}[{}]", path, index), value[index], rule...);
            }
        } else if constexpr (kIs<T, std::map>) {
            expect(tree.is_object(), path, "an object");
            for (auto member = tree.begin(); member != tree.end(); ++member) {
                read(*member, path + "." + member.key(), value[member.key()]);
            }
        } else if constexpr (std::is_same_v<T, Message>) {
            expect(tree.is_string(), path, "a string");
            value = Message::recognised(tree.get<std::string>());
        } else if constexpr (std::is_same_v<T, Code>) {
            const std::optional<Code> code = tree.is_string() ? codeNamed(tree.get<std::string>()) : std::nullopt;
            expect(code.has_value(), path, "a code that `tileplan explain` lists");
            value = *code;
        } else if constexpr (std::is_same_v<T, bool>) {
            expect(tree.is_boolean(), path, "true or false");
            value = tree.get<bool>();
        } else if constexpr (std::is_same_v<T, std::string>) {
            // People write "shape": [64, 128] as readily as ["64", "128"].
            expect(tree.is_string() || (tree.is_number_integer() && path.find('.') != std::string::npos), path,
                   "a string");
            value = tree.is_string() ? tree.get<std::string>() : tree.dump();
        } else if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
            value = static_cast<T>(number(tree, path, rule...));
        } else {
            expect(tree.is_object(), path, "an object");
            Reader reader(tree, path.empty() ? "" : path + ".");
            fields(reader, value);
            reader.refuseOthers();
        }
    }

    void need(const char* name, auto& value, const auto&... rule) {
        if (!object_.contains(name)) {
            throw InputError(Message("the field '{}{}' is missing", prefix_, std::string(name)));
        }
        (*this)(name, value, rule...);
    }

    void operator()(const char* name, auto& value, const auto&... rule) {
        if (const auto found = object_.find(name); found != object_.end()) {
            known_.insert(name);
            read(*found, prefix_ + name, value, rule...);
        }
    }

    static void expect(bool holds, const std::string& path, const Message& wanted) {
        if (!holds) {
            throw InputError(Message("the field '{}' must be {}", path, wanted));
        }
    }

private:
    Reader(const Tree& object, std::string prefix) : object_(object), prefix_(std::move(prefix)) {}

    static std::int64_t number(const Tree& tree, const std::string& path, Between range) {
        const bool whole =
            tree.is_number_integer() && (!tree.is_number_unsigned() || tree.get<std::uint64_t>() <= INT64_MAX);
        const std::int64_t value = whole ? tree.get<std::int64_t>() : 0;
        if (!whole || value < range.lowest || value > range.highest) {
            expect(false, path, Message("a whole number from {} to {}", range.lowest, range.highest));
        }
        return value;
    }

    template <std::size_t N>
    static std::int64_t number(const Tree& tree, const std::string& path, const Names<N>& names) {
        const auto found = std::ranges::find(names, tree.is_string() ? tree.get<std::string>() : "");
        expect(found != names.end(), path, {"one of {}", join({names.begin(), names.end()}, ", ")});
        return found - names.begin();
    }

    void refuseOthers() const {
        for (auto member = object_.begin(); member != object_.end(); ++member) {
            if (!known_.contains(member.key())) {
                throw InputError(Message("the field '{}{}' is not known", prefix_, member.key()));
            }
        }
    }

    const Tree& object_;
    std::string prefix_;
    std::set<std::string_view> known_;
};

}  // namespace tileplan::plan_fields
