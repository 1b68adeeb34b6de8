#include "checks.hpp"

int main() {
    return test_arrays() + test_functions() + test_manual();
}
