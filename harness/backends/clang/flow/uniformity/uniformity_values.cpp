#include "backends/clang/flow/uniformity/uniformity_pass.hpp"
#include "backends/clang/recovery/stand_ins.hpp"

#include <utility>

namespace clport::flow {

using namespace clang;

namespace {

Bytes all_if(bool varies) {
    return varies ? ~Bytes() : Bytes();
}

/// The offset, if the bytes from there on have bits of their own.
std::optional<std::size_t> exact_offset(const Address& address, std::int64_t size) {
    const auto offset = address.offset.constant();
    const bool fits =
        offset && *offset >= 0 && (*offset == 0 || *offset + size < static_cast<std::int64_t>(Bytes().size()));
    return fits ? std::optional<std::size_t>(*offset) : std::nullopt;
}

/// OpenCL C 1.2 has no atomic load, so kernels add 0.
bool only_loads(const CallExpr& atomic, const ASTContext& ast) {
    const std::string_view name = builtin_name(atomic);
    return (name.ends_with("_add") || name.ends_with("_or")) && constant_integer(*atomic.getArg(1), ast) == 0;
}

} // namespace

bool Uniformity::Pass::is_private(const Storage& storage) const {
    if (storage.is_pointee)
        return arguments_[cast<ParmVarDecl>(storage.variable)->getFunctionScopeIndex()].pointee.has_value();
    return storage.variable->hasLocalStorage() && !is_local(storage.variable->getType());
}

std::optional<Address> Uniformity::Pass::private_target(const Expr& pointer) {
    const auto address = addresses_.of_pointer(pointer);
    return address && is_private(address->storage) ? address : std::nullopt;
}

Bytes Uniformity::Pass::value_of(const Stmt* expression) const {
    const Expr* bare = isa_and_nonnull<Expr>(expression) ? cast<Expr>(expression)->IgnoreParens() : nullptr;
    // In a condition, && and || are only branches of the graph.
    const auto* logic = dyn_cast_or_null<BinaryOperator>(bare);
    return logic != nullptr && logic->isLogicalOp() ? any_operand(*logic) : values_.lookup(bare);
}

Bytes Uniformity::Pass::any_operand(const Stmt& statement) const {
    return all_if(llvm::any_of(statement.children(), [&](const Stmt* child) { return value_of(child).any(); }));
}

Bytes Uniformity::Pass::load(const Expr& place) {
    const Bytes moved = isa<CallExpr>(place) ? any_operand(place) : value_of(&place);
    const auto found = addresses_.of_access(*place.IgnoreParens());
    if (!found || !is_private(found->first.storage))
        return moved;
    const auto& [address, size] = *found;
    const Bytes varying = state_[address.storage] & address.bytes(size);
    const auto offset = exact_offset(address, size);
    return moved | (offset && !place.getType()->isScalarType() ? varying >> *offset : all_if(varying.any()));
}

void Uniformity::Pass::write(const Storage& storage, const Bytes& bytes, const Bytes& varying, bool is_certain) {
    Bytes& known = state_[storage];
    known = (is_certain ? known & ~bytes : known) | (in_divergent_block_ ? bytes : varying & bytes);
    written_[storage] |= bytes;
}

void Uniformity::Pass::store(const Expr& place, Bytes value) {
    const auto found = addresses_.of_access(place);
    if (!found || !is_private(found->first.storage))
        return;
    const auto& [address, size] = *found;
    value |= value_of(&place);
    const auto offset = exact_offset(address, size);
    write(address.storage, address.bytes(size), offset ? value << *offset : all_if(value.any()), offset.has_value());
}

Bytes Uniformity::Pass::initialise(const InitListExpr& list) const {
    Bytes varying;
    for (const auto& [part, offset] : parts_of(list, functions_.ast()))
        varying |= (value_of(part) & byte_range(0, size_of(part->getType(), functions_.ast())))
                   << static_cast<std::size_t>(offset);
    return varying;
}

void Uniformity::Pass::judge_arguments(const CallExpr& copy) {
    if (owner_.group_.scope() != Scope::work_group || owner_.group_.may_be_alone() || in_divergent_block_)
        return;
    const auto argument = llvm::find_if(copy.arguments(), [&](const Expr* each) { return value_of(each).any(); });
    if (argument != copy.arg_end())
        owner_.divergences_[*argument] = {nullptr, *argument, {&copy}};
}

Bytes Uniformity::Pass::call_builtin(const CallExpr& call) {
    const Builtin kind = builtin_kind(call);
    if (kind == Builtin::vector_load)
        return load(call);
    if (kind == Builtin::async_copy)
        judge_arguments(call);
    const bool is_of_sub_group = kind == Builtin::sub_group_collective || kind == Builtin::sub_group_function;
    const bool is_scan = kind == Builtin::group_scan || (is_of_sub_group && contains(builtin_name(call), "scan"));
    if (kind == Builtin::group_function || kind == Builtin::async_copy ||
        (is_of_sub_group && !is_scan && owner_.group_.scope() == Scope::sub_group))
        return {};
    const bool is_per_item = is_scan || kind == Builtin::atomic_exchange ||
                             (kind == Builtin::atomic_update && !only_loads(call, functions_.ast()));
    const bool is_stand_in = stand_in_called(call) != StandIn::none;
    const Bytes result =
        is_stand_in ? Bytes() : all_if(is_per_item || owner_.group_.gives_varying_id(call)) | any_operand(call);
    // Such as the second result of sincos.
    for (const Expr* argument : call.arguments()) {
        if (const auto target = private_target(*argument))
            write(target->storage, target->within, result, false);
    }
    return result;
}

Bytes Uniformity::Pass::call(const CallExpr& call, const FunctionDecl& callee) {
    std::vector<Argument> arguments;
    for (const Expr* argument : call.arguments()) {
        arguments.push_back(
            {value_of(argument), std::nullopt, polynomials_ ? polynomials_->of(*argument) : Components()});
        if (const auto target = private_target(*argument)) {
            const Bytes varying = state_[target->storage] & target->within;
            const auto offset = exact_offset(*target, 1);
            arguments.back().pointee = offset ? varying >> *offset : all_if(varying.any());
        }
    }
    const Summary& summary = owner_.summary(callee, arguments);
    for (unsigned index = 0; index < arguments.size(); ++index) {
        const auto target = summary.written[index].any() ? private_target(*call.getArg(index)) : std::nullopt;
        if (const auto offset = target ? exact_offset(*target, 1) : std::nullopt)
            write(target->storage, summary.written[index] << *offset & target->within,
                  summary.varying[index] << *offset, true);
        else if (target)
            write(target->storage, target->within, all_if(summary.varying[index].any()), false);
    }
    return summary.result;
}

Bytes Uniformity::Pass::evaluate(const Expr& expression) {
    const auto* binary = dyn_cast<BinaryOperator>(&expression);
    if (const Expr* changed = changed_by(expression)) {
        Bytes value = binary != nullptr ? value_of(binary->getRHS()) : Bytes();
        if (binary == nullptr || binary->getOpcode() != BO_Assign)
            value |= load(*changed);
        store(*changed, value);
        return value;
    }
    if (binary != nullptr) {
        const Bytes right = value_of(binary->getRHS());
        return binary->isCommaOp() ? right : value_of(binary->getLHS()) | right;
    }
    if (const auto* conversion = dyn_cast<CastExpr>(&expression)) {
        return conversion->getCastKind() == CK_LValueToRValue ? load(*conversion->getSubExpr())
                                                              : value_of(conversion->getSubExpr());
    }
    if (const auto* called = dyn_cast<CallExpr>(&expression)) {
        const FunctionDecl* callee = functions_.callee(*called);
        return callee != nullptr ? call(*called, *callee) : call_builtin(*called);
    }
    if (const auto* list = dyn_cast<InitListExpr>(&expression))
        return initialise(*list);
    if (const auto* literal = dyn_cast<CompoundLiteralExpr>(&expression))
        return value_of(literal->getInitializer());
    if (const auto* block = dyn_cast<StmtExpr>(&expression))
        return value_of(block->getSubStmt()->body_empty() ? nullptr : block->getSubStmt()->body_back());
    return isa<UnaryExprOrTypeTraitExpr>(expression) ? Bytes() : any_operand(expression);
}

void Uniformity::Pass::visit(const Stmt& statement) {
    if (const auto* expression = dyn_cast<Expr>(&statement)) {
        const Bytes value = evaluate(*expression);
        if (value.none() || (polynomials_ && polynomials_->is_uniform(*expression)))
            return;
        Bytes& known = values_[expression];
        const Bytes before = std::exchange(known, known | (expression->getType()->isScalarType() ? ~Bytes() : value));
        has_changed_ |= known != before;
    } else if (const auto* declarations = dyn_cast<DeclStmt>(&statement)) {
        const auto* variable = dyn_cast<VarDecl>(*declarations->decl_begin());
        if (variable != nullptr && variable->hasInit())
            write({variable}, ~Bytes(), value_of(variable->getInit()), true);
        else if (variable != nullptr)
            state_.erase({variable});
    } else if (const auto* exit = dyn_cast<ReturnStmt>(&statement)) {
        result_ |= value_of(exit->getRetValue()) | all_if(in_divergent_block_);
    }
}

} // namespace clport::flow
