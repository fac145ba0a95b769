#include "backends/clang/flow/memory/written_bytes.hpp"

#include <llvm/ADT/MapVector.h>

#include <clang/Basic/SourceManager.h>

#include <utility>

namespace clport::flow {

using namespace clang;

WrittenBytes::WrittenBytes(const CFG& graph, const MemoryEvents& events, AtUnsetRead policy)
    : graph_(graph), events_(events), policy_(policy), before_(graph.getNumBlockIDs()) {
    before_[graph.getEntry().getBlockID()].emplace();
    std::vector<const CFGBlock*> pending{&graph.getEntry()};
    while (!pending.empty()) {
        const CFGBlock& block = *pending.back();
        pending.pop_back();
        const std::optional<Bytes> written = after(block);
        if (!written)
            continue;
        for (const CFGBlock* next : successors(block)) {
            std::optional<Bytes>& known = before_[next->getBlockID()];
            if (known && (*known | *written) == *known)
                continue;
            known = known.value_or(Bytes()) | *written;
            pending.push_back(next);
        }
    }
}

llvm::ArrayRef<MemoryEvent> WrittenBytes::events_of(const CFGBlock& block) const {
    const auto found = events_.find(block.getBlockID());
    return found != events_.end() ? llvm::ArrayRef<MemoryEvent>(found->second) : llvm::ArrayRef<MemoryEvent>();
}

bool WrittenBytes::apply(const MemoryEvent& event, Bytes& written) const {
    if (event.kind == MemoryEvent::Kind::write)
        written |= event.bytes;
    else if (event.kind == MemoryEvent::Kind::declaration)
        written.reset();
    return event.kind != MemoryEvent::Kind::read || policy_ == AtUnsetRead::go_on || (written & event.bytes).any();
}

std::optional<Bytes> WrittenBytes::after(const CFGBlock& block) const {
    std::optional<Bytes> written = before_[block.getBlockID()];
    for (const MemoryEvent& event : events_of(block)) {
        if (!written || !apply(event, *written))
            return std::nullopt;
    }
    return written;
}

void WrittenBytes::for_each(llvm::function_ref<void(const MemoryEvent&, const CFGBlock&, const Bytes&)> visit) const {
    for (const CFGBlock* block : graph_) {
        std::optional<Bytes> written = before_[block->getBlockID()];
        if (!written)
            continue;
        for (const MemoryEvent& event : events_of(*block)) {
            visit(event, *block, *written);
            if (!apply(event, *written))
                break;
        }
    }
}

std::vector<UnsetEdge> WrittenBytes::unset_edges(const MemoryEvent& read, const CFGBlock& block) const {
    // An earlier read has the finding, if there is one.
    const auto decides = [&](const MemoryEvent& event) {
        return event.kind != MemoryEvent::Kind::probe && (event.bytes & read.bytes).any();
    };
    if (&*llvm::find_if(events_of(block), decides) != &read)
        return {};
    // Backwards through the blocks all of whose successors lead to the read.
    llvm::MapVector<const CFGBlock*, llvm::SmallVector<const CFGBlock*, 2>> leading;
    std::vector<const CFGBlock*> pending{&block};
    while (!pending.empty()) {
        const CFGBlock* next = pending.back();
        pending.pop_back();
        for (const CFGBlock* earlier : next->preds()) {
            if (earlier == nullptr || earlier == &block)
                continue;
            leading[earlier].push_back(next);
            if (leading[earlier].size() == successors(*earlier).size() && llvm::none_of(events_of(*earlier), decides))
                pending.push_back(earlier);
        }
    }
    std::vector<UnsetEdge> edges;
    for (const auto& [branch, sides] : leading) {
        const std::optional<Bytes> written = sides.size() < successors(*branch).size() ? after(*branch) : std::nullopt;
        for (const CFGBlock* side : sides) {
            if (written && (*written & read.bytes).none())
                edges.push_back({branch, side});
        }
    }
    return edges;
}

bool is_above(const MemoryEvent& first, const MemoryEvent& second, const ASTContext& ast) {
    return ast.getSourceManager().isBeforeInTranslationUnit(first.where->getExprLoc(), second.where->getExprLoc());
}

UnsetRead first_unset_read(const CFG& graph, MemoryEvents& events, const ASTContext& ast) {
    for (;;) {
        UnsetRead found{WrittenBytes(graph, events, WrittenBytes::AtUnsetRead::stop)};
        found.written.for_each([&](const MemoryEvent& event, const CFGBlock& block, const Bytes& written) {
            found.may_write |= event.kind == MemoryEvent::Kind::write && event.bytes.any();
            if (event.kind != MemoryEvent::Kind::read || (written & event.bytes).any() ||
                (found.event != nullptr && !is_above(event, *found.event, ast)))
                return;
            found.event = &event;
            found.is_unconditional = &block == successors(graph.getEntry()).front();
        });
        if (found.event == nullptr || !found.event->resolve)
            return found;
        for (auto& [block, list] : events) {
            for (MemoryEvent& event : list) {
                if (&event == found.event)
                    event = std::exchange(event.resolve, nullptr)();
            }
        }
    }
}

} // namespace clport::flow
