sources += files(
  'call.c',
  'listing.c',
  'target.c',
)
subdir('ptx')
