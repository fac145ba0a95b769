#include "backends/clang/flow/memory/memory_events.hpp"

#include "backends/clang/flow/memory/parameter_uses.hpp"
#include "backends/clang/recovery/stand_ins.hpp"

namespace clport::flow {

using namespace clang;

namespace {

/// Their result depends on every component. Elsewhere a vector's unset components may just be padding.
const Strings whole_vector_functions = words("dot length fast_length distance fast_distance normalize fast_normalize");

using Event = MemoryEvent;

/// The bytes of a variable, from those of what starts at `offset` in it.
Bytes moved_up(const Bytes& bytes, std::int64_t offset) {
    const auto count = std::min(static_cast<std::size_t>(offset), bytes.size() - 1);
    Bytes moved = bytes << count;
    moved[bytes.size() - 1] = (bytes >> (bytes.size() - 1 - count)).any();
    return bytes.all() ? bytes : moved;
}

/// The other way. What lies beyond the bytes that are told apart counts as written.
Bytes moved_down(const Bytes& bytes, std::int64_t offset) {
    return ~(~(bytes | byte_range(INT32_MAX, 1)) >> static_cast<std::size_t>(offset));
}

/// The variables each of whose lanes goes into the same lane of a vector value.
void add_lane_sources(const Expr& value, std::vector<const Expr*>& found) {
    const Expr* bare = value.IgnoreParenImpCasts();
    const auto* binary = dyn_cast<BinaryOperator>(bare);
    const auto* call = dyn_cast<CallExpr>(bare);
    if (!bare->getType()->isVectorType())
        return;
    if (variable_of(bare) != nullptr) {
        found.push_back(bare);
    } else if (binary != nullptr && (binary->isAdditiveOp() || binary->isMultiplicativeOp())) {
        add_lane_sources(*binary->getLHS(), found);
        add_lane_sources(*binary->getRHS(), found);
    } else if (call != nullptr && (builtin_name(*call).starts_with("convert_") || builtin_name(*call) == "clamp")) {
        add_lane_sources(*call->getArg(0), found);
    }
}

class EventCollector {
public:
    EventCollector(Functions& functions, ParameterUses& callees, const FunctionDecl& function)
        : functions_(functions), callees_(callees), addresses_(functions, function) {}

    FunctionEvents collect(const CFG& graph, llvm::ArrayRef<Storage> storages) && {
        for (const Storage& storage : storages)
            events_[storage];
        for (const CFGBlock* block : graph) {
            block_ = block->getBlockID();
            for (const Stmt* element : elements(*block))
                visit(*element);
        }
        return {graph, std::move(events_)};
    }

private:
    void add_probe(const Storage& storage, const Expr& where, std::function<const Expr*(const Bytes&)> find_unset) {
        add(storage, {.kind = Event::Kind::probe, .where = &where, .find_unset = std::move(find_unset)});
    }

    void probe_callee(const Address& address, const Expr& where, const FunctionDecl& callee, unsigned index) {
        if (const std::int64_t offset = address.offset.constant().value_or(-1); offset >= 0)
            add_probe(address.storage, where, [&callees = callees_, &callee, index, offset](const Bytes& written) {
                return callees.unset_read_in(callee, index, moved_down(written, offset));
            });
    }

    /// A lane that is stored is seen by others, unlike one that is only computed with.
    void probe_lanes(const Expr& stored) {
        std::vector<const Expr*> sources;
        add_lane_sources(stored, sources);
        for (const Expr* source : sources) {
            const auto& vector = *source->getType()->castAs<VectorType>();
            const std::int64_t size = size_of(vector.getElementType(), functions_.ast());
            add_probe({variable_of(source)}, *source, [&vector, size, source](const Bytes& written) -> const Expr* {
                for (std::int64_t lane = 0; lane < vector.getNumElements(); ++lane) {
                    if ((written & byte_range(lane * size, size)).none())
                        return source;
                }
                return nullptr;
            });
        }
    }

