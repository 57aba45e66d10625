# cmake -B build -DCMAKE_PREFIX_PATH=<the unpacked archive> && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(shove C)

find_package(Tonus REQUIRED)
add_executable(shove shove.c)
target_link_libraries(shove Tonus::shared)
add_executable(shove_static shove.c)
target_link_libraries(shove_static Tonus::static)
