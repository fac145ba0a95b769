#include "backends/simulator/compile/decoder.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>

namespace clport::simulator {
namespace {

using Opcode = llvm::Instruction;

Type with_sign(Type type, bool is_signed) {
    return type.is_real() ? type : is_signed ? signed_type(type.bits) : unsigned_type(type.bits);
}

/// The alignment that is left at an offset from an aligned address.
std::uint64_t alignment_at(llvm::Align alignment, std::uint64_t offset) {
    return llvm::commonAlignment(alignment, offset).value();
}

} // namespace

Lanes Decoder::decode_integer(const llvm::BinaryOperator& instruction) {
    static const std::map<unsigned, std::pair<Op, Op>> ops{
        {Opcode::Add, {Op::add, Op::add_signed}},
        {Opcode::Sub, {Op::subtract, Op::subtract_signed}},
        {Opcode::Mul, {Op::multiply, Op::multiply_signed}},
        {Opcode::And, {Op::bit_and, Op::bit_and}},
        {Opcode::Or, {Op::bit_or, Op::bit_or}},
        {Opcode::Xor, {Op::bit_xor, Op::bit_xor}},
        {Opcode::Shl, {Op::shift_left, Op::shift_left}},
        {Opcode::LShr, {Op::shift_right, Op::shift_right}},
        {Opcode::AShr, {Op::shift_right_signed, Op::shift_right_signed}}};
    const unsigned opcode = instruction.getOpcode();
    const Value a = value_of(instruction.getOperand(0));
    const Value b = value_of(instruction.getOperand(1));
    if (instruction.isIntDivRem()) {
        const char symbol = opcode == Opcode::SDiv || opcode == Opcode::UDiv ? '/' : '%';
        return emitter_.operate(
            integer_division(symbol, with_sign(a.type, opcode == Opcode::SDiv || opcode == Opcode::SRem)), {a, b});
    }
    bool is_signed = opcode <= Opcode::Mul && instruction.hasNoSignedWrap();
    if (const llvm::DILocation* at = instruction.getDebugLoc(); at != nullptr && a.lanes.size() > 1) {
        const auto found = ir_.signed_vectors.find({at->getLine(), at->getColumn(), opcode});
        is_signed = found != ir_.signed_vectors.end() && found->second;
    }
    const Op op = is_signed ? ops.at(opcode).second : ops.at(opcode).first;
    return for_lanes(a.lanes.size(),
                     [&](auto lane) { return emitter_.emit(op, a.type.bits, a.lanes[lane], b.lanes[lane]); });
}

Lanes Decoder::decode_real(const llvm::BinaryOperator& instruction) {
    static const std::map<unsigned, char> symbols{
        {Opcode::FAdd, '+'}, {Opcode::FSub, '-'}, {Opcode::FMul, '*'}, {Opcode::FDiv, '/'}};
    const std::array sides{value_of(instruction.getOperand(0)), value_of(instruction.getOperand(1))};
    const Type type = sides[0].type;
    if (instruction.getOpcode() == Opcode::FRem)
        return emitter_.operate(math_function("fmod", {type, type}, {}), {sides[0], sides[1]});
    const char symbol = symbols.at(instruction.getOpcode());
    const auto product_at = [&](unsigned side) {
        const auto* product = llvm::dyn_cast<llvm::BinaryOperator>(instruction.getOperand(side));
        return product != nullptr && product->getOpcode() == Opcode::FMul ? product : nullptr;
    };
    const unsigned side = product_at(0) != nullptr ? 0 : 1;
    const llvm::BinaryOperator* product = symbol == '+' || symbol == '-' ? product_at(side) : nullptr;
    return for_lanes(sides[0].lanes.size(), [&](auto lane) {
        const Register result = emitter_.calculate(symbol, type, sides[0].lanes[lane], sides[1].lanes[lane]);
        if (product != nullptr) {
            emitter_.offer_fusion(fused_multiply_add(type, symbol == '-' && side == 1, symbol == '-' && side == 0),
                                  value_of(product->getOperand(0)).lanes[lane],
                                  value_of(product->getOperand(1)).lanes[lane], sides[1 - side].lanes[lane],
                                  Fusion::Kind::across_statements);
        }
        return result;
    });
}

Lanes Decoder::decode_comparison(const llvm::CmpInst& instruction) {
    using Compare = llvm::CmpInst;
    static const std::map<unsigned, Op> ops{
        {Compare::ICMP_EQ, Op::equal},        {Compare::ICMP_NE, Op::unequal},
        {Compare::ICMP_ULT, Op::less},        {Compare::ICMP_ULE, Op::at_most},
        {Compare::ICMP_SLT, Op::less_signed}, {Compare::ICMP_SLE, Op::at_most_signed}};
    Value a = value_of(instruction.getOperand(0));
    Value b = value_of(instruction.getOperand(1));
    if (instruction.isFPPredicate())
        return emitter_.operate(comparison(instruction.getPredicate(), a.type), {a, b});
    const bool is_swapped = !ops.contains(instruction.getPredicate());
    const Op op = ops.at(is_swapped ? instruction.getSwappedPredicate() : instruction.getPredicate());
    if (is_swapped)
        std::swap(a, b);
    return for_lanes(a.lanes.size(),
                     [&](auto lane) { return emitter_.emit(op, a.type.bits, a.lanes[lane], b.lanes[lane]); });
}

Lanes Decoder::decode_cast(const llvm::CastInst& instruction) {
    const unsigned opcode = instruction.getOpcode();
    const Value value = value_of(instruction.getOperand(0));
    const Type from = with_sign(value.type, opcode == Opcode::SExt || opcode == Opcode::SIToFP);
    const Type to = with_sign(type_of(instruction.getType()), opcode == Opcode::FPToSI);
    if (opcode == Opcode::BitCast || opcode == Opcode::AddrSpaceCast)
        return emitter_.reinterpret(value, to.bits);
    if (from.is_real() || to.is_real())
        return emitter_.operate(conversion(from, to, to.is_real() ? Rounding::nearest : Rounding::toward_zero),
                                {value});
    const auto* narrow = opcode == Opcode::SExt && value.lanes.size() == 1
                             ? llvm::dyn_cast<llvm::OverflowingBinaryOperator>(instruction.getOperand(0))
                             : nullptr;
    return for_lanes(value.lanes.size(), [&](auto lane) {
        const Register resized = emitter_.resize(value.lanes[lane], from, to.bits);
        if (narrow != nullptr && narrow->hasNoSignedWrap()) {
            const char symbol = narrow->getOpcode() == Opcode::Add   ? '+'
                                : narrow->getOpcode() == Opcode::Sub ? '-'
                                                                     : '*';
            emitter_.offer_fusion(widened_arithmetic(symbol, from, to), scalar(narrow->getOperand(0)),
                                  scalar(narrow->getOperand(1)), 0, Fusion::Kind::widening);
        }
        return opcode == Opcode::IntToPtr ? emitter_.emit(Op::locate, to.bits, resized) : resized;
    });
}

/// With constant indices these only give registers other names.
Lanes Decoder::decode_lanes(const llvm::Instruction& instruction) {
    Lanes lanes = value_of(instruction.getOperand(0)).lanes;
    if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
        append(lanes, value_of(shuffle->getOperand(1)).lanes);
        return for_lanes(lanes_in(shuffle->getType()), [&](unsigned lane) {
            const int source = shuffle->getMaskValue(lane);
            return source < 0 ? emitter_.constant(Slot{0, unset_doubt(0)}) : lanes[source];
        });
    }
    const llvm::Value* index = instruction.getOperand(instruction.getNumOperands() - 1);
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index);
    const bool is_known = constant != nullptr && constant->getZExtValue() < lanes.size();
    if (llvm::isa<llvm::ExtractElementInst>(instruction))
        return {is_known ? lanes[constant->getZExtValue()] : pick_lane(emitter_, lanes, scalar(index))};
    const Register inserted = scalar(instruction.getOperand(1));
    return for_lanes(lanes.size(), [&](auto lane) {
        if (is_known)
            return lane == constant->getZExtValue() ? inserted : lanes[lane];
        const Register is_it = emitter_.emit(Op::equal, 64, scalar(index), emitter_.constant(lane));
        return emitter_.emit(Op::select, 64, is_it, inserted, lanes[lane]);
    });
}