    /// A counted loop certainly reads its first and its last element.
    void probe_ends(const Address& address, std::int64_t size, const Expr& place) {
        const auto has_unset_end = [size](const Linear& offset, const Bytes& written) {
            const auto range = offset.range();
            return range && ((written & byte_range(range->first, size)).none() ||
                             (written & byte_range(range->second, size)).none());
        };
        add_probe(address.storage, place,
                  [has_unset_end, offset = address.offset, anywhere = addresses_, &place](const Bytes& written) {
                      const auto guarded =
                          has_unset_end(offset, written) ? anywhere.at(place).of_access(place) : std::nullopt;
                      return guarded && has_unset_end(guarded->first.offset, written) ? &place : nullptr;
                  });
    }

    void pass_value(const Expr& value, const FunctionDecl& callee, unsigned index) {
        const Storage storage{variable_of(&value)};
        if (value.getType()->isRecordType() || value.getType()->isVectorType())
            probe_callee({storage}, value, callee, index);
        if (callees_.is_small(callee)) {
            if (callees_.of(callee, index).first_read == nullptr)
                forget_read(value);
            return;
        }
        for (Event& event : events_[storage][block_]) {
            if (event.where == &value && event.kind == Event::Kind::read)
                event.resolve = [&callees = callees_, read = event, &callee, index] {
                    return callees.of(callee, index).first_read != nullptr ? read : Event{Event::Kind::write, {}};
                };
        }
    }

    void add(const Storage& storage, const Event& event) {
        if (const auto found = events_.find(storage); found != events_.end())
            found->second[block_].push_back(event);
    }

    void access(const Expr& place, Event::Kind kind) {
        const auto found = addresses_.of_access(place);
        if (!found || !events_.contains(found->first.storage))
            return;
        const auto& [address, size] = *found;
        add(address.storage, {kind, address.bytes(size), &place});
        if (kind == Event::Kind::read && !address.offset.constant() && address.offset.range())
            probe_ends(address, size, place);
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
        if (const FunctionDecl* callee = functions_.callee(call)) {
            pass_pointer(*address, call, *callee, index);
            return;
        }
        const Builtin kind = builtin_kind(call);
        if ((index == 0 && (kind == Builtin::atomic_update || kind == Builtin::atomic_load)) ||
            (index == 1 && kind == Builtin::async_copy))
            add(address->storage, {Event::Kind::read, ~Bytes(), &call});
        add(address->storage, {Event::Kind::write});
    }

    void pass_pointer(const Address& address, const CallExpr& call, const FunctionDecl& callee, unsigned index) {
        const bool is_small = callees_.is_small(callee);
        const auto first_use = [&callees = callees_, &call, &callee, index] {
            const ParameterUse& use = callees.of(callee, index);
            return use.initialises || use.first_read == nullptr
                       ? Event{Event::Kind::write, {}}
                       : Event{Event::Kind::read, ~Bytes(), &call, use.first_read};
        };
        add(address.storage, is_small ? first_use() : Event{Event::Kind::read, ~Bytes(), &call, nullptr, first_use});
        if (is_small || callee.getParamDecl(index)->getType()->getPointeeType()->isRecordType())
            probe_callee(address, call, callee, index);
        const Bytes written = is_small ? callees_.of(callee, index).written : ~Bytes();
        const std::int64_t offset = address.offset.constant().value_or(-1);
        add(address.storage, {Event::Kind::write, written.none() ? written
                                                  : offset >= 0  ? moved_up(written, offset)
                                                                 : ~Bytes()});
    }

    void visit_call(const CallExpr& call) {
        if (const auto transfer = vector_transfer(call)) {
            access(call, transfer->is_store ? Event::Kind::write : Event::Kind::read);
            if (transfer->is_store && is_global(call.getArg(transfer->pointer_argument)->getType()->getPointeeType()))
                probe_lanes(*call.getArg(0));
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
        if (binary != nullptr && is_global(changed.getType()))
            probe_lanes(*binary->getRHS());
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

    Functions& functions_;
    ParameterUses& callees_;
    Addresses addresses_;
    std::map<Storage, MemoryEvents> events_;
    unsigned block_ = 0;
};

} // namespace

std::optional<FunctionEvents> events_in(Functions& functions, ParameterUses& callees, const FunctionDecl& function,
                                        llvm::ArrayRef<Storage> storages) {
    if (functions.body(function).has_blocks)
        functions.gave_up(function, "it has a block");
    else if (const CFG* graph = functions.graph(function))
        return EventCollector(functions, callees, function).collect(*graph, storages);
    return std::nullopt;
}

} // namespace clport::flow
