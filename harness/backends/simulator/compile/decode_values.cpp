#include "backends/simulator/compile/decoder.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/ValueSymbolTable.h>

#include <cstring>

namespace clport::simulator {
namespace {

constexpr std::uint64_t largest_variable = std::uint64_t{1} << 30;

Space space_numbered(unsigned address_space) {
    return address_space == 2 ? Space::constant : address_space == 3 ? Space::local : Space::global;
}

/// Whether the instruction takes the address of an array in a struct. A last one of one element stands for any number.
bool is_array_member(const llvm::GetElementPtrInst& address) {
    const auto* array = llvm::dyn_cast<llvm::ArrayType>(address.getResultElementType());
    const llvm::StructType* holder = nullptr;
    for (auto step = llvm::gep_type_begin(address); step != llvm::gep_type_end(address); ++step)
        holder = step.getStructTypeOrNull();
    if (array == nullptr || holder == nullptr)
        return false;
    const auto field = llvm::cast<llvm::ConstantInt>(address.getOperand(address.getNumIndices()))->getZExtValue();
    return array->getNumElements() > 1 || llvm::any_of(holder->elements().drop_front(field + 1), [](llvm::Type* later) {
               // Clang pads a struct with an array of bytes.
               return !later->isArrayTy() || !later->getArrayElementType()->isIntegerTy(8);
           });
}

/// Clang names the instruction after the member, and LLVM adds a number where that name is taken.
std::string member_name(const llvm::GetElementPtrInst& address) {
    for (llvm::StringRef name = address.getName(); !name.empty() && llvm::isDigit(name.back());) {
        name = name.drop_back();
        if (address.getFunction()->getValueSymbolTable()->lookup(name) != nullptr)
            return name.str();
    }
    return address.hasName() ? address.getName().str() : "member";
}

} // namespace

Type Decoder::type_of(const llvm::Type* type) const {
    type = type->getScalarType();
    if (type->isPointerTy())
        return {Type::Kind::pointer, static_cast<std::uint8_t>(program_.address_bits)};
    const auto bits = static_cast<unsigned>(type->getScalarSizeInBits());
    if (type->isHalfTy() || type->isFloatTy() || type->isDoubleTy())
        return real_type(bits);
    if (type->isIntegerTy() && (bits == 1 || bits == 8 || bits == 16 || bits == 32 || bits == 64))
        return unsigned_type(bits);
    if (type->isVoidTy())
        return {};
    throw Unsupported(type->isAggregateType() ? "a built-in of Clang's own that gives a struct"
                                              : "numbers of a width that OpenCL C does not have");
}

std::size_t Decoder::lanes_in(const llvm::Type* type) {
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    if (vector != nullptr && vector->getNumElements() > 16)
        throw Unsupported("vectors of more than 16 components");
    return vector != nullptr ? vector->getNumElements() : type->isVoidTy() ? 0 : 1;
}

Slot Decoder::constant_slot(const llvm::Constant* constant) {
    if (const auto* integer = llvm::dyn_cast_or_null<llvm::ConstantInt>(constant))
        return {integer->getZExtValue()};
    if (const auto* real = llvm::dyn_cast_or_null<llvm::ConstantFP>(constant))
        return {real->getValueAPF().bitcastToAPInt().getZExtValue()};
    if (llvm::isa_and_nonnull<llvm::UndefValue>(constant))
        return {0, unset_doubt(0)};
    if (constant != nullptr && constant->getType()->isPointerTy()) {
        llvm::APInt offset(program_.address_bits, 0);
        const llvm::Value* base = constant->stripAndAccumulateConstantOffsets(layout_, offset, true);
        if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(base))
            return {static_cast<Bits>(offset.getSExtValue()), 0, global_variable(*global)};
        // A block holds its function's address, and is called by name all the same.
        if (llvm::isa<llvm::ConstantPointerNull, llvm::Function>(base))
            return {offset.getZExtValue()};
    }
    throw Unsupported("a constant that is computed from an address");
}

Value Decoder::value_of(const llvm::Value* value) {
    Value result{type_of(value->getType())};
    if (const auto* constant = llvm::dyn_cast<llvm::Constant>(value)) {
        result.lanes = for_lanes(lanes_in(value->getType()), [&](unsigned lane) {
            return emitter_.constant(
                constant_slot(value->getType()->isVectorTy() ? constant->getAggregateElement(lane) : constant));
        });
    } else {
        result.lanes = values_.at(value);
    }
    return result;
}

