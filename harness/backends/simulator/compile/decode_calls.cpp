#include "backends/simulator/compile/decoder.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace clport::simulator {
namespace {

/// Reads a type such as "unsigned short vector[4] const AS1*".
void describe_operand(Operand& operand, const std::string& spelling) {
    static const std::map<std::string, Type> scalars{
        {"char", signed_type(8)}, {"short", signed_type(16)}, {"int", signed_type(32)}, {"long", signed_type(64)},
        {"half", real_type(16)},  {"float", real_type(32)},   {"double", real_type(64)}};
    operand.spelling = spelling;
    Type named;
    for (const std::string& word : words(replace_all(spelling, "*", " "))) {
        if (const auto found = scalars.find(word); found != scalars.end())
            named = found->second;
        if (word.starts_with("vector["))
            operand.pointee_lanes = std::stoi(word.substr(word.find('[') + 1));
    }
    if (contains(spelling, "unsigned"))
        named = unsigned_type(named.bits);
    operand.pointee = named;
    if (operand.type.kind == Type::Kind::unsigned_integer && named.is_signed())
        operand.type = signed_type(operand.type.bits);
}

/// Whether two addresses are computed alike.
bool is_same_address(const llvm::Value* one, const llvm::Value* other, int depth = 8) {
    one = one->stripPointerCasts();
    other = other->stripPointerCasts();
    const auto* first = llvm::dyn_cast<llvm::Instruction>(one);
    const auto* second = llvm::dyn_cast<llvm::Instruction>(other);
    if (one == other || depth == 0 || first == nullptr || second == nullptr || llvm::isa<llvm::PHINode>(first) ||
        !first->isSameOperationAs(second))
        return one == other;
    return std::equal(first->op_begin(), first->op_end(), second->op_begin(),
                      [&](const llvm::Use& a, const llvm::Use& b) { return is_same_address(a, b, depth - 1); });
}

/// Whether its result is the same after a stale guess, or it checks the guess.
bool tolerates_guess(const llvm::Function& function) {
    const std::string name = demangled(function).first;
    const auto has = [&](const char* part) { return contains(name, part); };
    return name.starts_with("atom") &&
           std::ranges::any_of(std::array{"xchg", "exchange", "_min", "_max", "_or", "_and"}, has);
}

} // namespace

std::pair<std::string, Strings> demangled(const llvm::Function& function) {
    const std::string text = llvm::demangle(function.getName().str());
    const std::size_t open = text.find('(');
    if (open == std::string::npos)
        return {text, {}};
    return {text.substr(0, open), split(replace_all(text.substr(open + 1, text.size() - open - 2), ", ", ","), ',')};
}

bool is_polling(const llvm::LoadInst& load) {
    const llvm::Function& function = *load.getFunction();
    if (load.getPointerAddressSpace() == 0 || load.getPointerAddressSpace() == 2)
        return false;
    const llvm::BasicBlock* block = load.getParent();
    const auto is_test = [](const llvm::User* user) { return llvm::isa<llvm::ICmpInst>(user); };
    const auto leads_back = [&](const llvm::BasicBlock* next) { return llvm::isPotentiallyReachable(next, block); };
    if (load.isVolatile() && llvm::any_of(load.users(), is_test) && llvm::any_of(llvm::successors(block), leads_back))
        return true;
    for (const llvm::Function& callee : *function.getParent()) {
        if (!callee.isDeclaration() || !callee.getName().contains("atom") || !tolerates_guess(callee))
            continue;
        for (const llvm::User* user : callee.users()) {
            const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
            if (call != nullptr && call->getFunction() == &function && call->arg_size() > 0 &&
                is_same_address(call->getArgOperand(0), load.getPointerOperand()))
                return true;
        }
    }
    return false;
}

Call Decoder::builtin_call(const llvm::CallInst& call) {
    const auto [name, spellings] = demangled(*call.getCalledFunction());
    Call builtin{name, {}, {type_of(call.getType()), Lanes(lanes_in(call.getType()))}, !call.use_empty()};
    for (unsigned at = 0; at < call.arg_size(); ++at) {
        Operand& operand = builtin.operands.emplace_back(Operand{value_of(call.getArgOperand(at))});
        if (operand.type.kind == Type::Kind::pointer && !name.starts_with("__to_"))
            operand.lanes = {confined(call.getArgOperand(at))};
        if (at < spellings.size())
            describe_operand(operand, spellings[at]);
    }
    return builtin;
}

