// Ownership of the C API's handles.
#ifndef LANEWISE_CPP_HANDLE_HPP
#define LANEWISE_CPP_HANDLE_HPP

#include <lanewise/cpp/error.hpp>

#include <type_traits>
#include <utility>

namespace lanewise::detail {

// The base of `Self`, which owns one count of a `Raw`, or is empty. No scope holds that count.
template <class Self, class Raw, Raw *(*retain)(Raw *), void (*give_up)(Raw *)> class handle {
  public:
    handle() = default;

    handle(const handle &other) noexcept : raw_(retain(other.raw_)) {
    }

    handle(handle &&other) noexcept : raw_(other.release()) {
    }

    handle &operator=(handle other) &noexcept {
        std::swap(raw_, other.raw_);
        return *this;
    }

    ~handle() {
        if (!raw_) return;
        if constexpr (std::is_same_v<Raw, lw_array>) {
            give_up(raw_);
        } else {
            // Only an array has an address of its own for a count. The release of another kind
            // takes the innermost scope's count of that handle, so this one first gets a scope.
            LW_SCOPE;
            if (lw_scope_add(raw_, [](void *held) { give_up(static_cast<Raw *>(held)); }))
                give_up(raw_);
        }
    }

    // Takes over what a C call has just returned. For NULL it throws that call's failure.
    static Self adopt(Raw *raw) {
        return owning(static_cast<Raw *>(lw_keep(raw)));
    }

    // Shares a handle that stays the caller's or its scope's. For NULL it throws the last failure.
    static Self share(Raw *raw) {
        return owning(retain(raw));
    }

    // Lends the handle to a C call. It is NULL if this is empty.
    Raw *get() const noexcept {
        return raw_;
    }

    // The same, but it throws if this is empty.
    Raw *require() const {
        if (raw_) return raw_;
        throw error(LW_ERROR_ARGUMENT, std::string("the ") + Self::noun +
                                           " has no value: it was moved from, or never assigned");
    }

    // Gives the handle to the caller, who must release it, and leaves this empty.
    [[nodiscard]] Raw *release() noexcept {
        return std::exchange(raw_, nullptr);
    }

    bool has_value() const noexcept {
        return raw_ != nullptr;
    }

  private:
    Raw *raw_ = nullptr;

    static Self owning(Raw *raw) {
        if (!raw) throw error::last();

        Self made;
        made.raw_ = raw;
        return made;
    }
};

} // namespace lanewise::detail

#endif
