#pragma once

#include "backends/simulator/code/emitter.hpp"
#include "protocol/source.hpp"
#include "support/text.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace clport::simulator {

/// LLVM's IR of a program, with what the source says and the IR does not.
struct Ir {
    llvm::LLVMContext context;
    std::unique_ptr<llvm::Module> module;
    Source source;
    MathRules rules;
    /// By line, column and LLVM's opcode, whether all such arithmetic on vectors there is signed. Clang marks none.
    std::map<std::tuple<unsigned, unsigned, unsigned>, bool> signed_vectors;
    /// The lanes that the source names in a load or store of a vector, where that is not all.
    std::map<const llvm::Instruction*, std::uint32_t> named_lanes;
    /// For each value that stands for an unset variable, that variable; null for one of the compiler's own.
    std::map<const llvm::Value*, const llvm::DILocalVariable*> unset_values;

    Place place_of(const llvm::DIFile* file, unsigned line, unsigned column = 0) const;
};

/// Moves variables to registers, and leaves nothing but instructions for the decoder. It optimises nothing away.
void prepare(Ir& ir);

} // namespace clport::simulator