Lanes Decoder::decode_multiply_add(const llvm::CallInst& call) {
    const std::array in{value_of(call.getArgOperand(0)), value_of(call.getArgOperand(1)),
                        value_of(call.getArgOperand(2))};
    const Type type = in[0].type;
    const auto* negation = llvm::dyn_cast<llvm::UnaryOperator>(call.getArgOperand(2));
    const auto* other =
        llvm::dyn_cast<llvm::BinaryOperator>(negation != nullptr ? negation->getOperand(0) : call.getArgOperand(2));
    return for_lanes(in[0].lanes.size(), [&](auto lane) {
        const Register sum = emitter_.multiply_add(type, in[0].lanes[lane], in[1].lanes[lane], in[2].lanes[lane]);
        // Of two products, Clang fuses the first, and another compiler may fuse the second.
        if (other != nullptr && other->getOpcode() == llvm::Instruction::FMul) {
            emitter_.offer_fusion(
                fused_multiply_add(type, negation != nullptr), value_of(other->getOperand(0)).lanes[lane],
                value_of(other->getOperand(1)).lanes[lane], program_.code.back().a, Fusion::Kind::across_statements);
        }
        return sum;
    });
}

Lanes Decoder::decode_intrinsic(const llvm::CallInst& call) {
    const auto operand = [&](unsigned at) { return scalar(call.getArgOperand(at)); };
    if (const auto* declaration = llvm::dyn_cast<llvm::DbgDeclareInst>(&call)) {
        if (llvm::isa_and_nonnull<llvm::AllocaInst>(declaration->getAddress()) &&
            !declaration->getVariable()->isParameter())
            emitter_.append({.op = Op::declare, .extra = variables_.at(declaration->getAddress())});
        return {};
    }
    if (llvm::isa<llvm::MemIntrinsic>(call)) {
        const bool is_fill = llvm::isa<llvm::MemSetInst>(call);
        emitter_.append({.op = is_fill ? Op::fill : Op::copy,
                         .a = confined(call.getArgOperand(0)),
                         .b = is_fill ? operand(1) : confined(call.getArgOperand(1)),
                         .c = operand(2)});
        return {};
    }
    switch (call.getIntrinsicID()) {
    case llvm::Intrinsic::fmuladd:
        return decode_multiply_add(call);
    case llvm::Intrinsic::expect:
    case llvm::Intrinsic::ptr_annotation:
        return {operand(0)};
    case llvm::Intrinsic::trap:
        emitter_.append({.op = Op::trap});
        return {};
    case llvm::Intrinsic::is_constant:
        return {0};
    default:
        if (llvm::cast<llvm::IntrinsicInst>(call).isAssumeLikeIntrinsic() && call.getType()->isVoidTy())
            return {};
    }
    // What __builtin_fabsf and its like become.
    static const std::map<std::string, std::string> other_names{{"minnum", "fmin"},    {"maxnum", "fmax"},
                                                                {"ctpop", "popcount"}, {"ctlz", "clz"},
                                                                {"cttz", "ctz"},       {"nearbyint", "rint"}};
    Call builtin = builtin_call(call);
    builtin.name = split(builtin.name, '.')[1];
    if (const auto found = other_names.find(builtin.name); found != other_names.end())
        builtin.name = found->second;
    if (builtin.name == "abs")
        builtin.operands[0].type.kind = Type::Kind::signed_integer;
    return lower_builtin(emitter_, builtin);
}

Lanes Decoder::decode_call(const llvm::CallInst& call) {
    const llvm::Function* callee = call.getCalledFunction();
    if (callee == nullptr)
        throw Unsupported(call.isInlineAsm() ? "inline assembly" : "a call through a pointer");
    if (callee->isIntrinsic())
        return decode_intrinsic(call);
    if (callee->isDeclaration()) {
        // A function of the user's that was never defined must not be taken for a built-in of its name.
        if (!callee->getName().startswith("_") && callee->getName() != "printf")
            throw Unsupported("a call of '" + callee->getName().str() + "', which has no body");
        return lower_builtin(emitter_, builtin_call(call));
    }
    const Entry& entry = functions_.at(callee);
    for (std::size_t at = 0; at < entry.parameters.size(); ++at) {
        Value argument = value_of(call.getArgOperand(at));
        // A pointer that comes back could outlive what it is confined to.
        if (argument.type.kind == Type::Kind::pointer && !call.getType()->isPointerTy())
            argument.lanes = {confined(call.getArgOperand(at))};
        for (std::size_t lane = 0; lane < argument.lanes.size(); ++lane)
            emitter_.move(entry.parameters[at].lanes[lane], argument.lanes[lane]);
    }
    emitter_.append({.op = Op::call, .b = *entry.start});
    return for_lanes(entry.result.size(), [&](auto lane) { return emitter_.emit(Op::move, 64, entry.result[lane]); });
}

} // namespace clport::simulator
