#pragma once

// Turns LLVM's IR into a Program. decode_values.cpp has constants and variables, decode_flow.cpp functions and blocks,
// decode_instructions.cpp what is in a block, and decode_calls.cpp the calls.

#include "backends/simulator/builtins/builtins.hpp"
#include "backends/simulator/compile/ir.hpp"

#include <llvm/Analysis/LoopInfo.h>

#include <set>
#include <unordered_map>

namespace clport::simulator {

/// Every function throws Unsupported.
class Decoder {
public:
    Decoder(const Ir& ir, Program& program)
        : ir_(ir), layout_(ir.module->getDataLayout()), program_(program), emitter_(program, ir.rules) {}

    void add_kernel(const std::string& name);

private:
    struct Entry {
        /// Nothing while its callees are being decoded.
        std::optional<Position> start;
        std::vector<Value> parameters;
        Lanes result;
        bool is_convergent = false;
    };

    Type type_of(const llvm::Type* type) const;
    static std::size_t lanes_in(const llvm::Type* type);
    Value fresh_value(const llvm::Type* type) { return {type_of(type), emitter_.fresh(lanes_in(type))}; }
    Value value_of(const llvm::Value* value);
    Register scalar(const llvm::Value* value) { return value_of(value).lanes[0]; }
    Slot constant_slot(const llvm::Constant* constant);
    void write_contents(const llvm::Constant* constant, std::uint32_t variable, std::uint64_t offset);
    std::uint32_t add_variable(Variable variable, llvm::Type* type);
    std::uint32_t global_variable(const llvm::GlobalVariable& global);
    std::uint32_t own_variable(const llvm::Value& address, llvm::Type* type, std::uint64_t alignment);
    Register pointer_to(std::uint32_t variable) { return emitter_.constant(Slot{0, 0, variable}); }
    Lanes unset_value(const llvm::Instruction& marker);
    /// A pointer for one access or call, which must stay within the struct's array that it came from, if any.
    Register confined(const llvm::Value* pointer);

    const Entry& function(const llvm::Function& function);
    void decode_body(const llvm::Function& function, Entry& entry);
    void decode_block(const llvm::BasicBlock& block, const Entry& entry);
    void decode_terminator(const llvm::Instruction& terminator, const Entry& entry, std::uint32_t cost);
    /// Aims a target of the last instruction at `to`, by way of the moves for its phi nodes.
    void link(Position branch, Register Instruction::*target, const llvm::BasicBlock& from, const llvm::BasicBlock& to);
    void move_phis(const llvm::BasicBlock& from, const llvm::BasicBlock& to);

    /// Whether all of a group or a sub-group must make the call, and so in the same iteration of every loop.
    bool is_convergent(const llvm::Instruction& instruction) const;
    void count_iterations(const llvm::BasicBlock& from, const llvm::BasicBlock& to);

    Lanes decode(const llvm::Instruction& instruction);
    Lanes decode_integer(const llvm::BinaryOperator& instruction);
    Lanes decode_real(const llvm::BinaryOperator& instruction);
    Lanes decode_comparison(const llvm::CmpInst& instruction);
    Lanes decode_cast(const llvm::CastInst& instruction);
    Lanes decode_lanes(const llvm::Instruction& instruction);
    Register decode_address(const llvm::GetElementPtrInst& instruction);
    Lanes decode_load(const llvm::LoadInst& load);
    void decode_store(const llvm::StoreInst& store);

    Lanes decode_call(const llvm::CallInst& call);
    Lanes decode_intrinsic(const llvm::CallInst& call);
    Lanes decode_multiply_add(const llvm::CallInst& call);
    Call builtin_call(const llvm::CallInst& call);

    const Ir& ir_;
    const llvm::DataLayout& layout_;
    Program& program_;
    Emitter emitter_;
    std::map<const llvm::Function*, Entry> functions_;
    std::unordered_map<const llvm::Value*, Lanes> values_;
    std::unordered_map<const llvm::Value*, std::uint32_t> variables_;
    std::unordered_map<const llvm::Value*, const llvm::DILocalVariable*> declarations_;
    std::unordered_map<const llvm::BasicBlock*, Position> starts_;
    /// Of the function that is being decoded, with a counter for each loop that holds a convergent call.
    llvm::LoopInfo loops_;
    std::map<const llvm::Loop*, Register> counters_;
    /// Targets whose blocks may not have started yet.
    std::vector<std::tuple<Position, Register Instruction::*, const llvm::BasicBlock*>> links_;
};

/// The function's name in the source, and its parameters' types if they are mangled into it.
std::pair<std::string, Strings> demangled(const llvm::Function& function);

/// Whether the kernel uses a plain load as an atomic one: to wait for a flag, or to guess what an atomic operation in
/// the same function will find.
bool is_polling(const llvm::LoadInst& load);

} // namespace clport::simulator
