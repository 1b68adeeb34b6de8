cmake_minimum_required(VERSION 3.16)
project(client C CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(lanewise 0.2 REQUIRED)
add_executable(client client.cpp)
target_link_libraries(client PRIVATE lanewise::lanewise)

find_package(lanewise OPTIONAL_COMPONENTS mpi)
if(lanewise_mpi_FOUND)
  add_executable(running_energy running_energy.c)
  target_link_libraries(running_energy PRIVATE lanewise::mpi)
endif()
