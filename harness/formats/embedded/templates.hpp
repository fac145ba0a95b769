#pragma once

// Finds the holes of format strings and templates.

#include "formats/embedded/mapped_text.hpp"

#include <functional>
#include <optional>

namespace clport::embedded {

/// One argument of a call that formats: its expression, and its text where that is a constant.
struct Argument {
    std::string name;
    std::optional<MappedText> text;
};

/// Gives the argument for a field's key, which is a name or a number from 0.
using ArgumentFinder = std::function<Argument(const std::string& key)>;

/// For "%d" and "%(name)s".
MappedText with_percent_fields(const MappedText& format, const ArgumentFinder& find);

/// For "{}" and "{name}", where "{{" is a brace.
MappedText with_brace_fields(const MappedText& format, const ArgumentFinder& find);

MappedText with_replacement(const MappedText& text, std::string_view from, const Argument& to);

/// Makes holes of what can only be a template's, since it is not OpenCL C: the fields of Mako, Jinja, CMake and
/// string.Template, and those of a format string whose use is not in sight. A loop's body stands once.
MappedText with_template_holes(const MappedText& text);

/// A quick test of whether `with_template_holes` would change a kernel file.
bool may_be_template(std::string_view text);

} // namespace clport::embedded
