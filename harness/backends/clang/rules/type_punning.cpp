#include "backends/clang/flow/alignment.hpp"
#include "backends/clang/flow/call_chains.hpp"

#include <clang/AST/Attr.h>
#include <fmt/format.h>

#include <map>
#include <set>

namespace clport::type_punning_rule {
namespace {

using namespace clang;
using namespace flow;

QualType element_of(QualType type, const ASTContext& ast) {
    type = scalar_of(ast.getBaseElementType(type));
    const auto* atomic = type->getAs<AtomicType>();
    return atomic != nullptr ? scalar_of(atomic->getValueType()) : type;
}

bool is_marked_may_alias(QualType type) {
    for (const auto* alias = type->getAs<TypedefType>(); alias != nullptr;
         alias = alias->desugar()->getAs<TypedefType>()) {
        if (alias->getDecl()->hasAttr<MayAliasAttr>())
            return true;
    }
    return type->getAsTagDecl() != nullptr && type->getAsTagDecl()->hasAttr<MayAliasAttr>();
}

/// A struct shares memory with what any of its members does, and bytes with everything.
bool may_alias(QualType first, QualType second, const ASTContext& ast) {
    if (is_marked_may_alias(first) || is_marked_may_alias(second))
        return true;
    const QualType left = element_of(first, ast);
    const QualType right = element_of(second, ast);
    if (left == right || size_of(left, ast) <= 1 || size_of(right, ast) <= 1)
        return true;
    for (const auto& [whole, other] : {std::pair(left, right), std::pair(right, left)}) {
        if (const RecordDecl* record = whole->getAsRecordDecl()) {
            return record->isUnion() || llvm::any_of(record->fields(), [&, &other = other](const FieldDecl* field) {
                       return may_alias(field->getType(), other, ast);
                   });
        }
    }
    return (left->isIntegerType() && right->isIntegerType() && size_of(left, ast) == size_of(right, ast)) ||
           (left->isPointerType() && right->isPointerType());
}

QualType accessed_type(const Expr& place) {
    const auto* call = dyn_cast<CallExpr>(&place);
    const auto transfer = call != nullptr ? vector_transfer(*call) : std::nullopt;
    return transfer ? call->getArg(transfer->pointer_argument)->getType()->getPointeeType() : place.getType();
}

/// `*(uint *)&x[i]`, which reads one typed value as another.
bool reinterprets_one_value(const CastExpr& cast, const ASTContext& ast) {
    const auto* address = dyn_cast<UnaryOperator>(cast.getSubExpr()->IgnoreParens());
    const QualType to = cast.getType()->getPointeeType();
    return address != nullptr && address->getOpcode() == UO_AddrOf && !to.isVolatileQualified() &&
           size_of(address->getSubExpr()->getType(), ast) == size_of(to, ast);
}

class Punning {
public:
    explicit Punning(Lint& lint) : lint_(lint), ast_(lint.ast()), functions_(lint.shared<Functions>()) {}

    void check() {
        for (const FunctionDecl* function : functions_.live())
            has_casts_ |= llvm::any_of(functions_.body(*function).pointer_casts, [&](const CastExpr* cast) {
                return changes_pointee(*cast) && size_of(element_of(cast->getType()->getPointeeType(), ast_), ast_) > 1;
            });
        if (!has_casts_)
            return;
        for (const FunctionDecl* function : functions_.live())
            for_each_distinct_access(functions_, *function,
                                     [&](const Access& access, const Address& address, std::int64_t /*size*/,
                                         CallChain chain) { return judge(*function, access, address, chain); });
        for (const Suspect& suspect : suspects_) {
            const auto plain = plain_uses_.find(suspect.address.storage);
            if (plain != plain_uses_.end() && (suspect.access.is_write || plain->second.is_write))
                report(suspect, plain->second.place);
        }
    }

private:
    struct Suspect {
        const FunctionDecl* function;
        Access access;
        Address address;
        std::vector<CallSite> chain;
    };

    /// A buffer has no type but the one that it is used with, so there only a use with two types is a fault.
    bool judge(const FunctionDecl& function, const Access& access, const Address& address, CallChain chain) {
        if (address.cast == nullptr) {
            if (address.storage.is_pointee && (access.is_write || !plain_uses_.contains(address.storage)))
                plain_uses_[address.storage] = access;
            return false;
        }
        const QualType cast_type = address.cast->getType()->getPointeeType();
        // vload_half is the way to read halves that are stored as another type.
        const bool loads_halves = isa<CallExpr>(access.place) && cast_type->isHalfType();
        if (address.is_in_union || loads_halves || is_marked_may_alias(cast_type) || cast_type->isUnionType() ||
            may_alias(address.declared, accessed_type(*access.place), ast_))
            return false;
        Suspect suspect{&function, access, address, chain.vec()};
        if (address.storage.is_pointee && !reinterprets_one_value(*address.cast, ast_)) {
            suspects_.push_back(std::move(suspect));
            return false;
        }
        report(suspect, nullptr);
        return true;
    }

    void report(const Suspect& suspect, const Expr* plain_use) {
        const auto& [function, access, address, chain] = suspect;
        const QualType type = address.cast->getType()->getPointeeType();
        const bool is_underaligned =
            !address.storage.is_pointee && alignment_of(address.storage, ast_) < alignment_of(type, ast_);
        // A misaligned cast has its own finding.
        if (is_underaligned || reported_.contains(address.cast) ||
            !is_reachable(functions_, *function, *access.place, chain))
            return;
        reported_.insert(address.cast);
        const QualType declared = ast_.getBaseElementType(address.declared);
        Finding& finding = lint_.report(
            address.cast->getBeginLoc(),
            fmt::format(
                "memory of type {} is used as {}; compilers assume that these never overlap, and reorder or drop "
                "the accesses",
                type_name(declared), type_name(type)));
        finding.hint = size_of(declared, ast_) == size_of(type, ast_) && !type->isRecordType()
                           ? "convert the value with as_type, such as as_uint(x), or use a union"
                           : "use a union, or shifts and masks";
        if (lint_.parse().place(access.place->getBeginLoc()).line != finding.place.line)
            lint_.note(finding, access.place->getBeginLoc(), access.is_write ? "written here" : "read here");
        if (plain_use != nullptr)
            lint_.note(finding, plain_use->getBeginLoc(), fmt::format("used as {} here", type_name(declared)));
        note_calls(lint_, finding, chain);
    }

    Lint& lint_;
    const ASTContext& ast_;
    Functions& functions_;
    bool has_casts_ = false;
    std::vector<Suspect> suspects_;
    std::map<Storage, Access> plain_uses_;
    std::set<const CastExpr*> reported_;
};

const Rule rule("type-punning", {at_end([](Lint& lint) { Punning(lint).check(); })});

} // namespace
} // namespace clport::type_punning_rule
