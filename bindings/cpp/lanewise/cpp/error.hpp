// Failures, as exceptions.
#ifndef LANEWISE_CPP_ERROR_HPP
#define LANEWISE_CPP_ERROR_HPP

#include <lanewise/lanewise.h>

#include <stdexcept>
#include <string>

namespace lanewise {

// What each failure throws, but for the standard library's own. `what()` is the message.
class error : public std::runtime_error {
  public:
    error(lw_status status, const std::string &message) : runtime_error(message), status_(status) {
    }

    // This thread's last failure in the C API.
    static error last() {
        return {lw_error_status(), lw_error_message()};
    }

    // One of LW_ERROR_*.
    lw_status status() const noexcept {
        return status_;
    }

  private:
    lw_status status_;
};

// Throws unless a call of the C API has succeeded.
inline void check(lw_status status) {
    if (status != LW_OK) throw error(status, lw_error_message());
}

} // namespace lanewise

#endif