Register Decoder::decode_address(const llvm::GetElementPtrInst& instruction) {
    Register pointer = scalar(instruction.getPointerOperand());
    Bits fixed = 0;
    for (auto step = llvm::gep_type_begin(instruction); step != llvm::gep_type_end(instruction); ++step) {
        const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(step.getOperand());
        if (llvm::StructType* record = step.getStructTypeOrNull()) {
            fixed += layout_.getStructLayout(record)->getElementOffset(constant->getZExtValue());
            continue;
        }
        const std::uint64_t size = layout_.getTypeAllocSize(step.getIndexedType());
        if (constant != nullptr) {
            fixed += constant->getSExtValue() * size;
            continue;
        }
        // The instruction extends the index by its sign anyway.
        const auto* extended = llvm::dyn_cast<llvm::SExtInst>(step.getOperand());
        const Value index = value_of(extended != nullptr ? extended->getOperand(0) : step.getOperand());
        pointer = emitter_.offset(pointer, index.lanes[0], index.type.bits, size);
    }
    return emitter_.offset(pointer, fixed);
}

Lanes Decoder::decode_load(const llvm::LoadInst& load) {
    const Type type = type_of(load.getType());
    const std::size_t count = lanes_in(load.getType());
    const Register pointer = confined(load.getPointerOperand());
    if (count == 1 && type.bits >= 32 && type.kind != Type::Kind::pointer && is_polling(load))
        return {lower_polling_load(emitter_, pointer, type)};
    const auto named = ir_.named_lanes.find(&load);
    if (named == ir_.named_lanes.end() || named->second == low_bits(count))
        return emitter_.load(pointer, type, count, load.getAlign().value());
    return for_lanes(count, [&](auto lane) -> Register {
        const std::uint64_t offset = lane * type.bytes();
        if ((named->second >> lane & 1) == 0)
            return 0;
        return emitter_.load(emitter_.offset(pointer, offset), type, 1, alignment_at(load.getAlign(), offset))[0];
    });
}

