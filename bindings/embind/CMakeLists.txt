add_library(shared_bindings OBJECT convert.cpp drafter_bindings.cpp policy_bindings.cpp)
target_link_libraries(shared_bindings PUBLIC sumbucket_core embind)
target_compile_options(shared_bindings PUBLIC -fno-exceptions -Oz)

function(add_module name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES SUFFIX ".mjs")
  target_link_libraries(${name} PRIVATE shared_bindings)
  # Workers compile no code at run time: hence no dynamic execution, and invokers built ahead.
  target_link_options(
    ${name} PRIVATE -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sFILESYSTEM=0
    -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=1MB -sSTACK_SIZE=256KB
    -sINCOMING_MODULE_JS_API=instantiateWasm,locateFile "SHELL:--emit-tsd ${name}.d.mts")
endfunction()

add_module(core engine_bindings.cpp)
add_module(analysis capacity_bindings.cpp replay_bindings.cpp)

if(CMAKE_CXX_FLAGS_RELEASE MATCHES -flto)
  # The instances of a template compress well side by side, and badly once they are inlined into
  # their only callers. A higher cost inlines fewer: at 400 the module is 4% smaller, and its steps
  # 9% slower. Sorting needs the names, which the symbol map keeps, and -O3 would sort again by use.
  target_link_options(
    core PRIVATE -O2 -Wl,--lto-O3,-mllvm,-inline-instr-cost=100 --emit-symbol-map
    -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=0,-Os,--reorder-functions-by-name)
endif()
