// Prints the versions of the headers and of the library, and a result from the host backend.
#include <lanewise/lanewise.hpp>

#include <iostream>

static_assert(LW_VERSION_AT_LEAST(0, 1, 9) && LW_VERSION_AT_LEAST(0, 2, 0));
static_assert(!LW_VERSION_AT_LEAST(LW_VERSION_MAJOR + 1, 0, 0));
static_assert(!LW_VERSION_AT_LEAST(LW_VERSION_MAJOR, LW_VERSION_MINOR, LW_VERSION_PATCH + 1));

int main() try {
    std::cout << LW_VERSION_MAJOR << '.' << LW_VERSION_MINOR << '.' << LW_VERSION_PATCH << ' '
              << lw_version() << ' ' << sum(2 * lanewise::asarray({1, 2, 3}, "host")) << '\n';
} catch (const lanewise::error &failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
