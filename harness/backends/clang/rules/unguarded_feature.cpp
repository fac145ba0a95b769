#include "backends/clang/errors/root_errors.hpp"
#include "backends/clang/features/doubles.hpp"
#include "backends/clang/features/feature_uses.hpp"

#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>

namespace clport::unguarded_feature_rule {
namespace {

using namespace clang;

using Feature = FeatureUses::Feature;

constexpr std::size_t lines_that_are_throughout = 3;

/// A program that cannot do without the feature, as against one that has slipped.
bool is_throughout(const Lint& lint, const Feature& feature) {
    std::vector<SourceLocation> uses;
    uses.reserve(feature.uses.size());
    for (const FeatureUses::Use& use : feature.uses)
        uses.push_back(use.location);
    return feature.is_demanded || line_count(lint, uses) >= lines_that_are_throughout;
}

std::string in_words(const std::string& requirement) {
    return requirement.starts_with("c>=") ? "OpenCL C " + requirement.substr(3) : replace_all(requirement, "|", " or ");
}

std::string guard_for(const std::string& requirement) {
    if (requirement.starts_with("c>="))
        return fmt::format("#if __OPENCL_C_VERSION__ >= {}0", replace_all(requirement.substr(3), ".", ""));
    return "#ifdef " + (requirement == "__opencl_c_images" ? "__IMAGE_SUPPORT__" : split(requirement, '|').front());
}

std::string hint_for(const Lint& lint, const Strings& requirements) {
    const std::string& first = requirements.front();
    const std::string version = first.starts_with("c>=") ? first.substr(3) : "";
    if (version >= "2.0" && (accepts_language(lint.target(), version) || accepts_language(lint.target(), "3.0")))
        return fmt::format("build with -cl-std=CL{}, or guard it with {}",
                           accepts_language(lint.target(), version) ? version : "3.0", guard_for(first));
    return fmt::format("add {} to clport.toml, or guard it with {}", requires_line(lint, requirements),
                       guard_for(first));
}

void report(Lint& lint, const std::vector<const Feature*>& features, bool is_throughout) {
    Strings requirements;
    requirements.reserve(features.size());
    for (const Feature* feature : features)
        requirements.push_back(feature->requirement);
    const FeatureUses::Use& first = features.front()->uses.front();
    // Other features are known by names that a missing header may define.
    const Basis basis = requirements == Strings{"cl_khr_fp64"} ? Basis::own_words : Basis::whole_program;
    Finding& finding = lint.report(
        first.location,
        is_throughout
            ? "the program uses optional features throughout, and lacks the line " + requires_line(lint, requirements)
            : fmt::format("{} needs {}, and is not guarded", first.what, in_words(requirements.front())),
        basis);
    finding.hint = hint_for(lint, requirements);
    for (const Feature* feature : features) {
        for (const FeatureUses::Use& use : feature->uses)
            lint.also_at(finding, use.location);
        if (feature->requirement == "cl_khr_fp64") {
            for (const SourceLocation literal : lint.shared<MissingDoubles>().literals)
                lint.also_at(finding, literal);
        }
        if (feature->pragma.isValid())
            lint.note(finding, feature->pragma, "enabled here, on all targets");
        // A lone double is a slip far more often than a need.
        if (is_throughout || feature->requirement != "cl_khr_fp64")
            add_once(lint.answer().offered_requirements, feature->requirement);
    }
}

/// Adds an #error or a name that stands in a branch for other targets.
void add_branch(FeatureUses& uses, const RootError& root) {
    // Of several extensions that would do, one that the program needs anyway is enough.
    std::string requirement = root.lack.requirement;
    for (const Feature& feature : uses.features) {
        if (contains(split(root.lack.requirement, '|'), feature.requirement))
            requirement = feature.requirement;
    }
    const bool is_refusal = root.name.empty();
    uses.add(requirement, root.location, is_refusal ? "#error" : root.name).is_demanded |= is_refusal;
}

void check(Lint& lint) {
    FeatureUses& uses = lint.shared<FeatureUses>();
    for (const RootError& root : lint.shared<RootErrors>().of_kind(RootError::Kind::requirement))
        add_branch(uses, root);
    std::vector<const Feature*> throughout;
    for (Feature& feature : uses.features) {
        std::stable_sort(feature.uses.begin(), feature.uses.end(), [&](const auto& left, const auto& right) {
            return lint.parse().sources().isBeforeInTranslationUnit(left.location, right.location);
        });
        for (const std::string& extension : split(feature.requirement, '|')) {
            if (const auto pragma = uses.pragmas.find(extension); pragma != uses.pragmas.end())
                feature.pragma = pragma->second;
        }
        feature.is_demanded |= feature.pragma.isValid() && feature.uses.size() > 1;
        if (is_throughout(lint, feature))
            throughout.push_back(&feature);
    }
    // All that such a program lacks belongs on its one `requires` line.
    for (const Feature& feature : uses.features) {
        if (throughout.empty() || (feature.requirement == "cl_khr_fp64" && !contains(throughout, &feature)))
            report(lint, {&feature}, false);
        else
            add_once(throughout, &feature);
    }
    if (!throughout.empty())
        report(lint, throughout, true);
}

std::vector<Hook> hooks() {
    std::vector<Hook> all = feature_use_hooks();
    all.push_back(at_end(check));
    return all;
}

const Rule rule("unguarded-feature", hooks());

} // namespace
} // namespace clport::unguarded_feature_rule
