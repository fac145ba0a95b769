#include "backends/clang/flow/memory/first_reads.hpp"
#include "backends/clang/recovery/stand_ins.hpp"
#include <utility>

#include <clang/Basic/SourceManager.h>

namespace clport::flow {

using namespace clang;

namespace {

/// Their result depends on every component. Elsewhere a vector's unset components may just be padding.
const Strings whole_vector_functions = words("dot length fast_length distance fast_distance normalize fast_normalize");

struct Event {
    enum class Kind { declaration, read, write };

    Kind kind;
    Bytes bytes = ~Bytes();
    const Expr* where = nullptr;
    const Expr* inner_read = nullptr;
    /// For an argument of a large function, which is analysed only if nothing was written before the call: what that
    /// function does with it.
    std::function<FirstReads::Use()> deferred_use;
};

/// One storage's events, by the number of their block.
using Events = std::map<unsigned, std::vector<Event>>;

struct Outcome {
    const Event* first_read = nullptr;
    bool may_write = false;
    /// The first read is in the entry block.
    bool is_unconditional = false;
};

/// A forward analysis of the bytes that may have been written. A path ends at a read that finds none, so that `sum +=
/// x` in a loop does not count as the definition for its own next iteration.
class Propagation {
public:
    Propagation(const CFG& graph, const Events& events)
        : events_(events), written_(graph.getNumBlockIDs()),
          first_block_(successors(graph.getEntry()).front()->getBlockID()) {
        reach(graph.getEntry(), {});
        while (!pending_.empty()) {
            const CFGBlock& block = *pending_.back();
            pending_.pop_back();
            Bytes written = *written_[block.getBlockID()];
            if (pass(block.getBlockID(), written) == nullptr) {
                for (const CFGBlock* next : successors(block))
                    reach(*next, written);
            }
        }
    }

    Outcome outcome(const SourceManager& sources) const {
        Outcome found;
        for (const auto& entry : events_) {
            if (!written_[entry.first])
                continue;
            Bytes written = *written_[entry.first];
            const Event* read = pass(entry.first, written);
            found.may_write |= written.any();
            if (read != nullptr &&
                (found.first_read == nullptr ||
                 sources.isBeforeInTranslationUnit(read->where->getExprLoc(), found.first_read->where->getExprLoc())))
                found = {read, found.may_write, entry.first == first_block_};
        }
        return found;
    }

private:
    void reach(const CFGBlock& block, const Bytes& written) {
        std::optional<Bytes>& known = written_[block.getBlockID()];
        if (known && (*known | written) == *known)
            return;
        known = known.value_or(Bytes()) | written;
        pending_.push_back(&block);
    }

    /// The read that ends the path, if one does.
    const Event* pass(unsigned block, Bytes& written) const {
        const auto found = events_.find(block);
        if (found == events_.end())
            return nullptr;
        for (const Event& event : found->second) {
            if (event.kind == Event::Kind::read && (written & event.bytes).none())
                return &event;
            if (event.kind != Event::Kind::read)
                written = event.kind == Event::Kind::write ? written | event.bytes : Bytes();
        }
        return nullptr;
    }

    const Events& events_;
    std::vector<std::optional<Bytes>> written_;
    unsigned first_block_;
    std::vector<const CFGBlock*> pending_;
};

/// Whether the function first names the pointer in `p[i] = ...`. Most that take an unset array do, and their graphs,
/// such as those of a cipher's key schedule, are slow to build.
bool starts_by_writing(const FunctionDecl& function, const ParmVarDecl& pointer) {
    const BinaryOperator* assignment = nullptr;
    bool is_named = false;
    for_each_node(*function.getBody(), [&](const Stmt& node) {
        const auto* binary = dyn_cast<BinaryOperator>(&node);
        if (!is_named && binary != nullptr && binary->getOpcode() == BO_Assign &&
            root_of(*binary->getLHS()) == &pointer)
            assignment = binary;
        is_named |= isa<DeclRefExpr>(node) && cast<DeclRefExpr>(node).getDecl() == &pointer;
    });
    return assignment != nullptr && variable_of(assignment->getLHS()) == nullptr &&
           !names(*assignment->getRHS(), pointer);
}

} // namespace

/// Finds the reads and writes of some base objects in one function. A pointer that escapes counts as a write.
class FirstReads::Search {
public:
    Search(FirstReads& owner, const FunctionDecl& function, const std::vector<Storage>& storages)
        : owner_(owner), functions_(owner.functions_), addresses_(functions_, function),
          graph_(functions_.body(function).has_blocks ? nullptr : functions_.graph(function)) {
        for (const Storage& storage : storages)
            events_[storage];
        if (functions_.body(function).has_blocks)
            functions_.gave_up(function, "it has a block");
        if (graph_ == nullptr)
            return;
        for (const CFGBlock* block : *graph_) {
            block_ = block->getBlockID();
            for (const Stmt* element : elements(*block))
                visit(*element);
        }
    }

