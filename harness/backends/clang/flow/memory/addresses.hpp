#pragma once

// Resolves a pointer or an lvalue to a base object and an affine offset, through variables, casts and calls.

#include "backends/clang/flow/functions.hpp"
#include "backends/clang/flow/memory/linear.hpp"

#include <bitset>

namespace clport::flow {

/// A base object: a variable, or what a pointer parameter points to.
struct Storage {
    const clang::VarDecl* variable = nullptr;
    bool is_pointee = false;

    auto operator<=>(const Storage&) const = default;
};

/// Bytes of a Storage. The last bit stands for all that follow too.
using Bytes = std::bitset<256>;
Bytes byte_range(std::int64_t offset, std::int64_t size);

struct Address {
    Storage storage;
    /// In bytes.
    Linear offset;
    /// The type that the memory there was declared with.
    clang::QualType declared;
    /// The last cast that made the pointer one to another type.
    const clang::CastExpr* cast = nullptr;
    bool is_in_union = false;
    /// The bytes of the innermost array with a known place, which an unknown offset does not leave.
    Bytes within = ~Bytes();

    /// The bytes that an access of this size may touch.
    Bytes bytes(std::int64_t size) const;
};

/// A calling context: the call sites that led to a function, innermost first.
using CallChain = llvm::ArrayRef<CallSite>;

/// How a pointer with several possible targets is resolved.
enum class Ambiguity {
    unknown,
    /// To the largest, where they differ in nothing but size. An access outside that is outside all.
    largest,
};

/// Resolves in one function, in the calling context `chain`. A parameter that the context does not bind is a base
/// object of its own. It is path-insensitive, so an offset may have values that never occur; see `at`.
class Addresses {
public:
    Addresses(Functions& functions, const clang::FunctionDecl& function, CallChain chain = {},
              Ambiguity ambiguity = Ambiguity::unknown);

    /// The same at one statement, without the values that its guards and those of the call sites may rule out.
    Addresses at(const clang::Stmt& statement) const;

    std::optional<Address> of_lvalue(const clang::Expr& lvalue);
    std::optional<Address> of_pointer(const clang::Expr& pointer);
    std::optional<Address> of_pointer_variable(const clang::VarDecl& variable);
    /// With the number of bytes.
    std::optional<std::pair<Address, std::int64_t>> of_access(const clang::Expr& place);
    Linear of_integer(const clang::Expr& integer);

    /// Whether a result so far has depended on a parameter that a longer context would bind.
    bool met_parameter() const { return met_parameter_; }

private:
    std::optional<Address> of_parameter(const clang::ParmVarDecl& parameter);
    std::optional<Address> of_several(llvm::ArrayRef<const clang::Expr*> pointers);
    std::optional<Address> of_cast(const clang::CastExpr& cast);
    std::optional<Address> of_member(const clang::MemberExpr& member);
    std::optional<Address> moved(const clang::Expr& pointer, const Linear& elements);
    Linear of_variable(const clang::DeclRefExpr& reference, const clang::VarDecl& variable);
    Linear of_operator(const clang::BinaryOperator& binary);
    Linear of_id(const clang::CallExpr& call);
    Linear guarded(const Linear& value, const void* source) const;
    /// Whether the statement is under every guard of the variable's one definition, and so sees each of its values.
    bool sees_each_value(const clang::VarDecl& variable, const clang::Expr& value) const;
    template <class Question>
    auto ask_caller(const clang::ParmVarDecl& parameter, Question question);
    template <class Question>
    auto follow(Question question) -> std::optional<decltype(question())>;

    Functions& functions_;
    const clang::FunctionDecl& function_;
    const Body& body_;
    CallChain chain_;
    Ambiguity ambiguity_;
    /// Null unless set by `at`.
    const clang::Stmt* statement_ = nullptr;
    std::shared_ptr<const Tested> tested_;
    /// Bounds the definitions that one query follows, which may form a cycle.
    int depth_ = 0;
    int followed_ = 0;
    bool met_parameter_ = false;
};

} // namespace clport::flow
