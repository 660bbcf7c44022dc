#config_version=6
mpf:
  report_crashes: never
bcp:
  servers:
    url_style:
      ip: 127.0.0.1
playfields:
  playfield: {default_source_device: None, tags: default}
switches:
  s_start: {number: 1}
  s_stop: {number: 2}
  s_red: {number: 3}
coils:
  c_pump: {number: 1}
custom_code:
  - probes.edges.Edges
