#pragma once

#include "backends/clang/parsing/parse.hpp"
#include "protocol/layout.hpp"

#include <set>

namespace clport {

/// The layout of `type` in `parse`, or why it is not known. `read` holds the members that the program reads.
FoundStruct describe_struct(const Parse& parse, clang::QualType type,
                            const std::set<const clang::FieldDecl*>& read = {});

/// How code at the end of the file names a typedef or a struct; empty if it cannot.
std::string outside_spelling(const clang::TypeDecl& declaration);

/// With its namespaces and classes, less those that need not be written.
std::string qualified_name(const clang::NamedDecl& declaration);

/// The typedefs through which `type` is written, outermost first.
std::vector<const clang::TypedefNameDecl*> typedefs_of(clang::QualType type);

} // namespace clport
