kernel_sources += embed.process(files(
  '../device/box_muller.h',
  '../device/count_ones.h',
  '../device/items.h',
  '../device/random.h',
  '../device/random_float32.h',
  '../device/random_float64.h',
))
kernel_sources += files(
  'snippet_tokens.c',
  'snippet_words.c',
  'snippet_outline.c',
  'snippet_signature.c',
  'snippet_extras.c',
  'snippet_check.c',
  'snippet_items.c',
  'snippet_write.c',
  'snippet.c',
)
