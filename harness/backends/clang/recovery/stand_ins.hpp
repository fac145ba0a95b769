#pragma once

// The declarations that take the place of what is wrong in a repaired program, and what the flow analyses may assume
// of each.

#include "backends/clang/ast.hpp"

namespace clang {
class CompilerInstance;
class Sema;
} // namespace clang

namespace clport {

/// A stand-in function takes any arguments, and may write through those that are pointers. Its result is unknown but
/// uniform, so that no finding rests on it.
enum class StandIn {
    none,
    /// It holds no barrier.
    value,
    /// An unknown function. It may hold a barrier if it is given local memory, or if its result is not used.
    call,
    /// It may hold a barrier.
    barrier,
};

std::string name_of(StandIn function);
StandIn stand_in_called(const clang::CallExpr& call);

/// An integer type that stands for an unknown one.
inline const std::string stand_in_type = "__clport_type";
/// A large constant that stands for an array's unknown length.
inline const std::string stand_in_length = "__clport_length";

/// Whether the type's size and alignment rest on `stand_in_type`.
bool has_unknown_layout(clang::QualType type);

/// Declares the type and the length, and makes these floating types ("double", "half") valid. No macro changes, so the
/// preprocessor takes the target's own branches. Call it before the preprocessor reads anything.
void declare_stand_in_types(clang::CompilerInstance& compiler, const std::vector<std::string>& floating_types);

/// Declares the stand-in functions, others of that sort under these names, and the built-ins' overloads for the
/// floating types. Call it once the preprocessor has read everything.
void declare_stand_in_functions(clang::Sema& sema, std::vector<std::string> names,
                                const std::vector<std::string>& floating_types);

} // namespace clport
