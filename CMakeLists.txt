cmake_minimum_required(VERSION 3.25)
project(sumbucket LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(SUMBUCKET_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SUMBUCKET_FUZZ "Instrument for libFuzzer, which needs Clang" OFF)

# Fused multiply-adds round differently, and every build must decide identically.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Werror -ffp-contract=off)
if(SUMBUCKET_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
if(SUMBUCKET_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Only these headers are copied: the rest of their folder is for the host, not for WebAssembly.
find_file(XXHASH_HEADER xxhash.h HINTS ${PROJECT_SOURCE_DIR}/.toolchain/include
          NO_CMAKE_FIND_ROOT_PATH REQUIRED)
configure_file(${XXHASH_HEADER} ${PROJECT_BINARY_DIR}/third_party/xxhash.h COPYONLY)

find_path(RAPIDJSON_FOLDER rapidjson/document.h HINTS ${PROJECT_SOURCE_DIR}/.toolchain/include
          NO_CMAKE_FIND_ROOT_PATH REQUIRED)
file(COPY ${RAPIDJSON_FOLDER}/rapidjson DESTINATION ${PROJECT_BINARY_DIR}/third_party)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(sumbucket_core STATIC ${core_sources})
target_include_directories(sumbucket_core PUBLIC src)
target_include_directories(sumbucket_core SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/third_party)
target_compile_options(sumbucket_core PRIVATE -fno-exceptions)

# Most of the compiler's time goes to standard headers, so each folder is one translation unit.
# The account's subfolders share one.
set_target_properties(sumbucket_core PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source ${core_sources})
  cmake_path(GET source PARENT_PATH folder)
  string(REGEX REPLACE "(/actors/account)/[a-z]+$" "\\1" folder ${folder})
  cmake_path(GET folder FILENAME group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  list(APPEND core_groups ${group})
endforeach()

set(standard_headers <algorithm> <array> <cmath> <functional> <map> <memory> <optional> <span>
                     <string> <unordered_map> <unordered_set> <vector>)
# A precompiled header serves one level of optimisation, and the Embind modules have several.
if(NOT EMSCRIPTEN)
  target_precompile_headers(sumbucket_core PRIVATE ${standard_headers})
endif()

if(EMSCRIPTEN)
  # A Worker loads the module on every cold start, so only the hot loops are compiled for speed.
  foreach(group ${core_groups})
    set(unit ${PROJECT_BINARY_DIR}/CMakeFiles/sumbucket_core.dir/Unity/unity_${group}_cxx.cxx)
    if(group MATCHES "^(base|kinds|ledger|memory|storage)$")
      set_source_files_properties(${unit} PROPERTIES COMPILE_OPTIONS -Os)
    elseif(NOT group MATCHES "^(policy|replay)$")
      set_source_files_properties(${unit} PROPERTIES COMPILE_OPTIONS -Oz)
    endif()
  endforeach()
  add_subdirectory(bindings/embind)
elseif(CMAKE_SYSTEM_NAME STREQUAL "WASI")
  add_subdirectory(bindings/wasi)
else()
  add_subdirectory(bindings/wasi)
  foreach(source tools/write_types.cpp tools/fit_policy.cpp tools/draw_policy.cpp tests/bench/replay_native.cpp)
    cmake_path(GET source STEM program)
    add_executable(${program} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(${program} PRIVATE sumbucket_core)
  endforeach()

  find_package(Catch2 3 REQUIRED HINTS ${PROJECT_SOURCE_DIR}/.toolchain)
  file(GLOB test_sources CONFIGURE_DEPENDS tests/core/*.cpp)
  add_executable(core_tests ${test_sources})
  # Compiling the tests takes far longer than running them, however they are optimised.
  target_compile_options(core_tests PRIVATE -O0)
  set_target_properties(core_tests PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(core_tests PRIVATE sumbucket_core Catch2::Catch2WithMain)
  target_precompile_headers(core_tests PRIVATE ${standard_headers} <catch2/catch_test_macros.hpp>)
  add_subdirectory(tests/fuzz EXCLUDE_FROM_ALL)
  enable_testing()
  add_test(NAME core COMMAND core_tests)
endif()
