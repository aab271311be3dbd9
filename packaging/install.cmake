# cmake --install, and the Debian package that cpack makes of it (docs/install.md).
include(GNUInstallDirs)
set(configs_dir ${CMAKE_INSTALL_DATADIR}/assignbench/configs)

# The binary and the pkg-config file find the rest by relative paths, so any --prefix works.
file(RELATIVE_PATH bin_to_data ${CMAKE_INSTALL_FULL_BINDIR}
     ${CMAKE_INSTALL_FULL_DATADIR}/assignbench)
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set_source_files_properties(src/io/data_folder.c PROPERTIES COMPILE_DEFINITIONS
                            BIN_TO_DATA="${bin_to_data}")
configure_file(packaging/assignbench.pc.in assignbench.pc @ONLY)
configure_file(packaging/assignbench-serve.pc.in assignbench-serve.pc @ONLY)
foreach(folder configs bench)
  if(NOT EXISTS ${PROJECT_BINARY_DIR}/${folder})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/${folder} SYMBOLIC)
  endif()
endforeach()

# The man page comes with the binary, so that an install works after building that target alone.
add_custom_command(
  TARGET assignbench POST_BUILD
  COMMAND ${PROJECT_SOURCE_DIR}/packaging/write-manual $<TARGET_FILE:assignbench> assignbench.1
  BYPRODUCTS assignbench.1
  VERBATIM)
set_property(TARGET assignbench APPEND PROPERTY LINK_DEPENDS
             ${PROJECT_SOURCE_DIR}/packaging/write-manual
             ${PROJECT_SOURCE_DIR}/packaging/assignbench.1.in)

install(TARGETS assignbench assignbench_library assignbench-serve)
install(DIRECTORY include/assignbench TYPE INCLUDE)
install(DIRECTORY configs/ DESTINATION ${configs_dir})
set(adapters_dir ${CMAKE_INSTALL_DATADIR}/assignbench/bench)
foreach(adapter common librdkafka sarama franz-go kafka-go kafka-python aiokafka kafkajs)
  install(DIRECTORY bench/${adapter} DESTINATION ${adapters_dir} USE_SOURCE_PERMISSIONS)
endforeach()
# The rest of bench/kafka checks the model against a broker, and runs only from a clone.
install(PROGRAMS bench/kafka/serve DESTINATION ${adapters_dir}/kafka)
install(FILES bench/kafka/build.sh bench/kafka/pom.xml DESTINATION ${adapters_dir}/kafka)
install(DIRECTORY bench/kafka/src DESTINATION ${adapters_dir}/kafka)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS)
# The manual links to these.
install(FILES bench/README.md bench/RESULTS.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/bench)
install(FILES bench/league/FAULTS.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/bench/league)
install(DIRECTORY bench/charts DESTINATION ${CMAKE_INSTALL_DOCDIR}/bench)
install(FILES ${PROJECT_BINARY_DIR}/assignbench.pc ${PROJECT_BINARY_DIR}/assignbench-serve.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${PROJECT_BINARY_DIR}/assignbench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The assignbench project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compare Kafka partition assignors and size consumer groups")
set(CPACK_PACKAGE_DESCRIPTION
    "Sweeps simulated Kafka consumer groups, and writes CSV, charts and a report.
Includes the C library of assignors and metrics, and ready configs.")
set(CPACK_STRIP_FILES bin/assignbench)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-dejavu-core, tzdata")
include(CPack)
