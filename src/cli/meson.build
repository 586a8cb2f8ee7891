sources += files(
  'gate_command.c',
  'gate_findings.c',
  'gate_run.c',
  'interrupt.c',
  'progress.c',
)
