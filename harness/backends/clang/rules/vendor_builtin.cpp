#include "backends/clang/errors/clang_errors.hpp"
#include "backends/clang/errors/root_errors.hpp"
#include "backends/clang/features/builtin_names.hpp"
#include "backends/clang/features/feature_uses.hpp"
#include "backends/clang/written_text.hpp"

#include <clang/AST/Attr.h>
#include <fmt/format.h>

namespace clport::vendor_builtin_rule {
namespace {

using namespace clang;

/// One finding for each extension, or for each name whose extension is not known.
struct Findings {
    std::map<std::string, Finding*> by_extension;
};

bool is_of_vendor(const Target& target, const std::string& vendor) {
    static const std::map<std::string, std::string> long_names{
        {"nv", "nvidia"}, {"qcom", "qualcomm"}, {"img", "imagination"}};
    const Strings extensions = target.extensions.value_or(Strings{});
    const std::string name = lower(target.vendor.value_or(""));
    return contains(words(name), long_names.contains(vendor) ? long_names.at(vendor) : vendor) ||
           std::any_of(extensions.begin(), extensions.end(),
                       [&](const std::string& each) { return vendor_of(each) == vendor; });
}

void report(Lint& lint, SourceLocation location, const std::string& name, Severity severity) {
    const std::string extension = extension_of(name);
    Finding*& finding = lint.shared<Findings>().by_extension[extension.empty() ? name : extension];
    if (finding != nullptr) {
        finding->severity = std::min(finding->severity, severity);
        lint.also_at(*finding, location);
        return;
    }
    finding =
        &lint.report(location, extension.empty() ? name + " exists only in one vendor's compiler"
                                                 : fmt::format("{} needs {}, a vendor's extension", name, extension));
    finding->severity = severity;
    finding->hint = "guard it with an #if on that vendor's macro, and add plain OpenCL C for the rest";
    if (extension.empty())
        return;
    finding->hint =
        fmt::format("guard it with #ifdef {}, or add {} to clport.toml", extension, requires_line(lint, {extension}));
    add_once(lint.answer().offered_requirements, extension);
}

/// Whether the name stands under an #if on a macro that only this target's driver defines, or on an extension of
/// the target's that is newer than Clang.
bool is_in_vendor_branch(Lint& lint, SourceLocation location) {
    for (const Strings& tested : lint.shared<WrittenText>().tests_around(location)) {
        for (const std::string& name : tested) {
            if (is_feature_macro(name) && !is_standard_name(name) && has_feature(lint.target(), name) == true)
                return true;
            for (const std::string& define : lint.target().defines) {
                if (split(define, '=').front() == name)
                    return true;
            }
        }
    }
    return false;
}

/// The vendors' extensions that the program has enabled so far, and that may bring names which clport does not know.
Strings enabled_unknown_extensions(Lint& lint) {
    static const Strings vendors_with_unknown_names = words("arm img intel qcom");
    Strings extensions;
    for (const auto& [extension, location] : lint.shared<FeatureUses>().pragmas) {
        if (contains(vendors_with_unknown_names, vendor_of(extension)) && !extension.ends_with("_printf"))
            extensions.push_back(extension);
    }
    return extensions;
}

void leave_unchecked(Lint& lint, const std::string& name) {
    if (lint.answer().unchecked.empty())
        lint.answer().unchecked = fmt::format("clport does not know {}, which may be this vendor's built-in; a target "
                                              "file can name its header as `declarations`",
                                              name);
}

/// Blames the name on those of these extensions that the target lacks. False if it has them all.
bool blame_lacking(Lint& lint, const Strings& extensions, SourceLocation location, const std::string& name) {
    bool lacks_one = false;
    for (const std::string& extension : extensions) {
        if (has_feature(lint.target(), extension) == false) {
            lint.shared<FeatureUses>().add(extension, location, name).is_demanded = true;
            lacks_one = true;
        }
    }
    return lacks_one;
}

bool check_prefixed_name(Lint& lint, const ClangDiagnostic& error, const std::string& name) {
    const Target& target = lint.target();
    const bool may_have_it = is_of_vendor(target, vendor_of(name)) || (!target.vendor && !target.extensions);
    if (const std::string extension = extension_of(name);
        may_have_it && (extension.empty() || has_feature(target, extension) != false))
        leave_unchecked(lint, name);
    else if (!extension.empty() || !blame_lacking(lint, enabled_unknown_extensions(lint), error.location, name))
        report(lint, error.location, name, Severity::error);
    return true;
}

/// A type or function with no vendor's prefix can still be a vendor's, such as Qualcomm's float32.
bool check_plain_name(Lint& lint, const ClangDiagnostic& error, const std::string& name) {
    const bool is_called = lint.shared<WrittenText>().word_near(error.location, 1).text == "(";
    if (lower(name) != name || !(is_called || is_used_as_type(lint, error.location)) || is_standard_name(name) ||
        !name_meant(lint, name).empty())
        return false;
    const Strings enabled = enabled_unknown_extensions(lint);
    if (enabled.empty() && !is_in_vendor_branch(lint, error.location))
        return false;
    if (!blame_lacking(lint, enabled, error.location, name))
        leave_unchecked(lint, name);
    return true;
}

bool check_name(Lint& lint, const ClangDiagnostic& error) {
    const std::string name = error.id == diag::warn_builtin_unknown ? error.names.front() : undeclared_name(error);
    if (name.empty() || lint.shared<WrittenText>().declarations().contains(name) ||
        !(vendor_of(name).empty() ? check_plain_name(lint, error, name) : check_prefixed_name(lint, error, name)))
        return false;
    // Clang drops a call and reads on, but misreads all uses of a variable whose type it does not know.
    if (lint.shared<WrittenText>().word_near(error.location, 1).text != "(" || error.id == diag::err_unknown_typename)
        lint.shared<UnclaimedErrors>().causes.push_back(&error);
    return true;
}

void check_attribute(Lint& lint, SourceLocation location, const std::string& name) {
    const std::string vendor = vendor_of(name);
    if (!vendor.empty() && !is_of_vendor(lint.target(), vendor) && lint.target().extensions)
        report(lint, location, name, Severity::warning);
}

bool check_unknown_attribute(Lint& lint, const ClangDiagnostic& warning) {
    check_attribute(lint, warning.location, lint.parse().spelling(warning.location));
    return true;
}

void check_kernel(Lint& lint, const FunctionDecl& function) {
    if (const auto* attribute = function.getAttr<OpenCLIntelReqdSubGroupSizeAttr>())
        check_attribute(lint, attribute->getLocation(), "intel_reqd_sub_group_size");
}

void check_clang_builtin(Lint& lint, const CallExpr& call) {
    const std::string_view name = builtin_name(call);
    const SourceLocation location = call.getExprLoc();
    if (!name.starts_with("__builtin_") || !lint.parse().is_written_by_user(location) ||
        lint.shared<WrittenText>().is_conditional(location))
        return;
    Finding& finding = lint.report(location, fmt::format("{} exists only in compilers built on Clang", name));
    finding.severity = Severity::warning;
    finding.hint = "write OpenCL C's own function, or guard it with #ifdef __clang__";
}

const Rule rule("vendor-builtin", {on_diagnostics(undeclared_name_errors(), check_name),
                                   on_diagnostics({diag::warn_builtin_unknown}, check_name),
                                   on_diagnostics({diag::warn_unknown_attribute_ignored}, check_unknown_attribute),
                                   on(check_kernel), on(check_clang_builtin)});

} // namespace
} // namespace clport::vendor_builtin_rule
