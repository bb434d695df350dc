#pragma once

#include <string_view>

// The library functions and types of which it is known what they leave alone. All other unseen code may change
// whatever it can reach.
namespace tileplan::ascend_c {

enum class Harm {
    /// It takes copies of its arguments, and changes no variable.
    None,
    /// The same, but it changes the object that it is called on.
    Object,
    /// It takes copies of its arguments, and may write through the pointers among them.
    Pointers,
    Any,
};

Harm harmOfFunction(std::string_view name, bool isOnHost);
/// For a class of the prelude.
Harm harmOfVendorMethod(std::string_view name);
/// For the constructors and methods of a type that nothing declares.
Harm harmOfType(std::string_view name);
/// Whether it is a method with which the host sets up one of the vendor's tiling classes, and which takes copies.
bool isTilingSetter(std::string_view type, std::string_view method);
/// Whether an object of that type, made from a number, is an event id.
bool isEventType(std::string_view name);
/// Whether it is a namespace of the vendor's or of the standard library.
bool isLibraryNamespace(std::string_view name);

}  // namespace tileplan::ascend_c
