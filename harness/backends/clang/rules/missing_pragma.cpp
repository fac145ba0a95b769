#include "backends/clang/errors/clang_errors.hpp"
#include "backends/clang/errors/root_errors.hpp"

#include <fmt/format.h>

namespace clport::missing_pragma_rule {
namespace {

using namespace clang;

struct Findings {
    std::map<std::string, Finding*> by_extension;
};

bool report(Lint& lint, const ClangDiagnostic& diagnostic, const char* type, const std::string& extension) {
    Finding*& finding = lint.shared<Findings>().by_extension[extension];
    if (finding != nullptr) {
        lint.also_at(*finding, diagnostic.location);
        return true;
    }
    finding = &lint.report(diagnostic.location,
                           fmt::format("{} is used without the pragma that enables {}", type, extension));
    finding->hint = fmt::format("write #pragma OPENCL EXTENSION {} : enable before it", extension);
    return true;
}

bool check_half(Lint& lint, const ClangDiagnostic& error) {
    if (!is_about_half(error) || !lint.has("cl_khr_fp16") || keyword_as_name(lint, error.location).is_name)
        return false;
    lint.shared<UnclaimedErrors>().causes.push_back(&error);
    return report(lint, error, "half", "cl_khr_fp16");
}

bool check_double(Lint& lint, const ClangDiagnostic& warning) {
    return lint.has_version(120) || report(lint, warning, "double", "cl_khr_fp64");
}

const Rule rule("missing-pragma", {on_diagnostics(half_errors(), check_half),
                                   on_diagnostics({diag::ext_opencl_double_without_pragma}, check_double)});

} // namespace
} // namespace clport::missing_pragma_rule
