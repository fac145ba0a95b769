#include "backends/clang/flow/trace/tracer.hpp"

namespace clport::flow {

using namespace clang;

namespace {

/// No array is this large, and sums of such offsets cannot overflow.
bool is_fixed(const Value& address) {
    return address.is_exact() && address.number.is_uniform() && address.number[0] >= 0 && address.number[0] < INT32_MAX;
}

} // namespace

void Tracer::access(const Value& address, std::int64_t size, LocalAccess model, const Lanes& identity) {
    writes_ += model.kind != LocalAccess::Kind::read ? 1 : 0;
    if (address.knowledge >= Knowledge::unknown) {
        if (model.kind != LocalAccess::Kind::read)
            memory_.note_unknown_write(address.object);
        return;
    }
    model.is_sample = !address.is_exact();
    model.guesses = address.guesses | loop_guesses_;
    // Two work-items stand for all that make an identical access.
    const bool is_repeated = address.number.is_uniform() && identity.is_uniform();
    std::size_t accesses = 0;
    for (std::size_t item = 0; item < count_ && !(is_repeated && accesses == 2); ++item) {
        if (!state_.active[item])
            continue;
        model.item = static_cast<int>(item);
        model.is_certain = state_.certain[item];
        model.identity = identity[item];
        memory_.access(*address.object, address.number[item], size, model);
        ++accesses;
    }
    spend(accesses * static_cast<std::size_t>(size + 15) / 128);
}

Value Tracer::load(const Value& address, std::int64_t size, const Expr& site) {
    if (address.memory == Memory::private_variable) {
        Value whole = variable(*address.object);
        if (!is_fixed(address))
            return {.value_number = unknown_from(whole, address).value_number};
        const bool is_whole = address.number[0] == 0 && size == size_of(address.object->getType(), ast_);
        if (!is_whole || (whole.members != nullptr && site.getType()->isScalarType()))
            return member_of(whole, address.number[0], size);
        // A pointer cast may read an integer's bits as a float, which has no number.
        return whole.is_exact() && site.getType()->isFloatingType() ? unknown_from(whole) : whole;
    }
    if (address.memory == Memory::local && !reads_for_atomic_)
        access(address, size, {.site = &site, .kind = LocalAccess::Kind::read}, {});
    Value loaded{.value_number = address.identity()};
    if (address.memory == Memory::buffer && !loaded.value_number.is_uniform()) {
        loaded.knowledge = Knowledge::sample;
        loaded.number = Lanes(1);
    }
    return loaded;
}

void Tracer::store(const Value& address, std::int64_t size, const Value& value, const Expr& site) {
    if (address.memory == Memory::local) {
        access(address, size, {.site = &site, .kind = LocalAccess::Kind::write}, value.identity());
    } else if (address.memory == Memory::none) {
        // It may alias any private variable, whose abstract values would then be wrong.
        const LangAS space = site.getType().getAddressSpace();
        if (space != LangAS::opencl_local && space != LangAS::opencl_global)
            give_up("it writes through a pointer that the trace cannot follow");
        if (space == LangAS::opencl_local)
            memory_.note_unknown_write(nullptr);
    } else if (address.memory == Memory::private_variable) {
        const VarDecl& object = *address.object;
        if (!is_fixed(address))
            assign(object, {.value_number = unknown_from(variable(object), value).value_number});
        else if (address.number[0] == 0 && size == size_of(object.getType(), ast_))
            assign(object, value);
        else
            assign(object, with_member(variable(object), address.number[0], size, value));
    }
}

/// Two data-dependent accesses are not taken to race, except in a counter: `bins[data]++` and `if (data > 0) sum +=
/// data` expect several work-items at one element.
void Tracer::check_counter(const Value& address, const Expr& change, const Expr& site) {
    if (address.knowledge > Knowledge::sample || !address.number.is_uniform())
        return;
    const bool adds = address.is_exact() && isa<CompoundAssignOperator>(change) &&
                      cast<BinaryOperator>(change).getOpcode() == BO_AddAssign;
    // The shadow memory finds the race between work-items that certainly come here.
    if ((address.is_exact() && state_.certain.any()) || !(adds || constant_step(change, ast_)))
        return;
    std::vector<int> items;
    for (std::size_t item = 0; item < count_ && items.size() < 2; ++item) {
        if (state_.certain[item] || state_.plausible[item])
            items.push_back(static_cast<int>(item));
    }
    if (items.size() == 2) {
        memory_.count_without_atomic(*address.object, address.number[0],
                                     {.site = &site,
                                      .kind = LocalAccess::Kind::write,
                                      .is_sample = !address.is_exact(),
                                      .item = items[0],
                                      .guesses = address.is_exact() ? address.guesses : 0},
                                     items[1]);
    }
}

void Tracer::clobber(const Value& pointer) {
    if (pointer.memory == Memory::private_variable)
        assign(*pointer.object, {});
    else if (pointer.memory == Memory::local)
        memory_.note_unknown_write(pointer.object);
}

/// A barrier is convergent, so every work-item that may be here certainly is.
void Tracer::barrier() {
    memory_.barrier();
    state_.certain = state_.active;
    has_fenced_ = false;
}

} // namespace clport::flow