void Decoder::decode_store(const llvm::StoreInst& store) {
    const Value value = value_of(store.getValueOperand());
    const Register pointer = confined(store.getPointerOperand());
    const auto named = ir_.named_lanes.find(&store);
    if (named == ir_.named_lanes.end())
        return emitter_.store(pointer, value, store.getAlign().value());
    for (std::size_t lane = 0; lane < value.lanes.size(); ++lane) {
        const std::uint64_t offset = lane * value.type.bytes();
        if ((named->second >> lane & 1) != 0)
            emitter_.store(emitter_.offset(pointer, offset), {value.type, {value.lanes[lane]}},
                           alignment_at(store.getAlign(), offset));
    }
}

Lanes Decoder::decode(const llvm::Instruction& instruction) {
    if (const auto* binary = llvm::dyn_cast<llvm::BinaryOperator>(&instruction))
        return binary->getType()->isFPOrFPVectorTy() ? decode_real(*binary) : decode_integer(*binary);
    if (const auto* cast = llvm::dyn_cast<llvm::CastInst>(&instruction)) {
        const auto takes_index = [](const llvm::User* user) { return llvm::isa<llvm::GetElementPtrInst>(user); };
        return llvm::isa<llvm::SExtInst>(cast) && llvm::all_of(cast->users(), takes_index) ? Lanes{}
                                                                                           : decode_cast(*cast);
    }
    switch (instruction.getOpcode()) {
    case Opcode::ICmp:
    case Opcode::FCmp:
        return decode_comparison(llvm::cast<llvm::CmpInst>(instruction));
    case Opcode::ExtractElement:
    case Opcode::InsertElement:
    case Opcode::ShuffleVector:
        return decode_lanes(instruction);
    case Opcode::GetElementPtr:
        return {decode_address(llvm::cast<llvm::GetElementPtrInst>(instruction))};
    case Opcode::Load:
        return decode_load(llvm::cast<llvm::LoadInst>(instruction));
    case Opcode::Store:
        decode_store(llvm::cast<llvm::StoreInst>(instruction));
        return {};
    case Opcode::Call:
        return decode_call(llvm::cast<llvm::CallInst>(instruction));
    case Opcode::Freeze:
        if (!ir_.unset_values.contains(&instruction))
            return value_of(instruction.getOperand(0)).lanes;
        return instruction.use_empty() ? Lanes{} : unset_value(instruction);
    case Opcode::FNeg: {
        const Value value = value_of(instruction.getOperand(0));
        const Register sign = emitter_.real_constant(-0.0, value.type);
        return for_lanes(value.lanes.size(), [&](auto lane) {
            return emitter_.emit(Op::bit_xor, value.type.bits, value.lanes[lane], sign);
        });
    }
    case Opcode::Select: {
        const std::array in{value_of(instruction.getOperand(0)), value_of(instruction.getOperand(1)),
                            value_of(instruction.getOperand(2))};
        return for_lanes(in[1].lanes.size(), [&](auto lane) {
            return emitter_.emit(Op::select, 64, in[0].lane(lane), in[1].lane(lane), in[2].lane(lane));
        });
    }
    case Opcode::Alloca: {
        const auto& variable = llvm::cast<llvm::AllocaInst>(instruction);
        if (variable.isArrayAllocation())
            throw Unsupported("an array whose size is not constant");
        const std::uint32_t index = own_variable(variable, variable.getAllocatedType(), variable.getAlign().value());
        if (declarations_[&variable] == nullptr)
            emitter_.append({.op = Op::declare, .extra = index});
        return {pointer_to(index)};
    }
    default:
        throw Unsupported(std::string("a built-in of Clang's own, which becomes LLVM's '") +
                          instruction.getOpcodeName() + "'");
    }
}

} // namespace clport::simulator
