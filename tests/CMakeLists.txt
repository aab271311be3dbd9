pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC assignbench_tool PkgConfig::CMOCKA)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               ASSIGNBENCH_BINARY="$<TARGET_FILE:assignbench>")

# Each FOLDER/test_NAME.c is one program, and the CTest test FOLDER_NAME.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source ${test_sources})
  string(REGEX REPLACE "(.*)/test_(.*)\\.c" "\\1_\\2" name ${source})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_dependencies(${name} assignbench)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600
                       ENVIRONMENT "G_SLICE=always-malloc;ASSIGNBENCH_CHECK_CLOCK=1")
endforeach()

# A program that links a sanitized library needs the same flag.
set(compiler ${CMAKE_C_COMPILER})
if(ASSIGNBENCH_SANITIZE)
  target_compile_definitions(cli_limits PRIVATE SANITIZED)
  string(APPEND compiler " -fsanitize=${ASSIGNBENCH_SANITIZE}")
endif()
target_compile_definitions(install_install PRIVATE BINARY_DIR="${PROJECT_BINARY_DIR}"
                           CMAKE_COMMAND="${CMAKE_COMMAND}" C_COMPILER="${compiler}")

add_executable(print-reference docs/print_reference.c)
target_link_libraries(print-reference PRIVATE assignbench_tool)
target_compile_definitions(docs_manual PRIVATE PRINT_REFERENCE="$<TARGET_FILE:print-reference>")
add_dependencies(docs_manual print-reference)

add_subdirectory(fuzz)
