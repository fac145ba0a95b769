#include "backends/clang/flow/memory/first_reads.hpp"

#include "backends/clang/flow/memory/memory_events.hpp"

namespace clport::flow {

using namespace clang;

namespace {

/// In another block than the read.
bool has_write_above(const MemoryEvents& events, const MemoryEvent& read, const ASTContext& ast) {
    const auto is_one = [&](const MemoryEvent& event) {
        return event.kind == MemoryEvent::Kind::write && event.where != nullptr && (event.bytes & read.bytes).any() &&
               is_above(event, read, ast);
    };
    return llvm::any_of(events, [&](const auto& block) {
        return llvm::any_of(block.second, is_one) &&
               llvm::none_of(block.second, [&](const MemoryEvent& event) { return &event == &read; });
    });
}

/// The first read that finds a part unset, or else those that some branch leaves without a value.
std::vector<FirstRead> weaker_reads(const VarDecl& variable, const WrittenBytes& analysis) {
    const ASTContext& ast = variable.getASTContext();
    const Bytes outside = ~byte_range(0, size_of(variable.getType(), ast));
    const MemoryEvent* partial = nullptr;
    const Expr* unset = nullptr;
    std::vector<FirstRead> branches;
    analysis.for_each([&](const MemoryEvent& event, const CFGBlock& block, const Bytes& written) {
        if (event.kind == MemoryEvent::Kind::read && !event.resolve) {
            if (auto edges = analysis.unset_edges(event, block); !edges.empty())
                branches.push_back({&variable, event.where, event.inner_read, false, std::move(edges)});
        } else if (event.kind == MemoryEvent::Kind::probe && !(written | outside).all() &&
                   (partial == nullptr || is_above(event, *partial, ast))) {
            if (const Expr* read = event.find_unset(written | outside))
                std::tie(partial, unset) = std::pair(&event, read);
        }
    });
    if (partial != nullptr)
        return {{&variable, partial->where, unset != partial->where ? unset : nullptr, true, {}}};
    // The graph lists its blocks from the last to the first.
    return {branches.rbegin(), branches.rend()};
}

} // namespace

std::vector<FirstRead> FirstReads::of(const FunctionDecl& function) {
    std::vector<Storage> storages;
    for (const VarDecl* variable : functions_.body(function).unset_variables) {
        const bool is_event = functions_.ast().getBaseElementType(variable->getType())->isOpenCLSpecificType();
        if (!variable->isStaticLocal() && !variable->hasExternalStorage() && !is_event &&
            size_of(variable->getType(), functions_.ast()) > 0)
            storages.push_back({variable});
    }
    auto all = storages.empty() ? std::nullopt : events_in(functions_, callees_, function, storages);
    if (!all)
        return {};

    std::vector<FirstRead> found;
    for (const Storage& storage : storages) {
        MemoryEvents& events = all->by_storage[storage];
        if (events.empty())
            continue;
        const UnsetRead first = first_unset_read(all->graph, events, functions_.ast());
        // Another work-item may have taken the branch that writes local memory.
        const bool is_shared = is_local(storage.variable->getType());
        if (first.event != nullptr && !(is_shared && has_write_above(events, *first.event, functions_.ast())))
            found.push_back({storage.variable, first.event->where, first.event->inner_read, false, {}});
        else if (!is_shared)
            append(found, weaker_reads(*storage.variable, first.written));
    }
    return found;
}

} // namespace clport::flow
