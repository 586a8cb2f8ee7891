sources += files(
  'json.c',
  'page.c',
  'shards.c',
  'text.c',
)
