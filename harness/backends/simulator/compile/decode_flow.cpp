#include "backends/simulator/compile/decoder.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace clport::simulator {
namespace {

/// In the order of the source, but each after those that dominate it, and so after the values that it uses.
std::vector<const llvm::BasicBlock*> blocks_in_order(const llvm::Function& function,
                                                     const llvm::DominatorTree& dominators) {
    std::vector<const llvm::BasicBlock*> order;
    std::set<const llvm::BasicBlock*> placed;
    for (const llvm::BasicBlock& block : function) {
        const auto end = std::ssize(order);
        for (const auto* node = dominators.getNode(&block); node != nullptr && placed.insert(node->getBlock()).second;
             node = node->getIDom())
            order.insert(order.begin() + end, node->getBlock());
    }
    return order;
}

unsigned required_sub_group_size(const llvm::Function& kernel) {
    if (const llvm::MDNode* node = kernel.getMetadata("intel_reqd_sub_group_size"))
        return llvm::mdconst::extract<llvm::ConstantInt>(node->getOperand(0))->getZExtValue();
    // The declarations of Qualcomm's targets turn its attribute into an annotation.
    const llvm::GlobalVariable* annotations = kernel.getParent()->getNamedGlobal("llvm.global.annotations");
    for (unsigned at = 0; annotations != nullptr && at < annotations->getInitializer()->getNumOperands(); ++at) {
        const auto* annotation = llvm::cast<llvm::User>(annotations->getInitializer()->getOperand(at));
        const auto* holder = llvm::dyn_cast<llvm::GlobalVariable>(annotation->getOperand(1)->stripPointerCasts());
        const auto* text =
            holder != nullptr ? llvm::dyn_cast<llvm::ConstantDataArray>(holder->getInitializer()) : nullptr;
        if (text != nullptr && text->isCString() && annotation->getOperand(0)->stripPointerCasts() == &kernel)
            return text->getAsCString() == "half" ? 64 : text->getAsCString() == "full" ? 128 : 0;
    }
    return 0;
}

} // namespace

void Decoder::add_kernel(const std::string& name) {
    const llvm::Function* found = ir_.module->getFunction(name);
    if (found == nullptr || found->isDeclaration())
        throw Unsupported("the kernel '" + name + "', which has no body");
    const Entry& entry = function(*found);
    Kernel& kernel = program_.kernels[name] = {*entry.start, entry.parameters, {}, required_sub_group_size(*found)};
    for (const llvm::Argument& argument : found->args())
        kernel.parameter_names.push_back(argument.getName().str());
}

const Decoder::Entry& Decoder::function(const llvm::Function& function) {
    const auto [found, is_new] = functions_.try_emplace(&function);
    Entry& entry = found->second;
    if (!is_new && !entry.start)
        throw Unsupported("recursion, as in '" + demangled(function).first + "'");
    if (!is_new)
        return entry;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
        if (const auto* declaration = llvm::dyn_cast<llvm::DbgDeclareInst>(&instruction))
            declarations_[declaration->getAddress()] = declaration->getVariable();
        const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        if (const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
            callee != nullptr && !callee->isDeclaration())
            this->function(*callee);
    }
    decode_body(function, entry);
    return entry;
}

void Decoder::decode_body(const llvm::Function& function, Entry& entry) {
    const llvm::DISubprogram* source = function.getSubprogram();
    emitter_.move_to(source != nullptr ? ir_.place_of(source->getFile(), source->getLine()) : Place{});
    entry.start = emitter_.position();
    entry.result = emitter_.fresh(lanes_in(function.getReturnType()));
    for (const llvm::Argument& argument : function.args()) {
        Lanes& lanes = values_[&argument] = entry.parameters.emplace_back(fresh_value(argument.getType())).lanes;
        if (llvm::Type* type = argument.getParamByValType()) {
            const Register copy =
                pointer_to(own_variable(argument, type, argument.getParamAlign().valueOrOne().value()));
            emitter_.append(
                {.op = Op::copy, .a = copy, .b = lanes[0], .c = emitter_.constant(layout_.getTypeAllocSize(type))});
            lanes = {copy};
        }
    }
    for (const llvm::BasicBlock& block : function) {
        for (const llvm::PHINode& phi : block.phis())
            values_[&phi] = fresh_value(phi.getType()).lanes;
    }
    const llvm::DominatorTree dominators(const_cast<llvm::Function&>(function));
    loops_ = llvm::LoopInfo(dominators);
    counters_.clear();
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
        if (!is_convergent(instruction))
            continue;
        entry.is_convergent = true;
        for (const llvm::Loop* loop = loops_.getLoopFor(instruction.getParent());
             loop != nullptr && !counters_.contains(loop); loop = loop->getParentLoop())
            counters_[loop] = emitter_.fresh(1)[0];
    }
    for (const llvm::BasicBlock* block : blocks_in_order(function, dominators))
        decode_block(*block, entry);
    for (const auto& [position, target, block] : std::exchange(links_, {}))
        program_.code[position].*target = starts_.at(block);
}

