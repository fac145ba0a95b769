#pragma once

// Runs work-groups, and watches them. interpreter.cpp executes one work-item, access.cpp its accesses to memory, and
// scheduling.cpp takes turns among those of a group; reports.cpp words what they find.

#include "backends/simulator/machine/geometry.hpp"
#include "backends/simulator/machine/memory.hpp"
#include "backends/simulator/machine/observer.hpp"
#include "protocol/simulation.hpp"

#include <set>

namespace clport::simulator {

struct WorkItem {
    enum class State : std::uint8_t { ready, waiting, finished };

    /// Null until it starts.
    Slot* registers = nullptr;
    std::uint64_t own_offset = 0;
    /// Of the instruction under way.
    Position position = 0;
    /// Of the calls that are under way.
    std::vector<Position> calls;
    Clock clock;
    State state = State::ready;
    /// It has acted on an undefined value, so what goes wrong with it now is no fault of its own.
    bool is_astray = false;
    /// Atomic operations that it has made.
    std::uint32_t atomics = 0;

    Slot& operator[](Register index) const { return registers[index]; }
};

/// Where an access goes.
struct Address {
    Slot pointer;
    std::uint64_t alignment = 1;
    Reach reach = Reach::none;
};

/// In which order work-items take their turns.
enum class Order : std::uint8_t { rising, falling, shuffled };

/// How a work-group ended.
enum class Ending : std::uint8_t {
    finished,
    /// It could not go on, for a fault or for a value that is not known.
    abandoned,
    out_of_instructions
};

/// The ways out of a block. Only a branch has a second, for a condition that is false.
inline constexpr std::uint8_t first_exit = 1;
inline constexpr std::uint8_t second_exit = 2;

class Machine {
public:
    /// `code` is the program's, as the variation has changed it.
    Machine(const Program& program, std::vector<Instruction> code, const Variation& variation, std::uint64_t seed,
            bool watches_races);

    void report_to(Observer& observer) { observer_ = &observer; }
    void begin_launch(const Kernel& kernel, const Geometry& geometry, const std::vector<std::vector<Slot>>& arguments);
    /// Gives up once the pass has executed `limit` instructions in all.
    Ending run_group(std::uint64_t id, std::uint64_t limit);

    const Program& program() const { return program_; }
    Memory& memory() { return memory_; }
    Races& races() { return races_; }
    Order order() const { return order_; }
    std::uint64_t instructions() const { return instructions_; }
    /// For each position, the exits that were taken from a block that ends there.
    const std::vector<std::uint8_t>& blocks_run() const { return blocks_run_; }
    /// Where the last work-item to run is.
    Position last_position() const { return last_position_; }
    const Place& last_place() const { return program_.place_of(last_position_); }
    const std::string& printed() const { return printed_; }

    // For built-in functions.

    Bits query(const WorkItem& item, Query query, Bits dimension = 0) const {
        return answer_to(query, dimension, geometry_, group_, item.clock.index);
    }
    void spend(std::uint64_t instructions) { instructions_ += instructions; }
    void print(std::string_view text);
    /// Lanes of `size` bytes each. After a fault, the lanes that are read hold `Doubts::reported`.
    void read(WorkItem& item, const Address& address, unsigned size, std::span<Slot> lanes);
    void write(WorkItem& item, const Address& address, unsigned size, std::span<const Slot> lanes);
    /// False after a fault.
    bool copy(WorkItem& item, const Slot& to, const Slot& from, std::uint64_t size);
    /// The party's earlier reads come before its later writes, and so do its writes to the set of `spaces`.
    void synchronise(std::span<WorkItem* const> party, unsigned spaces, Reach reach, Routine::Party kind);
    /// The object that a pointer belongs to, be it confined to a member or not.
    std::uint32_t whole_object(const WorkItem& item, Slot pointer) const;
    /// Identifies the byte that a pointer points to.
    const void* location_of(const WorkItem& item, const Slot& pointer) const;

    /// The doubt of a result that is undefined. `what` says why, and is the start of a sentence.
    Doubt undefined_result(const WorkItem& item, const char* rule, const std::function<std::string()>& what,
                           Severity severity = Severity::error);
    /// Reports a value that is not defined, and so must not do what `use` says, such as "decides a branch". False if
    /// the value is of no use.
    bool require_defined(WorkItem& item, Doubt doubt, std::string_view use);
    /// An error at the work-item's place.
    void report(const WorkItem& item, const char* rule, const std::function<std::string()>& message,
                const std::vector<Note>& notes = {}, const Fault& fault = {});
    /// Such as "work-item (3, 4)".
    std::string who(const WorkItem& item) const { return who(item.clock.stamp); }

    // For the end of a pass.

