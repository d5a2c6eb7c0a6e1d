# Orienter without the judgement of interactability
defaults: [orienter]
ablation: {of: orienter, name: without classification}
classification: false