void Decoder::write_contents(const llvm::Constant* constant, std::uint32_t variable, std::uint64_t offset) {
    llvm::Type* type = constant->getType();
    if (constant->isNullValue() || llvm::isa<llvm::UndefValue>(constant))
        return;
    if (const auto* numbers = llvm::dyn_cast<llvm::ConstantDataSequential>(constant)) {
        const llvm::StringRef bytes = numbers->getRawDataValues();
        std::memcpy(&program_.variables[variable].contents[offset], bytes.data(), bytes.size());
    } else if (const auto* parts = llvm::dyn_cast<llvm::ConstantAggregate>(constant)) {
        auto* record = llvm::dyn_cast<llvm::StructType>(type);
        for (unsigned at = 0; at < parts->getNumOperands(); ++at) {
            const llvm::Constant* part = parts->getOperand(at);
            write_contents(part, variable,
                           offset + (record != nullptr
                                         ? layout_.getStructLayout(record)->getElementOffset(at)
                                         : at * layout_.getTypeAllocSize(part->getType()).getFixedValue()));
        }
    } else if (const Slot slot = constant_slot(constant); slot.object != 0) {
        program_.variables[variable].pointers[offset] = slot;
    } else {
        std::memcpy(&program_.variables[variable].contents[offset], &slot.bits, type_of(type).bytes());
    }
}

std::uint32_t Decoder::add_variable(Variable variable, llvm::Type* type) {
    variable.size = layout_.getTypeAllocSize(type);
    if (variable.size > largest_variable && variable.member_start == 0)
        throw Unsupported("a variable of more than 1 GiB");
    while (type->isArrayTy())
        type = type->getArrayElementType();
    variable.element_size = std::max<std::uint64_t>(layout_.getTypeAllocSize(type), 1);
    program_.variables.push_back(std::move(variable));
    return static_cast<std::uint32_t>(program_.variables.size() - 1);
}

std::uint32_t Decoder::global_variable(const llvm::GlobalVariable& global) {
    if (const auto known = variables_.find(&global); known != variables_.end())
        return known->second;
    Variable variable{.name = global.getName().str(),
                      .space = space_numbered(global.getAddressSpace()),
                      .alignment = global.getAlign().valueOrOne().value()};
    if (!global.hasInitializer())
        throw Unsupported("the variable '" + variable.name + "', which is never defined");
    llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> described;
    global.getDebugInfo(described);
    if (const llvm::DIGlobalVariable* source = described.empty() ? nullptr : described[0]->getVariable()) {
        variable.name = source->getName().empty() ? "a string" : source->getName().str();
        variable.place = ir_.place_of(source->getFile(), source->getLine());
    }
    const std::uint32_t index = variables_[&global] = add_variable(variable, global.getValueType());
    if (variable.space != Space::local) {
        program_.variables[index].contents.resize(program_.variables[index].size);
        write_contents(global.getInitializer(), index, 0);
    }
    return index;
}

std::uint32_t Decoder::own_variable(const llvm::Value& address, llvm::Type* type, std::uint64_t alignment) {
    Variable variable{.name = "a temporary", .alignment = alignment};
    if (const llvm::DILocalVariable* source = declarations_[&address]) {
        variable.name = source->getName().str();
        variable.place = ir_.place_of(source->getFile(), source->getLine());
    }
    return variables_[&address] = add_variable(variable, type);
}

Lanes Decoder::unset_value(const llvm::Instruction& marker) {
    Variable variable{.name = "the result of " + demangled(*marker.getFunction()).first, .is_promoted = true};
    if (const llvm::DILocalVariable* source = ir_.unset_values.at(&marker)) {
        variable.name = source->getName().str();
        variable.place = ir_.place_of(source->getFile(), source->getLine());
    }
    const std::uint32_t index = add_variable(variable, marker.getType());
    Lanes lanes(lanes_in(marker.getType()), emitter_.constant(Slot{0, unset_doubt(index)}));
    return lanes;
}

Register Decoder::confined(const llvm::Value* pointer) {
    for (const llvm::Value* step = pointer; llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst>(step);
         step = llvm::cast<llvm::Instruction>(step)->getOperand(0)) {
        const auto* member = llvm::dyn_cast<llvm::GetElementPtrInst>(step);
        if (member == nullptr || !is_array_member(*member))
            continue;
        const std::uint32_t index = add_variable({.name = member_name(*member), .member_start = emitter_.fresh(1)[0]},
                                                 member->getResultElementType());
        return emitter_.emit(Op::confine, program_.address_bits, scalar(pointer), scalar(member), 0, index);
    }
    return scalar(pointer);
}

} // namespace clport::simulator
