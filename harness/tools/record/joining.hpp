#pragma once

#include "tools/record/inspector.hpp"

namespace clport {

/// lay_out, with the clashes between separately compiled sources removed one by one. Throws InputError where some
/// remain, since checking that program would blame the user for our joining.
RecordedProgram lay_out_joined(const CapturedProgram& captured, const UserFiles& user_files, Inspector& inspector);

} // namespace clport
