# Orienter without verification, reflection and the advisor
defaults: [orienter]
ablation: {of: orienter, name: without reflection}
max_rounds: 0
