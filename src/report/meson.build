sources += files(
  'event.c',
  'folder.c',
  'json.c',
  'junit.c',
)
subdir('compare')
subdir('gate')
subdir('html')
subdir('picture')
subdir('text')
subdir('verify')