    Outcome outcome(const Storage& storage) {
        Events& events = events_[storage];
        if (graph_ == nullptr || events.empty())
            return {.may_write = graph_ == nullptr};
        for (;;) {
            const Outcome found = Propagation(*graph_, events).outcome(functions_.ast().getSourceManager());
            if (found.first_read == nullptr || !found.first_read->deferred_use)
                return found;
            for (auto& [block, list] : events) {
                for (Event& event : list) {
                    if (&event == found.first_read)
                        resolve(event);
                }
            }
        }
    }

    bool has_write_above(const Storage& storage, const Event& read) {
        const SourceManager& sources = functions_.ast().getSourceManager();
        const auto is_one = [&](const Event& event) {
            return event.kind == Event::Kind::write && event.where != nullptr && (event.bytes & read.bytes).any() &&
                   sources.isBeforeInTranslationUnit(event.where->getExprLoc(), read.where->getExprLoc());
        };
        return llvm::any_of(events_[storage], [&](const auto& block) {
            return llvm::any_of(block.second, is_one) &&
                   llvm::none_of(block.second, [&](const Event& event) { return &event == &read; });
        });
    }

private:
    static void resolve(Event& read) {
        const Use use = std::exchange(read.deferred_use, nullptr)();
        if (use.initialises || use.first_read == nullptr)
            read = {Event::Kind::write, use.initialises ? ~Bytes() : Bytes()};
        else if (use.first_read != read.where)
            read.inner_read = use.first_read;
    }

    void pass_value(const Expr& value, const FunctionDecl& callee, unsigned index) {
        if (owner_.is_small(callee)) {
            if (!owner_.reads_value(callee, index))
                forget_read(value);
            return;
        }
        for (Event& event : events_[{variable_of(&value)}][block_]) {
            if (event.where == &value)
                event.deferred_use = [this, &value, &callee, index] {
                    return Use{owner_.reads_value(callee, index) ? &value : nullptr, false};
                };
        }
    }

    void add(const Storage& storage, const Event& event) {
        if (const auto found = events_.find(storage); found != events_.end())
            found->second[block_].push_back(event);
    }

    void access(const Expr& place, Event::Kind kind) {
        if (const auto found = addresses_.of_access(place))
            add(found->first.storage, {kind, found->first.bytes(found->second), &place});
    }

    void escape(const Stmt* pointer) {
        const auto* expression = dyn_cast_or_null<Expr>(pointer);
        if (const auto address = expression != nullptr ? addresses_.of_pointer(*expression) : std::nullopt)
            add(address->storage, {Event::Kind::write});
    }

    /// A pointer does not escape into a variable whose uses resolve to it.
    void assign(const VarDecl* variable, const Expr* value) {
        if (value != nullptr && value->getType()->isPointerType() &&
            (variable == nullptr || !addresses_.of_pointer_variable(*variable)))
            escape(value);
    }

    void read_components(const Expr& value) {
        const auto* vector = value.getType()->getAs<VectorType>();
        const VarDecl* variable = variable_of(&value);
        for (std::int64_t index = 0; variable != nullptr && vector != nullptr && index < vector->getNumElements();
             ++index) {
            const std::int64_t size = size_of(vector->getElementType(), functions_.ast());
            add({variable}, {Event::Kind::read, byte_range(index * size, size), &value});
        }
    }

    void pass_argument(const CallExpr& call, unsigned index) {
        const Expr& argument = *call.getArg(index);
        const auto address = addresses_.of_pointer(argument);
        if (!address || !events_.contains(address->storage)) {
            const Expr& value = *argument.IgnoreParenImpCasts();
            const FunctionDecl* callee = events_.contains({variable_of(&value)}) ? functions_.callee(call) : nullptr;
            if (callee != nullptr)
                pass_value(value, *callee, index);
            else if (stand_in_called(call) != StandIn::none)
                forget_read(value);
            else if (contains(whole_vector_functions, builtin_name(call)))
                read_components(value);
            return;
        }
        Use use;
        const Builtin kind = builtin_kind(call);
        const FunctionDecl* callee = functions_.callee(call);
        if (callee != nullptr && !owner_.is_small(*callee)) {
            const auto ask = [this, callee, index] { return owner_.use_of(*callee, index); };
            add(address->storage, {Event::Kind::read, ~Bytes(), &call, nullptr, ask});
            add(address->storage, {Event::Kind::write});
            return;
        }
        if (callee != nullptr)
            use = owner_.use_of(*callee, index);
        else if ((index == 0 && (kind == Builtin::atomic_update || kind == Builtin::atomic_load)) ||
                 (index == 1 && kind == Builtin::async_copy))
            use = {&call, false};
        if (use.initialises)
            add(address->storage, {Event::Kind::write});
        else if (use.first_read != nullptr)
            add(address->storage,
                {Event::Kind::read, ~Bytes(), &call, use.first_read != &call ? use.first_read : nullptr});
        // After the read, the callee may write bytes that were unset before.
        if (use.first_read != nullptr)
            add(address->storage, {Event::Kind::write});
    }

