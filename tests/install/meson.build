# A project of its own, which test_install.sh builds against an install.
project('quickstart', 'c', default_options: ['c_std=c11'])

executable('quickstart', 'quickstart.c', dependencies: dependency('lanewise', version: '>=0.1'))
