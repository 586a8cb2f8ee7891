project('jobs', 'c', 'cpp', default_options: ['c_std=c11', 'cpp_std=c++17', 'buildtype=release'])

executable('jobs', 'ring.c', 'once.c', 'main.cpp', dependencies: dependency('threads'))
