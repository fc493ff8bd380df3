description: Time against size
plugin: "my_plugin"
baseline: cpu.loop
sweep:
  n: {from: 2^16, to: 2^24, times: 16}
measure: {budget: 500ms}
