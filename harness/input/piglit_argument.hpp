#pragma once

#include "model/case.hpp"

namespace clport {

/// Adds what follows "arg_in:" or "arg_out:" to a subtest. Throws InputError at `place`.
void add_piglit_argument(std::string_view text, bool is_output, const Place& place, Case& subtest);

/// A whole number as C writes it: a leading 0 is octal. Throws InputError at `place`.
Literal piglit_integer(const std::string& word, const Place& place);
bool piglit_boolean(const std::string& word, const Place& place);

} // namespace clport
