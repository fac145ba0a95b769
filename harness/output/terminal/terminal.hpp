#pragma once

#include "output/entries.hpp"

#include <cstdio>

namespace clport {

/// Users' text as part of one line of a terminal or a CI log: it moves no cursor and starts no workflow command.
std::string one_line(std::string_view text);

/// Whether long lists are cut to a count.
enum class Detail { folded, all };

/// Prints each fault once, as a compiler would, and the checks that failed without a finding. The gravest come last,
/// where they are seen.
void print_findings(const Results& results, const std::vector<Entry>& entries, Detail detail, std::FILE* out);

/// Prints what was left out, the counts, and the verdict.
void print_summary(const Results& results, const std::vector<Entry>& entries, Detail detail, std::FILE* out);

/// Prints "clport: error: ..." or "FILE:LINE:COLUMN: error: ..." to stderr.
void print_error(const InputError& error);

/// A line on stderr that shows how far the run is, if that is a terminal.
class ProgressLine {
public:
    ProgressLine();
    ~ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    void show(const Check& check, std::size_t done, std::size_t total) const;
    void show_name(const std::string& name, std::size_t done, std::size_t total) const;

private:
    bool is_shown_;
};

} // namespace clport
