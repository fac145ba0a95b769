#pragma once

// Clang drops a statement that has an error, and silently every use of a declaration that has one. An analysis of what
// is left would miss writes and barriers. So a program with errors is parsed again, with stand-ins for what is wrong.

#include "backends/clang/parsing/parse.hpp"

namespace clport {

struct RepairedProgram {
    std::unique_ptr<Parse> parse;
    /// The definitions whose bodies are now whole, each with the places where a stand-in replaced more than a name.
    std::map<const clang::FunctionDecl*, std::vector<clang::SourceLocation>> functions;
};

RepairedProgram repair_program(const Parse& faulty);

} // namespace clport
