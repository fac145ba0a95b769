#pragma once

#include "support/error.hpp"
#include "support/text.hpp"

namespace clport {

/// The lines after one #if, #elif or #else.
struct WrittenBranch {
    /// Such as "#ifdef USE_LOCAL", or "the #else of #if N > 4".
    std::string title;
    /// Of its directive, and of the last line before the next.
    int line = 0;
    int end_line = 0;
    /// The index of the branch around it; -1 for none.
    int outer = -1;
    /// The first line with anything but a comment, its inner branches included; 0 for none.
    int first_content = 0;
    /// It has a declaration, a statement, an #include or a macro with parameters.
    bool holds_code = false;
    /// No OpenCL compiler is meant to take it: `#if 0`, `#ifdef __cplusplus` and their like.
    bool is_dead = false;
    /// It has words or headers of the host's, whatever macro it goes by. So has the guard around a shared header.
    bool is_hosts = false;
    /// No compiler of the host takes it.
    bool is_for_devices_only = false;
    /// The macros that its own condition tests, or for an #else those of the conditions before it.
    Strings tested;
    /// It wants the first of them undefined or 0.
    bool wants_absence = false;
    /// The number that the first is compared with for equality; may be empty.
    std::string wanted_value;
};

struct WrittenKernel {
    std::string name;
    /// Of its name, of its keyword and of its opening brace.
    int line = 0;
    int first_line = 0;
    int brace_line = 0;
};

/// The text of a comment after "clport:".
struct ToolComment {
    std::string text;
    int line = 0;
    int column = 0;
};

/// What a file's tokens tell, with no compiler. Kernels and includes in dead branches are left out.
struct WrittenOutline {
    /// In the order of their directives.
    std::vector<WrittenBranch> branches;
    std::vector<WrittenKernel> kernels;
    /// What follows each #include, and the body of each #define, which may end up in one.
    Strings includes;
    Strings definitions;
    /// The macros that it defines outside every branch, so that no -D has a say.
    Strings fixed_macros;
    std::vector<ToolComment> comments;

    /// The innermost branch that holds a line; null for none.
    const WrittenBranch* branch_at(int line) const;
};

WrittenOutline outline_of_text(std::string_view text);

} // namespace clport
