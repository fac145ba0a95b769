#include "backends/clang/flow/trace/tracer.hpp"

namespace clport::flow {

using namespace clang;

namespace {

/// No array is this large, and sums of such offsets cannot overflow.
bool is_fixed(const Value& address) {
    return address.is_exact() && address.number.is_uniform() && address.number[0] >= 0 && address.number[0] < INT32_MAX;
}

} // namespace

void Trial::touch(const Value& address, std::int64_t size, Touch model, const Lanes& identity) {
    writes_ += model.kind != Touch::Kind::read ? 1 : 0;
    if (address.knowledge >= Knowledge::unknown) {
        if (model.kind != Touch::Kind::read)
            memory_.blur(address.object);
        return;
    }
    model.is_sample = !address.is_exact();
    model.guesses = address.guesses | loop_guesses_;
    // Of the work-items that do the very same, two are enough.
    const bool is_repeated = address.number.is_uniform() && identity.is_uniform();
    std::size_t touches = 0;
    for (std::size_t item = 0; item < count_ && !(is_repeated && touches == 2); ++item) {
        if (!state_.active[item])
            continue;
        model.item = static_cast<int>(item);
        model.is_sure = state_.sure[item];
        model.identity = identity[item];
        memory_.touch(*address.object, address.number[item], size, model);
        ++touches;
    }
    spend(touches * static_cast<std::size_t>(size + 15) / 128);
}

Value Trial::load(const Value& address, std::int64_t size, const Expr& site) {
    if (address.memory == Memory::private_variable) {
        Value whole = variable(*address.object);
        if (!is_fixed(address))
            return {.token = unknown_from(whole, address).token};
        const bool is_whole = address.number[0] == 0 && size == size_of(address.object->getType(), ast_);
        if (!is_whole || (whole.members != nullptr && site.getType()->isScalarType()))
            return member_of(whole, address.number[0], size);
        // A pointer cast may read an integer's bits as a float, which has no number.
        return whole.is_exact() && site.getType()->isFloatingType() ? unknown_from(whole) : whole;
    }
    if (address.memory == Memory::local && !reads_for_atomic_)
        touch(address, size, {.site = &site, .kind = Touch::Kind::read}, {});
    Value loaded{.token = address.identity()};
    if (address.memory == Memory::buffer && !loaded.token.is_uniform()) {
        loaded.knowledge = Knowledge::sample;
        loaded.number = Lanes(1);
    }
    return loaded;
}

void Trial::store(const Value& address, std::int64_t size, const Value& value, const Expr& site) {
    if (address.memory == Memory::local) {
        touch(address, size, {.site = &site, .kind = Touch::Kind::write}, value.identity());
    } else if (address.memory == Memory::none) {
        // It could point anywhere, and what is known of the variables may now be wrong.
        const LangAS space = site.getType().getAddressSpace();
        if (space != LangAS::opencl_local && space != LangAS::opencl_global)
            give_up("it writes through a pointer that the trace cannot follow");
        if (space == LangAS::opencl_local)
            memory_.blur(nullptr);
    } else if (address.memory == Memory::private_variable) {
        const VarDecl& object = *address.object;
        if (!is_fixed(address))
            assign(object, {.token = unknown_from(variable(object), value).token});
        else if (address.number[0] == 0 && size == size_of(object.getType(), ast_))
            assign(object, value);
        else
            assign(object, with_member(variable(object), address.number[0], size, value));
    }
}

/// Two conditions on data may exclude each other, and two indices from data may never meet, but not where something
/// is counted: `bins[data]++` and `if (data > 0) sum += data` expect several work-items at one element.
void Trial::check_counter(const Value& address, const Expr& change, const Expr& site) {
    if (address.knowledge > Knowledge::sample || !address.number.is_uniform())
        return;
    const bool adds = address.is_exact() && isa<CompoundAssignOperator>(change) &&
                      cast<BinaryOperator>(change).getOpcode() == BO_AddAssign;
    // The trace itself shows the race between work-items that are sure to come here.
    if ((address.is_exact() && state_.sure.any()) || !(adds || constant_step(change, ast_)))
        return;
    std::vector<int> items;
    for (std::size_t item = 0; item < count_ && items.size() < 2; ++item) {
        if (state_.sure[item] || state_.able[item])
            items.push_back(static_cast<int>(item));
    }
    if (items.size() == 2) {
        memory_.count_without_atomic(*address.object, address.number[0],
                                     {.site = &site,
                                      .kind = Touch::Kind::write,
                                      .is_sample = !address.is_exact(),
                                      .item = items[0],
                                      .guesses = address.is_exact() ? address.guesses : 0},
                                     items[1]);
    }
}

void Trial::clobber(const Value& pointer) {
    if (pointer.memory == Memory::private_variable)
        assign(*pointer.object, {});
    else if (pointer.memory == Memory::local)
        memory_.blur(pointer.object);
}

/// All work-items come to a barrier, so whoever is here is sure to be.
void Trial::barrier() {
    memory_.barrier();
    state_.sure = state_.active;
    has_fenced_ = false;
}

} // namespace clport::flow
