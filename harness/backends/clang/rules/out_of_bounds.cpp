#include "backends/clang/flow/memory/call_chains.hpp"

#include <fmt/format.h>

#include <map>

namespace clport::out_of_bounds_rule {
namespace {

using namespace clang;
using namespace flow;

/// An offset outside `0 .. last` that certainly occurs.
std::optional<std::int64_t> outlier(const Linear& offset, std::int64_t last) {
    const auto range = offset.certain_range();
    if (!range || (range->first >= 0 && range->second <= last))
        return std::nullopt;
    return range->first < 0 ? range->first : range->second;
}

Finding& report(Lint& lint, const Access& access, SourceLocation location, const std::string& cause,
                const ValueDecl* array) {
    Finding& finding =
        lint.report(location, fmt::format("{}, so this {}", cause,
                                          access.is_write ? "overwrites other memory" : "reads other memory"));
    finding.hint = "correct the index, or make the array larger";
    if (array != nullptr)
        lint.note(finding, array->getLocation(), fmt::format("'{}' is declared here", name_of(*array)));
    return finding;
}

/// The last member of a struct in a buffer may be declared with one element and have more.
bool is_open_ended(const Expr& array, std::int64_t length) {
    const auto* member = dyn_cast<MemberExpr>(&array);
    const auto* field = member != nullptr ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
    return field != nullptr && length <= 1 &&
           field->getFieldIndex() + 1 ==
               std::distance(field->getParent()->field_begin(), field->getParent()->field_end());
}

const ValueDecl* declaration_of(const Expr& array) {
    if (const auto* row = dyn_cast<ArraySubscriptExpr>(&array))
        return declaration_of(*row->getBase()->IgnoreParenImpCasts());
    const auto* member = dyn_cast<MemberExpr>(&array);
    return member != nullptr ? member->getMemberDecl() : named_by(array);
}

bool has_length_from_option(const ValueDecl* array, const Parse& parse) {
    const auto* field = dyn_cast_or_null<FieldDecl>(array);
    const auto type = field != nullptr && field->getTypeSourceInfo() != nullptr
                          ? field->getTypeSourceInfo()->getTypeLoc().getAs<ArrayTypeLoc>()
                          : ArrayTypeLoc();
    return type && type.getSizeExpr() != nullptr && !parse.is_written_by_user(type.getSizeExpr()->getBeginLoc());
}

/// The findings about members that a -D has made too short.
struct ShortMembers {
    std::map<const ValueDecl*, Finding*> findings;
};

/// The fault is likely to be the option, so it is one finding however many indices show it.
void report_short_member(Lint& lint, const Access& access, SourceLocation location, const std::string& cause,
                         const ValueDecl& member) {
    Finding*& finding = lint.shared<ShortMembers>().findings[&member];
    if (finding != nullptr) {
        lint.also_at(*finding, location);
        return;
    }
    finding = &report(lint, access, location, cause, &member);
    finding->severity = Severity::warning;
    finding->hint = "the length comes from a -D; check that it has the value which the application gives it";
}

bool check_subscript(Lint& lint, const FunctionDecl& function, const Access& access,
                     const ArraySubscriptExpr& subscript) {
    auto& functions = lint.shared<Functions>();
    const Expr& array = *subscript.getBase()->IgnoreParenImpCasts();
    const ConstantArrayType* type = lint.ast().getAsConstantArrayType(array.getType());
    if (type == nullptr)
        return false;
    const auto length = static_cast<std::int64_t>(type->getSize().getZExtValue());
    const Expr& written = *subscript.getIdx();
    const auto constant = constant_integer(written, lint.ast());
    Addresses addresses(functions, function);
    if (constant ? *constant >= 0 && *constant < length : !outlier(addresses.of_integer(written), length - 1))
        return false;
    const auto index = constant ? constant : outlier(addresses.at(subscript).of_integer(written), length - 1);
    // A loop over table[0][i] walks the whole table on purpose.
    const auto* row = dyn_cast<ArraySubscriptExpr>(&array);
    const bool is_flattened = !constant && row != nullptr && constant_integer(*row->getIdx(), lint.ast()) == 0;
    if (!index || is_flattened || is_open_ended(array, length) || !functions.is_reachable(function, subscript))
        return false;
    const std::string cause = fmt::format("the index {} {}, and the array has {}", constant ? "is" : "reaches", *index,
                                          counted(static_cast<std::size_t>(length), "element"));
    const SourceLocation bracket = subscript.getRBracketLoc();
    const SourceLocation location = bracket.isMacroID() ? bracket : subscript.getBeginLoc();
    const ValueDecl* declaration = declaration_of(array);
    if (has_length_from_option(declaration, lint.parse()))
        report_short_member(lint, access, location, cause, *declaration);
    else
        report(lint, access, location, cause, declaration);
    return true;
}

/// Each subscript of `a[i].b[j].x` against its own array.
bool check_subscripts(Lint& lint, const FunctionDecl& function, const Access& access) {
    const Expr* part = access.place;
    while (isa<ArraySubscriptExpr, MemberExpr, ExtVectorElementExpr>(part)) {
        const auto* subscript = dyn_cast<ArraySubscriptExpr>(part);
        if (subscript != nullptr && check_subscript(lint, function, access, *subscript))
            return true;
        part = (subscript != nullptr ? subscript->getBase() : cast<Expr>(*part->child_begin()))->IgnoreParenImpCasts();
    }
    return false;
}

/// What is reached through pointers, against the whole variable.
bool check_extent(Lint& lint, const FunctionDecl& function, const Access& access, const Address& address,
                  std::int64_t size, CallChain chain) {
    auto& functions = lint.shared<Functions>();
    const VarDecl& variable = *address.storage.variable;
    const std::int64_t extent = address.storage.is_pointee ? 0 : size_of(variable.getType(), lint.ast());
    if (extent == 0 || !outlier(address.offset, extent - size)) {
        // A helper that is told how much there is may well keep to it, so the search ends before its callers.
        return functions.body(chain.empty() ? function : *chain.back().caller).tests_parameter;
    }
    const auto guarded =
        Addresses(functions, function, chain, Ambiguity::largest).at(*access.place).of_access(*access.place);
    const auto start = guarded ? outlier(guarded->first.offset, extent - size) : std::nullopt;
    if (!start || may_keep_to_arguments(functions, function, *access.place, chain) ||
        !is_reachable(functions, function, *access.place, chain))
        return false;
    const std::string cause = fmt::format("bytes {} to {} are not all inside '{}', which has {}", *start,
                                          *start + size - 1, name_of(variable), extent);
    note_calls(lint, report(lint, access, access.place->getBeginLoc(), cause, &variable), chain);
    return true;
}

void check(Lint& lint) {
    auto& functions = lint.shared<Functions>();
    for (const FunctionDecl* function : functions.live()) {
        llvm::DenseSet<const Expr*> reported;
        for (const Access& access : functions.body(*function).accesses) {
            if (check_subscripts(lint, *function, access))
                reported.insert(access.place);
        }
        for_each_distinct_access(functions, *function,
                                 [&](const Access& access, const Address& address, std::int64_t size, CallChain chain) {
                                     return reported.contains(access.place) ||
                                            check_extent(lint, *function, access, address, size, chain);
                                 });
    }
}

const Rule rule("out-of-bounds", {on_flow(check)});

} // namespace
} // namespace clport::out_of_bounds_rule