    /// Reports the undefined values that were stored in a range of an output. `is_data` is 0 for each byte of an
    /// element that is padding.
    void report_outputs(std::uint32_t object, std::uint64_t offset, std::uint64_t size,
                        std::span<const std::uint8_t> is_data);
    bool has_errors() const { return has_errors_; }
    /// Whether a work-item has acted on an undefined value, so that the buffers may hold anything.
    bool has_strayed() const { return has_strayed_; }
    /// With `is_sampled`, what a left-out group might have set is not called unset.
    std::vector<Finding> findings(bool is_sampled) const;

private:
    /// Thrown to end a work-group.
    struct GroupEnded {
        Ending ending;
    };

    struct Reported {
        Finding finding;
        /// The object whose being unset is the fault, or 0.
        std::uint32_t unset_object = 0;
    };

    /// Runs a work-item until it waits or finishes, or has used its turn.
    void interpret(WorkItem& item);
    Slot operate(WorkItem& item, const Instruction& instruction);
    Bits operate_varied(const Operation& operation, Evaluation& use) const;
    Doubt overflow(const WorkItem& item, const Instruction& instruction);

    void load_slowly(WorkItem& item, const Instruction& instruction);
    void store_slowly(WorkItem& item, const Instruction& instruction);
    void fill(WorkItem& item, const Slot& to, const Slot& byte, std::uint64_t size);
    /// The object of a valid access, or 0 after a fault.
    std::uint32_t check(WorkItem& item, const Address& address, std::uint64_t size, bool is_write);
    void watch_read(WorkItem& item, const Address& address, std::uint32_t index, std::uint64_t size);
    /// Bytes that may be partly undefined. `origins` may be null where none is.
    void put(WorkItem& item, const Address& address, std::uint32_t index, std::uint64_t size, const std::uint8_t* data,
             const std::uint8_t* undefined, const OriginId* origins);
    OriginId origin_at(std::uint32_t index, std::uint64_t offset_in_storage) const;

    void take_turn(WorkItem& item);
    /// Whether any of its work-items has still to run before the group's next step.
    bool run_sub_group(std::span<WorkItem* const> turns);
    bool meet_in_sub_group(std::span<WorkItem> members);
    bool meet_in_group();
    void require_same_iteration(std::span<WorkItem* const> party);
    void carry_out(std::span<WorkItem* const> party);
    const Routine& routine_at(const WorkItem& item) const { return program_.routines[code_[item.position].extra]; }

    std::string who(Stamp stamp) const;
    Finding finding_at(const WorkItem& item, const char* rule, std::string message) const;
    bool is_new(std::string_view rule, const Place& place) const;
    /// Whether the fault is to be put into words.
    bool is_wanted(std::string_view rule, const Place& place, const Fault& fault);
    void add(Finding finding, std::uint32_t unset_object = 0);
    /// `use` completes a sentence about the value.
    void report_use(Doubt doubt, const Finding& use);
    void report_output(std::uint32_t object, std::uint64_t offset);
    void report_race(const WorkItem& item, const Races::Access& access, std::uint32_t index, bool is_write,
                     const Conflict& conflict);
    void report_outside(const WorkItem& item, std::uint32_t index, std::int64_t offset, std::uint64_t size,
                        bool is_write);
    void report_misaligned(const WorkItem& item, std::uint32_t index, std::uint64_t offset, std::uint64_t alignment);
    void report_unwaited(Position copy);
    [[noreturn]] void report_divergence(const WorkItem& waiting, const WorkItem& other);

    const Program& program_;
    std::vector<Instruction> code_;
    Variation variation_;
    std::uint64_t seed_;
    Order order_ = Order::rising;
    Memory memory_;
    Doubts doubts_;
    Races races_;
    Observer* observer_ = nullptr;

    const Kernel* kernel_ = nullptr;
    Geometry geometry_;
    GroupShape group_;
    std::vector<Slot> first_registers_;
    std::vector<std::uint32_t> local_objects_;
    std::uint64_t own_size_ = 0;
    std::vector<WorkItem> items_;
    /// Registers and private memory. A work-item that finishes leaves its own to the next, so few are in use at once.
    std::deque<std::vector<Slot>> register_files_;
    std::vector<std::pair<Slot*, std::uint64_t>> free_contexts_;

    std::uint64_t instructions_ = 0;
    std::uint64_t limit_ = 0;
    Position last_position_ = 0;
    std::vector<std::uint8_t> blocks_run_;
    std::string printed_;
    std::vector<Reported> reported_;
    std::set<std::uint32_t> raced_objects_;
    bool has_errors_ = false;
    bool has_strayed_ = false;
};

} // namespace clport::simulator
