# It takes Lanewise from pkg-config, or else from subprojects/lanewise.
project('client', 'c', 'cpp', default_options: ['c_std=c11', 'cpp_std=c++17'])

lanewise = dependency('lanewise', version: '>=0.2')
executable('quickstart', 'quickstart.c', dependencies: lanewise)
executable('client', 'client.cpp', dependencies: lanewise)
