#pragma once

#include "tools/record/user_files.hpp"

namespace clport {

/// A program as the files of its own folder, to which all paths but the origins are relative.
struct RecordedProgram {
    /// By name.
    std::map<std::string, SourcePiece> files;
    Strings sources;
    Strings include;
    Strings options;

    /// The same for programs that differ only in where their files were.
    std::string fingerprint() const;
};

/// What it takes for separately compiled sources to be joined into one, as a project's programs are.
struct Joining {
    /// By the index of a unit, its names that clash with an earlier unit's.
    std::map<std::size_t, std::set<std::string>> renamed;
    /// Headers, by their names in the program's folder, that several units include and that have no guard.
    std::set<std::string> read_once;
};

struct LaidOutProgram {
    RecordedProgram program;
    /// By the name of a source, the index of its unit.
    std::map<std::string, std::size_t> unit_of;
};

/// Throws InputError for a program that a project file cannot describe.
LaidOutProgram lay_out(const CapturedProgram& captured, const UserFiles& user_files, const Joining& joining);

/// The stem of the user's file, or else the name of a kernel, if possible a launched one; fit for a file name.
std::string suggested_name(const RecordedProgram& program, const Strings& launched);

/// The [[program]] of a program whose folder is `folder`.
std::string entry_text(const RecordedProgram& program, const std::string& name, const std::string& folder);

/// `text` with only letters, digits, '_', '-' and '.', and short enough for any file system.
std::string plain_name(std::string_view text);

/// `name`, or else the first of "name-2", "name-3" and so on that is not among `taken`, which gains it. Case does not
/// tell names apart, since some file systems do not.
std::string unique_name(const std::string& name, std::set<std::string>& taken);

} // namespace clport