    void visit_call(const CallExpr& call) {
        if (const auto transfer = vector_transfer(call)) {
            access(call, transfer->is_store ? Event::Kind::write : Event::Kind::read);
            return;
        }
        for (unsigned index = 0; index < call.getNumArgs(); ++index)
            pass_argument(call, index);
    }

    void visit_change(const Stmt& statement, const Expr& changed) {
        const auto* binary = dyn_cast<BinaryOperator>(&statement);
        if (binary != nullptr && binary->getOpcode() == BO_Assign)
            assign(variable_of(&changed), binary->getRHS());
        else
            access(changed, Event::Kind::read);
        access(changed, Event::Kind::write);
    }

    void visit(const Stmt& statement) {
        const auto* conversion = dyn_cast<CastExpr>(&statement);
        const auto* expression = dyn_cast<Expr>(&statement);
        if (const Expr* changed = changed_by(statement)) {
            visit_change(statement, *changed);
        } else if (conversion != nullptr && conversion->getCastKind() == CK_LValueToRValue) {
            access(*conversion->getSubExpr()->IgnoreParens(), Event::Kind::read);
        } else if (const auto* call = dyn_cast<CallExpr>(&statement)) {
            visit_call(*call);
        } else if (const auto* declarations = dyn_cast<DeclStmt>(&statement)) {
            if (const auto* variable = dyn_cast<VarDecl>(*declarations->decl_begin())) {
                add({variable}, {Event::Kind::declaration});
                assign(variable, variable->getInit());
            }
        } else if (const auto* assembly = dyn_cast<AsmStmt>(&statement)) {
            for (const Expr* output : assembly->outputs())
                access(*output, Event::Kind::write);
            for (const Expr* input : assembly->inputs())
                escape(input);
        } else if (conversion != nullptr && conversion->getCastKind() == CK_ToVoid) {
            // A cast to void only silences a warning.
            forget_read(*conversion->getSubExpr()->IgnoreParenImpCasts());
        } else if (expression == nullptr || !(expression->isLValue() || addresses_.of_pointer(*expression))) {
            for (const Stmt* child : statement.children())
                escape(child);
        }
    }

    void forget_read(const Expr& lvalue) {
        const auto address = addresses_.of_lvalue(lvalue);
        if (const auto found = address ? events_.find(address->storage) : events_.end(); found != events_.end())
            std::erase_if(found->second[block_], [&](const Event& event) { return event.where == &lvalue; });
    }

    FirstReads& owner_;
    Functions& functions_;
    Addresses addresses_;
    const CFG* graph_;
    std::map<Storage, Events> events_;
    unsigned block_ = 0;
};

bool FirstReads::is_small(const FunctionDecl& function) {
    constexpr std::size_t most_accesses = 64;
    return functions_.body(function).accesses.size() <= most_accesses;
}

FirstReads::Use FirstReads::use_of(const FunctionDecl& function, unsigned parameter) {
    const ParmVarDecl* declaration = function.getParamDecl(parameter);
    // A recursive call finds the default summary, which gives no finding.
    const auto [entry, is_new] = uses_.try_emplace(declaration);
    if (is_new && (is_small(function) || !starts_by_writing(function, *declaration)) &&
        Addresses(functions_, function).of_pointer_variable(*declaration)) {
        Search search(*this, function, {{declaration, true}});
        const Outcome outcome = search.outcome({declaration, true});
        // A guard on another parameter may make the read infeasible for this caller.
        const bool is_certain =
            outcome.first_read != nullptr &&
            (outcome.is_unconditional ||
             !functions_.guards(function).tested_at(*outcome.first_read->where).branches_on_parameter);
        entry->second = {is_certain ? outcome.first_read->where : nullptr,
                         outcome.may_write || (outcome.first_read != nullptr && !is_certain)};
    }
    return entry->second;
}

bool FirstReads::reads_value(const FunctionDecl& function, unsigned parameter) {
    const Storage storage{function.getParamDecl(parameter)};
    const auto [entry, is_new] = reads_values_.try_emplace(function.getParamDecl(parameter));
    if (is_new)
        entry->second = Search(*this, function, {storage}).outcome(storage).first_read != nullptr;
    return entry->second;
}

std::vector<FirstRead> FirstReads::of(const FunctionDecl& function) {
    std::vector<Storage> storages;
    for (const VarDecl* variable : functions_.body(function).unset_variables) {
        const bool is_event = functions_.ast().getBaseElementType(variable->getType())->isOpenCLSpecificType();
        if (!variable->isStaticLocal() && !variable->hasExternalStorage() && !is_event &&
            size_of(variable->getType(), functions_.ast()) > 0)
            storages.push_back({variable});
    }
    if (storages.empty())
        return {};
    Search search(*this, function, storages);
    std::vector<FirstRead> found;
    for (const Storage& storage : storages) {
        const Event* read = search.outcome(storage).first_read;
        // Another work-item may have taken the branch that writes local memory.
        if (read != nullptr && !(is_local(storage.variable->getType()) && search.has_write_above(storage, *read)))
            found.push_back({storage.variable, read->where, read->inner_read});
    }
    return found;
}

} // namespace clport::flow
