# What users of the latest release rely on: its API, its programs, and the files that they stored.
readers = files('headers.py', 'promises.py')

null_calls = custom_target(
  output: 'null_calls.h',
  command: [find_program('null_calls.py')],
  depend_files: [readers, public_headers],
  capture: true,
)
null_test = executable(
  'test_null_arguments',
  'test_null_arguments.c',
  null_calls,
  dependencies: harness,
)

check_api = find_program('check_api.py')
binaries = [library]
foreach name, plugin : plugins
  binaries += plugin
endforeach
if mpi.found()
  binaries += mpi_library
endif

package = has_python ? [python_package] : []
api_arguments = has_python ? ['--python', python_path] : []
api_arguments += binaries
test('test_api', check_api, args: api_arguments, suite: 'plain', depends: package, timeout: 900)
run_target('update-api', command: [check_api, '--update', api_arguments], depends: package)

# One client sees only the release's declarations, and the other today's headers.
first_header = custom_target(
  output: 'first_release.h',
  command: [find_program('first_header.py')],
  depend_files: [readers, 'api.txt'],
  capture: true,
)
clients = {'binary': ['-include', first_header.full_path()], 'source': []}
client_variables = {
  'LANEWISE_BACKEND': 'host',
  'LANEWISE_PLUGIN_PATH': plugin_folder,
  'LANEWISE_CACHE_DIR': meson.current_build_dir() / '../kernel-cache/plain',
  'PYTHONPATH': has_python ? python_path : '',
}

programs = {'test_null_arguments': null_test}
foreach kind, flags : clients
  name = 'test_first_client_' + kind
  programs += {
    name: executable(name, 'first_client.c', first_header, c_args: flags, dependencies: lanewise),
  }
endforeach
if has_python
  programs += {'test_first_client_python': find_program('first_client.py')}
  programs += {'test_stored': find_program('test_stored.py')}
  test('test_promises', find_program('test_promises.py'), suite: 'plain')
endif

# A C client takes a file that it may write.
foreach name, program : without_host == '' ? programs : {}
  test(
    name,
    program,
    args: meson.current_build_dir() / name + '.npy',
    env: client_variables,
    suite: 'plain',
    depends: needed,
    timeout: 900,
  )
endforeach
