#pragma once

// What a run left out, grouped for the terminal, the page and the job summary alike.

#include "model/results/results.hpp"

namespace clport {

/// Things of one kind that were left out for one reason.
struct Omission {
    enum class Kind { kernel, unentered, code, case_run, check, part };

    Kind kind = Kind::kernel;
    /// Kernels with their places, stretches of lines, cases or programs.
    Strings names;
    /// The targets and devices concerned; empty where that is all.
    Strings on;
    std::string reason;
    /// The line of configuration that would bring them in; may be empty.
    std::string remedy;
};

/// By kind, and the largest first.
std::vector<Omission> omissions_of(const Results& results);

/// Such as "not checked" or "skipped on a and b".
std::string heading_of(const Omission& omission);

/// Such as "12 found, 10 linted, 10 built, 2 run; 2 not checked". Empty where no kernel was found.
std::string kernel_counts(const Results& results);

/// Such as "2 kernels, 1 branch and 4 checks". Empty where nothing was left out.
std::string omissions_in_brief(const Results& results, const std::vector<Omission>& omissions);

/// What --fail-on-skip fails, as a clause; empty where there is nothing.
std::string work_undone(const Results& results);

} // namespace clport
