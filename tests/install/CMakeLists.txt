# A project of its own, which test_install.sh builds against an install.
cmake_minimum_required(VERSION 3.16)
project(quickstart C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(lanewise REQUIRED IMPORTED_TARGET lanewise>=0.1)

add_executable(quickstart quickstart.c)
target_link_libraries(quickstart PRIVATE PkgConfig::lanewise)
