# Orienter with bare names sent to the grounder, and no loop
defaults: [orienter]
ablation: {of: orienter, name: without mining}
mining: false
max_rounds: 0
