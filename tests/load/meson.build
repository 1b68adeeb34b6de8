foreach name : ['test_threads_under_load', 'test_streaming']
  broad_tests += executable(name, name + '.c', dependencies: watched_library)
endforeach
