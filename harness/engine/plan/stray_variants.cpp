#include "engine/plan/stray_variants.hpp"

#include <set>

namespace clport {
namespace {

using Names = std::set<std::string>;

void add_parts(const std::string& list, Names& names) {
    for (const std::string& part : split(list, ','))
        names.insert(part);
    names.erase("");
}

/// Also of those that a case's `variant` leaves out.
Names variant_names(const Subject& subject) {
    Names names;
    add_parts(subject.program.variant, names);
    if (subject.project == nullptr)
        return names;
    for (const Program& sibling : subject.project->programs) {
        if (sibling.name == subject.program.name && sibling.sources == subject.program.sources)
            add_parts(sibling.variant, names);
    }
    return names;
}

void add_warnings(const Expectation& expectation, const Names& known, std::vector<Finding>& warnings) {
    for (const auto& [key, tolerance] : expectation.variant_tolerances) {
        for (const std::string& part : split(key, ',')) {
            if (!known.contains(part)) {
                warnings.push_back({.rule = "unknown-variant",
                                    .severity = Severity::warning,
                                    .place = expectation.place,
                                    .message = "a tolerance is never used: " +
                                               unknown_name("variant", part, {known.begin(), known.end()})});
            }
        }
    }
}

} // namespace

void warn_of_stray_variants(std::vector<Subject>& subjects) {
    std::map<std::string, Names> names_by_file;
    for (const Subject& subject : subjects) {
        const Names variants = subject.cases.empty() ? Names() : variant_names(subject);
        for (const Case& one : subject.cases) {
            names_by_file[one.file].insert(variants.begin(), variants.end());
            add_parts(one.name, names_by_file[one.file]);
        }
    }
    for (Subject& subject : subjects) {
        for (Case& one : subject.cases) {
            for (const Expectation& expectation : one.expectations)
                add_warnings(expectation, names_by_file[one.file], one.warnings);
        }
    }
}

} // namespace clport
