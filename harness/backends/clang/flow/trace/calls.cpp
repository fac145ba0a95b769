#include "backends/clang/flow/trace/tracer.hpp"
#include "backends/clang/recovery/stand_ins.hpp"

#include <bit>
#include <functional>

namespace clport::flow {

using namespace clang;

namespace {

/// The integer built-ins that indices are made with.
std::optional<Value> compute(std::string_view name, const std::vector<Value>& arguments, std::int64_t bits) {
    const auto leading_zeros = [](std::int64_t value, std::int64_t width) {
        return value < 0 ? 0 : width - std::int64_t(std::bit_width(std::uint64_t(value)));
    };
    const auto smaller = [](std::int64_t a, std::int64_t b) { return std::min(a, b); };
    const auto larger = [](std::int64_t a, std::int64_t b) { return std::max(a, b); };
    if (arguments.size() == 1 && name.starts_with("convert_") && !contains(name, "_sat"))
        return arguments[0];
    if (arguments.size() == 2 && (name == "min" || name == "max"))
        return name == "min" ? combined(arguments[0], arguments[1], smaller)
                             : combined(arguments[0], arguments[1], larger);
    if (arguments.size() == 1 && name == "abs")
        return combined(arguments[0], combined(BO_Sub, exact(0), arguments[0]), larger);
    if (arguments.size() == 1 && name == "clz")
        return combined(arguments[0], exact(bits), leading_zeros);
    if (arguments.size() == 3 && name == "select" && llvm::all_of(arguments, std::mem_fn(&Value::is_exact))) {
        const Value is_second = combined(BO_NE, arguments[2], exact(0));
        return combined(BO_Add, arguments[0],
                        combined(BO_Mul, is_second, combined(BO_Sub, arguments[1], arguments[0])));
    }
    if (arguments.size() == 2 && name == "mul24")
        return combined(BO_Mul, arguments[0], arguments[1]);
    if (arguments.size() == 3 && name == "mad24")
        return combined(BO_Add, combined(BO_Mul, arguments[0], arguments[1]), arguments[2]);
    if (arguments.size() == 3 && name == "clamp")
        return combined(combined(arguments[0], arguments[1], larger), arguments[2], smaller);
    return std::nullopt;
}

} // namespace

std::optional<Value> Tracer::ask_sub_group(const CallExpr& call) const {
    const std::int64_t size = std::min(launch_.sub_group_size, launch_.size());
    const auto position = [&](BinaryOperatorKind kind) {
        return combined(kind, *ask_position("get_local_linear_id", {}), exact(size));
    };
    switch (builtin_kind(call)) {
    case Builtin::sub_group_id:
        return position(BO_Div);
    case Builtin::lane:
        return builtin_name(call) == "sub_group_elect" ? combined(BO_EQ, position(BO_Rem), exact(0)) : position(BO_Rem);
    case Builtin::sub_group_size:
        return exact(size);
    case Builtin::sub_group_count:
        return exact((launch_.size() + size - 1) / size);
    default:
        return std::nullopt;
    }
}

/// The group is the first and only one.
std::optional<Value> Tracer::ask_position(std::string_view name, const std::vector<Value>& arguments) const {
    if (name == "get_local_linear_id" || name == "get_global_linear_id")
        return Value{.knowledge = Knowledge::exact,
                     .number = Lanes::of(count_, [](std::size_t item) { return std::int64_t(item); })};
    if (!name.starts_with("get_") || arguments.size() != 1 || !arguments[0].is_exact() ||
        !arguments[0].number.is_uniform() || arguments[0].number[0] < 0 || arguments[0].number[0] > 2)
        return std::nullopt;
    const auto dimension = static_cast<std::size_t>(arguments[0].number[0]);
    const std::int64_t size = launch_.shape.at(dimension);
    if (name == "get_local_id" || name == "get_global_id") {
        const std::int64_t stride = (dimension > 0 ? launch_.shape[0] : 1) * (dimension > 1 ? launch_.shape[1] : 1);
        return Value{.knowledge = Knowledge::exact,
                     .number = Lanes::of(count_, [&](std::size_t item) { return std::int64_t(item) / stride % size; })};
    }
    if (name == "get_local_size" || name == "get_enqueued_local_size" || name == "get_global_size")
        return exact(size, name == "get_global_size" ? guessed_group : 0);
    if (name == "get_group_id" || name == "get_global_offset" || name == "get_num_groups")
        return exact(name == "get_num_groups" ? 1 : 0, guessed_group);
    return std::nullopt;
}

Value Tracer::transfer_vector(const CallExpr& call, const VectorTransfer& transfer,
                              const std::vector<Value>& arguments) {
    const QualType pointee = call.getArg(transfer.pointer_argument)->getType()->getPointeeType();
    const std::int64_t element = size_of(pointee, ast_);
    const Value address =
        combined(BO_Add, arguments[transfer.pointer_argument],
                 combined(BO_Mul, arguments[transfer.index_argument], exact(transfer.step * element)));
    if (!transfer.is_store)
        return load(address, transfer.width * element, call);
    if (address.memory != Memory::none || pointee.getAddressSpace() != LangAS::opencl_global)
        store(address, transfer.width * element, arguments[0], call);
    return {};
}

void Tracer::copy_async(const CallExpr& call, const std::vector<Value>& arguments) {
    const bool is_to_local = arguments[0].memory == Memory::local;
    const Value& address = arguments[is_to_local ? 0 : 1];
    const Value size =
        combined(BO_Mul, arguments[2], exact(size_of(call.getArg(0)->getType()->getPointeeType(), ast_)));
    if (address.memory != Memory::local || !address.is_exact() || !size.is_exact() || size.number[0] < 0 ||
        size.number[0] > INT32_MAX) {
        memory_.note_unknown_write(nullptr);
        return;
    }
    spend(static_cast<std::size_t>(size.number[0]) / 32);
    memory_.access(*address.object, address.number[0], size.number[0],
                   {.site = &call,
                    .kind = is_to_local ? LocalAccess::Kind::write : LocalAccess::Kind::read,
                    .is_certain = state_.certain.any(),
                    .item = LocalAccess::copier,
                    .guesses = address.guesses | size.guesses});
}

void Tracer::synchronise(const CallExpr& call, const std::vector<Value>& arguments) {
    constexpr std::int64_t local_fence = 1;
    const Builtin kind = builtin_kind(call);
    const bool lacks_fence = (kind == Builtin::barrier || kind == Builtin::sub_group_barrier) && !arguments.empty() &&
                             arguments[0].is_exact() && (arguments[0].number[0] & local_fence) == 0;
    has_fenced_ |= kind == Builtin::fence;
    if (kind == Builtin::wait_for_copies)
        memory_.finish_copies();
    else if (kind == Builtin::sub_group_barrier && !lacks_fence)
        memory_.sub_group_barrier();
    if (lacks_fence || kind == Builtin::fence || kind == Builtin::wait_for_copies || kind == Builtin::sub_group_barrier)
        memory_.weak_barrier(call);
    else if (must_converge(Scope::work_group, kind))
        barrier();
}

/// An atomic read with a fence or a memory order may synchronise with the other work-items.
void Tracer::run_atomic(const CallExpr& call, const std::vector<Value>& arguments) {
    const QualType type = call.getArg(0)->getType()->getPointeeType();
    if (arguments[0].memory == Memory::local && builtin_name(call) == "atomic_init")
        store(arguments[0], size_of(type, ast_), arguments[1], call);
    else if (arguments[0].memory == Memory::local)
        access(arguments[0], size_of(type, ast_), {.site = &call, .kind = LocalAccess::Kind::atomic}, {});
    const bool is_relaxed = !type->isAtomicType() || llvm::any_of(call.arguments(), [](const Expr* each) {
        return named_by(*each) != nullptr && name_of(*named_by(*each)) == "memory_order_relaxed";
    });
    if (&call != discarded_ && (has_fenced_ || !is_relaxed))
        memory_.barrier();
}

/// A function without a body may hold a barrier.
void Tracer::call_opaque() {
    if (memory_.has_accesses())
        memory_.observations().note_gap("a call of an unknown function, or inline assembly, was taken for a barrier");
    memory_.finish_copies();
    memory_.barrier();
}

Value Tracer::call_builtin(const CallExpr& call, const std::vector<Value>& arguments) {
    const std::string_view name = builtin_name(call);
    const Builtin kind = builtin_kind(call);
    if (auto position =
            arguments.empty() && kind != Builtin::linear_id ? ask_sub_group(call) : ask_position(name, arguments))
        return *position;
    if (const auto transfer = vector_transfer(call))
        return transfer_vector(call, *transfer, arguments);
    const auto is_integer = [](const Expr* each) { return each->getType()->isIntegerType(); };
    if (const auto result = is_integer(&call) && llvm::all_of(call.arguments(), is_integer)
                                ? compute(name, arguments, 8 * size_of(call.getType(), ast_))
                                : std::nullopt)
        return converted(*result, call.getType(), ast_);

    const StandIn stand_in = stand_in_called(call);
    const auto is_local_pointer = [](const Value& argument) { return argument.memory == Memory::local; };
    if (name.empty() || stand_in == StandIn::barrier ||
        (stand_in == StandIn::call && (&call == discarded_ || llvm::any_of(arguments, is_local_pointer)))) {
        call_opaque();
    } else if (kind == Builtin::async_copy) {
        copy_async(call, arguments);
    } else if (is_atomic(kind)) {
        run_atomic(call, arguments);
    } else if (kind != Builtin::other) {
        synchronise(call, arguments);
    }
    Value result;
    for (const Value& argument : arguments) {
        if (argument.memory == Memory::private_variable || (kind == Builtin::other && argument.memory == Memory::local))
            clobber(argument);
        result = inexact_from(result, argument);
    }
    // Their result may be uniform, whatever the arguments are.
    if (kind == Builtin::group_function || kind == Builtin::sub_group_collective ||
        kind == Builtin::sub_group_function || stand_in != StandIn::none)
        return {};
    return is_atomic(kind) || name.empty() ? unknown_from(result) : result;
}

Value Tracer::call_function(const FunctionDecl& callee, const std::vector<Value>& arguments) {
    if (contains(calls_, &callee))
        give_up("it is recursive");
    const Items certain_before = state_.certain;
    const std::size_t parked_before = parked_.size();
    const bool was_for_atomic = reads_for_atomic_;
    // A loop around atomic_cmpxchg starts with a plain read.
    reads_for_atomic_ |= llvm::any_of(functions_.body(callee).calls, [](const CallExpr* call) {
        return builtin_kind(*call) == Builtin::atomic_exchange;
    });
    for (unsigned index = 0; index < arguments.size(); ++index)
        assign(*callee.getParamDecl(index), arguments[index]);
    assign(callee, {.knowledge = Knowledge::unset});
    calls_.push_back(&callee);
    execute(callee.getBody());
    calls_.pop_back();
    arrive(&callee);
    // Some work-items are still parked at a label inside a branch or a loop.
    if (parked_.size() != parked_before)
        give_up("a goto leads into a branch or a loop");
    reads_for_atomic_ = was_for_atomic;
    regain_certainty(certain_before);
    return variable(callee);
}

Value Tracer::evaluate_call(const CallExpr& call) {
    constexpr std::size_t largest_helper = 400;
    std::vector<Value> arguments;
    for (const Expr* argument : call.arguments())
        arguments.push_back(evaluate(*argument));
    const FunctionDecl* callee = functions_.callee(call);
    if (callee == nullptr)
        return call_builtin(call, arguments);
    const Effects& effects = functions_.effects(*callee->getBody());
    if (effects.uses_local_memory || effects.group_call != nullptr || effects.size <= largest_helper)
        return call_function(*callee, arguments);
    assume_barriers(callee->getBody());
    Value result;
    for (const Value& argument : arguments) {
        clobber(argument);
        result = unknown_from(result, argument);
    }
    return result;
}

} // namespace clport::flow
