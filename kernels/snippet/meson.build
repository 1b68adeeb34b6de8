kernel_sources += embed.process(files('../device/items.h'))
kernel_sources += files(
  'snippet_tokens.c',
  'snippet_words.c',
  'snippet_outline.c',
  'snippet_check.c',
  'snippet_items.c',
  'snippet_write.c',
  'snippet.c',
)
