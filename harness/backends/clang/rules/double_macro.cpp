#include "backends/clang/features/doubles.hpp"
#include "backends/clang/parsing/dialect.hpp"

#include <fmt/format.h>

namespace clport::double_macro_rule {
namespace {

using namespace clang;

struct Use {
    const DeclRefExpr* reference;
    bool meets_double;
};

struct Uses {
    std::vector<Use> all;
};

/// On a target without doubles these macros are constants of the dialect's.
void keep(Lint& lint, const DeclRefExpr& reference) {
    const std::string_view name = name_of(*reference.getDecl());
    const bool is_candidate = name.starts_with("M_") || name.starts_with("DBL_") || name == "HUGE_VAL";
    if (is_candidate && is_builtin(*reference.getDecl()) && contains(double_macros(), name))
        lint.shared<Uses>().all.push_back({&reference, meets_declared_double(lint, reference)});
}

std::string for_floats(const std::string& name) {
    return name.starts_with("M_") ? name + "_F" : name == "HUGE_VAL" ? "HUGE_VALF" : replace_all(name, "DBL_", "FLT_");
}

void check(Lint& lint) {
    const MissingDoubles& doubles = lint.shared<MissingDoubles>();
    if (doubles.are_throughout(lint))
        return;
    for (const auto& [reference, meets_double] : lint.shared<Uses>().all) {
        if (meets_double)
            continue;
        const std::string name(name_of(*reference->getDecl()));
        Finding& finding = lint.report(reference->getLocation(), fmt::format("{} exists only with cl_khr_fp64", name));
        finding.hint = "write " + for_floats(name);
        if (name.starts_with("M_") && lint.parse().is_written_as(reference->getLocation(), name))
            finding.fix = {{finding.place, finding.length, for_floats(name)}};
    }
}

const Rule rule("double-macro", {on(keep), at_end(check)});

} // namespace
} // namespace clport::double_macro_rule
