# These are made here to have the same paths in the build folder as in an install.
cpp_headers = []
foreach name : ['calls.hpp', 'functions.hpp']
  cpp_headers += custom_target(
    output: name,
    command: [generate_api, 'cpp', '@OUTPUT@'],
    depend_files: api_table,
    install: true,
    install_dir: includedir / 'lanewise/cpp',
  )
endforeach