void Decoder::decode_block(const llvm::BasicBlock& block, const Entry& entry) {
    starts_[&block] = emitter_.position();
    std::uint32_t cost = 0;
    for (const llvm::Instruction& instruction : block) {
        if (llvm::isa<llvm::PHINode>(instruction))
            continue;
        if (const llvm::DILocation* at = instruction.getDebugLoc()) {
            if (const Place place = ir_.place_of(at->getFile(), at->getLine(), at->getColumn()); !place.file.empty())
                emitter_.move_to(place);
        }
        cost += llvm::isa<llvm::FreezeInst, llvm::DbgInfoIntrinsic, llvm::AllocaInst>(instruction) ? 0 : 1;
        const Position start = emitter_.position();
        if (instruction.isTerminator())
            decode_terminator(instruction, entry, cost);
        else
            values_[&instruction] = decode(instruction);
        for (Position position = start; position < emitter_.position() && is_convergent(instruction); ++position) {
            for (const llvm::Loop* loop = loops_.getLoopFor(&block); loop != nullptr; loop = loop->getParentLoop())
                program_.iterations[position].push_back(counters_.at(loop));
        }
        if (emitter_.position() > start && program_.code[start].op == Op::declare)
            cost += program_.variables[program_.code[start].extra].size / 256;
    }
}

bool Decoder::is_convergent(const llvm::Instruction& instruction) const {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee == nullptr || callee->isIntrinsic())
        return false;
    if (!callee->isDeclaration())
        return functions_.at(callee).is_convergent;
    const std::string name = demangled(*callee).first;
    return name.ends_with("barrier") || name.starts_with("work_group_") || name.starts_with("sub_group_reduce_") ||
           name.starts_with("sub_group_scan_") || name.starts_with("async_work_group_") ||
           is_among(name, "wait_group_events sub_group_all sub_group_any sub_group_broadcast");
}

void Decoder::count_iterations(const llvm::BasicBlock& from, const llvm::BasicBlock& to) {
    const auto counted = counters_.find(loops_.getLoopFor(&to));
    if (counted == counters_.end() || counted->first->getHeader() != &to)
        return;
    const auto [loop, counter] = *counted;
    emitter_.append(
        {.op = Op::add, .to = counter, .a = loop->contains(&from) ? counter : 0, .b = emitter_.constant(1)});
}

void Decoder::move_phis(const llvm::BasicBlock& from, const llvm::BasicBlock& to) {
    count_iterations(from, to);
    std::vector<std::pair<Register, Register>> moves;
    std::set<Register> targets;
    for (const llvm::PHINode& phi : to.phis()) {
        const Lanes sources = value_of(phi.getIncomingValueForBlock(&from)).lanes;
        for (std::size_t lane = 0; lane < sources.size(); ++lane) {
            if (const Register target = values_.at(&phi)[lane]; target != sources[lane]) {
                moves.emplace_back(target, sources[lane]);
                targets.insert(target);
            }
        }
    }
    // All take their values at once.
    for (auto& [target, source] : moves) {
        if (targets.contains(source))
            source = emitter_.emit(Op::move, 64, source);
    }
    for (const auto& [target, source] : moves)
        emitter_.move(target, source);
}

void Decoder::link(Position branch, Register Instruction::*target, const llvm::BasicBlock& from,
                   const llvm::BasicBlock& to) {
    const Position moves = emitter_.position();
    move_phis(from, to);
    if (emitter_.position() == moves) {
        links_.emplace_back(branch, target, &to);
        return;
    }
    program_.code[branch].*target = moves;
    links_.emplace_back(emitter_.position(), &Instruction::b, &to);
    emitter_.append({.op = Op::jump});
}

void Decoder::decode_terminator(const llvm::Instruction& terminator, const Entry& entry, std::uint32_t cost) {
    const llvm::BasicBlock& block = *terminator.getParent();
    const auto branch_on = [&](Register condition) {
        emitter_.append({.op = Op::branch, .a = condition, .extra = std::exchange(cost, 0)});
        return emitter_.position() - 1;
    };
    const auto jump_to = [&](const llvm::BasicBlock& to) {
        move_phis(block, to);
        links_.emplace_back(emitter_.position(), &Instruction::b, &to);
        emitter_.append({.op = Op::jump, .extra = cost});
    };
    if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator)) {
        if (branch->isUnconditional())
            return jump_to(*branch->getSuccessor(0));
        const Position position = branch_on(scalar(branch->getCondition()));
        link(position, &Instruction::b, block, *branch->getSuccessor(0));
        link(position, &Instruction::c, block, *branch->getSuccessor(1));
    } else if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator)) {
        for (const auto& one : choice->cases()) {
            const Position position =
                branch_on(emitter_.emit(Op::equal, 64, scalar(choice->getCondition()), scalar(one.getCaseValue())));
            link(position, &Instruction::b, block, *one.getCaseSuccessor());
            program_.code[position].c = emitter_.position();
        }
        jump_to(*choice->getDefaultDest());
    } else if (const auto* leave = llvm::dyn_cast<llvm::ReturnInst>(&terminator)) {
        for (std::size_t lane = 0; lane < entry.result.size(); ++lane)
            emitter_.move(entry.result[lane], value_of(leave->getReturnValue()).lanes[lane]);
        emitter_.append({.op = Op::leave, .extra = cost});
    } else if (llvm::isa<llvm::UnreachableInst>(terminator)) {
        emitter_.append({.op = Op::trap});
    } else {
        throw Unsupported("a computed jump");
    }
}

} // namespace clport::simulator
