array_sources = [embed.process('places.kernel', 'scaled.kernel')]

array_sources += files(
  'flags.c',
  'faults.c',
  'node.c',
  'search.c',
  'visit.c',
  'visit_folds.c',
  'fuse.c',
  'evaluate.c',
  'fixed.c',
  'array.c',
  'defer.c',
  'axes.c',
  'recipe.c',
  'map.c',
  'create.c',
  'view.c',
  'gather.c',
  'assign.c',
  'write.c',
  'wide.c',
  'launch.c',
  'transfer.c',
  'direct.c',
  'buffer_copy.c',
  'import.c',
  'export.c',
  'shared.c',
  'accumulator.c',
  'fold.c',
  'reduce.c',
  'capacity.c',
  'segment.c',
  'scan.c',
  'reduce_segments.c',
)

subdir('types')
subdir('random')
subdir('routines')
subdir('indexing')
subdir('sort')
subdir('sets')
subdir('linalg')
subdir('dlpack')
subdir('npy')
subdir('formula')

array = static_library(
  'array',
  array_sources,
  include_directories: private_includes,
  dependencies: [threads, zip],
  pic: true,
)
layers += array
