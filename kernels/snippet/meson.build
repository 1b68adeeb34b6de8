kernel_sources += files(
  'snippet_tokens.c',
  'snippet_words.c',
  'snippet_outline.c',
  'snippet_check.c',
  'snippet_write.c',
  'snippet.c',
)
