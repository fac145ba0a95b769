#include "backends/clang/features/feature_uses.hpp"

#include "backends/clang/errors/root_errors.hpp"
#include "backends/clang/features/doubles.hpp"

#include <set>

namespace clport {

FeatureUses::Feature& FeatureUses::add(const std::string& requirement, clang::SourceLocation location,
                                       std::string what) {
    auto feature = std::find_if(features.begin(), features.end(),
                                [&](const Feature& known) { return known.requirement == requirement; });
    if (feature == features.end())
        feature = features.insert(feature, {requirement, {}});
    feature->uses.push_back({location, std::move(what)});
    return *feature;
}

bool FeatureUses::claim(Lint& lint, const std::string& requirement, const ClangDiagnostic& error, std::string what) {
    add(requirement, error.location, std::move(what));
    lint.shared<UnclaimedErrors>().causes.push_back(&error);
    if (requirement == "cl_khr_fp64")
        lint.shared<MissingDoubles>().uses.push_back(error.location);
    return true;
}

std::string int64_atomics_extension(std::string_view function) {
    static const Strings extended = words("atom_min atom_max atom_and atom_or atom_xor");
    return contains(extended, function) ? "cl_khr_int64_extended_atomics" : "cl_khr_int64_base_atomics";
}

std::string atomics_extension(const Lint& lint, std::string_view function, clang::QualType pointer) {
    const clang::Type* value = pointer->getPointeeOrArrayElementType();
    if (!function.starts_with("atom_") || !value->isIntegerType() || lint.ast().getTypeSize(value) != 64)
        return {};
    const std::string extension = int64_atomics_extension(function);
    return lint.has(extension) ? "" : extension;
}

std::size_t line_count(const Lint& lint, const std::vector<clang::SourceLocation>& uses) {
    std::set<std::pair<std::string, int>> lines;
    for (const clang::SourceLocation use : uses) {
        const Place place = lint.parse().place_of_use(use);
        lines.emplace(place.file, place.line);
    }
    return lines.size();
}

std::string requires_line(const Lint& lint, const Strings& requirements) {
    Strings all = lint.compilation().requirements;
    for (const std::string& requirement : requirements)
        add_once(all, requirement);
    return "requires = [\"" + join(all, "\", \"") + "\"]";
}

} // namespace clport
