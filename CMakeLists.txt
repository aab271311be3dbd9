cmake_minimum_required(VERSION 3.21)
project(assignbench VERSION 0.1.0 LANGUAGES C)

option(ASSIGNBENCH_WERROR "Treat compiler warnings as errors" OFF)
set(ASSIGNBENCH_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_XOPEN_SOURCE=700 ASSIGNBENCH_VERSION="${PROJECT_VERSION}")
# Any use of a newer GLib than the stated minimum is a warning.
add_compile_definitions(GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_70
                        GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_70)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes
                    -Wmissing-prototypes -Wformat -Wformat-security -Wvla)
if(ASSIGNBENCH_WERROR)
  add_compile_options(-Werror)
endif()
if(ASSIGNBENCH_SANITIZE)
  add_compile_options(-fsanitize=${ASSIGNBENCH_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${ASSIGNBENCH_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBS REQUIRED IMPORTED_TARGET glib-2.0>=2.70 gio-2.0 gsl jansson yaml-0.1
                  rdkafka>=2.0.2)
find_library(CSV_LIBRARY csv) # libcsv ships no pkg-config file.
if(NOT CSV_LIBRARY)
  message(FATAL_ERROR "libcsv was not found (on Debian and Ubuntu it is libcsv-dev)")
endif()

# The public library: groups, assignors and metrics, on libc alone.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/model/*.c src/assignors/*.c)
add_library(assignbench_library STATIC ${library_sources})
set_target_properties(assignbench_library PROPERTIES OUTPUT_NAME assignbench)
target_include_directories(assignbench_library PUBLIC include src)

# The protocol's loop, for assignors that users write in C.
set(serve_sources protocol/serve.c protocol/request.c protocol/answer.c protocol/out_of_scope.c
                  io/json_fields.c io/json_parse.c io/text.c io/words.c)
list(TRANSFORM serve_sources PREPEND ${PROJECT_SOURCE_DIR}/src/)
add_library(assignbench-serve STATIC ${serve_sources})
target_link_libraries(assignbench-serve PUBLIC assignbench_library PkgConfig::LIBS m)

# The rest of the tool but main(), so that tests and benchmarks can link it.
file(GLOB_RECURSE tool_sources CONFIGURE_DEPENDS src/*.c)
list(REMOVE_ITEM tool_sources ${library_sources} ${serve_sources}
     ${PROJECT_SOURCE_DIR}/src/cli/main.c)
add_library(assignbench_tool STATIC ${tool_sources})
target_link_libraries(assignbench_tool PUBLIC assignbench-serve ${CSV_LIBRARY} ${CMAKE_DL_LIBS})

# The reports' stylesheet is compiled in, as the bytes of an array.
set(stylesheet src/report/page/page.css)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${stylesheet})
file(READ ${stylesheet} stylesheet_bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," stylesheet_bytes "${stylesheet_bytes}")
file(CONFIGURE OUTPUT generated/page.css.inc CONTENT "${stylesheet_bytes}")
set_source_files_properties(src/report/page/page.c PROPERTIES INCLUDE_DIRECTORIES
                            ${PROJECT_BINARY_DIR}/generated)

add_executable(assignbench src/cli/main.c)
target_link_libraries(assignbench PRIVATE assignbench_tool)

add_executable(slowed-serve bench/gate/slowed_serve.c)
target_link_libraries(slowed-serve PRIVATE assignbench_tool)

include(packaging/install.cmake)

file(GLOB speed_sources CONFIGURE_DEPENDS bench/speed/*.c)
add_executable(speed ${speed_sources})
target_link_libraries(speed PRIVATE assignbench_tool)
add_dependencies(speed assignbench)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
