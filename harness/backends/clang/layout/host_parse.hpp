#pragma once

// Clang, set up as a host's compiler.

#include "backends/clang/layout/host_flags.hpp"
#include "backends/clang/parsing/parse.hpp"

namespace clport {

/// Where a parse takes the standard library from.
enum class Library {
    /// The stand-ins that the file includes.
    stand_ins,
    /// All of them, since real standard headers include each other.
    all_stand_ins,
    /// Only for the ABI of this machine.
    this_machine,
};

/// One way to read a host file.
struct Reading {
    HostLanguage language = HostLanguage::cpp;
    Library library = Library::stand_ins;
};

/// The ways to try for a file on an ABI, most faithful first.
std::vector<Reading> readings_for(const std::string& file, const HostFlags& flags, const std::string& abi);

/// `epilogue` is source that follows the file.
ParseInput host_input(const std::string& file, const HostFlags& flags, const std::string& abi, Reading reading,
                      const std::string& epilogue);

} // namespace clport
