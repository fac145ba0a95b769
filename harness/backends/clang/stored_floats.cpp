#include "backends/clang/stored_floats.hpp"

#include "backends/clang/ast.hpp"
#include "support/text.hpp"

#include <set>
#include <vector>

namespace clport {
namespace {

/// The types that a statement may store by itself, with their address spaces.
std::vector<clang::QualType> stored_by(const clang::Stmt& node) {
    const auto whole = [](const clang::Expr* place) {
        // A vector's component has no address space of its own.
        while (const auto* part = llvm::dyn_cast<clang::ExtVectorElementExpr>(place->IgnoreParens())) {
            if (part->isArrow())
                return part->getBase()->getType()->getPointeeType();
            place = part->getBase();
        }
        return place->getType();
    };
    if (const clang::Expr* place = changed_by(node))
        return {whole(place)};
    std::vector<clang::QualType> types;
    const auto* call = llvm::dyn_cast<clang::CallExpr>(&node);
    if (call == nullptr || (call->getDirectCallee() != nullptr && call->getDirectCallee()->hasBody()))
        return types;
    for (const clang::Expr* argument : call->arguments()) {
        if (const clang::QualType pointee = argument->getType()->getPointeeType();
            !pointee.isNull() && !pointee.isConstQualified())
            types.push_back(pointee);
    }
    return types;
}

/// Empty for a type that is not floating.
std::string floating_name(clang::QualType type) {
    const clang::QualType scalar = scalar_of(type);
    return scalar->isFloatingType() ? type_name(scalar) : "";
}

} // namespace

std::string stored_floats(const clang::FunctionDecl& kernel) {
    std::set<std::string> names;
    std::vector<const clang::Stmt*> bodies{kernel.getBody()};
    const auto visit = [&](const clang::Stmt& node) {
        for (const clang::QualType type : stored_by(node)) {
            const clang::LangAS space = type.getAddressSpace();
            if (space == clang::LangAS::opencl_global || space == clang::LangAS::opencl_generic)
                names.insert(floating_name(type));
        }
        const auto* call = llvm::dyn_cast<clang::CallExpr>(&node);
        if (call != nullptr && call->getDirectCallee() != nullptr && call->getDirectCallee()->hasBody())
            add_once(bodies, call->getDirectCallee()->getBody());
    };
    for (std::size_t next = 0; next < bodies.size(); ++next) // NOLINT(modernize-loop-convert): it grows
        for_each_node(*bodies[next], visit);
    return names.size() == 1 ? *names.begin() : "";
}

} // namespace clport
