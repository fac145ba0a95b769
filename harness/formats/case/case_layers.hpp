#pragma once

#include "formats/toml/toml_file.hpp"

namespace clport {

/// Tables of which each overrides those before it: the file's top, then a [[case]].
class Layers {
public:
    /// `changes` come last. Their `kernel` says which cases they are for, and so overrides nothing.
    explicit Layers(std::vector<TomlValue> tables, const std::vector<TomlValue>& changes = {})
        : tables_(std::move(tables)), own_count_(tables_.size()) {
        append(tables_, changes);
    }

    const std::vector<TomlValue>& tables() const { return tables_; }
    const TomlValue& innermost() const { return tables_[own_count_ - 1]; }

    std::optional<TomlValue> find(std::string_view key) const { return find_any({std::string(key)}); }

    /// Of several keys that replace each other, the one that counts.
    std::optional<TomlValue> find_any(const Strings& keys) const {
        for (auto table = tables_.rbegin(); table != tables_.rend(); ++table) {
            for (const std::string& key : keys) {
                const bool is_change = tables_.rend() - table > static_cast<std::ptrdiff_t>(own_count_);
                if (auto value = is_change && key == "kernel" ? std::nullopt : table->find(key))
                    return value;
            }
        }
        return std::nullopt;
    }

    /// The entries of the tables under `key`, which override one by one.
    std::vector<TomlValue> entries(std::string_view key) const {
        std::vector<TomlValue> merged;
        for (const TomlValue& table : tables_) {
            const auto value = table.find(key);
            for (const TomlValue& entry : value ? value->members() : std::vector<TomlValue>{}) {
                if (const auto known = std::ranges::find(merged, entry.key(), &TomlValue::key); known != merged.end())
                    *known = entry;
                else
                    merged.push_back(entry);
            }
        }
        return merged;
    }

private:
    std::vector<TomlValue> tables_;
    std::size_t own_count_;
};

} // namespace clport
