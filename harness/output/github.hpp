#pragma once

#include "output/entries.hpp"

#include <cstdio>

namespace clport {

/// Prints the workflow commands that annotate the faulty lines.
void print_annotations(const Results& results, const std::vector<Entry>& entries, std::FILE* out);

/// Appends Markdown to a step's summary file, as much as its size limit has room for.
void add_job_summary(const std::string& file, const Results& results, const std::vector<Entry>& entries);

} // namespace clport
