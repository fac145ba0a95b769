#include "backends/clang/flow/memory/parameter_uses.hpp"

#include "backends/clang/flow/memory/memory_events.hpp"

#include <clang/AST/ParentMap.h>

namespace clport::flow {

using namespace clang;

namespace {

/// Whether the function first names the pointer in `p[i] = ...`. Most that take an unset array do, and their graphs,
/// such as those of a cipher's key schedule, are slow to build.
bool starts_by_writing(const FunctionDecl& function, const ParmVarDecl& pointer) {
    const BinaryOperator* assignment = nullptr;
    bool is_named = false;
    for_each_node(*function.getBody(), [&](const Stmt& node) {
        const auto* binary = dyn_cast<BinaryOperator>(&node);
        if (!is_named && binary != nullptr && binary->getOpcode() == BO_Assign &&
            root_of(*binary->getLHS()) == &pointer)
            assignment = binary;
        is_named |= isa<DeclRefExpr>(node) && cast<DeclRefExpr>(node).getDecl() == &pointer;
    });
    return assignment != nullptr && variable_of(assignment->getLHS()) == nullptr &&
           !names(*assignment->getRHS(), pointer);
}

/// Whether a component is only copied into another vector, as the padding of a colour or a point is.
bool is_carried_along(const Expr& read, const ParentMap& parents) {
    const Stmt* user = isa<ExtVectorElementExpr>(read) ? parents.getParentIgnoreParenCasts(&read) : nullptr;
    const auto* assignment = dyn_cast_or_null<BinaryOperator>(user);
    return isa_and_nonnull<InitListExpr>(user) ||
           (assignment != nullptr && assignment->getOpcode() == BO_Assign &&
            isa<ExtVectorElementExpr>(assignment->getLHS()) && !is_global(assignment->getLHS()->getType()));
}

} // namespace

bool ParameterUses::is_small(const FunctionDecl& function) {
    constexpr std::size_t most_accesses = 64;
    return functions_.body(function).accesses.size() <= most_accesses;
}

const ParameterUse& ParameterUses::of(const FunctionDecl& function, unsigned parameter) {
    const ParmVarDecl* declaration = function.getParamDecl(parameter);
    const Storage storage{declaration, declaration->getType()->isPointerType()};
    // A recursive call finds the default.
    const auto [entry, is_new] = uses_.try_emplace(declaration);
    if (!is_new || (storage.is_pointee && ((!is_small(function) && starts_by_writing(function, *declaration)) ||
                                           !Addresses(functions_, function).of_pointer_variable(*declaration))))
        return entry->second;
    auto found = events_in(functions_, *this, function, {storage});
    if (!found)
        return entry->second;

    MemoryEvents& events = found->by_storage[storage];
    const UnsetRead first = first_unset_read(found->graph, events, functions_.ast());
    // A guard on another parameter may make the read infeasible for this caller.
    const bool is_certain =
        first.event != nullptr && (first.is_unconditional || !storage.is_pointee ||
                                   !functions_.guards(function).tested_at(*first.event->where).branches_on_parameter);
    ParameterUse use{
        .first_read = is_certain ? first.event->where : nullptr, .initialises = first.may_write, .written = {}};
    WrittenBytes(found->graph, events, WrittenBytes::AtUnsetRead::go_on)
        .for_each([&](const MemoryEvent& event, const CFGBlock& /*block*/, const Bytes& written) {
            if (event.kind == MemoryEvent::Kind::write)
                use.written |= event.bytes;
            else if (event.kind == MemoryEvent::Kind::probe ? !written.all()
                                                            : !event.resolve && (written & event.bytes).none())
                use.exposed.emplace_back(event, written);
        });
    return entry->second = std::move(use);
}

const Expr* ParameterUses::unset_read_in(const FunctionDecl& function, unsigned parameter, const Bytes& written) {
    const ParameterUse& use = of(function, parameter);
    auto& known = unset_reads_[function.getParamDecl(parameter)];
    if (!known.try_emplace(written).second)
        return known[written];
    for (const auto& [event, own] : use.exposed) {
        const Expr* read = event.kind == MemoryEvent::Kind::probe ? event.find_unset(written | own)
                           : (written & event.bytes).none()       ? event.where
                                                                  : nullptr;
        if (read != nullptr && !functions_.guards(function).tested_at(*event.where).has_parameter &&
            !is_carried_along(*event.where, functions_.analysis(function).getParentMap()))
            return known[written] = read;
    }
    return nullptr;
}

} // namespace clport::flow
