#include "backends/clang/flow/trace/value.hpp"

#include <clang/AST/ASTContext.h>

namespace clport::flow {

using namespace clang;

namespace {

using Signed = std::int64_t;
using Unsigned = std::uint64_t;
using Operation = Signed (*)(Signed, Signed);

Lanes mixed(const Lanes& left, const Lanes& right) {
    if (left.is_uniform() != right.is_uniform())
        return left.is_uniform() ? right : left;
    return Lanes::zip(left, right,
                      [](Unsigned a, Unsigned b) { return Signed((a ^ a >> 29U) * 0x9E3779B97F4A7C15U + b); });
}

// Inactive work-items are computed too, so no operation may trap.
template <class T>
Operation operation(BinaryOperatorKind kind) {
    switch (kind) {
    case BO_Add:
        return [](Signed a, Signed b) { return Signed(Unsigned(a) + Unsigned(b)); };
    case BO_Sub:
        return [](Signed a, Signed b) { return Signed(Unsigned(a) - Unsigned(b)); };
    case BO_Mul:
        return [](Signed a, Signed b) { return Signed(Unsigned(a) * Unsigned(b)); };
    case BO_Div:
        return [](Signed a, Signed b) {
            return b == 0 || b == -1 ? Signed(Unsigned(a) * Unsigned(b)) : Signed(T(a) / T(b));
        };
    case BO_Rem:
        return [](Signed a, Signed b) { return b == 0 || b == -1 ? 0 : Signed(T(a) % T(b)); };
    case BO_Shl:
        return [](Signed a, Signed b) { return Signed(Unsigned(a) << (b & 63)); };
    case BO_Shr:
        return [](Signed a, Signed b) { return Signed(T(a) >> (b & 63)); };
    case BO_And:
        return [](Signed a, Signed b) { return a & b; };
    case BO_Or:
        return [](Signed a, Signed b) { return a | b; };
    case BO_Xor:
        return [](Signed a, Signed b) { return a ^ b; };
    case BO_LT:
        return [](Signed a, Signed b) { return Signed(T(a) < T(b)); };
    case BO_GT:
        return [](Signed a, Signed b) { return Signed(T(a) > T(b)); };
    case BO_LE:
        return [](Signed a, Signed b) { return Signed(T(a) <= T(b)); };
    case BO_GE:
        return [](Signed a, Signed b) { return Signed(T(a) >= T(b)); };
    case BO_EQ:
        return [](Signed a, Signed b) { return Signed(a == b); };
    case BO_NE:
        return [](Signed a, Signed b) { return Signed(a != b); };
    default:
        return nullptr;
    }
}

Lanes chosen(const Lanes& first, const Items& have_first, const Lanes& second, std::size_t count) {
    if (first.is_uniform() && second.is_uniform() && first[0] == second[0])
        return first;
    return Lanes::of(count, [&](std::size_t item) { return have_first[item] ? first[item] : second[item]; });
}

bool has_number(const Value& value) {
    return value.knowledge < Knowledge::unknown || value.exact_part != nullptr;
}

void set_exact_part(Value& value, const Items& items) {
    if (!value.is_exact() && items.any())
        value.exact_part = std::make_shared<const Items>(items);
}

bool is_inside(const std::pair<Signed, Signed>& member, Signed offset, Signed size) {
    return member.first >= offset && member.first + member.second <= offset + size;
}

} // namespace

Value exact(std::int64_t number, Guesses guesses) {
    return {.knowledge = Knowledge::exact, .number = Lanes(number), .guesses = guesses};
}

Value start_of(Memory memory, const VarDecl& object) {
    return {.knowledge = Knowledge::exact, .memory = memory, .object = &object};
}

Value unknown_from(const Value& first, const Value& second) {
    return {.value_number = mixed(first.identity(), second.identity()), .memory = first.memory, .object = first.object};
}

Value inexact_from(const Value& left, const Value& right) {
    Value result = unknown_from(left, right);
    const auto is_data = [](const Value& value) {
        return value.knowledge == Knowledge::sample && value.number.is_uniform();
    };
    const auto is_harmless = [&](const Value& value) { return is_data(value) || value.identity().is_uniform(); };
    if ((is_data(left) || is_data(right)) && is_harmless(left) && is_harmless(right)) {
        result.knowledge = Knowledge::sample;
        result.number = Lanes(1);
    }
    return result;
}

Value converted(const Value& value, QualType type, const ASTContext& ast) {
    if (!has_number(value) || !type->isIntegerType())
        return value;
    if (type->isBooleanType())
        return value.object != nullptr ? exact(1) : combined(BO_NE, value, exact(0));
    const auto spare = static_cast<unsigned>(64 - std::min<std::uint64_t>(ast.getTypeSize(type), 64));
    const bool is_signed = type->isSignedIntegerOrEnumerationType();
    const auto wrapped = [&](std::size_t item) {
        const Unsigned high = Unsigned(value.number[item]) << spare;
        return is_signed ? Signed(high) >> spare : Signed(high >> spare);
    };
    // Nearly all numbers fit, and then share their storage.
    const std::size_t count = spare != 0 ? value.number.count() : 0;
    std::size_t fitting = 0;
    while (fitting < count && wrapped(fitting) == value.number[fitting])
        ++fitting;
    Value result = value;
    if (fitting < count)
        result.number = Lanes::of(count, wrapped);
    return result;
}

Value combined(const Value& left, const Value& right, Operation function) {
    const Knowledge knowledge = std::max(left.knowledge, right.knowledge);
    if (!has_number(left) || !has_number(right) || function == nullptr)
        return unknown_from(left, right);
    Value result =
        knowledge == Knowledge::exact ? Value{.memory = left.memory, .object = left.object} : unknown_from(left, right);
    result.knowledge = knowledge;
    result.number = Lanes::zip(left.number, right.number, function);
    result.guesses = left.guesses | right.guesses;
    if (left.exact_part != nullptr || right.exact_part != nullptr)
        set_exact_part(result, left.exact_items() & right.exact_items());
    return result;
}

Value combined(BinaryOperatorKind kind, const Value& left, const Value& right, bool is_signed) {
    return combined(left, right, is_signed ? operation<Signed>(kind) : operation<Unsigned>(kind));
}

Value joined(const Value& first, const Items& have_first, const Value& second, const Items& have_second,
             std::size_t count) {
    if (first.knowledge == Knowledge::unset || second.knowledge == Knowledge::unset)
        return first.knowledge == Knowledge::unset ? second : first;
    Value result{.knowledge = std::max(first.knowledge, second.knowledge), .guesses = first.guesses | second.guesses};
    const Items both = have_first & have_second;
    Items agreed =
        (first.exact_items() | ~have_first) & (second.exact_items() | ~have_second) & (have_first | have_second);
    for (std::size_t item = 0; item < count; ++item) {
        if (both[item] && first.number[item] != second.number[item]) {
            result.knowledge = Knowledge::unknown;
            agreed[item] = false;
        }
    }
    if (first.object == second.object && first.memory == second.memory) {
        result.memory = first.memory;
        result.object = first.object;
        set_exact_part(result, agreed);
    } else {
        result.knowledge = Knowledge::unknown;
    }
    if (has_number(result))
        result.number = chosen(first.number, have_first, second.number, count);
    if (!result.is_exact())
        result.value_number = both.any() ? mixed(first.identity(), second.identity())
                                         : chosen(first.identity(), have_first, second.identity(), count);
    if (first.members != nullptr && second.members != nullptr) {
        Value::Members members;
        for (const auto& [place, member] : *first.members) {
            if (const auto other = second.members->find(place); other != second.members->end())
                members[place] = joined(member, have_first, other->second, have_second, count);
        }
        result.members = std::make_shared<const Value::Members>(std::move(members));
    }
    return result;
}

Value member_of(const Value& whole, std::int64_t offset, std::int64_t size) {
    Value part{.value_number = whole.identity()};
    if (whole.members == nullptr) {
        // Every part of loaded data is data.
        part.knowledge = whole.knowledge == Knowledge::sample ? Knowledge::sample : Knowledge::unknown;
        part.number = Lanes(1);
        return part;
    }
    if (const auto found = whole.members->find({offset, size}); found != whole.members->end())
        return found->second;
    Value::Members members;
    for (const auto& [place, member] : *whole.members) {
        if (is_inside(place, offset, size))
            members[{place.first - offset, place.second}] = member;
    }
    part.members = std::make_shared<const Value::Members>(std::move(members));
    return part;
}

Value with_member(const Value& whole, std::int64_t offset, std::int64_t size, const Value& member) {
    // Ids and pointers come in small structs and vectors. Large arrays hold data, and would be slow to copy.
    constexpr std::size_t most_members = 24;
    Value::Members members = whole.members != nullptr ? *whole.members : Value::Members();
    std::erase_if(members, [&](const auto& old) {
        return old.first.first < offset + size && offset < old.first.first + old.first.second;
    });
    if (member.members != nullptr) {
        for (const auto& [place, part] : *member.members)
            members[{place.first + offset, place.second}] = part;
    } else if (members.size() < most_members && (member.is_exact() || member.object != nullptr)) {
        members[{offset, size}] = member;
    }
    // The value number covers only the parts that are not kept as members.
    const bool is_kept = members.contains({offset, size});
    return {.value_number = is_kept ? whole.value_number : mixed(whole.value_number, member.identity()),
            .members = std::make_shared<const Value::Members>(std::move(members))};
}

} // namespace clport::flow
