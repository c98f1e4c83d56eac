# wasi-sdk when WASI_SDK_PATH is set; otherwise the Debian packages that .ci/install-wasi lists.
if(NOT "$ENV{WASI_SDK_PATH}" STREQUAL "")
  # Only newer releases have a file for each version of WASI.
  include("$ENV{WASI_SDK_PATH}/share/cmake/wasi-sdk-p1.cmake" OPTIONAL RESULT_VARIABLE sdk_file)
  if(NOT sdk_file)
    include("$ENV{WASI_SDK_PATH}/share/cmake/wasi-sdk.cmake")
  endif()
else()
  set(CMAKE_SYSTEM_NAME WASI)
  set(CMAKE_SYSTEM_PROCESSOR wasm32)
  set(CMAKE_CXX_COMPILER clang++-19)
  set(CMAKE_CXX_COMPILER_TARGET wasm32-wasi)
endif()
