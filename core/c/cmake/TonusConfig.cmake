# Gives the targets Tonus::shared and Tonus::static. This file is in lib/cmake/Tonus of a release archive.
if(TARGET Tonus::shared)
  return()
endif()
get_filename_component(_tonus "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(Tonus::shared SHARED IMPORTED)
add_library(Tonus::static STATIC IMPORTED)
set_target_properties(Tonus::shared Tonus::static PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_tonus}/include")
set_target_properties(Tonus::static PROPERTIES IMPORTED_LOCATION "${_tonus}/lib/libtonus_c.a")

if(WIN32)
  # Visual C++'s linker reads MinGW's import libraries, but not its static ones.
  set_target_properties(Tonus::shared PROPERTIES
    IMPORTED_LOCATION "${_tonus}/bin/tonus_c.dll" IMPORTED_IMPLIB "${_tonus}/lib/libtonus_c.dll.a")
  set_target_properties(Tonus::static PROPERTIES INTERFACE_LINK_LIBRARIES "ntdll;userenv;ws2_32;dbghelp")
elseif(APPLE)
  set_target_properties(Tonus::shared PROPERTIES
    IMPORTED_LOCATION "${_tonus}/lib/libtonus_c.dylib" IMPORTED_SONAME "@rpath/libtonus_c.dylib")
else()
  set_target_properties(Tonus::shared PROPERTIES
    IMPORTED_LOCATION "${_tonus}/lib/libtonus_c.so" IMPORTED_SONAME "libtonus_c.so")
  set_target_properties(Tonus::static PROPERTIES INTERFACE_LINK_LIBRARIES "m;pthread;dl")
endif()
unset(_tonus)
