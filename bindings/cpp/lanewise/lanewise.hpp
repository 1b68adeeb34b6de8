// Lanewise for C++17: arrays with operators and subscripts, the array functions under their Python
// names, and exceptions. docs/cpp.md is its manual. It is a layer of headers over the C API, which
// it includes, and whose rules hold here too.
#ifndef LANEWISE_LANEWISE_HPP
#define LANEWISE_LANEWISE_HPP

#if __cplusplus < 201703L
#error "<lanewise/lanewise.hpp> needs C++17: compile with -std=c++17, or use <lanewise/lanewise.h>"
#endif

#include <lanewise/cpp/array.hpp>
#include <lanewise/cpp/evaluation.hpp>
#include <lanewise/cpp/exchange.hpp>
#include <lanewise/cpp/functions.hpp>
#include <lanewise/cpp/operators.hpp>

#endif
