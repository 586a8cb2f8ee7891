sources += files(
  'folder.c',
  'gate_json.c',
  'gate_junit.c',
  'gate_summary.c',
  'gate_text.c',
)
