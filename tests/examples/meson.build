counting_plugin = shared_module(
  'lanewise-counting',
  'counting.c',
  name_prefix: '',
  include_directories: public_includes,
  dependencies: libdl,
)

foreach name, application : applications
  broad_scripts += {'test_' + name: find_program('test_@0@.py'.format(name))}
endforeach

foreach name : ['test_blur', 'test_word_count']
  device_tests += executable(
    name,
    name + '.c',
    '../tools/spawn.c',
    '../support/files.c',
    dependencies: harness,
  )
endforeach
