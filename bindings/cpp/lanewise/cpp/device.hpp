// Devices, as device.h describes them.
#ifndef LANEWISE_CPP_DEVICE_HPP
#define LANEWISE_CPP_DEVICE_HPP

#include <lanewise/cpp/handle.hpp>

namespace lanewise {

// An empty one stands for the default device, which is opened at its first use and stays open.
class device : public detail::handle<device, lw_device, lw_device_retain, lw_device_release> {
  public:
    static constexpr const char *noun = "device";

    device() = default;

    // Opens "host", "cuda", "opencl:1" or the like.
    device(const char *name) : device(adopt(lw_device_open(name))) {
    }

    device(const std::string &name) : device(name.c_str()) {
    }

    // Lends the handle to a C call. It is never NULL.
    lw_device *get() const {
        if (has_value()) return handle::get();

        static const device usual("");
        return usual.handle::get();
    }

    std::string name() const {
        return lw_device_name(get());
    }

    std::string model() const {
        return lw_device_model(get());
    }

    int64_t property(const std::string &name) const {
        int64_t value = 0;
        check(lw_device_property(get(), name.c_str(), &value));
        return value;
    }

    int64_t counter(const std::string &name) const {
        int64_t value = 0;
        check(lw_device_counter(get(), name.c_str(), &value));
        return value;
    }

    void synchronize() const {
        check(lw_device_synchronize(get()));
    }

    friend bool operator==(const device &a, const device &b) {
        return lw_device_equal(a.get(), b.get());
    }

    friend bool operator!=(const device &a, const device &b) {
        return !(a == b);
    }
};

} // namespace lanewise

#endif
