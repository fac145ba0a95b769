#include "backends/simulator/compile/ir.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace clport::simulator {
namespace {

void expand_constants(llvm::Instruction& user) {
    for (llvm::Use& operand : user.operands()) {
        if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(operand.get())) {
            auto* phi = llvm::dyn_cast<llvm::PHINode>(&user);
            llvm::Instruction* expanded =
                expression->getAsInstruction(phi != nullptr ? phi->getIncomingBlock(operand)->getTerminator() : &user);
            expanded->setDebugLoc(user.getDebugLoc());
            operand.set(expanded);
            expand_constants(*expanded);
        }
    }
}

/// Clang reads `v.x` by loading all of `v`, and writes it by loading and storing all. Other work-items may be using
/// the other lanes, rightly.
void find_named_lanes(const llvm::LoadInst& load, Ir& ir) {
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(load.getType());
    const auto* user = load.hasOneUse() ? llvm::dyn_cast<llvm::Instruction>(load.user_back()) : nullptr;
    if (vector == nullptr || user == nullptr || user->getOperand(0) != &load)
        return;
    const auto* store = user->hasOneUse() ? llvm::dyn_cast<llvm::StoreInst>(user->user_back()) : nullptr;
    const bool is_written_back = store != nullptr && store->getPointerOperand() == load.getPointerOperand();
    const auto count = static_cast<int>(vector->getNumElements());
    std::uint32_t read = 0;
    std::uint32_t written = 0;
    if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(user)) {
        for (int lane = 0; lane < std::ssize(shuffle->getShuffleMask()); ++lane) {
            const int source = shuffle->getMaskValue(lane);
            if (is_written_back && source == lane)
                continue;
            written |= 1U << lane;
            read |= source >= 0 && source < count ? 1U << source : 0;
        }
    } else if (llvm::isa<llvm::ExtractElementInst, llvm::InsertElementInst>(user)) {
        const auto* index = llvm::dyn_cast<llvm::ConstantInt>(user->getOperand(user->getNumOperands() - 1));
        const bool is_insertion = llvm::isa<llvm::InsertElementInst>(user);
        if (index == nullptr || index->uge(count) || (is_insertion && !is_written_back))
            return;
        (is_insertion ? written : read) = 1U << index->getZExtValue();
    } else {
        return;
    }
    ir.named_lanes[&load] = read;
    if (is_written_back && written != 0)
        ir.named_lanes[store] = written;
}

/// Promotion would let any value stand for an unset variable. So each is first given a value that nothing can see
/// through, at the start of the function and wherever its declaration is passed.
void promote_variables(llvm::Function& function, Ir& ir) {
    std::vector<llvm::AllocaInst*> variables;
    std::map<const llvm::Value*, llvm::DbgDeclareInst*> declarations;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        if (variable != nullptr && !variable->getAllocatedType()->isAggregateType() &&
            llvm::isAllocaPromotable(variable))
            variables.push_back(variable);
        if (auto* declaration = llvm::dyn_cast<llvm::DbgDeclareInst>(&instruction))
            declarations[declaration->getAddress()] = declaration;
    }
    for (llvm::AllocaInst* variable : variables) {
        llvm::Instruction* start = variable->getNextNode();
        auto* unset = new llvm::FreezeInst(llvm::PoisonValue::get(variable->getAllocatedType()), "", start);
        new llvm::StoreInst(unset, variable, start);
        llvm::DbgDeclareInst* declaration = declarations[variable];
        ir.unset_values[unset] = declaration != nullptr ? declaration->getVariable() : nullptr;
        if (declaration == nullptr)
            continue;
        if (!declaration->getVariable()->isParameter())
            new llvm::StoreInst(unset, variable, declaration);
        declaration->eraseFromParent();
    }
    // What promotion removes must leave no entry, since a later instruction may get its address.
    for (const llvm::AllocaInst* variable : variables) {
        for (const llvm::User* user : variable->users())
            ir.named_lanes.erase(llvm::cast<llvm::Instruction>(user));
    }
    llvm::DominatorTree dominators(function);
    llvm::PromoteMemToReg(variables, dominators);
}

} // namespace

void prepare(Ir& ir) {
    for (llvm::Function& function : *ir.module) {
        if (function.isDeclaration())
            continue;
        llvm::EliminateUnreachableBlocks(function);
        for (llvm::Instruction& instruction : llvm::instructions(function)) {
            expand_constants(instruction);
            if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
                find_named_lanes(*load, ir);
        }
        promote_variables(function, ir);
        for (llvm::BasicBlock& block : llvm::make_early_inc_range(function))
            llvm::MergeBlockIntoPredecessor(&block);
    }
}

} // namespace clport::simulator
