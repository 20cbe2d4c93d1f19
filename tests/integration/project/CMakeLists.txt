cmake_minimum_required(VERSION 3.18)
project(example C)

find_package(Trowel 0.2 REQUIRED)
add_executable(kernel kernel.c)
target_link_libraries(kernel PRIVATE Trowel::plugin)

add_executable(portable kernel.c)
target_link_libraries(portable PRIVATE Trowel::header)

add_executable(sparse sparse.c)
target_link_libraries(sparse PRIVATE Trowel::sparse)
