#pragma once

// Follows a pointer or an lvalue back to the object that it lies in, through variables, casts and calls.

#include "backends/clang/flow/functions.hpp"
#include "backends/clang/flow/memory/linear.hpp"

#include <bitset>

namespace clport::flow {

/// A variable, or what a pointer parameter points to.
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

/// The calls that led to a function, innermost first.
using CallChain = llvm::ArrayRef<CallSite>;

/// What a pointer with several values points to.
enum class Several {
    nothing,
    /// The largest of the variables, where they differ in nothing but size. A fault there is one in all.
    roomiest,
};

/// Answers for one function when it is called through `chain`. A parameter that the chain does not explain is a
/// Storage of its own. Conditions are ignored, so an offset may have values that never occur, until `at` is asked.
class Addresses {
public:
    Addresses(Functions& functions, const clang::FunctionDecl& function, CallChain chain = {},
              Several several = Several::nothing);

    /// The same for one statement, without the values that the conditions before it and before the calls may rule out.
    Addresses at(const clang::Stmt& statement) const;

    std::optional<Address> of_lvalue(const clang::Expr& lvalue);
    std::optional<Address> of_pointer(const clang::Expr& pointer);
    std::optional<Address> of_pointer_variable(const clang::VarDecl& variable);
    /// With the number of bytes.
    std::optional<std::pair<Address, std::int64_t>> of_access(const clang::Expr& place);
    Linear of_integer(const clang::Expr& integer);

    /// Whether an answer so far has involved a parameter of the outermost function.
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
    /// Whether the statement sees every value of a variable's one assignment, and not just the last that was made.
    bool is_set_on_the_way(const clang::VarDecl& variable, const clang::Expr& value) const;
    template <class Question>
    auto ask_caller(const clang::ParmVarDecl& parameter, Question question);
    template <class Question>
    auto follow(Question question) -> std::optional<decltype(question())>;

    Functions& functions_;
    const clang::FunctionDecl& function_;
    const Body& body_;
    CallChain chain_;
    Several several_;
    /// Null unless set by `at`.
    const clang::Stmt* statement_ = nullptr;
    std::shared_ptr<const Tested> tested_;
    /// Bounds the definitions that one question follows, which may form a circle.
    int depth_ = 0;
    int followed_ = 0;
    bool met_parameter_ = false;
};

} // namespace clport::flow
