sources += files(
  'event.c',
  'explanation.c',
  'folder.c',
  'gate_json.c',
  'gate_junit.c',
  'gate_summary.c',
  'gate_text.c',
  'picture.c',
  'scene_content.c',
  'scene_graph.c',
  'scene_layout.c',
  'scene_route.c',
)
